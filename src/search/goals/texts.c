/* Changing a string so that a comparison of something taken from it comes out another way. */
#include "search/goals/solver.h"

#include <ctype.h>

enum {
    MOST_OCCURRENCES = 4,
    SAMPLES = 10,
    SAMPLE_STEPS = 4096,
    TEXTS_UNPROVED = 4,
    LONGEST_EDITED = 4096,
    MOST_REPEATS = 3,
};

typedef struct {
    seam_arena *arena;
    const seam_value *text;
    size_t gap;
    seam_values found;
} editor;

static void offer(editor *e, size_t at, size_t removed, seam_bytes patch)
{
    const seam_value *value = seam_value_patch(e->arena, e->text, at, removed, patch);
    for (size_t i = 0; i < e->found.count; i++)
        if (seam_value_equal(e->found.items[i], value))
            return;
    if (!seam_value_equal(value, e->text))
        SEAM_PUSH(e->arena, e->found.items, e->found.count, value);
}

static seam_bytes joined(const editor *e, seam_bytes first, seam_bytes second)
{
    return seam_value_patch(e->arena, seam_value_text(e->arena, first), first.size, 0, second)
        ->bytes;
}

static seam_bytes without_final_nul(seam_bytes bytes)
{
    return bytes.size > 0 && bytes.data[bytes.size - 1] == '\0'
               ? seam_bytes_slice(bytes, 0, bytes.size - 1)
               : bytes;
}

static bool stands_at(seam_bytes text, size_t at, seam_bytes part)
{
    size_t same = 0;
    while (same < part.size && at + same < text.size &&
           tolower((uint8_t)text.data[at + same]) == tolower((uint8_t)part.data[same]))
        same++;
    return same == part.size && at <= text.size;
}

static bool is_word_at(seam_bytes text, size_t at, size_t size)
{
    return (at == 0 || !isalnum((uint8_t)text.data[at - 1])) &&
           (at + size == text.size || !isalnum((uint8_t)text.data[at + size]));
}

static void offer_samples(editor *e, seam_pattern *pattern, seam_rng *rng, size_t at, size_t size)
{
    for (size_t i = 0; i < SAMPLES; i++) {
        const seam_bytes sample = seam_pattern_sample(e->arena, pattern, i ? rng : NULL,
                                                      i < 2 ? 0 : i, &(int64_t){SAMPLE_STEPS});
        offer(e, at, size, sample);
        /* What the text has now may be needed as well. */
        if (i == 0)
            offer(e, at + size, 0, sample);
    }
}

/* The operand is the `size` bytes at `at`. */
static void offer_for(editor *e, seam_comparison_kind asked, size_t at, size_t size,
                      seam_bytes other)
{
    const seam_bytes own = seam_bytes_slice(e->text->bytes, at, at + size);
    size_t word_end = at;
    while (word_end < e->text->bytes.size && isalnum((uint8_t)e->text->bytes.data[word_end]))
        word_end++;
    if (asked == SEAM_COMPARISON_PREFIX)
        offer(e, at, 0, other);
    /* A keyword takes another's place, and a mark is followed by something. */
    if (asked == SEAM_COMPARISON_PREFIX && other.size > 0 && own.size < e->text->bytes.size) {
        if (isalnum((uint8_t)other.data[other.size - 1]))
            offer(e, at, word_end - at, other);
        else
            for (const char *next = "7a"; *next; next++)
                offer(e, at, 0, joined(e, other, (seam_bytes){next, 1}));
        offer(e, at, SEAM_MIN(other.size, e->text->bytes.size - at), other);
    }
    if (asked == SEAM_COMPARISON_CONTAINS) {
        if (e->gap > at && e->gap < at + size)
            offer(e, e->gap, 0, other);
        offer(e, at + size, 0, joined(e, other, own));
        /* A mark often stands between two numbers. */
        if (other.size == 1)
            offer(e, at, size,
                  joined(e, seam_bytes_of("37"), joined(e, other, seam_bytes_of("12"))));
        offer(e, at + size, 0, joined(e, other, seam_bytes_of("7")));
    }
    if (asked == SEAM_COMPARISON_SUFFIX || asked == SEAM_COMPARISON_CONTAINS)
        offer(e, at + size, 0, other);
    /* What goes with a mark is often a number. */
    if (asked == SEAM_COMPARISON_PREFIX)
        offer(e, at, size, joined(e, other, seam_bytes_of("7")));
    if (asked == SEAM_COMPARISON_SUFFIX)
        offer(e, at, size, joined(e, seam_bytes_of("7"), other));
    offer(e, at, size, other);
    /* A comparison of memory takes in no more than the shorter has. */
    if (asked == SEAM_COMPARISON_EQUAL && size == other.size && word_end > at + size)
        offer(e, at, word_end - at, other);
    for (int step = -1; asked == SEAM_COMPARISON_ORDER && other.size > 0 && step <= 1; step += 2) {
        /* Far enough from the end to leave a date a date. */
        size_t digit = SEAM_MIN(other.size - 1, 3U);
        char *near = (char *)seam_arena_copy(e->arena, other).data;
        for (; digit > 0 && near[digit] == (step > 0 ? '9' : '0') &&
               isdigit((uint8_t)near[digit - 1]);
             digit--)
            near[digit] = step > 0 ? '0' : '9';
        near[digit] = (char)(near[digit] + step);
        offer(e, at, size, (seam_bytes){near, other.size});
    }
}

