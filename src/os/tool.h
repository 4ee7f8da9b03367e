/* Running a helper program, such as the schema compiler or a symbolizer, to its end. */
#ifndef SEAM_OS_TOOL_H
#define SEAM_OS_TOOL_H

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    bool succeeded;              /* it exited with status 0 */
    seam_bytes out, diagnostics; /* its stdout and stderr, each followed by a NUL */
} seam_tool_result;

/* `argv` ends with NULL and is looked up on PATH. False when it could not be run at all. */
bool seam_tool_run(seam_arena *arena, const char *const *argv, seam_bytes input,
                   seam_tool_result *result, seam_error *err);

#endif
