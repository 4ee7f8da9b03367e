/* Solving a comparison of numbers: finding the quantity that an operand follows, and setting it. */
#include "search/goals/solver.h"

#include "model/expand.h"
#include "search/generate/boundaries.h"

#include <tgmath.h>

enum {
    LIMITS_FOR_A_FIELD = 24,
    COMMON_MULTIPLE = 126000,
    STEEPEST = 1 << 16, /* in native code, more is taken for a hash or an address */
    PROBE_GROWTH = 21,  /* of a string, so that a comparison of memory shows a whole word */
    SMALL_NUMBER = 2,   /* which native code compares so often that a match means nothing */
    LARGEST_REMAINDER = 1000,
    SHORTEST_STORED = 12,
};

/* How an operand follows a quantity of an input: it is `operand` now, and moves by `slope` for each
 * one of the quantity. */
typedef struct {
    seam_input *input;
    const seam_value *value;
    seam_quantity quantity;
    seam_amount operand, slope;
} lever;

static seam_amount operand_of(const seam_solver *s, int side)
{
    return seam_operand_number(s->comparison, side);
}

static seam_amount gap_of(const seam_solver *s, const seam_comparison *comparison)
{
    return seam_operand_number(comparison, !s->side) - seam_operand_number(comparison, s->side);
}

/* Operands are read as signed, and the target may mean the number that is this much more. */
static seam_amount modulus_of(const seam_comparison *comparison)
{
    return comparison->is_real ? 0 : ldexp(1.0L, 8 * comparison->width);
}

static seam_amount amount_for(const lever *l, seam_amount operand)
{
    if (l->slope == 1 && l->quantity.amount == l->operand)
        return operand;
    const seam_amount amount = l->quantity.amount + (operand - l->operand) / l->slope;
    return amount == floor(amount) ? amount : round(amount * 1e9L) / 1e9L;
}

static const seam_value *value_for(seam_solver *s, const lever *l, seam_amount amount)
{
    return seam_quantity_set(s->arena, l->value, l->quantity, amount);
}

/* The limits in a table share one comparison, whose goal the first of them closes. So the operand
 * is put on and beside each that it meets there, and then beside those that this brings to light.
 */
static void try_limits(seam_solver *s, const lever *l, seam_trace seen, seam_amount operand)
{
    /* An operand that is not a mere multiple may be rounded, and miss the limits that it is given.
     */
    const bool is_multiple = l->operand == l->slope * l->quantity.amount;
    const uint64_t key = seam_hash_mix(2U + is_multiple, seam_site_key(l->input->site));
    for (const seam_comparison *at = seen.items; at < SEAM_END(seen.items, seen.count); at++) {
        if (!at->width || at->constant || at->step != s->comparison->step)
            continue;
        const int side = seam_operand_number(at, 0) != operand;
        const seam_amount limit = seam_operand_number(at, !side);
        if (seam_operand_number(at, side) != operand ||
            seam_map_number(s->tried, key) >= LIMITS_FOR_A_FIELD ||
            seam_map_put(s->tried, seam_hash_mix(key, at->integers[!side]))->number++ > 0)
            continue;
        seam_map_put(s->tried, key)->number++;
        seam_conversation variant;
        for (int step = -1; step <= 1 && !s->core->over; step++)
            if (seam_solver_change(s, l->input, value_for(s, l, amount_for(l, limit + step)),
                                   &variant))
                try_limits(s, l, seam_solver_play(s, variant).trace, limit + step);
    }
}

/* The amount that makes the operands equal, by wrapping around if nothing else is in range. */
static seam_amount exact_amount(const seam_solver *s, const lever *l)
{
    const seam_shape *shape = l->input->site->matched;
    const bool is_integer = l->quantity.kind == SEAM_QUANTITY_VALUE;
    const seam_amount other = operand_of(s, !s->side), exact = amount_for(l, other);
    const seam_amount least = is_integer ? (seam_amount)shape->min : 0,
                      most = is_integer ? (seam_amount)shape->max : modulus_of(s->comparison) - 1;
    if ((is_integer ? shape->kind != SEAM_SHAPE_INTEGER : s->comparison->width == 8) ||
        l->quantity.kind > SEAM_QUANTITY_BIG_ENDIAN || (exact >= least && exact <= most))
        return exact;
    const seam_amount wrapped =
        exact + (exact < least ? 1 : -1) * modulus_of(s->comparison) / fabs(l->slope);
    return wrapped >= least && wrapped <= most ? wrapped : exact;
}

