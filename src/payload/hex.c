/* Bytes as pairs of hex digits. */
#include "payload/builtin.h"
#include "payload/misses.h"

#include <ctype.h>

static void encode(const seam_format *format, const seam_value *value, seam_buffer *out)
{
    (void)format;
    seam_buffer_add_hex(out, value->bytes);
}

static seam_decoded decode(const seam_format *format, seam_arena *arena, seam_bytes text)
{
    seam_decoded decoded = {SEAM_VALID, NULL, NULL};
    uint8_t *bytes = seam_arena_alloc(arena, text.size / 2 + 1, 1);
    size_t digits = 0;
    bool prefixed = false;
    for (size_t i = 0; i < text.size && decoded.validity != SEAM_INVALID; i++) {
        const char c = text.data[i];
        const int digit = seam_hex_digit(c);
        if (digit >= 0) {
            bytes[digits / 2] = (uint8_t)(bytes[digits / 2] << 4 | digit);
            digits++;
            if (isupper((uint8_t)c))
                seam_decoded_note(&decoded, SEAM_LAX_UNKNOWN, "a digit is in upper case");
        } else if (isspace((uint8_t)c)) {
            seam_decoded_note(&decoded, SEAM_LAX_UNKNOWN, "there is white space");
        } else if ((c == 'x' || c == 'X') && !prefixed && digits == 1 && text.data[i - 1] == '0') {
            seam_decoded_note(&decoded, SEAM_LAX_UNKNOWN, "there is a 0x prefix");
            prefixed = true;
            digits = 0;
        } else {
            seam_decoded_note(&decoded, SEAM_LAX_REFUSED, "a character is not a hex digit");
        }
    }
    if (digits % 2 != 0)
        seam_decoded_note(&decoded, SEAM_LAX_REFUSED, "the number of digits is odd");
    if (text.size == 0 && seam_format_rules(format).empty == SEAM_LAX_REFUSED)
        seam_decoded_note(&decoded, SEAM_LAX_REFUSED, "it is empty");
    if (decoded.validity != SEAM_INVALID)
        decoded.value =
            seam_value_string(arena, SEAM_VALUE_BYTES, (seam_bytes){(char *)bytes, digits / 2});
    return decoded;
}

static seam_values near_misses(const seam_format *format, seam_arena *arena,
                               const seam_value *value)
{
    /* Each goes before the digits, and after them. */
    static const seam_bytes extras[] = {
        SEAM_LITERAL("0"),
        SEAM_LITERAL("0g"),
        SEAM_LITERAL("AB"),
        SEAM_LITERAL("0x"),
        SEAM_LITERAL(" "),
        SEAM_LITERAL("\n"),
        /* The neighbours of the three ranges of digits. */
        SEAM_LITERAL("/0"),
        SEAM_LITERAL("0:"),
        SEAM_LITERAL("@0"),
        SEAM_LITERAL("G0"),
        SEAM_LITERAL("`0"),
        /* What strtol takes, what ends a C string, and what makes a negative index. */
        SEAM_LITERAL("-1"),
        SEAM_LITERAL("+1"),
        SEAM_LITERAL("\0\0"),
        SEAM_LITERAL("\xc3\xa9"),
    };
    seam_misses misses = seam_misses_of(arena, format, value, SEAM_VALUE_TEXT);
    const size_t size = misses.whole->bytes.size;
    for (size_t i = 0; i < SEAM_COUNT(extras); i++)
        seam_misses_patch(&misses, 0, 0, extras[i]);
    for (size_t i = 0; size > 0 && i < SEAM_COUNT(extras); i++)
        seam_misses_append(&misses, extras[i]);
    seam_misses_cut(&misses, size - 1);
    seam_misses_cut(&misses, 0);
    seam_misses_patch(&misses, 1, 0, seam_bytes_of(" "));
    return misses.found;
}

static const seam_shape shape = {.kind = SEAM_SHAPE_BYTES, .name = "bytes", .max = SEAM_UNLIMITED};

const seam_builtin_format seam_format_hex = {
    .format = {"hex", &shape, encode, decode, near_misses},
    .known_rules = SEAM_RULE_EMPTY,
};
