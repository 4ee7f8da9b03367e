/* Numbers and strings to try: plain ones, those at and beside each limit, and a few at random. */
#include "jsonschema/sample.h"

#include "jsonschema/numbers.h"

#include <math.h>
#include <stdlib.h>

enum { LONGEST_EDGE = 4096, RANDOM_SPARE = 12 };

typedef struct {
    seam_sampler *s;
    const seam_blend *blend;
    seam_values found;
} guesser;

static void add_integer(guesser *g, seam_int integer)
{
    if (integer > -SEAM_HUGE_INTEGER && integer < SEAM_HUGE_INTEGER)
        seam_sample_keep(g->s, &g->found, seam_value_integer(g->s->arena, integer));
}

static void add_real(guesser *g, double real)
{
    if (real == floor(real) && fabs(real) < 0x1p53)
        add_integer(g, (seam_int)real);
    else if (isfinite(real))
        seam_sample_keep(g->s, &g->found, seam_value_real(g->s->arena, real, 64));
}

/* Without the error that binary arithmetic adds to a decimal. */
static void add_decimal(guesser *g, double real)
{
    add_real(g, strtod(seam_arena_printf(g->s->arena, "%.15g", real), NULL));
}

static seam_int common_multiple(seam_int a, seam_int b)
{
    seam_int divisor = a;
    for (seam_int rest = b % a; rest > 0;) {
        const seam_int next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    const seam_int factor = b / divisor;
    return factor > SEAM_HUGE_INTEGER / a ? SEAM_HUGE_INTEGER : a * factor;
}

/* The least integer above 0 that is a multiple of `divisor`, or near enough for a guess. */
static seam_int whole_step(const seam_value *divisor)
{
    if (seam_number_is_whole(divisor))
        return seam_number_round(divisor, 1);
    const double scaled = round(seam_value_to_double(divisor) * 1e9);
    return scaled >= 1 && scaled < 1e18 ? common_multiple((seam_int)scaled, 1000000000) / 1000000000
                                        : 1;
}

/* The nearest multiple of `step` at or above (`direction` 1) or at or below (-1). */
static seam_int round_to_step(seam_int integer, seam_int step, int direction)
{
    return integer + direction * ((step - direction * integer % step) % step);
}

static void guess_integers(guesser *g, seam_int step)
{
    const seam_blend *blend = g->blend;
    const seam_int first = round_to_step(blend->min, step, 1),
                   last = round_to_step(blend->max, step, -1);
    const seam_int plain = first > 0 ? first : SEAM_MIN(last, 0);
    const seam_int far = (seam_int)seam_sample_below(g->s, 1000) * step;
    const seam_int near[] = {plain,       plain + step, plain - step, plain + 2 * step,
                             plain + far, plain - far,  plain + 1,    plain + 10 * step};
    for (size_t i = 0; i < SEAM_COUNT(near); i++)
        if (near[i] >= blend->min && near[i] <= blend->max)
            add_integer(g, near[i]);
}

static void guess_integers_beside(guesser *g, seam_int bound, seam_int step, int inward)
{
    const seam_int nearest = round_to_step(bound, step, inward);
    add_integer(g, nearest);
    add_integer(g, nearest - inward * step);
}

static void guess_beside(guesser *g, const seam_value *bound, double step)
{
    if (!bound)
        return;
    const double real = seam_value_to_double(bound);
    seam_sample_keep(g->s, &g->found, bound);
    for (int side = -1; side <= 1; side++) {
        if (step > 0)
            add_decimal(g, (round(real / step) + side) * step);
        else if (side != 0)
            add_real(g, nextafter(real, side * HUGE_VAL));
    }
}

static void guess_reals(guesser *g, double step)
{
    const seam_blend *blend = g->blend;
    const double low = blend->lowest ? seam_value_to_double(blend->lowest) : NAN,
                 high = blend->highest ? seam_value_to_double(blend->highest) : NAN;
    const double share = (double)((49 + seam_sample_below(g->s, 99)) % 99 + 1) / 100;
    const double inner[] = {low * (1 - share) + high * share, low + share, high - share, share};
    for (size_t i = 0; i < SEAM_COUNT(inner); i++)
        if (!(inner[i] < low || inner[i] > high))
            add_decimal(g, step > 0 ? ceil(inner[i] / step) * step : inner[i]);
    if (step > 0) {
        add_decimal(g, step);
        add_decimal(g, (isnan(low) ? isnan(high) ? 0 : high - step : low) + step / 2);
    }
    guess_beside(g, blend->lowest, step);
    guess_beside(g, blend->highest, step);
}

seam_values seam_guess_numbers(seam_sampler *s, const seam_blend *blend)
{
    guesser g = {s, blend, {0}};
    seam_int whole = 1;
    double step = 0;
    for (size_t i = 0; i < blend->parts.count; i++) {
        const seam_value *divisor = blend->parts.items[i]->multiple_of;
        whole = divisor ? common_multiple(whole, whole_step(divisor)) : whole;
        step = divisor ? fmax(step, seam_value_to_double(divisor)) : step;
    }
    guess_integers(&g, whole);
    if (blend->types & SEAM_TYPE_FRACTION || blend->min >= SEAM_HUGE_INTEGER ||
        blend->max <= -SEAM_HUGE_INTEGER)
        guess_reals(&g, step);
    if (blend->lowest)
        guess_integers_beside(&g, blend->min, whole, 1);
    if (blend->highest)
        guess_integers_beside(&g, blend->max, whole, -1);
    s->steps -= 4 * (int64_t)g.found.count;
    return g.found;
}

static void add_text(guesser *g, seam_bytes text)
{
    g->s->steps -= 4 + (int64_t)text.size / 16;
    seam_sample_keep(g->s, &g->found, seam_value_text(g->s->arena, text));
}

static void add_texts(guesser *g, const char *const *texts)
{
    for (; texts && *texts; texts++)
        add_text(g, seam_bytes_of(*texts));
}

/* `text` with `count` letters before or after it. */
static void add_padded(guesser *g, seam_bytes text, size_t count, bool before)
{
    char *padding = seam_arena_alloc(g->s->arena, count + 1, 1);
    for (size_t i = 0; i < count; i++)
        padding[i] = (char)('a' + seam_sample_below(g->s, 26));
    add_text(g, seam_value_patch(g->s->arena, seam_value_text(g->s->arena, text),
                                 before ? 0 : text.size, 0, (seam_bytes){padding, count})
                    ->bytes);
}

/* The lengths worth having: the least, a few more, and those beside each limit. */
static size_t pick_lengths(guesser *g, size_t *lengths)
{
    const seam_span span = g->blend->length;
    size_t count = 0;
    lengths[count++] = span.min;
    lengths[count++] = span.min + 1 + seam_sample_below(g->s, RANDOM_SPARE);
    if (span.max <= LONGEST_EDGE) {
        lengths[count++] = span.max;
        lengths[count++] = span.max + 1;
    }
    if (span.min > 0)
        lengths[count++] = span.min - 1;
    return count;
}

/* Texts for a pattern that asks for an address must name reserved hosts. */
static bool guess_addresses(guesser *g, seam_pattern *pattern)
{
    static const char *const hints[][2] = {{"http", "uri"}, {"@", "email"}};
    const size_t before = g->found.count;
    for (size_t i = 0; i < SEAM_COUNT(hints); i++) {
        if (seam_bytes_find(pattern->source, seam_bytes_of(hints[i][0])) == SIZE_MAX)
            continue;
        for (const char *const *text = seam_text_format_find(seam_bytes_of(hints[i][1]))->samples;
             *text; text++)
            if (seam_pattern_match(pattern, SEAM_REGEX_ECMA, seam_bytes_of(*text), &g->s->steps) ==
                SEAM_JSON_YES)
                add_text(g, seam_bytes_of(*text));
    }
    return g->found.count > before;
}

/* A pattern for a date mostly counts digits, and no calendar has the day 0000-00-00. */
static void guess_dates(guesser *g, seam_pattern *pattern)
{
    static const char *const dates[] = {"2000-01-01",
                                        "2024-02-29",
                                        "2000-01-01T00:00:00Z",
                                        "2000-01-01T00:00:00",
                                        "2000-01-01T00:00",
                                        "2000-01-01 00:00",
                                        "2000-01",
                                        "01/01/2000",
                                        "01.01.2000"};
    const seam_bytes plainest = seam_pattern_sample(g->s->arena, pattern, NULL, 0, &g->s->steps);
    if (seam_bytes_find(plainest, seam_bytes_of("0000")) == SIZE_MAX)
        return;
    for (size_t i = 0; i < SEAM_COUNT(dates); i++)
        if (seam_pattern_match(pattern, SEAM_REGEX_ECMA, seam_bytes_of(dates[i]), &g->s->steps) ==
                SEAM_JSON_YES &&
            strlen(dates[i]) == plainest.size)
            add_text(g, seam_bytes_of(dates[i]));
}

static void guess_from_pattern(guesser *g, seam_pattern *pattern, const size_t *lengths,
                               size_t count)
{
    seam_arena *arena = g->s->arena;
    seam_rng *rng = g->s->liberty > 0 ? &g->s->rng : NULL;
    if (guess_addresses(g, pattern))
        return;
    if (!rng)
        guess_dates(g, pattern);
    const seam_bytes shortest = seam_pattern_sample(arena, pattern, rng, 0, &g->s->steps);
    const size_t least = seam_text_length(shortest, false);
    add_text(g, shortest);
    for (size_t i = 0; i < count && g->s->steps > 0; i++) {
        const size_t spare = i == 1 ? lengths[1] - SEAM_MIN(lengths[0], least)
                                    : lengths[i] - SEAM_MIN(lengths[i], least);
        if (spare == 0)
            continue;
        add_text(g, seam_pattern_sample(arena, pattern, rng, spare, &g->s->steps));
        add_padded(g, shortest, spare, seam_sample_below(g->s, 2));
    }
}

seam_values seam_guess_strings(seam_sampler *s, const seam_blend *blend)
{
    guesser g = {s, blend, {0}};
    size_t lengths[5];
    if (blend->length.min > SEAM_HEAVIEST_SAMPLE)
        return g.found;
    const size_t count = pick_lengths(&g, lengths);
    for (size_t i = 0; i < blend->parts.count; i++) {
        const seam_text_format *format = blend->parts.items[i]->format;
        add_texts(&g, format ? format->samples : NULL);
        add_texts(&g, format ? format->near_misses : NULL);
    }
    for (size_t i = 0; i < blend->parts.count; i++)
        if (blend->parts.items[i]->pattern && !blend->parts.items[i]->pattern->flaw)
            guess_from_pattern(&g, blend->parts.items[i]->pattern, lengths, count);
    if (g.found.count == 0)
        for (size_t i = 0; i < count; i++)
            add_padded(&g, seam_bytes_of(""), lengths[i], false);
    return g.found;
}