/* False if no outcome came of it. */
static bool pull(seam_solver *s, const lever *l)
{
    const seam_quantity quantity = l->quantity;
    const seam_amount slope = l->slope, exact = exact_amount(s, l);
    const seam_shape *shape = l->input->site->matched;
    const bool takes_fractions =
        quantity.kind == SEAM_QUANTITY_VALUE
            ? shape->kind == SEAM_SHAPE_REAL
            : quantity.kind == SEAM_QUANTITY_DIGITS && exact != floor(exact);
    const seam_amount above = takes_fractions ? exact + 1.0L / 64 : floor(exact) + 1,
                      below = takes_fractions ? exact - 1.0L / 64 : ceil(exact) - 1;
    const struct {
        unsigned outcome;
        seam_amount amount;
    } aims[] = {{SEAM_EQUAL, exact},
                {SEAM_GREATER, slope > 0 ? above : below},
                {SEAM_LESS, slope > 0 ? below : above},
                {SEAM_GREATER, slope > 0 ? floor(exact) + 1 : ceil(exact) - 1},
                {SEAM_LESS, slope > 0 ? ceil(exact) - 1 : floor(exact) + 1}};
    /* Just beside a limit may lie a range that a second comparison closes. Native code does not
     * tell a limit from an equality. */
    const bool is_limit = s->comparison->asked == SEAM_COMPARISON_ORDER ||
                          !s->core->options.stepwise || l->operand < 0;
    bool worked = false, failed = false;
    for (size_t i = 0; i < SEAM_COUNT(aims) && (worked || !failed); i++) {
        seam_amount amount = aims[i].amount;
        if (amount != floor(amount) && !takes_fractions)
            continue;
        /* As far as this field goes. Another may then do the rest. */
        if (quantity.kind == SEAM_QUANTITY_VALUE && shape->kind == SEAM_SHAPE_INTEGER)
            amount = fmin(fmax(amount, (seam_amount)shape->min), (seam_amount)shape->max);
        const seam_value *value = value_for(s, l, amount);
        if (!((worked && i < 3 && is_limit) || seam_solver_missing(s) & aims[i].outcome) ||
            amount == quantity.amount ||
            !seam_solver_change(s, l->input, value, &(seam_conversation){0}))
            continue;
        worked |= seam_solver_try(s, l->input, value);
        /* A quotient may just have been rounded, so only a copy is given up after one miss. */
        failed = slope == 1 && s->core->options.stepwise;
    }
    /* A step that leaves the common remainders as they are, which an earlier condition may test. */
    if (!worked && slope == 1 && exact > quantity.amount && quantity.kind <= SEAM_QUANTITY_DIGITS &&
        quantity.amount > 1 && seam_solver_missing(s) & SEAM_GREATER)
        seam_solver_try(
            s, l->input,
            value_for(s, l, quantity.amount + COMMON_MULTIPLE * ceil(exact / COMMON_MULTIPLE)));
    /* A limit that is counted in characters, before a buffer that is counted in bytes. */
    if (worked && quantity.kind == SEAM_QUANTITY_LENGTH && l->value->kind == SEAM_VALUE_TEXT &&
        exact > SMALL_NUMBER && exact < STEEPEST)
        seam_solver_try(s, l->input, seam_wide_text(s->arena, (uint32_t)exact));
    if (worked && !s->lost && fabs(exact) < 0x1p63L)
        seam_dictionary_add_number(s->core->options.dictionary, (uint64_t)(int64_t)exact);
    return worked;
}

/* Where a text spells several numbers, one of them may be unable to hit the limit beside the
 * others. These become 1 if they seem to be factors, and else 0. False if there are none. */
static bool isolate(seam_arena *arena, lever *l)
{
    const bool is_product = l->operand == l->slope * l->quantity.amount;
    const seam_quantity *all = l->input->quantities;
    const seam_value *before = l->value;
    /* A decimal number comes just before its parts, and only those keep their width. */
    for (size_t i = l->input->quantity_count, end = SIZE_MAX; i-- > 0;) {
        if (all[i].kind != SEAM_QUANTITY_DIGITS || all[i].at + all[i].size > end)
            continue;
        end = all[i].at;
        if (end < l->quantity.at || end >= l->quantity.at + l->quantity.size)
            l->value = seam_quantity_set(arena, l->value, all[i], is_product);
    }
    l->slope = is_product ? 1 : l->slope;
    l->operand = l->slope * l->quantity.amount;
    return !seam_value_equal(l->value, before);
}

