/* Patterns: ECMA-262 regular expressions, matched by PCRE2 in a bounded number of steps. */
#ifndef SEAM_JSONSCHEMA_PATTERN_H
#define SEAM_JSONSCHEMA_PATTERN_H

#include "base/map.h"
#include "base/rng.h"
#include "jsonschema/jsonschema.h"

/* Compiles each pattern once, and owns them all. */
typedef struct seam_patterns seam_patterns;

/* How a pattern is read. The last two are what validators in other languages make of it. */
typedef enum {
    SEAM_REGEX_ECMA,
    SEAM_REGEX_UNICODE, /* \d and \w beyond ASCII; `$` also before a final newline */
    SEAM_REGEX_ASCII,   /* \s within ASCII; `$` likewise */
    SEAM_REGEX_COUNT,
} seam_regex_dialect;

typedef struct {
    seam_patterns *owner;
    seam_bytes source;
    const char *flaw;              /* why it cannot be used, or NULL */
    void *codes[SEAM_REGEX_COUNT]; /* each compiled when first needed */
    int64_t stride;                /* the cost of one step of matching */
    seam_bytes *alphabet;          /* for a pattern of one character: some that match */
    size_t alphabet_size;
    bool has_alphabet;
} seam_pattern;

seam_patterns *seam_patterns_open(seam_arena *arena);
void seam_patterns_close(seam_patterns *patterns);
seam_pattern *seam_patterns_get(seam_patterns *patterns, seam_bytes source);

/* Whether it matches anywhere in `text`, which is UTF-8. Unsure if it has a flaw or would take more
 * than `*steps`, which it draws on. */
seam_json_answer seam_pattern_match(seam_pattern *pattern, seam_regex_dialect dialect,
                                    seam_bytes text, int64_t *steps);

/* Some characters that a pattern of one character matches, the plainest first. */
const seam_bytes *seam_pattern_alphabet(seam_pattern *pattern, size_t *count);

/* A text that is likely to match, and about `spare` characters longer than it need be. Without
 * `rng` it is the plainest. Assertions are ignored, so the caller must check. It draws on
 * `*steps`, and ends early when they do. */
seam_bytes seam_pattern_sample(seam_arena *arena, const seam_pattern *pattern, seam_rng *rng,
                               size_t spare, int64_t *steps);

#endif
