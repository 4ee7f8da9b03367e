#include "payload/payload.h"

#include "payload/builtin.h"

static const seam_format *const formats[] = {
    &seam_format_json.format,
    &seam_format_bitcoin_tx.format,
    &seam_format_bitcoin_header.format,
    &seam_format_bitcoin_block.format,
    &seam_format_bitcoin_hash.format,
    &seam_format_bitcoin_outpoint.format,
    &seam_format_hex.format,
};

const seam_format *const *seam_payload_formats(size_t *count)
{
    *count = SEAM_COUNT(formats);
    return formats;
}

void seam_decoded_note(seam_decoded *decoded, seam_laxness laxness, const char *why)
{
    const seam_validity validity = laxness == SEAM_LAX_ACCEPTED  ? SEAM_VALID
                                   : laxness == SEAM_LAX_REFUSED ? SEAM_INVALID
                                                                 : SEAM_UNKNOWN;
    if (validity <= decoded->validity)
        return;
    decoded->validity = validity;
    decoded->why = why;
    if (validity == SEAM_INVALID)
        decoded->value = NULL;
}

static bool is_builtin(const seam_format *format)
{
    for (size_t i = 0; i < SEAM_COUNT(formats); i++)
        if (formats[i]->decode == format->decode)
            return true;
    return false;
}

static bool check_rules(const seam_format *format, seam_payload_rules rules, seam_error *err)
{
    const struct {
        const char *name;
        unsigned flag;
        bool stated;
    } all[] = {
        {"trailing_bytes", SEAM_RULE_TRAILING_BYTES, rules.trailing_bytes != SEAM_LAX_UNKNOWN},
        {"empty", SEAM_RULE_EMPTY, rules.empty != SEAM_LAX_UNKNOWN},
        {"lax_utf8", SEAM_RULE_LAX_UTF8, rules.lax_utf8 != SEAM_LAX_UNKNOWN},
        {"max_depth", SEAM_RULE_MAX_DEPTH, rules.max_depth != 0},
    };
    if (!is_builtin(format))
        return SEAM_FAIL(err, "only built-in formats take rules, and '%s' is not one",
                         format->name);
    for (size_t i = 0; i < SEAM_COUNT(all); i++)
        if (all[i].stated && !(((const seam_builtin_format *)format)->known_rules & all[i].flag))
            return SEAM_FAIL(err, "the format '%s' has no rule '%s'", format->name, all[i].name);
    return rules.max_depth <= SEAM_MAX_DEPTH ||
           SEAM_FAIL(err, "'max_depth' can be at most %d", SEAM_MAX_DEPTH);
}

const seam_format *seam_payload_with_rules(seam_arena *arena, const seam_format *builtin,
                                           seam_payload_rules rules, seam_error *err)
{
    if (!check_rules(builtin, rules, err))
        return NULL;
    seam_builtin_format *ruled = SEAM_NEW(arena, seam_builtin_format);
    *ruled = *(const seam_builtin_format *)builtin;
    ruled->rules = rules;
    return &ruled->format;
}