static void aim(seam_solver *s, lever l)
{
    const seam_amount operand = l.operand, exact = exact_amount(s, &l);
    const bool is_copy = l.slope == 1 && l.quantity.amount == operand;
    lever alone = l;
    bool worked = l.quantity.kind == SEAM_QUANTITY_DIGITS && exact != floor(exact) &&
                  isolate(s->arena, &alone) && pull(s, &alone);
    if (worked)
        l = alone;
    else
        worked = pull(s, &l);
    if (!s->lost && l.quantity.kind <= SEAM_QUANTITY_DIGITS &&
        (s->core->options.stepwise ? worked || (is_copy && operand > SMALL_NUMBER)
                                   : is_copy && operand > UINT8_MAX))
        try_limits(s, &l, s->base.trace, operand);
}

/* For an operand that is spelled inside a string: in digits, in hex, or as bytes. */
static void solve_spelled(seam_solver *s, seam_input *in)
{
    const seam_comparison *goal = s->comparison;
    const uint64_t own = goal->integers[s->side], other = goal->integers[!s->side];
    const bool is_mark = seam_comparison_is_mark(goal) && in->value->kind == SEAM_VALUE_TEXT;
    if (goal->is_real || own == other ||
        (!s->is_repair && own < ' ' && !is_mark && in->value->kind == SEAM_VALUE_TEXT &&
         (goal->constant || other < 10)))
        return;
    seam_quantity found[SEAM_MOST_QUANTITIES];
    const size_t count = seam_quantities_spelling(in->value, own, other, goal->width, found);
    if (is_mark && own == 0 && seam_solver_has_turn(s, in, 0))
        seam_solve_mark(s, in, in->value->bytes.size, (char)other);
    for (size_t i = 0; i < count && (is_mark || seam_solver_missing(s)); i++) {
        const bool is_character =
            in->value->kind == SEAM_VALUE_TEXT && found[i].kind >= SEAM_QUANTITY_LITTLE_ENDIAN;
        /* A lone character is compared with constants, and seldom so in a script. */
        if ((is_character &&
             (!goal->constant || (s->core->options.stepwise && !is_mark && goal->width > 4))) ||
            !seam_solver_has_turn(s, in, seam_hash_mix(found[i].kind, i)))
            continue;
        if (is_mark && is_character)
            seam_solve_mark(s, in, found[i].at, (char)other);
        else
            pull(s, &(lever){in, in->value, found[i], operand_of(s, s->side), 1});
    }
}

/* An operand may be the leading digits of a number, as the hundreds of a code are. */
static void solve_leading_digits(seam_solver *s, seam_input *in, size_t i)
{
    const seam_quantity quantity = in->quantities[i];
    const seam_amount operand = operand_of(s, s->side);
    for (seam_amount unit = 10; quantity.kind <= SEAM_QUANTITY_DIGITS && unit <= 1000; unit *= 10)
        if (operand > 0 && floor(quantity.amount / unit) == operand &&
            seam_solver_missing(s) & SEAM_EQUAL && seam_solver_has_turn(s, in, i))
            seam_solver_try(s, in,
                            seam_quantity_set(s->arena, in->value, quantity,
                                              quantity.amount + gap_of(s, s->comparison) * unit));
}

void seam_solve_by_copy(seam_solver *s, seam_input *in)
{
    const seam_comparison *goal = s->comparison;
    const seam_amount operand = operand_of(s, s->side);
    const bool is_telling =
        s->core->options.stepwise || s->is_repair || fabs(operand) > SMALL_NUMBER;
    for (size_t i = 0; is_telling && i < in->quantity_count && seam_solver_missing(s); i++) {
        const seam_quantity quantity = in->quantities[i];
        /* In a repair, a length is what was changed and not what is to follow. */
        if ((quantity.amount == operand || quantity.amount == operand + modulus_of(goal)) &&
            (s->in_context ? quantity.kind == SEAM_QUANTITY_DIGITS
                           : quantity.kind != SEAM_QUANTITY_OFFSET) &&
            !(s->is_repair && quantity.kind > SEAM_QUANTITY_BIG_ENDIAN) &&
            seam_solver_has_turn(s, in, i))
            aim(s, (lever){in, in->value, quantity, operand, 1});
        else if (s->core->options.stepwise && goal->constant && in->place == goal->step)
            solve_leading_digits(s, in, i);
    }
    const unsigned unused = 64 - 8U * goal->width;
    if (in->value->kind == SEAM_VALUE_INTEGER && goal->width > 1 && in->value->integer != 0 &&
        __builtin_bswap64(goal->integers[s->side]) >> unused == in->value->integer &&
        seam_solver_has_turn(s, in, 1))
        seam_solver_try(
            s, in,
            seam_value_integer(s->arena, __builtin_bswap64(goal->integers[!s->side]) >> unused));
    if (seam_value_is_string(in->value) && in->value->times == 1 && (is_telling || !s->lost) &&
        (!s->in_context || seam_comparison_is_mark(goal)))
        solve_spelled(s, in);
}

