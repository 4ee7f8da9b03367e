/* Finding values for rules: guess from a blend, then ask the validator. The same schema always
 * gives the same values. They are concrete, and live in the schemas' arena. */
#ifndef SEAM_JSONSCHEMA_SAMPLE_H
#define SEAM_JSONSCHEMA_SAMPLE_H

#include "jsonschema/blend.h"
#include "jsonschema/validate.h"

enum { SEAM_HEAVIEST_SAMPLE = 1 << 20 };

typedef struct {
    seam_json_schemas *schemas;
    seam_arena *arena;
    seam_rng rng;
    int64_t steps;    /* left; without them nothing more is found */
    unsigned liberty; /* for how many levels down to guess at random, not plainly */
    unsigned depth;
    bool cut_short; /* a search met itself or went too deep, so its failure is not final */
} seam_sampler;

/* The plainest valid value, or NULL if none was found. NULL rules allow any. */
const seam_value *seam_sample_plain(seam_sampler *s, seam_rules *rules);

/* A valid value for a part of what is being guessed, as varied as liberty allows, or NULL. */
const seam_value *seam_sample(seam_sampler *s, seam_rules *rules);

/* Whether it is valid, or as nearly so as can be told of rules with a caveat. */
bool seam_sample_is_valid(seam_sampler *s, const seam_rules *rules, const seam_value *value);

/* The schema's own `default` and `examples`, valid or not. */
seam_values seam_sample_own(seam_sampler *s, const seam_blend *blend);

/* Values of one type to try, the plainest first. Some are near misses. */
seam_values seam_guess(seam_sampler *s, const seam_blend *blend, unsigned type);
seam_values seam_guess_numbers(seam_sampler *s, const seam_blend *blend);
seam_values seam_guess_strings(seam_sampler *s, const seam_blend *blend);

/* NULL when a part could not be found. */
const seam_value *seam_guess_array(seam_sampler *s, const seam_blend *blend);
const seam_value *seam_guess_object(seam_sampler *s, const seam_blend *blend, size_t least);

/* Adds a value, unless it is NULL. */
static inline void seam_sample_keep(seam_sampler *s, seam_values *values, const seam_value *value)
{
    if (value)
        SEAM_PUSH(s->arena, values->items, values->count, value);
}

/* Below `bound`: at random while there is liberty, and otherwise 0. */
static inline size_t seam_sample_below(seam_sampler *s, size_t bound)
{
    return s->liberty > 0 ? seam_rng_below(&s->rng, bound) : 0;
}

#endif
