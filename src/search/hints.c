#include "search/hints.h"

#include "model/expand.h"
#include "model/print.h"
#include "search/boundaries.h"

enum {
    MOST_PROBES = 24, /* in one conversation */
    MOST_PLAYS_FOR_A_SITE = 48,
    TRIES_FOR_A_VALUE = 2,  /* for one field, comparison and operand, in all the corpus */
    TRIES_FOR_A_PLACE = 40, /* for one field and comparison, whatever the operand */
    LONGEST_STUDIED = 512,
    LONGEST_RESIZE = 1 << 17,
    LARGEST_FACTOR = 1 << 16,
    PROBE_GROWTH = 21,
    NAME_PROBED = 7,
    SMALL_NUMBER = 255,
};

/* Filler in which no byte repeats, so that any piece of it shows where it was taken from. */
static const char filler[] = "QzXjKvWqJxZkVwYgBfHmPyGbFhMpUuDdCcLlRrNn7351948026TtSsOoIiEe";

typedef struct {
    seam_hinter *hinter;
    const seam_draft *draft;
    seam_arena scratch; /* for one site */
    seam_sites sites;
    size_t place, index;
    seam_trace again; /* of the unchanged conversation, a second time */
    bool is_last;     /* the step is the one that the conversation was kept for */
    int plays_left;
    const seam_value *magic; /* the last constant that this site was compared with for equality */
} study;

static const seam_site *site_of(const study *s)
{
    return &s->sites.items[s->index];
}

static bool play(study *s, const seam_value *value, seam_trace *trace)
{
    const seam_site *site = site_of(s);
    if (!seam_draft_allows(s->draft, site->shape, value) || !seam_site_takes(site, value) ||
        s->plays_left-- <= 0)
        return false;
    const seam_conversation changed =
        seam_conversation_replace(&s->scratch, s->draft->conversation, s->place,
                                  seam_sites_set(&s->scratch, &s->sites, s->index, value));
    return s->hinter->play(s->hinter, &changed, &s->scratch, trace);
}

/* Whether the step being studied may refer to that. */
static bool is_earlier(const study *s, const seam_observation *seen)
{
    return seam_conversation_find(&s->draft->conversation, seen->path.label) <
           s->place + (s->sites.step.kind == SEAM_STEP_RULE);
}

static bool is_worth_trying(study *s, const seam_comparison *comparison, uint64_t operand)
{
    const uint64_t place = seam_hash_mix(seam_site_key(site_of(s)), seam_trace_origin(comparison));
    seam_map *tried = &s->hinter->tried;
    if (s->plays_left <= 0 || seam_map_number(tried, place) >= TRIES_FOR_A_PLACE ||
        seam_map_put(tried, seam_hash_mix(place, operand))->number++ >= TRIES_FOR_A_VALUE)
        return false;
    seam_map_put(tried, place)->number++;
    return true;
}

/* Clocks, counters and random numbers change from play to play without any help. */
static bool is_steady(const study *s, const seam_comparison *comparison, int side)
{
    const seam_comparison *twin = seam_trace_twin(&s->again, comparison);
    return twin && twin->integers[side] == comparison->integers[side];
}

/* The low bytes of an operand, read as signed. */
static seam_int signed_at(seam_int integer, unsigned width)
{
    return seam_int_wrap(integer, 8 * width, true);
}

static seam_int gap_of(const seam_comparison *comparison)
{
    return signed_at((seam_int)comparison->integers[1] - comparison->integers[0],
                     comparison->width);
}

static seam_int swapped(seam_int integer, unsigned width)
{
    return __builtin_bswap64((uint64_t)integer) >> (64 - 8 * width);
}

