#include "search/generate/prose.h"

#include "base/buffer.h"
#include "base/regex.h"
#include "base/text.h"

#include <ctype.h>
#include <strings.h>

enum { LONGEST_PROSE = 1024, LONGEST_EXAMPLE = 80, MOST_EXAMPLES = 8 };

static const char *const cues[] = {"e.g.",    "eg",    "for instance", "example",   "examples",
                                   "such as", "as in", "one of",       "like this", "like"};

static const struct {
    const char *open, *close;
} quotes[] = {{"\"", "\""}, {"'", "'"}, {"`", "`"}, {"\u201c", "\u201d"}, {"\u2018", "\u2019"}};

/* The longest first. The 11th serves as a month and as a minute. */
static const struct {
    const char *letters, *digits;
} placeholders[] = {{"YYYY", "2024"}, {"YY", "24"}, {"MM", "11"},  {"DD", "15"},
                    {"HH", "12"},     {"SS", "56"}, {"Www", "W23"}};

typedef struct {
    seam_arena *arena;
    seam_bytes prose;
    seam_values *examples;
} reader;

static bool is_among(seam_bytes text, size_t at, const char *characters)
{
    return at < text.size && text.data[at] && strchr(characters, text.data[at]);
}

/* False before the start, too. */
static bool is_letter(seam_bytes text, size_t at)
{
    return at < text.size && isalnum((uint8_t)text.data[at]);
}

static bool has_at(seam_bytes text, size_t at, const char *word)
{
    return text.size - at >= strlen(word) && strncasecmp(text.data + at, word, strlen(word)) == 0;
}

static size_t skip(seam_bytes text, size_t at, const char *characters)
{
    while (is_among(text, at, characters))
        at++;
    return at;
}

static bool is_template(seam_bytes text)
{
    for (size_t at = 0; at < text.size; at++)
        if (has_at(text, at, "YYYY") || has_at(text, at, "HH:MM") || has_at(text, at, "MM:SS"))
            return true;
    return false;
}

static seam_bytes filled_in(seam_arena *arena, seam_bytes text)
{
    seam_buffer out = {0};
    for (size_t at = 0; at < text.size;) {
        size_t i = 0;
        while (i < SEAM_COUNT(placeholders) && !has_at(text, at, placeholders[i].letters))
            i++;
        const seam_bytes part = i < SEAM_COUNT(placeholders) ? seam_bytes_of(placeholders[i].digits)
                                                             : seam_bytes_slice(text, at, at + 1);
        seam_buffer_add(&out, part);
        at += part.size;
    }
    return seam_buffer_finish(&out, arena);
}

bool seam_may_be_address(seam_bytes text)
{
    return seam_regex_test(
        "://|::|^(?:~|\\.{0,2}/)|(?i:localhost|\\w\\.[a-z]{2})|\\d(?:\\.\\d+){3}", text);
}

static void add(const reader *r, size_t from, size_t to)
{
    seam_bytes text = seam_bytes_slice(r->prose, from, to);
    if (text.size == 0 || text.size > LONGEST_EXAMPLE || r->examples->count >= MOST_EXAMPLES ||
        !seam_utf8_valid(text))
        return;
    text = is_template(text) ? filled_in(r->arena, text) : seam_arena_copy(r->arena, text);
    if (seam_may_be_address(text))
        return;
    for (size_t i = 0; i < r->examples->count; i++)
        if (seam_bytes_equal(r->examples->items[i]->bytes, text))
            return;
    SEAM_PUSH(r->arena, r->examples->items, r->examples->count, seam_value_text(r->arena, text));
}

/* Each of these returns where its part ends, or `at` if none starts there. */

/* An apostrophe has letters on both sides. */
static size_t read_quotation(const reader *r, size_t at)
{
    for (size_t i = 0; i < SEAM_COUNT(quotes); i++) {
        if (!has_at(r->prose, at, quotes[i].open))
            continue;
        const size_t from = at + strlen(quotes[i].open), size = strlen(quotes[i].close);
        for (size_t to = from; to < r->prose.size; to++) {
            if (has_at(r->prose, to, quotes[i].close) && !is_letter(r->prose, to + size)) {
                add(r, from, to);
                return to + size;
            }
        }
    }
    return at;
}

/* Punctuation with no space after it is part of the item, as in "2.5". */
static size_t read_item(const reader *r, size_t at, bool has_spaces)
{
    const seam_bytes prose = r->prose;
    size_t to = at;
    for (int depth = 0; to < prose.size && !is_among(prose, to, has_spaces ? "\r\n" : " \r\n");
         to++) {
        depth += is_among(prose, to, "([") - is_among(prose, to, ")]");
        if (depth < 0 || has_at(prose, to, " or ") ||
            (is_among(prose, to, ".,;") &&
             (to + 1 == prose.size || is_among(prose, to + 1, " \r\n)"))))
            break;
    }
    if (has_spaces || is_template(seam_bytes_slice(prose, at, to)))
        add(r, at, to);
    return to;
}

static size_t read_list(const reader *r, size_t at)
{
    for (size_t from = skip(r->prose, at, ":, "); from < r->prose.size;) {
        at = read_quotation(r, from);
        at = at > from ? at : read_item(r, from, true);
        from = skip(r->prose, at, ", ");
        if (has_at(r->prose, from, "or "))
            from += strlen("or ");
        else if (!is_among(r->prose, at, ","))
            break;
    }
    return at;
}

static size_t read_cue(const reader *r, size_t at)
{
    for (size_t i = 0; i < SEAM_COUNT(cues); i++)
        if (has_at(r->prose, at, cues[i]) && is_among(r->prose, at + strlen(cues[i]), ":, "))
            return read_list(r, at + strlen(cues[i]));
    return at;
}

void seam_prose_add_examples(seam_arena *arena, seam_bytes prose, seam_values *examples)
{
    const reader r = {arena, seam_bytes_slice(prose, 0, SEAM_MIN(prose.size, LONGEST_PROSE + 0U)),
                      examples};
    for (size_t at = 0, end; at < r.prose.size; at = SEAM_MAX(end, at + 1)) {
        end = at;
        if (is_letter(r.prose, at - 1))
            continue;
        end = read_quotation(&r, at);
        end = end > at ? end : read_cue(&r, at);
        end = end > at || !is_letter(r.prose, at) ? end : read_item(&r, at, false);
    }
}