/* The other operand differs from play to play, and may follow from a number that was received. */
static void derive(seam_solver *s, seam_input *in, const seam_comparison *twin)
{
    const seam_trace *base = &s->base.trace;
    const unsigned bits = 8U * twin->width;
    const seam_int wanted[] = {
        in->value->integer + s->comparison->integers[!s->side] - s->comparison->integers[s->side],
        in->value->integer + twin->integers[!s->side] - twin->integers[s->side]};
    for (size_t i = 0; i < base->received_count && seam_solver_missing(s); i++) {
        seam_reference path = base->received[i].path;
        const seam_value *first = base->received[i].value,
                         *second = seam_trace_find(&s->again, &path);
        if (first->kind != SEAM_VALUE_INTEGER || !second || second->kind != SEAM_VALUE_INTEGER ||
            first->integer == second->integer || !seam_solver_may_refer(s, in, &path))
            continue;
        const seam_int offset = seam_int_wrap(wanted[0] - first->integer, bits, true),
                       mask = seam_int_wrap(wanted[0] ^ first->integer, bits, false);
        path.operation = '^';
        path.operand = (uint64_t)mask;
        if (offset == seam_int_wrap(wanted[1] - second->integer, bits, true))
            seam_solver_try(s, in, seam_reference_with_offset(s->arena, path, offset));
        else if (mask == seam_int_wrap(wanted[1] ^ second->integer, bits, false))
            seam_solver_try(s, in, seam_value_reference(s->arena, path));
    }
}

/* A little more or less of the quantity shows which operands follow it. False if there is none. */
static bool probe(seam_solver *s, seam_input *in, size_t i)
{
    const seam_quantity quantity = in->quantities[i];
    const bool is_length = quantity.kind == SEAM_QUANTITY_LENGTH && seam_value_is_string(in->value);
    if (in->probed[i])
        return in->probes[i].count > 0;
    const bool is_native = !s->core->options.stepwise;
    /* An earlier step was worked on when it was last, and its short strings rarely matter again. */
    const bool is_stale = is_native && in->place < s->comparison->step &&
                          in->sites->step.kind != SEAM_STEP_RULE &&
                          quantity.amount < SHORTEST_STORED;
    if (s->probes_left <= 0 || (is_length && (!in->site->value || s->is_repair || is_stale)))
        return false;
    /* Native code has no end of goals, so there only a new place is worth a probe. */
    const uint64_t key = s->key;
    s->key = is_native ? s->comparison->place : key;
    const bool has_turn = seam_solver_has_turn(s, in, SEAM_MOST_QUANTITIES + i);
    s->key = key;
    if (!has_turn)
        return false;
    const seam_amount room = (seam_amount)in->site->matched->max - quantity.amount;
    /* A large number may be at its limit. */
    in->probed[i] = !is_length ? (quantity.amount > 2 || room == 0 ? -1 : 1)
                    : s->core->options.stepwise || in->encode
                        ? 1
                        : (int)fmax(1.0L, fmin(room, (seam_amount)PROBE_GROWTH));
    /* If one way is barred by an earlier comparison, the other may not be. */
    for (int way = 0; way < (is_length || s->is_repair ? 1 : 2) &&
                      !seam_trace_last(&in->probes[i], s->comparison);
         way++) {
        const int step = way ? -in->probed[i] : in->probed[i];
        seam_conversation variant;
        if (!seam_solver_change(
                s, in, seam_quantity_set(s->arena, in->value, quantity, quantity.amount + step),
                &variant))
            continue;
        variant.count = s->base.conversation.count;
        const seam_trace trace = seam_solver_play(s, variant).trace;
        s->probes_left -= in->probes[i].count == 0;
        if (trace.count > in->probes[i].count) {
            in->probes[i] = trace;
            in->probed[i] = step;
        }
    }
    return in->probes[i].count > 0;
}

