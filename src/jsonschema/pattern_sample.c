/* Texts from a pattern, written while reading it. PCRE2 says what each class holds. */
#include "jsonschema/pattern.h"

#include "base/text.h"

#include <stdlib.h>

enum { MOST_GROUPS = 9 };

typedef struct {
    seam_patterns *patterns;
    seam_rng *rng;
    seam_buffer out;
    size_t letters; /* in `out` */
    size_t spare;
    int64_t work_left;
    struct {
        const char *opening;
        size_t from, to;
    } groups[MOST_GROUPS];
    size_t group_count;
} writer;

static void write_alternatives(writer *w, const char *at, const char *end);

static const char *after(const char *at, const char *end, char closing)
{
    const char *found = memchr(at, closing, (size_t)(end - at));
    return found ? found + 1 : end;
}

static size_t hex_digits_at(const char *text, size_t most)
{
    size_t count = 0;
    while (count < most && seam_hex_digit(text[count]) >= 0)
        count++;
    return count;
}

/* Without its digits, a `\u` or `\x` is only a letter. */
static ptrdiff_t escape_size(const char *at)
{
    if (at[1] == 'u' && at[2] == '{') {
        const size_t digits = hex_digits_at(at + 3, SIZE_MAX);
        return digits > 0 && at[3 + digits] == '}' ? (ptrdiff_t)digits + 4 : 2;
    }
    if (at[1] == 'u' && hex_digits_at(at + 2, 4) == 4) {
        const bool high = (at[2] | ' ') == 'd' && strchr("89abAB", at[3]);
        return high && at[6] == '\\' && at[7] == 'u' && hex_digits_at(at + 8, 4) == 4 ? 12 : 6;
    }
    if (at[1] == 'x' && hex_digits_at(at + 2, 2) == 2)
        return 4;
    return at[1] == 'c' ? 3 : 2;
}

static const char *skip_escape(const char *at, const char *end)
{
    if (end - at <= 2)
        return end;
    if ((at[1] == 'p' || at[1] == 'P') && at[2] == '{')
        return after(at, end, '}');
    const ptrdiff_t size = escape_size(at);
    at += SEAM_MIN(size, end - at);
    /* What is escaped may be a character of several bytes. */
    while (at < end && (*at & 0xc0) == 0x80)
        at++;
    return at;
}

/* Groups nest no deeper than PCRE2 allowed. */
static const char *skip_atom(const char *at, const char *end)
{
    uint32_t code_point;
    if (*at == '\\')
        return skip_escape(at, end);
    if (*at != '(' && *at != '[') {
        const size_t size = seam_utf8_decode((seam_bytes){at, (size_t)(end - at)}, &code_point);
        return at + SEAM_MAX(size, 1U);
    }
    const char closing = *at++ == '(' ? ')' : ']';
    while (at < end && *at != closing)
        at = closing == ')' || *at == '\\' ? skip_atom(at, end) : at + 1;
    return at + (at < end);
}

static const char *read_quantifier(const char *at, const char *end, size_t *least, size_t *most)
{
    *least = *most = 1;
    if (at < end && *at && strchr("*+?", *at)) {
        *least = *at == '+';
        *most = *at++ == '?' ? 1 : SIZE_MAX;
    } else if (at < end && *at == '{' && at[1] >= '0' && at[1] <= '9') {
        char *rest;
        *least = *most = strtoul(at + 1, &rest, 10);
        if (*rest == ',')
            *most = rest[1] == '}' ? SIZE_MAX : strtoul(rest + 1, NULL, 10);
        at = after(at, end, '}');
    } else {
        return at;
    }
    return at + (at < end && (*at == '?' || *at == '+'));
}

static void write_group(writer *w, const char *opening, const char *end)
{
    const char *at = opening + 1;
    const bool named = at[0] == '?' && (at[1] == 'P' || (at[1] == '<' && !strchr("=!", at[2])));
    if (*at == '?' && !named) {
        at += 1 + strspn(at + 1, "imsx-");
        if (*at == ':')
            write_alternatives(w, at + 1, end);
        return;
    }
    size_t number = 0;
    while (number < w->group_count && w->groups[number].opening != opening)
        number++;
    w->group_count += number == w->group_count && number < MOST_GROUPS;
    const size_t from = w->out.size;
    if (number < MOST_GROUPS)
        w->groups[number].opening = opening;
    write_alternatives(w, named ? after(at, end, '>') : at, end);
    if (number < MOST_GROUPS) {
        w->groups[number].from = from;
        w->groups[number].to = w->out.size;
    }
}

static void write_back_reference(writer *w, size_t number)
{
    for (size_t i = w->groups[number].from; i < w->groups[number].to; i++, w->letters++)
        seam_buffer_add_char(&w->out, w->out.data[i]);
    w->work_left -= (int64_t)(w->groups[number].to - w->groups[number].from);
}

static void write_letter(writer *w, seam_bytes atom)
{
    if (atom.data[0] == '[' || atom.data[0] == '\\' || atom.data[0] == '.') {
        size_t count;
        const seam_bytes *alphabet =
            seam_pattern_alphabet(seam_patterns_get(w->patterns, atom), &count);
        if (count == 0)
            return;
        atom = alphabet[w->rng ? seam_rng_below(w->rng, count) : 0];
    }
    seam_buffer_add(&w->out, atom);
    w->letters++;
}

static void write_atom(writer *w, const char *at, const char *end)
{
    w->work_left -= 1 + (end - at) / 4;
    if (*at == '(' && end - at >= 2)
        write_group(w, at, end - (end[-1] == ')'));
    else if (*at == '\\' && at[1] >= '1' && at[1] <= '9')
        write_back_reference(w, (size_t)(at[1] - '1'));
    else if (*at != '^' && *at != '$' && !(*at == '\\' && (at[1] == 'b' || at[1] == 'B')))
        write_letter(w, (seam_bytes){at, (size_t)(end - at)});
}

static void write_repeats(writer *w, const char *at, const char *end, size_t least, size_t most)
{
    for (size_t i = 0; i < least && w->work_left > 0; i++)
        write_atom(w, at, end);
    /* The plainest text spends all that is spare at the first chance. */
    const size_t kept =
        w->rng && seam_rng_one_in(w->rng, 2) ? seam_rng_below(w->rng, w->spare + 1) : 0;
    for (size_t i = least; i < most && w->spare > kept && w->work_left > 0; i++) {
        const size_t letters = w->letters, spare = w->spare--;
        write_atom(w, at, end);
        w->spare = spare - SEAM_MIN(SEAM_MAX(w->letters - letters, 1U), spare);
    }
}

static void write_alternatives(writer *w, const char *at, const char *end)
{
    size_t seen = 1;
    for (const char *scan = at; w->rng && scan < end; scan = skip_atom(scan, end))
        if (*scan == '|' && seam_rng_one_in(w->rng, ++seen))
            at = scan + 1;
    while (at < end && *at != '|' && w->work_left > 0) {
        size_t least, most;
        const char *atom_end = skip_atom(at, end);
        const char *next = read_quantifier(atom_end, end, &least, &most);
        write_repeats(w, at, atom_end, least, most);
        at = next;
    }
}

seam_bytes seam_pattern_sample(seam_arena *arena, const seam_pattern *pattern, seam_rng *rng,
                               size_t spare, int64_t *steps)
{
    writer w = {.patterns = pattern->owner, .rng = rng, .spare = spare, .work_left = *steps};
    if (!pattern->flaw)
        write_alternatives(&w, pattern->source.data, pattern->source.data + pattern->source.size);
    *steps = w.work_left;
    return seam_buffer_finish(&w.out, arena);
}