static const seam_value *integer_for(study *s, seam_int integer)
{
    const seam_shape *shape = site_of(s)->matched;
    const seam_value *old = site_of(s)->value;
    /* The number that is studied in a reference is what is added to it. */
    if (old && old->kind == SEAM_VALUE_REFERENCE) {
        seam_reference path = *old->reference;
        path.operation = (char)(integer == 0 ? 0 : integer > 0 ? '+' : '-');
        path.operand = (uint64_t)(integer < 0 ? -integer : integer);
        return seam_value_reference(&s->scratch, path);
    }
    if (!shape->wire && shape->bits)
        integer = seam_int_wrap(integer, shape->bits, shape->min < 0);
    return seam_value_integer(&s->scratch, integer);
}

/* The comparison may be for equality or for order, so the neighbours are tried too. */
static void try_integer(study *s, const seam_comparison *comparison, seam_int integer)
{
    if (!is_worth_trying(s, comparison, (uint64_t)integer))
        return;
    seam_dictionary_add_number(s->hinter->dictionary, (uint64_t)integer);
    play(s, integer_for(s, integer), NULL);
    play(s, integer_for(s, integer + 1), NULL);
    play(s, integer_for(s, integer - 1), NULL);
}

/* The operand was different in the two plays. It may follow from something that was received. */
static void try_derived(study *s, const seam_trace *traces[2], const seam_comparison *comparison,
                        const seam_int wanted[2])
{
    const unsigned width = comparison->width;
    for (size_t i = 0; i < traces[0]->observation_count; i++) {
        seam_reference path = traces[0]->observations[i].path;
        const seam_value *first = traces[0]->observations[i].value;
        const seam_value *second = seam_trace_observed(traces[1], &path);
        if (first->kind != SEAM_VALUE_INTEGER || !second || second->kind != SEAM_VALUE_INTEGER ||
            first->integer == second->integer || !is_earlier(s, &traces[0]->observations[i]))
            continue;
        const seam_int offset = signed_at(wanted[0] - first->integer, width);
        if (offset == signed_at(wanted[1] - second->integer, width)) {
            path.operation = (char)(offset == 0 ? 0 : offset > 0 ? '+' : '-');
            path.operand = (uint64_t)(offset < 0 ? -offset : offset);
        } else if (signed_at(wanted[0] ^ first->integer ^ wanted[1] ^ second->integer, width) ==
                   0) {
            path.operation = '^';
            path.operand = (uint64_t)seam_int_wrap(wanted[0] ^ first->integer, 8 * width, false);
        } else {
            continue;
        }
        if (is_worth_trying(s, comparison, path.operand + i))
            play(s, seam_value_reference(&s->scratch, path), NULL);
    }
}

/* `before` and `after` are one comparison with `value` and with `value + step` in the field. */
static void solve_integer(study *s, const seam_trace *traces[2], const seam_comparison *before,
                          const seam_comparison *after, seam_int value, int step)
{
    const unsigned width = before->width;
    for (int side = 0; side < (before->constant ? 1 : 2); side++) {
        const seam_int own = before->integers[side], other = before->integers[!side];
        const seam_int factor = signed_at(after->integers[side] - own, width) * step;
        const seam_int gap = seam_int_wrap(other, 8 * width, false) - own;
        if (factor == 0 || !is_steady(s, before, side))
            continue;
        if (after->integers[!side] != before->integers[!side] || !is_steady(s, before, !side)) {
            if (factor == 1)
                try_derived(s, traces, before,
                            (seam_int[]){value + gap, value + step + after->integers[!side] -
                                                          after->integers[side]});
        } else if (own == swapped(value, width) && factor > (width > 2 ? LARGEST_FACTOR : 1)) {
            try_integer(s, before, swapped(other, width));
        } else if (factor >= -LARGEST_FACTOR && factor <= LARGEST_FACTOR) {
            if (factor == 1 && before->constant && (gap > SMALL_NUMBER || gap < -SMALL_NUMBER))
                s->magic = integer_for(s, value + gap);
            try_integer(s, before, value + signed_at(gap, width) / factor);
            if (signed_at(gap, width) != gap)
                try_integer(s, before, value + gap / factor);
            if (own != value && (own ^ after->integers[side]) == (value ^ (value + step)))
                try_integer(s, before, value ^ own ^ other);
        }
    }
}

