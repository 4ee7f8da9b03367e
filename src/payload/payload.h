/* The built-in payload formats (docs/payloads.md). */
#ifndef SEAM_PAYLOAD_PAYLOAD_H
#define SEAM_PAYLOAD_PAYLOAD_H

#include "model/format.h"

/* json, bitcoin-tx, bitcoin-header, bitcoin-block, bitcoin-hash, bitcoin-outpoint and hex, with no
 * rule stated. They are static. Near misses of the Bitcoin formats are bytes; the others' are
 * texts or payloads. */
const seam_format *const *seam_payload_formats(size_t *count);

typedef enum { SEAM_LAX_UNKNOWN, SEAM_LAX_ACCEPTED, SEAM_LAX_REFUSED } seam_laxness;

/* What a target's decoder does where real decoders differ. */
typedef struct {
    seam_laxness trailing_bytes;
    seam_laxness empty; /* if accepted, no bytes decode to null; in hex, to no bytes */
    seam_laxness lax_utf8;
    uint32_t max_depth; /* 0: not stated */
} seam_payload_rules;

/* A format of the same name and shape that judges by `rules`. It lives in `arena`. NULL, with
 * `err` set, if the format is not built in or a stated rule means nothing to it. */
const seam_format *seam_payload_with_rules(seam_arena *arena, const seam_format *builtin,
                                           seam_payload_rules rules, seam_error *err);

/* For formats whose structure Seam does not know: truncations, an extra byte and flipped bytes.
 * They are texts, which suit both text and bytes fields, and they borrow nothing. */
seam_values seam_payload_generic_near_misses(seam_arena *arena, seam_bytes encoded);

#endif
