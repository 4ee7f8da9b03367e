/* The other threads of this process, among which are all of the target's. */
#ifndef SEAM_ENGINE_SIBLINGS_H
#define SEAM_ENGINE_SIBLINGS_H

#include "base/arena.h"

/* A zeroed one is ready for use, always from the same thread. */
typedef struct {
    seam_arena arena;
    int *stats; /* each one's file in /proc */
    size_t count;
} seam_siblings;

/* Whether every one of them is waiting for something. There must be at least one. */
bool seam_siblings_sleep(seam_siblings *siblings);
void seam_siblings_free(seam_siblings *siblings);

#endif