static void study_integer(study *s, const seam_trace *base, seam_int value)
{
    const int step = value >= site_of(s)->matched->max ? -1 : 1;
    seam_trace probe;
    if (!play(s, integer_for(s, value + step), &probe))
        return;
    const seam_trace *traces[2] = {base, &probe};
    /* The last comparisons are the ones that stopped the call. */
    for (size_t i = base->count; i-- > 0;) {
        const seam_comparison *before = &base->items[i];
        const seam_comparison *after = before->width ? seam_trace_twin(&probe, before) : NULL;
        if (after)
            solve_integer(s, traces, before, after, value, step);
        else if (before->width && before->constant && value != 0 &&
                 signed_at(before->integers[0] - value, before->width) == 0)
            try_integer(s, before, before->integers[1]);
    }
}

/* Both operands may differ from play to play, as ids do. Only the gap between them need be steady.
 * A step down is tried too, since one step up often ends at the first check. */
static void study_offset(study *s, const seam_trace *base)
{
    for (int step = 1; step >= -1; step -= 2) {
        seam_trace probe;
        if (!play(s, integer_for(s, step), &probe))
            return;
        for (size_t i = base->count; i-- > 0;) {
            const seam_comparison *before = &base->items[i];
            const seam_comparison *after = before->width ? seam_trace_twin(&probe, before) : NULL;
            const seam_comparison *again = after ? seam_trace_twin(&s->again, before) : NULL;
            if (!again || gap_of(again) != gap_of(before))
                continue;
            const seam_int factor = (gap_of(before) - gap_of(after)) * step;
            if (factor == 0 || gap_of(before) == 0 || factor < -LARGEST_FACTOR ||
                factor > LARGEST_FACTOR)
                continue;
            const seam_int wanted = gap_of(before) / factor;
            if (wanted >= -LARGEST_FACTOR && wanted <= LARGEST_FACTOR)
                try_integer(s, before, wanted);
        }
    }
}

static const seam_value *resized(study *s, const seam_value *value, size_t length)
{
    seam_arena *arena = &s->scratch;
    if (value->kind == SEAM_VALUE_LIST) {
        const seam_value *one = seam_value_list(arena, value->items, length ? 1 : 0);
        return seam_value_repeat(arena, one, (uint32_t)SEAM_MAX(length, 1U));
    }
    if (length > LONGEST_STUDIED)
        return seam_value_repeat(arena, seam_value_string(arena, value->kind, seam_bytes_of("a")),
                                 (uint32_t)length);
    char *data = seam_arena_alloc(arena, length + 1, 1);
    for (size_t i = 0; i < length; i++)
        data[i] =
            (char)(i < value->bytes.size ? value->bytes.data[i] : filler[i % (sizeof filler - 1)]);
    return seam_value_string(arena, value->kind, (seam_bytes){data, length});
}

static void match_content(study *s, const seam_value *value, const seam_trace *trace);

/* Plays a string, and goes on from what that is compared with. */
static void try_string(study *s, const seam_value *value)
{
    seam_trace trace;
    const bool studied =
        seam_value_is_string(value) && value->times == 1 && value->bytes.size <= LONGEST_STUDIED;
    if (play(s, value, studied ? &trace : NULL) && studied)
        match_content(s, value, &trace);
}

static seam_bytes without_final_nul(seam_bytes bytes)
{
    return bytes.size > 0 && bytes.data[bytes.size - 1] == '\0'
               ? seam_bytes_slice(bytes, 0, bytes.size - 1)
               : bytes;
}

/* A comparison of memory may take in only the start of a name. */
static bool is_piece_of(seam_bytes name, seam_bytes operand)
{
    operand = without_final_nul(operand);
    return operand.size >= 2 && seam_bytes_find(name, operand) == 0;
}