/* The program has put the text between other things, which `other` must then have too. */
static bool strip_around(seam_bytes text, seam_bytes own, seam_comparison_kind asked,
                         seam_bytes *other)
{
    for (size_t at = 0; text.size > 0 && at + text.size <= own.size; at++) {
        if (!stands_at(own, at, text) || !is_word_at(own, at, text.size))
            continue;
        if (asked > SEAM_COMPARISON_ORDER)
            return true;
        const seam_bytes after = seam_bytes_slice(own, at + text.size, own.size);
        if (at + after.size <= other->size && stands_at(*other, 0, seam_bytes_slice(own, 0, at)) &&
            stands_at(*other, other->size - after.size, after)) {
            *other = seam_bytes_slice(*other, at, other->size - after.size);
            return true;
        }
    }
    return false;
}

/* The likeliest first. None unless operand `side` seems to come from `text`: as it is, in another
 * case, as a part of it, or with more around it. `gap` is where it can best grow. */
static seam_values texts_for(seam_arena *arena, seam_goals *goals, seam_rng *rng,
                             const seam_value *text, size_t gap, const seam_comparison *comparison,
                             int side)
{
    editor e = {.arena = arena, .text = text, .gap = gap};
    const seam_bytes whole = text->bytes;
    seam_bytes own = comparison->strings[side], other = comparison->strings[!side];
    if (text->kind == SEAM_VALUE_TEXT || seam_bytes_find(whole, own) == SIZE_MAX) {
        own = without_final_nul(own);
        other = without_final_nul(other);
    }
    size_t places[MOST_OCCURRENCES], count = 0, size = own.size;
    for (int words = 1; words >= 0 && count == 0 && size > 0; words--)
        for (size_t at = 0; at < whole.size && count < MOST_OCCURRENCES; at++)
            if (stands_at(whole, at, own) && (!words || is_word_at(whole, at, size)))
                places[count++] = at;
    /* An operand that was cut short goes on to the end, and an empty one may lie past it. */
    if (count > 0 && size == SEAM_OPERAND_SIZE)
        size = whole.size - places[(count = 1) - 1];
    else if (size == 0 && (comparison->constant || whole.size == 0))
        places[count++] = whole.size;
    if (count == 0 && strip_around(whole, own, comparison->asked, &other)) {
        places[count++] = 0;
        size = whole.size;
    }
    for (size_t i = 0; i < count; i++) {
        if (comparison->asked == SEAM_COMPARISON_MATCH)
            offer_samples(&e, seam_goals_pattern(goals, other), rng, places[i], size);
        else
            offer_for(&e, comparison->asked, places[i], size, other);
    }
    return e.found;
}

/* A record that takes any names: the operand may be one that it has, or one that it should. */
static void solve_name(seam_solver *s, seam_input *in)
{
    const seam_bytes own = without_final_nul(s->comparison->strings[s->side]),
                     name = without_final_nul(s->comparison->strings[!s->side]);
    const seam_value *record = in->value;
    for (size_t i = 0; i < record->count && in->site->matched->element; i++)
        if ((seam_bytes_equal(record->names[i], own) ||
             (own.size > 1 && own.size == name.size &&
              seam_bytes_find(record->names[i], own) == 0)) &&
            !seam_shape_field(in->site->matched, record->names[i]) &&
            !seam_value_field(record, name) && seam_solver_has_turn(s, in, 0))
            seam_solver_try(s, in, seam_value_with_field(s->arena, record, name, record->items[i]));
}

/* Puts `tail` after the word, behind each mark that the step has looked for, as in "limit:37". */
static void try_with_tail(seam_solver *s, seam_input *in, const seam_value *word, const char *tail)
{
    for (const seam_comparison *at = s->base.trace.items; at < s->comparison; at++) {
        if (at->asked != SEAM_COMPARISON_CONTAINS || at->step != s->comparison->step ||
            at->strings[1].size != 1)
            continue;
        const size_t end = SEAM_MIN(seam_bytes_find(word->bytes, at->strings[1]), word->bytes.size);
        const char *rest = seam_arena_printf(s->arena, "%s%s", at->strings[1].data, tail);
        seam_solver_try(
            s, in,
            seam_value_patch(s->arena, word, end, word->bytes.size - end, seam_bytes_of(rest)));
    }
}