/* Neither lever can close the gap in whole steps, so the second takes up the first one's remainder.
 */
static void pull_both(seam_solver *s, const lever *first, const lever *second)
{
    const seam_amount gap = gap_of(s, s->comparison);
    for (int steps = 1; steps < fabs(first->slope) && steps < LARGEST_REMAINDER; steps++) {
        seam_conversation variant;
        if (fmod(gap - steps * second->slope, first->slope) != 0 ||
            !seam_solver_change(s, second->input,
                                value_for(s, second, second->quantity.amount + steps), &variant))
            continue;
        seam_traced played = seam_solver_play(s, variant);
        const seam_comparison *twin = seam_trace_twin(&s->base.trace, s->comparison, &played.trace);
        if (twin)
            seam_solver_meet(s, &played, twin);
        return;
    }
}

/* False if the operand in hand does not follow the quantity in a way that can be solved for. */
static bool measure(seam_solver *s, seam_input *in, size_t i, lever *l)
{
    const seam_comparison *goal = s->comparison;
    const seam_comparison *moved =
        probe(s, in, i) ? seam_trace_twin(&s->base.trace, goal, &in->probes[i]) : NULL;
    if (!moved || gap_of(s, moved) == gap_of(s, goal))
        return false;
    *l = (lever){in, in->value, in->quantities[i], operand_of(s, s->side),
                 (gap_of(s, goal) - gap_of(s, moved)) / in->probed[i]};
    const bool is_own_code = s->core->options.stepwise;
    if (is_own_code && goal->constant)
        return true;
    /* Clocks, counters and addresses change from play to play without any help. */
    const seam_comparison *twin = seam_trace_twin(&s->base.trace, goal, seam_solver_again(s));
    if (twin && gap_of(s, twin) == gap_of(s, goal))
        return is_own_code ? !seam_goals_is_state(&s->core->goals, goal, !s->side)
                           : fabs(l->slope) <= STEEPEST;
    for (int side = 0; twin && side < 2 && in->value->kind == SEAM_VALUE_INTEGER; side++) {
        s->side = side;
        if (twin->integers[side] == goal->integers[side] && !goal->is_real &&
            seam_operand_number(moved, side) - operand_of(s, side) == in->probed[i] &&
            seam_solver_has_turn(s, in, 2))
            derive(s, in, twin);
    }
    s->side = 0;
    return false;
}

/* An operand whose bits flip with the input's has passed through an exclusive or. */
static void undo_mask(seam_solver *s, seam_input *in)
{
    const uint64_t *own = s->comparison->integers;
    const uint64_t *moved =
        seam_trace_twin(&s->base.trace, s->comparison, &in->probes[0])->integers;
    const seam_int integer = in->value->integer;
    if ((own[0] ^ own[1] ^ moved[0] ^ moved[1]) == (uint64_t)(integer ^ (integer + in->probed[0])))
        seam_solver_try(s, in, seam_value_integer(s->arena, integer ^ (own[0] ^ own[1])));
}

void seam_solve_by_slope(seam_solver *s)
{
    lever uneven = {0}, l;
    for (seam_input *in = s->inputs; in < SEAM_END(s->inputs, s->input_count); in++) {
        if (!seam_solver_missing(s) || seam_solver_is_spent(s))
            return;
        for (size_t i = 0; i < in->quantity_count && in->place <= s->comparison->step; i++) {
            if (!seam_solver_missing(s) || !measure(s, in, i, &l) ||
                !seam_solver_has_turn(s, in, 2UL * SEAM_MOST_QUANTITIES + i))
                continue;
            aim(s, l);
            if (in->value->kind == SEAM_VALUE_INTEGER && seam_solver_missing(s) & SEAM_EQUAL)
                undo_mask(s, in);
        }
        if (s->lost || !(seam_solver_missing(s) & SEAM_EQUAL) ||
            in->value->kind != SEAM_VALUE_INTEGER || in->probes[0].count == 0 ||
            !measure(s, in, 0, &l))
            continue;
        if (!uneven.input)
            uneven = l;
        else if (seam_solver_has_turn(s, in, 3))
            pull_both(s, &uneven, &l);
    }
}
