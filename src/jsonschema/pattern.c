#include "jsonschema/pattern.h"

#include "base/text.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <ctype.h>
#include <pcre2.h>
#include <stdlib.h>

enum { LONGEST_PATTERN = 1 << 16, HEAP_KIB = 128 << 10, MOVES_PER_STEP = 8 };

/* ECMA-262's WhiteSpace and LineTerminator, and all else, for use inside a class. */
#define SPACES "\\t-\\r \\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000\\ufeff"
#define NON_SPACES                                                             \
    "\\x00-\\x08\\x0e-\\x1f!-\\x9f\\xa1-\\u167f\\u1681-\\u1fff\\u200b-\\u2027" \
    "\\u202a-\\u202e\\u2030-\\u205e\\u2060-\\u2fff\\u3001-\\ufefe\\uff00-\\u{10ffff}"

struct seam_patterns {
    seam_arena *arena;
    seam_map by_source;
    pcre2_compile_context *compiling;
    pcre2_match_context *matching;
    pcre2_match_data *match;
};

/* PCRE2 knows general categories by their short names only. */
static const char *const categories[][2] = {
    {"{Letter}", "{L}"},
    {"{Lowercase_Letter}", "{Ll}"},
    {"{Uppercase_Letter}", "{Lu}"},
    {"{Mark}", "{M}"},
    {"{Number}", "{N}"},
    {"{Decimal_Number}", "{Nd}"},
    {"{digit}", "{Nd}"},
    {"{Punctuation}", "{P}"},
    {"{Symbol}", "{S}"},
    {"{Separator}", "{Z}"},
    {"{Control}", "{Cc}"},
};

typedef struct {
    const char *at, *end; /* a NUL is at the end */
    seam_buffer out;
    bool ecma, in_class, after_set;
    bool foreign;      /* it has syntax that means one thing in ECMA-262 and another elsewhere */
    int64_t most_read; /* by one item that then fails */
} translator;

static bool is_among(char c, const char *set)
{
    return c != '\0' && strchr(set, c);
}

static long code_unit_at(const char *text)
{
    long unit = text[0] == '\\' && text[1] == 'u' ? 0 : -1;
    for (size_t i = 2; unit >= 0 && i < 6; i++)
        unit = seam_hex_digit(text[i]) < 0 ? -1 : unit * 16 + seam_hex_digit(text[i]);
    return unit;
}

static bool translate_surrogates(translator *t)
{
    const long high = code_unit_at(t->at), low = high >> 10 == 0x36 ? code_unit_at(t->at + 6) : -1;
    if (low >> 10 != 0x37)
        return false;
    seam_buffer_printf(&t->out, "\\u{%lx}", 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff)));
    t->at += 12;
    return true;
}

static void translate_category(translator *t)
{
    for (size_t i = 0; i < SEAM_COUNT(categories); i++) {
        if (strncmp(t->at, categories[i][0], strlen(categories[i][0])) == 0) {
            seam_buffer_add_text(&t->out, categories[i][1]);
            t->at += strlen(categories[i][0]);
            return;
        }
    }
}

static void translate_escape(translator *t)
{
    const char c = t->at[1];
    if (translate_surrogates(t))
        return;
    t->foreign |= isalpha((unsigned char)c) && !is_among(c, "bBcdDfknpPrsStuvwWx");
    t->foreign |= c == 'x' && t->at[2] == '{';
    t->after_set = is_among(c, "dDsSwW");
    if (c == 'k' || is_among(c, "123456789"))
        t->most_read = SEAM_MAX(t->most_read, 4096);
    if (t->ecma && is_among(c, "sS"))
        seam_buffer_printf(&t->out, t->in_class ? "%s" : "[%s]", c == 's' ? SPACES : NON_SPACES);
    else if (c == 'v')
        seam_buffer_add_text(&t->out, "\\x0b");
    else
        seam_buffer_add(&t->out, (seam_bytes){t->at, 2});
    t->at += 2;
    if (is_among(c, "pP"))
        translate_category(t);
}

