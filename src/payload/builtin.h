/* What the built-in formats share. Private to this folder. */
#ifndef SEAM_PAYLOAD_BUILTIN_H
#define SEAM_PAYLOAD_BUILTIN_H

#include "payload/payload.h"

enum {
    SEAM_RULE_TRAILING_BYTES = 1 << 0,
    SEAM_RULE_EMPTY = 1 << 1,
    SEAM_RULE_LAX_UTF8 = 1 << 2,
    SEAM_RULE_MAX_DEPTH = 1 << 3,
};

typedef struct {
    seam_format format; /* first, so that its functions can find the rest */
    unsigned known_rules;
    seam_payload_rules rules;
} seam_builtin_format;

extern const seam_builtin_format seam_format_json, seam_format_hex, seam_format_bitcoin_tx,
    seam_format_bitcoin_header, seam_format_bitcoin_block, seam_format_bitcoin_hash,
    seam_format_bitcoin_outpoint;

static inline seam_payload_rules seam_format_rules(const seam_format *builtin)
{
    return ((const seam_builtin_format *)builtin)->rules;
}

/* Notes something in the input that the decoder treats as `laxness` says. The first of the worst
 * verdicts stands. */
void seam_decoded_note(seam_decoded *decoded, seam_laxness laxness, const char *why);

#endif
