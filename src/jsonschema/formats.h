/* The values of `format` that Seam knows for strings. */
#ifndef SEAM_JSONSCHEMA_FORMATS_H
#define SEAM_JSONSCHEMA_FORMATS_H

#include "jsonschema/pattern.h"

typedef struct {
    const char *name;
    const char *grammar;                        /* a pattern, or NULL */
    seam_json_answer (*check)(seam_bytes text); /* what the grammar leaves open, or NULL */
    /* Each list ends with NULL. Hosts and addresses are reserved ones. */
    const char *const *samples, *const *near_misses;
} seam_text_format;

/* NULL for a name that Seam does not know. */
const seam_text_format *seam_text_format_find(seam_bytes name);

seam_json_answer seam_text_format_check(const seam_text_format *format, seam_patterns *patterns,
                                        seam_bytes text, int64_t *steps);

#endif
