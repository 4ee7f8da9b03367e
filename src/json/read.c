#include "json/read.h"

#include "base/text.h"

enum {
    LONGEST_INTEGER = 30, /* digits; far from overflowing a seam_int */
    VALUE_WEIGHT = 8,     /* what the model counts for a value, besides its bytes */
};

typedef struct {
    seam_arena *arena;
    const char *at, *end;
    seam_json_fault *fault;
    seam_buffer unescaped;
    size_t weight, line;
    unsigned depth;
    bool lax;
} reader;

static const seam_value *read_value(reader *r);

/* The fault is at `r->at`. */
static const seam_value *fail(reader *r, seam_json_fault_kind kind, const char *why)
{
    r->fault->kind = kind;
    r->fault->why = why;
    return NULL;
}

static const seam_value *malformed(reader *r, const char *why)
{
    return fail(r, SEAM_JSON_MALFORMED, r->at < r->end ? why : "the text ends too early");
}

static bool refuse(reader *r, const char *why)
{
    malformed(r, why);
    return false;
}

static bool tolerate(reader *r, unsigned quirk, const char *why)
{
    if (r->lax)
        r->fault->quirks |= quirk;
    else
        fail(r, SEAM_JSON_MALFORMED, why);
    return r->lax;
}

static seam_bytes rest(const reader *r)
{
    return (seam_bytes){r->at, (size_t)(r->end - r->at)};
}

static bool take(reader *r, char c)
{
    const bool there = r->at < r->end && *r->at == c;
    r->at += there;
    return there;
}

static void skip_space(reader *r)
{
    while (r->at < r->end && (*r->at == ' ' || *r->at == '\n' || *r->at == '\r' || *r->at == '\t'))
        r->line += *r->at++ == '\n';
}

static bool take_mark(reader *r, char c)
{
    skip_space(r);
    return take(r, c);
}

static bool take_digits(reader *r)
{
    const char *start = r->at;
    while (r->at < r->end && *r->at >= '0' && *r->at <= '9')
        r->at++;
    return r->at > start;
}

static const seam_value *integer_of(seam_arena *arena, seam_bytes digits, bool negative)
{
    seam_int integer = 0;
    for (size_t i = 0; i < digits.size; i++)
        integer = integer * 10 + (digits.data[i] - '0');
    return seam_value_integer(arena, negative ? -integer : integer);
}

/* False if one begins and has no digits. `*complete` is where the number was last whole. */
static bool take_fraction_and_exponent(reader *r, const char **complete)
{
    *complete = r->at;
    if (take(r, '.') && !take_digits(r))
        return false;
    *complete = r->at;
    if (!take(r, 'e') && !take(r, 'E'))
        return true;
    if (!take(r, '+'))
        take(r, '-');
    return take_digits(r);
}

static const seam_value *read_number(reader *r)
{
    const char *start = r->at;
    const bool negative = take(r, '-');
    const char *first_digit = r->at, *complete;
    if (!take(r, '0') && !take_digits(r))
        return malformed(r, negative ? "a number lacks a digit" : "expected a value");
    const seam_bytes digits = {first_digit, (size_t)(r->at - first_digit)};
    if (!take_fraction_and_exponent(r, &complete)) {
        if (!r->lax || r->depth > 0)
            return malformed(r, "a number lacks a digit");
        /* To a reader that stops after one value, `1.` is a number and a trailing dot. */
        r->at = complete;
    }
    if (r->at == first_digit + digits.size && digits.size <= LONGEST_INTEGER &&
        !(negative && *first_digit == '0'))
        return integer_of(r->arena, digits, negative);
    const seam_bytes spelling = {start, (size_t)(r->at - start)};
    r->weight += spelling.size;
    return seam_value_string(r->arena, SEAM_VALUE_NUMBER, seam_arena_copy(r->arena, spelling));
}

/* The UTF-16 unit of a \uXXXX at the start of `text`, or -1. */
static int32_t escaped_unit(seam_bytes text)
{
    if (text.size < 6 || text.data[0] != '\\' || text.data[1] != 'u')
        return -1;
    int32_t unit = 0;
    for (size_t i = 2; i < 6; i++) {
        const int digit = seam_hex_digit(text.data[i]);
        if (digit < 0)
            return -1;
        unit = unit * 16 + digit;
    }
    return unit;
}

static bool is_surrogate(uint32_t point)
{
    return point >= 0xd800 && point <= 0xdfff;
}