static bool try_received(study *s, const seam_trace *trace, const seam_comparison *comparison,
                         seam_bytes wanted)
{
    for (size_t i = 0; i < trace->observation_count && wanted.size >= 4; i++) {
        const seam_observation *seen = &trace->observations[i];
        if (!seam_value_is_string(seen->value) || !is_earlier(s, seen) ||
            seam_bytes_find(seen->value->bytes, wanted) != 0)
            continue;
        if (is_worth_trying(s, comparison, i))
            play(s, seam_value_reference(&s->scratch, seen->path), NULL);
        return true;
    }
    return false;
}

static void match_strings(study *s, const seam_value *value, const seam_trace *trace,
                          const seam_comparison *comparison)
{
    for (int side = 0; side < 2; side++) {
        seam_bytes own = comparison->strings[side], other = comparison->strings[!side];
        if (value->kind == SEAM_VALUE_TEXT || seam_bytes_find(value->bytes, own) == SIZE_MAX) {
            own = without_final_nul(own);
            other = without_final_nul(other);
        }
        const size_t at = own.size ? seam_bytes_find(value->bytes, own) : SIZE_MAX;
        if (at == SIZE_MAX || seam_bytes_equal(own, other) ||
            try_received(s, trace, comparison, other) ||
            !is_worth_trying(s, comparison, seam_hash_bytes(other, at)))
            continue;
        seam_dictionary_add_word(s->hinter->dictionary, other);
        if (at + own.size < value->bytes.size)
            try_string(s, seam_value_patch(&s->scratch, value, at, value->bytes.size - at, other));
        try_string(s, seam_value_patch(&s->scratch, value, at, own.size, other));
    }
}

/* The operand's low `size` bytes, in either order. */
static seam_bytes encoded(seam_arena *arena, uint64_t operand, size_t size, bool big_endian)
{
    char *data = seam_arena_alloc(arena, size, 1);
    for (size_t i = 0; i < size; i++)
        data[big_endian ? size - 1 - i : i] = (char)(operand >> 8 * i);
    return (seam_bytes){data, size};
}

static seam_bytes decimal(seam_arena *arena, uint64_t operand, unsigned width)
{
    seam_buffer digits = {0};
    seam_print_integer(&digits, signed_at(operand, width));
    return seam_buffer_finish(&digits, arena);
}

static void match_integers(study *s, const seam_value *value, const seam_comparison *comparison)
{
    seam_arena *arena = &s->scratch;
    const uint64_t own = comparison->integers[0], other = comparison->integers[1];
    /* A byte is widened before it is compared. */
    const size_t size = (own | other) <= UINT8_MAX ? 1 : comparison->width;
    if (!comparison->constant || own == other || own == 0 || size > value->bytes.size)
        return;
    for (int form = 0; form < 3; form++) {
        const bool spelled = form == 2;
        if ((form == 1 && size == 1) || (spelled && (own < 10 || value->kind != SEAM_VALUE_TEXT)))
            continue;
        const seam_bytes piece =
            spelled ? decimal(arena, own, comparison->width) : encoded(arena, own, size, form);
        const size_t at = seam_bytes_find(value->bytes, piece);
        if (at != SIZE_MAX && is_worth_trying(s, comparison, seam_hash_mix(other, at)))
            try_string(s, seam_value_patch(arena, value, at, piece.size,
                                           spelled ? decimal(arena, other, comparison->width)
                                                   : encoded(arena, other, size, form)));
    }
}

static void match_content(study *s, const seam_value *value, const seam_trace *trace)
{
    for (size_t i = trace->count; i-- > 0 && s->plays_left > 0;)
        if (trace->items[i].width == 0)
            match_strings(s, value, trace, &trace->items[i]);
    for (size_t i = trace->count; i-- > 0 && s->plays_left > 0;)
        if (trace->items[i].width > 0)
            match_integers(s, value, &trace->items[i]);
}

