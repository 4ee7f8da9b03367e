/* An error is a message that someone can act on. Library code returns it; only the CLI prints. */
#ifndef SEAM_BASE_ERROR_H
#define SEAM_BASE_ERROR_H

#include "base/bytes.h"

typedef struct {
    char message[4096];
} seam_error;

void seam_error_set(seam_error *err, const char *format, ...) SEAM_PRINTF(2, 3);

/* Puts a place, such as "file:line: ", in front of the message. */
void seam_error_prefix(seam_error *err, const char *format, ...) SEAM_PRINTF(2, 3);

/* Sets the message and is false: `return SEAM_FAIL(err, "...")`. */
#define SEAM_FAIL(err, ...) (seam_error_set((err), __VA_ARGS__), false)

#endif
