/* The environment of a target. */
#ifndef SEAM_TARGET_ENVIRONMENT_H
#define SEAM_TARGET_ENVIRONMENT_H

#include "base/arena.h"

/* Seam's own, with the sanitizers' options and `settings` ("NAME=value") in place of any variables
 * of those names, and `defaults` where there is none. All lists end with NULL; the result lives in
 * `arena` and borrows the strings. */
const char *const *seam_environment_build(seam_arena *arena, const char *const *settings,
                                          const char *const *defaults);

#endif