/* `probe` is from a value that is `growth` longer. */
static void match_length(study *s, const seam_value *longer, const seam_trace *base,
                         const seam_trace *probe, size_t growth)
{
    const seam_int length = (seam_int)seam_value_length(longer);
    for (size_t i = probe->count; i-- > 0;) {
        const seam_comparison *after = &probe->items[i];
        const seam_comparison *before = after->width ? seam_trace_twin(base, after) : NULL;
        for (int side = 0; after->width && side < (after->constant ? 1 : 2); side++) {
            const seam_int own = after->integers[side], other = after->integers[!side];
            const bool follows = before ? own - before->integers[side] == (seam_int)growth &&
                                              before->integers[!side] == other
                                        : growth > 1 && (own == length || own == length + 1);
            const seam_int wanted = length + other - own;
            if (!follows || wanted <= 0 || wanted > LONGEST_RESIZE ||
                !is_worth_trying(s, after, (uint64_t)wanted))
                continue;
            try_string(s, resized(s, longer, (size_t)wanted));
            play(s, resized(s, longer, (size_t)wanted + 1), NULL);
        }
    }
}

static void study_string(study *s, const seam_trace *base, const seam_value *value)
{
    seam_trace probe;
    const seam_value *longer = resized(s, value, value->bytes.size + PROBE_GROWTH);
    const bool probed = play(s, longer, &probe);
    if (value->bytes.size > 1)
        match_content(s, value, base);
    if (probed) {
        match_length(s, longer, base, &probe, PROBE_GROWTH);
        match_content(s, longer, &probe);
    }
    if (value->bytes.size == 1)
        match_content(s, value, base);
}

static void study_list(study *s, const seam_trace *base, const seam_value *list)
{
    seam_trace probe;
    const seam_value *longer =
        seam_value_insert(&s->scratch, list, 0, (seam_bytes){0}, list->items[0]);
    if (play(s, longer, &probe))
        match_length(s, longer, base, &probe, 1);
}

/* A record that takes any names: what one made-up name is compared with, the target knows. */
static void study_names(study *s, const seam_value *record)
{
    const seam_bytes made_up = {filler, NAME_PROBED};
    const seam_value *one = seam_value_integer(&s->scratch, 1);
    const seam_value *const members[] = {
        one, seam_value_integer(&s->scratch, -1), seam_value_integer(&s->scratch, INT32_MAX),
        seam_value_bool(true), seam_value_text(&s->scratch, seam_bytes_of("a"))};
    seam_trace probe;
    if (!play(s, seam_value_with_field(&s->scratch, record, made_up, one), &probe))
        return;
    for (size_t k = 0; k < probe.count; k++) {
        const seam_comparison *c = &probe.items[k];
        const bool first_is_ours = c->width == 0 && is_piece_of(made_up, c->strings[0]);
        if (c->width > 0 || !(first_is_ours || is_piece_of(made_up, c->strings[1])))
            continue;
        const seam_bytes name = without_final_nul(c->strings[first_is_ours]);
        if (seam_value_field(record, name) || seam_shape_field(site_of(s)->matched, name) ||
            !is_worth_trying(s, c, seam_hash_bytes(name, 0)))
            continue;
        seam_dictionary_add_word(s->hinter->dictionary, name);
        for (size_t i = 0; i < SEAM_COUNT(members); i++)
            play(s, seam_value_with_field(&s->scratch, record, name, members[i]), NULL);
    }
}

