/* What every part of the service uses: refusals, hex digits and running out of memory. */
#ifndef BLOBS_BASE_H
#define BLOBS_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    CODE_PARSE_ERROR = -32700,
    CODE_INVALID_REQUEST = -32600,
    CODE_METHOD_NOT_FOUND = -32601,
    CODE_INVALID_PARAMS = -32602,
    CODE_INTERNAL_ERROR = -32603,
    CODE_BAD_RANGES = 1,
    CODE_BAD_TOKEN = 2,
    CODE_NOT_FOUND = 3,
} error_code;

/* The text never quotes the peer, so it needs no escaping. */
typedef struct {
    error_code code;
    char text[160];
} refusal;

/* Fills in `why` and returns false. */
bool refuse(refusal *why, error_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Writes 2 * size lower-case digits and a NUL. */
void hex_print(const uint8_t *bytes, size_t size, char *out);

/* Negative unless `digit` is a hex digit, of either case. */
int hex_value(char digit);

/* Returns what an allocator gave, or aborts if that was nothing. */
void *allocated(void *memory) __attribute__((returns_nonnull));

#endif
