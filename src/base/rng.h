/* Random numbers (SplitMix64). Every choice comes from one of these, so a seed repeats a run. */
#ifndef SEAM_BASE_RNG_H
#define SEAM_BASE_RNG_H

#include "base/bytes.h"

typedef struct {
    uint64_t state; /* the seed; any value will do */
} seam_rng;

static inline uint64_t seam_rng_next(seam_rng *rng)
{
    uint64_t z = rng->state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

/* A number in [0, bound), or 0 when there is none. */
static inline size_t seam_rng_below(seam_rng *rng, size_t bound)
{
    return bound ? (size_t)(seam_rng_next(rng) % bound) : 0;
}

static inline bool seam_rng_one_in(seam_rng *rng, size_t odds)
{
    return seam_rng_below(rng, odds) == 0;
}

#define SEAM_PICK(rng, array) ((array)[seam_rng_below((rng), SEAM_COUNT(array))])

#endif