static void translate_character(translator *t)
{
    const char c = *t->at++, next = *t->at;
    const bool beside_set = t->after_set || (next == '\\' && is_among(t->at[1], "dDsSwW"));
    t->after_set = false;
    if (t->in_class) {
        t->foreign |= c == '[' && next == ':';
        t->in_class = c != ']';
        if (c == '-' && beside_set)
            seam_buffer_add_char(&t->out, '\\');
    } else {
        t->foreign |= (c == '(' && next == '*') || (c == '{' && next == ',');
        t->in_class = c == '[';
        if (c == '{' && isdigit((unsigned char)next))
            t->most_read = SEAM_MAX(t->most_read, strtol(t->at, NULL, 10));
    }
    if (c == '.' && t->ecma && !t->in_class)
        seam_buffer_add_text(&t->out, "[^\\n\\r\\u2028\\u2029]");
    else
        seam_buffer_add_char(&t->out, c);
}

static void compile(seam_pattern *pattern, seam_regex_dialect dialect)
{
    static const uint32_t options[] = {PCRE2_DOLLAR_ENDONLY, PCRE2_UCP, 0};
    const seam_bytes source = pattern->source;
    translator t = {source.data, source.data + source.size, .ecma = dialect == SEAM_REGEX_ECMA};
    while (t.at < t.end)
        (*t.at == '\\' && t.at + 1 < t.end ? translate_escape : translate_character)(&t);
    pattern->stride = 1 + t.most_read / 64;
    int error = 0;
    size_t offset;
    const char *text = seam_buffer_text(&t.out);
    if (!t.foreign)
        pattern->codes[dialect] =
            pcre2_compile((PCRE2_SPTR)text, t.out.size,
                          options[dialect] | PCRE2_UTF | PCRE2_ALLOW_EMPTY_CLASS |
                              PCRE2_MATCH_UNSET_BACKREF | PCRE2_AUTO_CALLOUT,
                          &error, &offset, pattern->owner->compiling);
    seam_buffer_free(&t.out);
    if (!pattern->codes[dialect] && t.ecma) {
        PCRE2_UCHAR message[120] = "it is not in ECMA-262's syntax";
        if (!t.foreign)
            pcre2_get_error_message(error, message, sizeof message);
        pattern->flaw = seam_arena_printf(pattern->owner->arena, "%s", (const char *)message);
    }
}