static bool read_unicode_escape(reader *r)
{
    int32_t point = escaped_unit(rest(r));
    if (point < 0)
        return refuse(r, "a \\u escape lacks its four hex digits");
    r->at += 6;
    const int32_t low = point >= 0xd800 && point < 0xdc00 ? escaped_unit(rest(r)) : -1;
    if (low >= 0xdc00 && low <= 0xdfff) {
        point = 0x10000 + (point - 0xd800) * 0x400 + (low - 0xdc00);
        r->at += 6;
    }
    if (is_surrogate((uint32_t)point))
        r->fault->quirks |= SEAM_JSON_LONE_SURROGATE;
    seam_utf8_encode(&r->unescaped, (uint32_t)point);
    return true;
}

static bool read_escape(reader *r)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    if (r->end - r->at > 1 && r->at[1] == 'u')
        return read_unicode_escape(r);
    r->at++;
    const char *letter = r->at < r->end ? memchr(letters, *r->at, sizeof letters - 1) : NULL;
    if (!letter)
        return refuse(r, "a string has an unknown escape");
    seam_buffer_add_char(&r->unescaped, meanings[letter - letters]);
    r->at++;
    return true;
}

/* Like seam_utf8_decode, but it asks only for a lead byte and its continuation bytes. */
static size_t decode_laxly(seam_bytes bytes, uint32_t *point)
{
    const uint8_t lead = (uint8_t)bytes.data[0];
    const size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead >= 0xf8 || length > bytes.size)
        return 0;
    *point = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        const uint8_t byte = (uint8_t)bytes.data[i];
        if ((byte & 0xc0) != 0x80)
            return 0;
        *point = *point << 6 | (byte & 0x3fU);
    }
    return length;
}

static bool read_bad_utf8(reader *r)
{
    uint32_t point = 0;
    const size_t length = decode_laxly(rest(r), &point);
    const bool broken = length == 0 || is_surrogate(point);
    if (!tolerate(r, broken ? SEAM_JSON_BROKEN_UTF8 : SEAM_JSON_LAX_UTF8, "a string is not UTF-8"))
        return false;
    if (broken)
        seam_buffer_add_char(&r->unescaped, *r->at);
    else
        seam_utf8_encode(&r->unescaped, point);
    r->at += broken ? 1 : length;
    return true;
}

/* Takes the characters that stand for themselves. */
static seam_bytes take_literal_run(reader *r)
{
    const char *start = r->at, *at = start, *end = r->end;
    while (at < end) {
        const uint8_t byte = (uint8_t)*at;
        uint32_t point;
        const size_t length = byte < 0x80
                                  ? byte >= 0x20 && byte != '"' && byte != '\\'
                                  : seam_utf8_decode((seam_bytes){at, (size_t)(end - at)}, &point);
        if (length == 0)
            break;
        at += length;
    }
    r->at = at;
    return (seam_bytes){start, (size_t)(at - start)};
}

/* After the opening quote. A string with no escape is copied just once. */
static bool read_string(reader *r, seam_bytes *text)
{
    seam_bytes content = take_literal_run(r);
    r->unescaped.size = 0;
    while (!take(r, '"')) {
        if (r->at == r->end || (uint8_t)*r->at < 0x20)
            return refuse(r, "a string has a raw control character");
        if (r->unescaped.size == 0)
            seam_buffer_add(&r->unescaped, content);
        if (!(*r->at == '\\' ? read_escape(r) : read_bad_utf8(r)))
            return false;
        seam_buffer_add(&r->unescaped, take_literal_run(r));
        content = seam_buffer_bytes(&r->unescaped);
    }
    r->weight += content.size;
    *text = seam_arena_copy(r->arena, content);
    return true;
}

static const seam_value *read_text(reader *r)
{
    seam_bytes text;
    return read_string(r, &text) ? seam_value_text(r->arena, text) : NULL;
}

static const seam_value *read_list(reader *r)
{
    seam_values list = {0};
    if (take_mark(r, ']'))
        return seam_value_list(r->arena, NULL, 0);
    do {
        const seam_value *item = read_value(r);
        if (!item)
            return NULL;
        SEAM_PUSH(r->arena, list.items, list.count, item);
    } while (take_mark(r, ','));
    return take(r, ']') ? seam_value_list(r->arena, list.items, list.count)
                        : malformed(r, "expected ',' or ']'");
}

static bool read_name(reader *r, seam_bytes *name)
{
    if (!take_mark(r, '"'))
        return refuse(r, "expected a name in double quotes");
    return read_string(r, name) && (take_mark(r, ':') || refuse(r, "expected ':'"));
}

