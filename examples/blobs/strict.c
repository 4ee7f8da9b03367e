#include "strict.h"

#include <stdint.h>
#include <string.h>

#include "base.h"

enum { ESCAPE_SIZE = 6, HIGH_HALF = 0xd800, LOW_HALF = 0xdc00, HALF_MASK = 0xfc00 };

/* The size of the multi-byte character at `text`, or 0 if there is none. */
static size_t character_size(const char *text, size_t left)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const uint8_t lead = (uint8_t)text[0];
    const size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    uint32_t point = lead & (0x7fU >> size);
    if (lead < 0xc0 || lead > 0xf4 || size > left)
        return 0;
    for (size_t i = 1; i < size; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        point = point << 6 | (text[i] & 0x3f);
    }
    const bool surrogate = point >= 0xd800 && point <= 0xdfff;
    return point < least[size] || point > 0x10ffff || surrogate ? 0 : size;
}

/* Whether `text` starts with the escape of that half of a surrogate pair. */
static bool is_half(const char *text, size_t left, int half)
{
    int unit = 0;
    if (left < ESCAPE_SIZE || text[0] != '\\' || text[1] != 'u')
        return false;
    for (size_t i = 2; i < ESCAPE_SIZE; i++) {
        if (hex_value(text[i]) < 0)
            return false;
        unit = unit * 16 + hex_value(text[i]);
    }
    return (unit & HALF_MASK) == half;
}

/* Returns how much to pass over. */
static size_t mend_escape(char *text, size_t left)
{
    static const char replacement[ESCAPE_SIZE] = {'\\', 'u', 'f', 'f', 'f', 'd'};
    const bool high = is_half(text, left, HIGH_HALF);
    if (high && is_half(text + ESCAPE_SIZE, left - ESCAPE_SIZE, LOW_HALF))
        return ESCAPE_SIZE + ESCAPE_SIZE;
    if (high || is_half(text, left, LOW_HALF))
        memcpy(text, replacement, sizeof replacement);
    return 2;
}

bool strict_prepare(char *text, size_t size)
{
    bool in_string = false;
    for (size_t at = 0; at < size;) {
        size_t step = 1;
        if (text[at] == '"')
            in_string = !in_string;
        else if (text[at] == '\\')
            step = mend_escape(text + at, size - at);
        else if (text[at] & 0x80)
            step = character_size(text + at, size - at);
        if (step == 0 || text[at] == '\f' || text[at] == '\v')
            return false;
        at += step;
    }
    return !in_string;
}
