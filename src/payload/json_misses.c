#include "payload/json_misses.h"

#include "payload/builtin.h"
#include "payload/misses.h"

enum { FIRST_DEPTH_EDGE = 16, STACK_BREAKING_DEPTH = 100000 };

/* Bad numbers and words stand in a list: alone, `01` is only a 0 with something after it. */
static const char *const one_of_each_kind[] = {
    "[", "", "[0,]", "\"\xff\"", "[01]", "\"\\x\"", "{\"a\":0,\"a\":1}", "1e400", "\"\\ud800\"",
};

static const char *const bad_structure[] = {
    "{",          "]",     "[}",      "[,]",      "[,0]",      "[0,,0]",      "[0 0]",
    "[0:0]",      "{,}",   "{\"a\"}", "{\"a\":}", "{\"a\" 0}", "{\"a\":0,}",  "{\"a\":0]",
    "{a:0}",      "{0:0}", "{'a':0}", "[/**/0]",  "[0//\n]",   "[\f0]",       "[\v0]",
    "[\xc2\xa0]", " ",     "[tru]",   "[nul]",    "[True]",    "[undefined]", "[nullx]",
};

static const char *const odd_numbers[] = {
    "[+1]",
    "[-01]",
    "[00]",
    "[.5]",
    "[1.]",
    "[1e]",
    "[1e+]",
    "[-]",
    "[0x1]",
    "[1_0]",
    "[NaN]",
    "[Infinity]",
    "[-Infinity]",
    "01",
    "1.",
    "-0",
    "1E+0",
    "-1e400",
    "1e-400",
    "1e99999999999999999999",
    "9007199254740993",
    "9223372036854775808",
    "-9223372036854775809",
    "18446744073709551616",
};

static const char *const odd_strings[] = {
    "\"",
    "\"\\",
    "\"\\\"",
    "'a'",
    "\"\n\"",
    "\"\t\"",
    "\"\x1f\"",
    "\"\\'\"",
    "\"\\u12\"",
    "\"\\u12g4\"",
    "\"\\u",
    "\"\\u0000\"",
    "{\"\\u0000\":0}",
    "\"\\/\\b\\f\\u00e9\"",
    "\"\\ud83d\\ude00\"",
    "\"\\udc00\"",
    "\"\\ud800\\u0041\"",
    "\"\\udc00\\ud800\"",
    "\"\\ud800\\",
};

static const char *const odd_utf8[] = {
    "\"\x80\"",                 /* stray */
    "\"\xe2\x82\"",             /* cut short */
    "\"\xf0",                   /* cut short by the end of the text */
    "\"\xc0\xaf\"",             /* overlong */
    "\"\xc0\x80\"",             /* an overlong NUL */
    "\"\xe0\x80\xa2\"",         /* an overlong quote */
    "\"\xed\xa0\x80\"",         /* a surrogate */
    "\"\xf4\x8f\xbf\xbf\"",     /* the last code point */
    "\"\xf4\x90\x80\x80\"",     /* one more */
    "\"\xf7\xbf\xbf\xbf\"",     /* the most that four bytes hold */
    "\"\xf8\x88\x80\x80\x80\"", /* five bytes */
    "{\"\xff\":0}",             /* in a name */
};

static void add_texts(seam_misses *misses, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        seam_misses_add_bytes(misses, seam_bytes_of(texts[i]));
}

static void add_nest(seam_misses *misses, const seam_format *format, const seam_value *empty,
                     uint32_t depth)
{
    seam_arena *arena = misses->arena;
    const seam_value *layer =
        seam_value_insert(arena, empty, 0, seam_bytes_of("a"), seam_value_hole());
    const seam_value *nest = depth > 1 ? seam_value_nest(arena, depth - 1, layer, empty) : empty;
    seam_misses_add(misses, seam_value_payload(arena, format, nest));
}

static void add_nests_around(seam_misses *misses, const seam_format *format, uint32_t edge)
{
    const seam_value *list = seam_value_list(misses->arena, NULL, 0);
    add_nest(misses, format, list, edge + 1);
    add_nest(misses, format, list, edge);
    if (edge > 1)
        add_nest(misses, format, list, edge - 1);
    add_nest(misses, format, seam_value_empty_record(), edge + 1);
}

static void add_repeat(seam_misses *misses, const char *unit, uint32_t times)
{
    const seam_value *text = seam_value_text(misses->arena, seam_bytes_of(unit));
    seam_misses_add(misses, seam_value_repeat(misses->arena, text, times));
}

static void add_extremes(seam_misses *misses, const seam_format *format)
{
    const uint32_t stated = seam_format_rules(format).max_depth;
    if (stated > 0)
        add_nests_around(misses, format, stated);
    for (uint32_t edge = FIRST_DEPTH_EDGE; edge < SEAM_MAX_DEPTH; edge *= 2)
        if (edge != stated)
            add_nests_around(misses, format, edge);
    add_repeat(misses, "[", STACK_BREAKING_DEPTH);
    add_repeat(misses, "{\"a\":", STACK_BREAKING_DEPTH);
    add_repeat(misses, "9", 400); /* a double ends at 309 digits */
}

static void add_damage(seam_misses *misses)
{
    const seam_bytes text = misses->whole->bytes;
    const size_t last = text.size - 1, stride = seam_misses_stride(misses, text.size);
    if (text.data[last] == ']' || text.data[last] == '}') {
        seam_misses_patch(misses, last, 0, seam_bytes_of(","));
        seam_misses_patch(misses, last, 0, (seam_bytes)SEAM_LITERAL("\0"));
        seam_misses_patch(misses, last, 1, seam_bytes_of(text.data[last] == ']' ? "}" : "]"));
    }
    seam_misses_patch(misses, 0, 0, seam_bytes_of("\xef\xbb\xbf"));
    seam_misses_patch(misses, 0, 0, seam_bytes_of(" \t\r\n"));
    seam_misses_append(misses, (seam_bytes)SEAM_LITERAL("\0"));
    seam_misses_append(misses, seam_bytes_of(" 0"));
    seam_misses_append(misses, seam_bytes_of(","));
    for (size_t size = 1; size < last; size += stride)
        seam_misses_cut(misses, size);
}

seam_values seam_json_near_misses(const seam_format *format, seam_arena *arena,
                                  const seam_value *value)
{
    seam_misses misses = seam_misses_of(arena, format, value, SEAM_VALUE_TEXT);
    add_texts(&misses, one_of_each_kind, SEAM_COUNT(one_of_each_kind));
    seam_misses_append(&misses, seam_bytes_of("]"));
    seam_misses_cut(&misses, misses.whole->bytes.size - 1);
    add_extremes(&misses, format);
    add_damage(&misses);
    add_texts(&misses, bad_structure, SEAM_COUNT(bad_structure));
    add_texts(&misses, odd_numbers, SEAM_COUNT(odd_numbers));
    add_texts(&misses, odd_strings, SEAM_COUNT(odd_strings));
    add_texts(&misses, odd_utf8, SEAM_COUNT(odd_utf8));
    seam_misses_add_bytes(&misses, (seam_bytes)SEAM_LITERAL("[1\0]"));
    seam_misses_add_bytes(&misses, (seam_bytes)SEAM_LITERAL("\"\0\""));
    return misses.found;
}
