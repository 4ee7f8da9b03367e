/* JSON text (RFC 8259). */
#include "payload/builtin.h"
#include "payload/json_misses.h"
#include "json/any.h"
#include "json/equal.h"
#include "json/read.h"
#include "json/write.h"

#include <math.h>

/* RFC 8259 lets a reader limit nesting. Common limits start at 32. */
enum { MODEST_DEPTH = 31 };

static void encode(const seam_format *format, const seam_value *value, seam_buffer *out)
{
    (void)format;
    seam_json_write(out, value);
}

/* Whether a reader that keeps numbers as doubles, or whole ones as 64 bits, gets this one. */
static bool is_portable(seam_arena *arena, const seam_value *number)
{
    const seam_int largest = ((seam_int)1 << 53) - 1; /* RFC 8259, section 6 */
    if (number->kind == SEAM_VALUE_INTEGER)
        return number->integer >= -largest && number->integer <= largest;
    if (!strpbrk(number->bytes.data, ".eE"))
        return seam_bytes_is(number->bytes, "-0");
    const double real = seam_value_to_double(number);
    return (real == 0 || isnormal(real)) &&
           seam_json_compare_numbers(number, seam_value_real(arena, real, 64)) == 0;
}

/* Something in the value that readers do not agree on, or NULL. */
static const char *disputed_part(seam_arena *arena, const seam_value *value)
{
    if (value->kind == SEAM_VALUE_INTEGER || value->kind == SEAM_VALUE_NUMBER)
        return is_portable(arena, value) ? NULL : "a number is beyond a double";
    if (value->kind == SEAM_VALUE_RECORD && seam_json_repeats_a_name(value))
        return "an object repeats a name";
    const char *why = NULL;
    for (size_t i = 0; !why && seam_value_has_items(value) && i < value->count; i++)
        why = disputed_part(arena, value->items[i]);
    return why;
}

/* For what a rule covers when it refuses, but does not give one meaning when it accepts. */
static seam_laxness at_best_unknown(seam_laxness laxness)
{
    return laxness == SEAM_LAX_REFUSED ? laxness : SEAM_LAX_UNKNOWN;
}

static void note_quirks(seam_decoded *decoded, seam_payload_rules rules, unsigned quirks,
                        bool empty)
{
    const struct {
        unsigned quirk;
        seam_laxness laxness;
        const char *why;
    } all[] = {
        {SEAM_JSON_BLANK, empty ? rules.empty : at_best_unknown(rules.empty), "it is empty"},
        {SEAM_JSON_TRAILING, rules.trailing_bytes, "more follows the value"},
        {SEAM_JSON_BROKEN_UTF8, at_best_unknown(rules.lax_utf8), "a string is not UTF-8"},
        {SEAM_JSON_LAX_UTF8, rules.lax_utf8, "a string has overlong or out-of-range UTF-8"},
        {SEAM_JSON_LONE_SURROGATE, SEAM_LAX_UNKNOWN, "a string has half a surrogate pair"},
        {SEAM_JSON_BOM, SEAM_LAX_UNKNOWN, "there is a byte-order mark"},
    };
    for (size_t i = 0; i < SEAM_COUNT(all); i++)
        if (quirks & all[i].quirk)
            seam_decoded_note(decoded, all[i].laxness, all[i].why);
}

static seam_decoded decode(const seam_format *format, seam_arena *arena, seam_bytes text)
{
    const seam_payload_rules rules = seam_format_rules(format);
    seam_json_fault fault;
    const seam_value *value = seam_json_read_laxly(arena, text, &fault);
    seam_decoded decoded = {SEAM_VALID, value, NULL};
    if (fault.kind == SEAM_JSON_TOO_DEEP ||
        (value && value->depth > (rules.max_depth ? rules.max_depth : MODEST_DEPTH)))
        seam_decoded_note(&decoded, rules.max_depth ? SEAM_LAX_REFUSED : SEAM_LAX_UNKNOWN,
                          "the nesting is too deep");
    else if (!value)
        seam_decoded_note(&decoded,
                          fault.kind == SEAM_JSON_MALFORMED ? SEAM_LAX_REFUSED : SEAM_LAX_UNKNOWN,
                          fault.why);
    note_quirks(&decoded, rules, fault.quirks, text.size == 0);
    const char *disputed =
        value && decoded.validity == SEAM_VALID ? disputed_part(arena, value) : NULL;
    if (disputed)
        seam_decoded_note(&decoded, SEAM_LAX_UNKNOWN, disputed);
    return decoded;
}

const seam_builtin_format seam_format_json = {
    .format = {"json", &seam_json_any_shape, encode, decode, seam_json_near_misses},
    .known_rules =
        SEAM_RULE_TRAILING_BYTES | SEAM_RULE_EMPTY | SEAM_RULE_LAX_UTF8 | SEAM_RULE_MAX_DEPTH,
};