/* False if the site holds nothing that hints can work on. */
static bool study_site(study *s, const seam_trace *base)
{
    const seam_site *site = site_of(s);
    const seam_value *value = site->value;
    if (site->field && (site->field->off_schema || (site->field->in_union && !value)))
        return false;
    if (!value && site->field && site->field->initial &&
        site->field->initial->kind != SEAM_VALUE_NULL)
        value = site->field->initial;
    if (!value || value->kind == SEAM_VALUE_NULL)
        value = seam_shape_plain(&s->scratch, site->shape);
    s->plays_left = MOST_PLAYS_FOR_A_SITE;
    /* An earlier step was studied when it was last. Its short strings are unlikely to matter again.
     */
    if (value->times != 1 ||
        (!s->is_last && value->kind != SEAM_VALUE_INTEGER && value->weight < 12))
        return false;
    if (value->kind == SEAM_VALUE_INTEGER && site->matched->kind == SEAM_SHAPE_INTEGER)
        study_integer(s, base, value->integer);
    else if (value->kind == SEAM_VALUE_REFERENCE && site->shape->kind == SEAM_SHAPE_INTEGER &&
             s->is_last && !value->reference->operation)
        study_offset(s, base);
    else if (seam_value_is_string(value) && value->bytes.size <= LONGEST_STUDIED)
        study_string(s, base, value);
    else if (value->kind == SEAM_VALUE_LIST && value->count > 0)
        study_list(s, base, value);
    else if (value->kind == SEAM_VALUE_RECORD && site->matched->kind == SEAM_SHAPE_RECORD &&
             site->matched->element && site->matched->field_count == 0)
        study_names(s, value);
    else
        return false;
    return true;
}

/* Sets the site that `s` is on, in a step whose sites were renumbered by earlier changes. */
static seam_step with_magic(const study *s, seam_step step)
{
    seam_arena *arena = s->draft->arena;
    const seam_sites sites = seam_sites_of(arena, &step, 2);
    for (size_t i = 0; i < sites.count; i++)
        if (sites.items[i].field == site_of(s)->field && sites.items[i].value == site_of(s)->value)
            return seam_sites_set(arena, &sites, i, seam_value_clone(arena, s->magic));
    return step;
}

/* Whether the trace has a comparison that this step's method has not been studied against. */
static bool has_news(const study *s, const seam_trace *trace)
{
    const uint64_t method =
        seam_hash_mix(s->sites.items[0].method->index, s->sites.count * 2 + s->is_last);
    bool news = false;
    for (size_t i = 0; i < trace->count; i++) {
        const seam_comparison *comparison = &trace->items[i];
        news |=
            seam_map_put(&s->hinter->tried, seam_hash_mix(method, seam_trace_origin(comparison)))
                ->number++ == 0;
    }
    return news;
}

static void study_step(study *s, const seam_trace *base, int *probes_left)
{
    seam_step combined = s->sites.step;
    size_t magic_count = 0;
    for (s->index = 0; *probes_left > 0 && s->index < s->sites.count; s->index++) {
        s->magic = NULL;
        *probes_left -= study_site(s, base);
        if (s->magic && seam_site_takes(site_of(s), s->magic)) {
            combined = with_magic(s, combined);
            magic_count++;
        }
        seam_arena_reset(&s->scratch);
    }
    /* Conditions that are joined without a branch show no progress until all of them hold. */
    if (magic_count > 1) {
        const seam_conversation all =
            seam_conversation_replace(s->draft->arena, s->draft->conversation, s->place, combined);
        s->hinter->play(s->hinter, &all, NULL, NULL);
    }
}

void seam_hints_study(seam_hinter *hinter, const seam_draft *draft)
{
    const seam_conversation *conversation = &draft->conversation;
    study s = {.hinter = hinter, .draft = draft};
    seam_trace base;
    if (!hinter->play(hinter, conversation, draft->arena, &base))
        return;
    int probes_left = MOST_PROBES;
    for (s.place = conversation->count; s.place-- > 0 && probes_left > 0;) {
        s.sites = seam_sites_of(draft->arena, &conversation->steps[s.place], 2);
        s.is_last = s.place + 1 == conversation->count || s.sites.step.kind == SEAM_STEP_RULE;
        if (s.sites.count == 0 || !has_news(&s, &base))
            continue;
        if (!s.again.items && !hinter->play(hinter, conversation, draft->arena, &s.again))
            break;
        study_step(&s, &base, &probes_left);
    }
    seam_arena_free(&s.scratch);
}
