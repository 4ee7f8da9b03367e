/* What the user's seam_setup has said. */
#ifndef SEAM_ENGINE_HARNESS_H
#define SEAM_ENGINE_HARNESS_H

#include "base/arena.h"
#include "base/error.h"

#include <seam/harness.h>

struct seam_harness {
    seam_arena arena;
    const char *config;
    void (*handle)(const char *request, size_t size, seam_reply *reply);
    void (*run)(int socket);
    void (*reset)(void); /* may be NULL */
};

/* Calls seam_setup. On success `config` is a file that exists, and either `handle` or `run` is set.
 */
bool seam_harness_load(seam_harness *harness, seam_error *err);

#endif
