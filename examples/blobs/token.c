#include "token.h"

#include "bugs.h"

static int digit_value(char digit)
{
    if (planted(BUG_UPPER_CASE_REFUSED) && digit >= 'A' && digit <= 'F')
        return -1;
    if (planted(BUG_UPPER_CASE_BYTES) && digit >= 'A' && digit <= 'F')
        return digit - 'A';
    if (planted(BUG_NON_HEX) && digit >= 'a' && digit <= 'z')
        return digit - 'a' + 10;
    return hex_value(digit);
}

static bool check_length(span text, refusal *why)
{
    const bool right = planted(BUG_SHORT_TOKEN)  ? (text.size + 1) / 2 == TOKEN_SIZE
                       : planted(BUG_LONG_TOKEN) ? text.size / 2 == TOKEN_SIZE
                                                 : text.size == TOKEN_DIGITS;
    return right || refuse(why, CODE_BAD_TOKEN, "token must be %d bytes long, not %zu",
                           TOKEN_DIGITS, text.size);
}

static bool decode(span text, pin_token *out, refusal *why)
{
    *out = (pin_token){0};
    for (size_t i = 0; i < text.size && i < TOKEN_DIGITS; i++) {
        const int digit = digit_value(text.data[i]);
        if (digit < 0)
            return refuse(why, CODE_BAD_TOKEN, "token has no hex digit at byte %zu", i);
        const bool high = (i % 2 == 0) != planted(BUG_SWAPPED_NIBBLES);
        out->bytes[i / 2] |= (uint8_t)(high ? digit << 4 : digit);
    }
    return true;
}

bool token_parse(const json *value, pin_token *out, refusal *why)
{
    if (!json_is(value, JSON_STRING))
        return refuse(why, CODE_BAD_TOKEN, "token must be a string");
    if (planted(BUG_LATE_LENGTH))
        return decode(value->text, out, why) && check_length(value->text, why);
    return check_length(value->text, why) && decode(value->text, out, why);
}

void token_print(const pin_token *token, char out[TOKEN_DIGITS + 1])
{
    hex_print(token->bytes, TOKEN_SIZE, out);
}
