/* The first part is a pattern, and the second a text. The pattern is translated for each dialect,
 * matched and sampled. */
#include "base/text.h"
#include "fuzz/harness.h"
#include "jsonschema/pattern.h"

enum { STEPS = 20000, SPARE = 12 };

static void match(seam_pattern *pattern, seam_bytes text)
{
    for (int dialect = 0; dialect < SEAM_REGEX_COUNT; dialect++) {
        int64_t steps = STEPS;
        const seam_json_answer answer =
            seam_pattern_match(pattern, (seam_regex_dialect)dialect, text, &steps);
        REQUIRE(!pattern->flaw || answer == SEAM_JSON_UNSURE, pattern->flaw);
    }
}

bool fuzz_one(seam_arena *arena, seam_bytes input)
{
    const seam_bytes source = seam_arena_copy(arena, fuzz_take_part(arena, &input));
    seam_patterns *patterns = seam_patterns_open(arena);
    seam_pattern *pattern = seam_patterns_get(patterns, source);
    if (seam_utf8_valid(input))
        match(pattern, input);
    const bool usable = !pattern->flaw;
    seam_rng rng = {1};
    for (size_t i = 0; usable && i < 3; i++) {
        int64_t steps = STEPS;
        const seam_bytes sample =
            seam_pattern_sample(arena, pattern, i ? &rng : NULL, i * SPARE, &steps);
        REQUIRE(seam_utf8_valid(sample), source.data);
        match(pattern, sample);
    }
    seam_patterns_close(patterns);
    return usable;
}