seam_patterns *seam_patterns_open(seam_arena *arena)
{
    seam_patterns *patterns = SEAM_NEW(arena, seam_patterns);
    *patterns = (seam_patterns){.arena = arena,
                                .compiling = pcre2_compile_context_create(NULL),
                                .matching = pcre2_match_context_create(NULL),
                                .match = pcre2_match_data_create(1, NULL)};
    if (!patterns->compiling || !patterns->matching || !patterns->match)
        abort();
    pcre2_set_compile_extra_options(patterns->compiling,
                                    PCRE2_EXTRA_ALT_BSUX | PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
    pcre2_set_heap_limit(patterns->matching, HEAP_KIB);
    return patterns;
}

void seam_patterns_close(seam_patterns *patterns)
{
    for (size_t i = 0; i < patterns->by_source.capacity; i++) {
        const seam_map_slot *slot = &patterns->by_source.slots[i];
        for (size_t k = 0; slot->used && k < SEAM_REGEX_COUNT; k++)
            pcre2_code_free(((seam_pattern *)slot->pointer)->codes[k]);
    }
    seam_map_free(&patterns->by_source);
    pcre2_compile_context_free(patterns->compiling);
    pcre2_match_context_free(patterns->matching);
    pcre2_match_data_free(patterns->match);
}

seam_pattern *seam_patterns_get(seam_patterns *patterns, seam_bytes source)
{
    seam_map_slot *slot = seam_map_put(&patterns->by_source, seam_hash_bytes(source, 0));
    if (slot->pointer)
        return slot->pointer;
    seam_pattern *pattern = slot->pointer = SEAM_NEW(patterns->arena, seam_pattern);
    pattern->owner = patterns;
    pattern->source = seam_arena_copy(patterns->arena, source);
    if (source.size > LONGEST_PATTERN)
        pattern->flaw = "it is longer than 64 KiB";
    else
        compile(pattern, SEAM_REGEX_ECMA);
    return pattern;
}

typedef struct {
    int64_t moves_left, stride;
    size_t position;
} meter;

/* PCRE2's own limit starts afresh at each position and does not see a run of characters. */
static int count_moves(pcre2_callout_block *block, void *data)
{
    meter *m = data;
    m->moves_left -= m->stride + llabs((int64_t)block->current_position - (int64_t)m->position) / 4;
    m->position = block->current_position;
    return m->moves_left < 0 ? PCRE2_ERROR_MATCHLIMIT : 0;
}

seam_json_answer seam_pattern_match(seam_pattern *pattern, seam_regex_dialect dialect,
                                    seam_bytes text, int64_t *steps)
{
    if (!pattern->flaw && !pattern->codes[dialect])
        compile(pattern, dialect);
    if (!pattern->codes[dialect])
        return SEAM_JSON_UNSURE;
    meter m = {*steps * MOVES_PER_STEP - (int64_t)text.size / 8, pattern->stride, 0};
    pcre2_set_callout(pattern->owner->matching, count_moves, &m);
    const int result =
        pcre2_match(pattern->codes[dialect], (PCRE2_SPTR)(text.size ? text.data : ""), text.size, 0,
                    0, pattern->owner->match, pattern->owner->matching);
    *steps = m.moves_left / MOVES_PER_STEP - 1;
    if (result >= 0)
        return SEAM_JSON_YES;
    return result == PCRE2_ERROR_NOMATCH ? SEAM_JSON_NO : SEAM_JSON_UNSURE;
}

static void try_letter(seam_pattern *pattern, uint32_t code_point)
{
    seam_arena *arena = pattern->owner->arena;
    seam_buffer letter = {0};
    int64_t steps = 1000;
    seam_utf8_encode(&letter, code_point);
    if (seam_pattern_match(pattern, SEAM_REGEX_ECMA, seam_buffer_bytes(&letter), &steps) ==
        SEAM_JSON_YES)
        SEAM_PUSH(arena, pattern->alphabet, pattern->alphabet_size,
                  seam_arena_copy(arena, seam_buffer_bytes(&letter)));
    seam_buffer_free(&letter);
}

/* Those that the pattern spells out, as they are or as escapes. */
static void try_named_letters(seam_pattern *pattern)
{
    const seam_bytes source = pattern->source;
    for (size_t i = 0; i < source.size && pattern->alphabet_size < 8; i++) {
        const char *at = source.data + i;
        uint32_t code_point = 0;
        if (seam_utf8_decode(seam_bytes_slice(source, i, source.size), &code_point) > 1)
            try_letter(pattern, code_point);
        else if (code_unit_at(at) >= 0)
            try_letter(pattern, (uint32_t)code_unit_at(at));
        else if (strncmp(at, "\\u{", 3) == 0)
            try_letter(pattern, (uint32_t)strtoul(at + 3, NULL, 16) % 0x110000);
    }
}

const seam_bytes *seam_pattern_alphabet(seam_pattern *pattern, size_t *count)
{
    /* Plain ASCII; then, only while nothing matches, controls and the start of some scripts. */
    static const uint32_t ranges[][2] = {
        {'a', 'z'},     {'0', '9'},     {'A', 'Z'},       {' ', '/'},       {':', '@'},
        {'[', '`'},     {'{', '~'},     {0, 0x1f},        {0x7f, 0xff},     {0x300, 0x44f},
        {0x5d0, 0x64a}, {0x905, 0x939}, {0x3041, 0x30ff}, {0x4e00, 0x4e20}, {0x1f600, 0x1f620},
    };
    enum { PLAIN_RANGES = 7 };
    for (size_t i = 0; !pattern->has_alphabet && i < SEAM_COUNT(ranges); i++) {
        if (i == PLAIN_RANGES)
            try_named_letters(pattern);
        if (i >= PLAIN_RANGES && pattern->alphabet_size > 0)
            break;
        for (uint32_t code_point = ranges[i][0]; code_point <= ranges[i][1]; code_point++)
            try_letter(pattern, code_point);
    }
    pattern->has_alphabet = true;
    *count = pattern->alphabet_size;
    return pattern->alphabet;
}