/* What an earlier step received is referred to, since it may be another next time. */
static bool try_received(seam_solver *s, seam_input *in, seam_bytes wanted)
{
    const seam_trace *base = &s->base.trace;
    for (size_t i = 0; i < base->received_count && wanted.size >= 4; i++) {
        const seam_received *seen = &base->received[i];
        if (seam_value_is_string(seen->value) && seam_bytes_find(seen->value->bytes, wanted) == 0 &&
            seam_solver_may_refer(s, in, &seen->path)) {
            if (seam_solver_has_turn(s, in, 1))
                seam_solver_try(s, in, seam_value_reference(s->arena, seen->path));
            return true;
        }
    }
    return false;
}

void seam_solve_text(seam_solver *s, seam_input *in)
{
    const seam_comparison *goal = s->comparison;
    const seam_bytes own = goal->strings[s->side], other = goal->strings[!s->side];
    if (in->value->kind == SEAM_VALUE_RECORD &&
        !seam_goals_is_state(&s->core->goals, goal, !s->side))
        solve_name(s, in);
    /* Nothing shows which field an empty operand is from, so the step's own must do. */
    if (!seam_value_is_string(in->value) || in->value->times > 1 ||
        in->value->bytes.size > LONGEST_EDITED ||
        (own.size == 0 && in->value->bytes.size > 0 && in->place < goal->step))
        return;
    const seam_values texts =
        texts_for(s->arena, &s->core->goals, &s->core->rng, in->value, in->gap, goal, s->side);
    if (texts.count == 0 ||
        (!s->lost && !goal->constant && !s->core->options.stepwise && !in->encode &&
         try_received(s, in, without_final_nul(other))) ||
        (!s->lost && seam_goals_is_state(&s->core->goals, goal, !s->side)) ||
        !seam_solver_has_turn(s, in, 0))
        return;
    /* An empty operand may be the part after a mark that the text lacks. */
    if (own.size == 0 && goal->asked == SEAM_COMPARISON_EQUAL)
        try_with_tail(s, in, in->value, other.data);
    /* Once the field proves to be the one, its other forms are worth a play too. */
    bool proved = seam_comparison_is_pattern(goal) && !seam_solver_missing(s);
    for (size_t i = 0; i < texts.count && (proved || i < TEXTS_UNPROVED); i++) {
        if (!seam_solver_try(s, in, texts.items[i]) || s->lost)
            continue;
        seam_dictionary_add_word(s->core->options.dictionary, texts.items[i]->bytes);
        if (goal->constant && goal->asked != SEAM_COMPARISON_MATCH)
            seam_dictionary_add_word(s->core->options.dictionary, without_final_nul(other));
        if (goal->asked != SEAM_COMPARISON_EQUAL) {
            seam_uniques_spare(&s->core->uniques, in->site, goal->strings[1]);
        } else {
            if (goal->constant)
                seam_map_put(s->tried, seam_value_hash(texts.items[i], seam_site_key(in->site)));
            try_with_tail(s, in, texts.items[i], "37");
            if (s->core->options.stepwise)
                return;
        }
        proved = true;
    }
}

void seam_solve_mark(seam_solver *s, seam_input *in, size_t at, char mark)
{
    const seam_bytes text = in->value->bytes, alone = {&mark, 1};
    editor e = {.arena = s->arena, .text = in->value};
    offer(&e, at, at < text.size, alone);
    offer(&e, at, 0, joined(&e, alone, seam_bytes_of("7")));
    offer(&e, at, 0, joined(&e, alone, seam_bytes_of("0")));
    offer(&e, at, 0, joined(&e, alone, seam_bytes_of("a")));
    /* A separator goes between two items, and the one before it may start at any word. */
    for (size_t start = at, repeats = 0; start-- > 0 && repeats < MOST_REPEATS;)
        if (isalnum((uint8_t)text.data[start]) &&
            (start == 0 || !isalnum((uint8_t)text.data[start - 1]))) {
            offer(&e, at, 0, joined(&e, alone, seam_bytes_slice(text, start, at)));
            repeats++;
        }
    /* If no such mark shows in the first one's play, the operand was not from here. */
    for (size_t i = 0; i < e.found.count && !(i > 0 && seam_solver_missing(s) & SEAM_EQUAL); i++)
        seam_solver_try(s, in, e.found.items[i]);
}