static const seam_value *read_record(reader *r)
{
    seam_values record = {0};
    seam_bytes *names = NULL;
    if (take_mark(r, '}'))
        return seam_value_empty_record();
    do {
        names = seam_arena_grow(r->arena, names, record.count, sizeof *names);
        const seam_value *item = read_name(r, &names[record.count]) ? read_value(r) : NULL;
        if (!item)
            return NULL;
        SEAM_PUSH(r->arena, record.items, record.count, item);
    } while (take_mark(r, ','));
    return take(r, '}') ? seam_value_record(r->arena, names, record.items, record.count)
                        : malformed(r, "expected ',' or '}'");
}

static const seam_value *read_container(reader *r)
{
    if (r->depth == SEAM_MAX_DEPTH)
        return fail(r, SEAM_JSON_TOO_DEEP, "the nesting is deeper than 5,000 levels");
    const size_t line = r->line;
    r->depth++;
    const seam_value *value = *r->at++ == '[' ? read_list(r) : read_record(r);
    r->depth--;
    /* It was built just now, and nothing shares it yet. */
    if (value && value->count > 0)
        ((seam_value *)value)->line = line;
    return value;
}

static const seam_value *read_word(reader *r, const char *word, const seam_value *value)
{
    for (; *word; word++)
        if (!take(r, *word))
            return malformed(r, "expected true, false or null");
    return value;
}

static const seam_value *read_by_first_byte(reader *r)
{
    switch (r->at < r->end ? *r->at : '\0') {
    case '"':
        r->at++;
        return read_text(r);
    case '[':
    case '{':
        return read_container(r);
    case 't':
        return read_word(r, "true", seam_value_bool(true));
    case 'f':
        return read_word(r, "false", seam_value_bool(false));
    case 'n':
        return read_word(r, "null", seam_value_null());
    default:
        return read_number(r);
    }
}

static const seam_value *read_value(reader *r)
{
    skip_space(r);
    r->weight += VALUE_WEIGHT;
    const seam_value *value = read_by_first_byte(r);
    if (value && r->weight > SEAM_MAX_WEIGHT)
        return fail(r, SEAM_JSON_TOO_LARGE, "the value is larger than 64 MiB");
    return value;
}

static const seam_value *read_document(reader *r)
{
    if (rest(r).size > SEAM_MAX_WEIGHT)
        return fail(r, SEAM_JSON_TOO_LARGE, "the text is larger than 64 MiB");
    const seam_bytes body = seam_bytes_skip_bom(rest(r));
    if (body.size < rest(r).size && !tolerate(r, SEAM_JSON_BOM, "there is a byte-order mark"))
        return NULL;
    r->at = body.data;
    skip_space(r);
    if (r->at == r->end)
        return tolerate(r, SEAM_JSON_BLANK, "there is no value") ? seam_value_null() : NULL;
    const seam_value *value = read_value(r);
    if (!value)
        return NULL;
    skip_space(r);
    return r->at == r->end || tolerate(r, SEAM_JSON_TRAILING, "more follows the value") ? value
                                                                                        : NULL;
}

static void locate(seam_json_fault *fault, seam_bytes before)
{
    fault->offset = before.size;
    fault->line = fault->column = 1;
    for (size_t i = 0; i < before.size; i++) {
        const uint8_t byte = (uint8_t)before.data[i];
        fault->line += byte == '\n';
        fault->column = byte == '\n' ? 1 : fault->column + ((byte & 0xc0) != 0x80);
    }
}

static const seam_value *read_all(seam_arena *arena, seam_bytes text, bool lax,
                                  seam_json_fault *fault)
{
    const char *start = text.size > 0 ? text.data : "";
    reader r = {.arena = arena,
                .at = start,
                .end = start + text.size,
                .fault = fault,
                .line = 1,
                .lax = lax};
    *fault = (seam_json_fault){0};
    const seam_value *value = read_document(&r);
    seam_buffer_free(&r.unescaped);
    if (!value)
        locate(fault, (seam_bytes){start, (size_t)(r.at - start)});
    return value;
}

const seam_value *seam_json_read(seam_arena *arena, seam_bytes text, seam_json_fault *fault)
{
    return read_all(arena, text, false, fault);
}

const seam_value *seam_json_read_laxly(seam_arena *arena, seam_bytes text, seam_json_fault *fault)
{
    return read_all(arena, text, true, fault);
}
