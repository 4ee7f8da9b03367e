/* State feedback. A conversation whose reply shows a new reading, and shows it again, has reached a
 * new state. Each call that applies to its objects is then tried after it, and the steps that moved
 * a number are repeated. */
#include "search/stages/stages.h"

#include "search/generate/mutate.h"
#include "search/goals/slice.h"
#include "search/readings.h"
#include "search/stages/variants.h"
#include "search/sweep/emitter.h"

#include <stdlib.h>

enum {
    LONGEST_TRIMMED = 24, /* steps; longer conversations count only if this stage made them */
    LONGEST_STATE = 300,
    HEAVIEST_CALL = 2048,
    MOST_METHODS = 48,
    MOST_CHOICES = 16,
    LONGEST_CYCLE = 6,
    ROUNDS = 70,
    RANDOM_TURNS = 4,
};

typedef struct {
    seam_conversation conversation; /* its last step gets the readings */
    seam_reading *news;
    size_t news_count;
    unsigned depth; /* how many new words lie on the way to it */
    bool is_lean;   /* it is a known state and one more move */
    size_t turns;
} state;

typedef struct {
    seam_gauges gauges;
    seam_map views;     /* by method and maker: a call of it has been claimed */
    seam_map known;     /* the hashes of the states' conversations */
    seam_arena waiting; /* for the claims, until all are settled */
    state *claims, *states;
    size_t claim_count, settled, count;
    uint64_t plays;
    int64_t lead; /* how much more time has gone to settling than to extending */
    enum { LISTENING, SETTLING, EXTENDING } task;
    unsigned depth;     /* of the state that is being extended */
    seam_readings last; /* of the last step of the latest play */
} states;

static void free_state(void *data)
{
    states *s = data;
    seam_gauges_free(&s->gauges);
    seam_map_free(&s->views);
    seam_map_free(&s->known);
    seam_arena_free(&s->waiting);
}

static const seam_value *note_latest(void *label, const seam_value *link)
{
    if (link->kind == SEAM_VALUE_REFERENCE)
        *(uint32_t *)label = SEAM_MAX(*(uint32_t *)label, link->reference->label);
    return link;
}

/* The largest label that the step refers to. */
static uint32_t latest_source(seam_arena *arena, const seam_step *step)
{
    uint32_t label = SEAM_ROOT;
    seam_step_rewrite(arena, *step, note_latest, &label);
    return label;
}

/* By label, the method at the start of each step's chain of references. It cuts the conversation
 * before the first step that is no plain call. */
static const seam_method **makers_of(seam_arena *arena, seam_conversation *conversation)
{
    const seam_method **makers =
        seam_arena_alloc(arena, conversation->last_label + 1U, sizeof *makers);
    for (size_t i = 0; i < conversation->count; i++) {
        const seam_step *step = &conversation->steps[i];
        if (step->kind != SEAM_STEP_CALL || step->method->off_schema ||
            step->args->weight > HEAVIEST_CALL || step->times > LONGEST_STATE) {
            conversation->count = i;
            break;
        }
        const seam_method *maker = makers[latest_source(arena, step)];
        makers[step->label] = maker ? maker : step->method;
    }
    return makers;
}

/* It reads from the end, so that of a number that rises only the highest is claimed. */
static void hear(seam_core *core, void *data, const seam_notice *notice)
{
    (void)core;
    states *s = data;
    if (notice->kind != SEAM_NOTICE_PLAY)
        return;
    const seam_transcript *transcript = notice->transcript;
    seam_conversation plain = *notice->conversation;
    const seam_step *end = plain.steps + plain.count, *later = NULL;
    plain.count = SEAM_MIN(plain.count, s->task == LISTENING ? LONGEST_TRIMMED : LONGEST_STATE);
    const seam_method **makers = makers_of(transcript->arena, &plain);
    s->plays++;
    s->last.count = 0;
    for (size_t i = transcript->call_count; i-- > 0;) {
        const seam_call *call = transcript->calls[i];
        if (call->incoming || call->outcome != SEAM_OUTCOME_OK || !call->step ||
            call->step == later || call->step >= plain.steps + plain.count)
            continue;
        later = call->step;
        seam_readings earlier, *readings = later + 1 == end ? &s->last : &earlier;
        const seam_method *maker = makers[later->label];
        seam_readings_of(&s->gauges, call, maker, readings);
        if (s->task == SETTLING)
            return;
        state claim = {.conversation = plain, .depth = s->depth, .is_lean = s->task == EXTENDING};
        for (size_t k = 0; k < readings->count; k++)
            if (seam_reading_claim(&s->gauges, &readings->items[k], transcript, i, s->plays))
                SEAM_PUSH(&s->waiting, claim.news, claim.news_count, readings->items[k]);
        /* A method that shows nothing new may yet be the only one to show what others change. */
        const bool is_new_view =
            readings->count > 0 && maker != call->method &&
            seam_map_put(&s->views, maker->index << 32 | call->method->index)->number++ == 0;
        if (claim.news_count == 0 && !is_new_view)
            continue;
        claim.conversation.count = (size_t)(later - plain.steps) + 1;
        claim.conversation = seam_conversation_clone(&s->waiting, claim.conversation);
        SEAM_PUSH(&s->waiting, s->claims, s->claim_count, claim);
    }
}

/* NULL unless the last call succeeds. */
static const seam_play *play(seam_core *core, const seam_conversation *conversation)
{
    const seam_attempt attempt = seam_core_attempt(core, conversation);
    return attempt.last == SEAM_OUTCOME_OK ? attempt.play : NULL;
}

static const seam_reading *last_reading(const states *s, const seam_reading *like, bool same_value)
{
    for (const seam_reading *r = s->last.items; r < s->last.items + s->last.count; r++)
        if (same_value ? r->key == like->key : r->gauge == like->gauge)
            return r;
    return NULL;
}

static bool still_shows(seam_core *core, const states *s, const state *claim,
                        seam_conversation conversation)
{
    bool shows = play(core, &conversation) != NULL;
    for (size_t i = 0; shows && i < claim->news_count; i++)
        shows = last_reading(s, &claim->news[i], true) != NULL;
    return shows;
}

/* The steps that the last one refers to are mostly enough. */
static void trim(seam_core *core, const states *s, state *claim)
{
    const seam_conversation slice = seam_conversation_slice(&core->work, claim->conversation);
    if (slice.count + 1 < claim->conversation.count && still_shows(core, s, claim, slice))
        claim->conversation = slice;
    for (size_t i = claim->conversation.count - 1; i-- > 0;) {
        const seam_conversation whole = claim->conversation;
        if (seam_conversation_labels_in_use(&core->work, &whole)[whole.steps[i].label])
            continue;
        const seam_conversation shorter =
            seam_conversation_drop_range(&core->work, whole, i, i + 1);
        if (still_shows(core, s, claim, shorter))
            claim->conversation = shorter;
    }
}

static size_t calls_in(seam_conversation conversation)
{
    size_t calls = 0;
    for (size_t i = 0; i < conversation.count; i++)
        calls += conversation.steps[i].times;
    return calls;
}

/* Ids, clocks and counters that all conversations share do not read the same a second time. */
static void settle(seam_core *core, states *s, state claim)
{
    const seam_play *again = play(core, &claim.conversation);
    const size_t claimed = claim.news_count;
    claim.news_count = 0;
    for (size_t i = 0; i < claimed; i++)
        if (again && last_reading(s, &claim.news[i], true))
            claim.news[claim.news_count++] = claim.news[i];
        else
            seam_reading_settle(&s->gauges, &claim.news[i], 0);
    const seam_step *shower = &claim.conversation.steps[claim.conversation.count - 1];
    const uint64_t view = seam_hash_mix(1, shower->method->index);
    if (!again || (claim.news_count == 0 && claimed > 0 && seam_map_find(&s->known, view)))
        return;
    if (!claim.is_lean || (latest_source(&core->work, shower) == SEAM_ROOT &&
                           claim.conversation.count <= LONGEST_TRIMMED))
        trim(core, s, &claim);
    const size_t steady = claim.news_count;
    bool has_changed = false, has_word = false;
    claim.news_count = 0;
    for (size_t i = 0; i < steady; i++) {
        const seam_reading news = claim.news[i];
        if (!seam_reading_settle(&s->gauges, &news, calls_in(claim.conversation)))
            continue;
        claim.news[claim.news_count++] = news;
        has_changed |= news.gauge->kept > 1;
        has_word |= news.gauge->kept > 1 && !news.is_number;
    }
    claim.depth += has_word;
    core->yield += has_word ? 1 : has_changed ? 0.25 : 0;
    claim.conversation = seam_conversation_tidy(&core->work, claim.conversation);
    if ((claim.news_count == 0 && claimed > 0 && seam_map_put(&s->known, view)->number++ > 0) ||
        seam_map_put(&s->known, seam_conversation_hash(&claim.conversation))->number++ > 0)
        return;
    claim.conversation = seam_conversation_clone(&core->arena, claim.conversation);
    claim.news =
        seam_arena_copy_array(&core->arena, claim.news, claim.news_count, sizeof *claim.news);
    SEAM_PUSH(&core->arena, s->states, s->count, claim);
    if (has_changed && (again = play(core, &claim.conversation)))
        seam_core_adopt(core, &claim.conversation, again);
}

/* With its last `size` steps that many times more. New texts make new members of a set. */
static seam_conversation repeated(seam_core *core, seam_conversation start, size_t size,
                                  size_t rounds, bool renews)
{
    seam_draft draft = seam_core_draft(core, NULL, NULL);
    draft.conversation = start;
    draft.position = start.count;
    if (size == 1 && !renews) {
        seam_step last = start.steps[start.count - 1];
        last.times += (uint32_t)rounds;
        return seam_conversation_replace(draft.arena, start, start.count - 1, last);
    }
    for (; rounds > 0 && draft.position + size < LONGEST_STATE; rounds--) {
        seam_mutate_copy_steps(&draft, start.count - size, start.count);
        const size_t first = draft.position - size;
        seam_sites sites = seam_sites_of(draft.arena, &draft.conversation.steps[first], 1);
        for (size_t i = 0; renews && i < sites.count; i++) {
            const seam_site *site = &sites.items[i];
            const seam_value *text = site->value && site->value->kind == SEAM_VALUE_TEXT
                                         ? seam_uniques_draw(&core->uniques, draft.arena, site)
                                         : NULL;
            if (!text)
                continue;
            const seam_step step = seam_sites_set(draft.arena, &sites, i, text);
            draft.conversation =
                seam_conversation_replace(draft.arena, draft.conversation, first, step);
            sites = seam_sites_of(draft.arena, &step, 1);
        }
    }
    return draft.conversation;
}

/* Whether a number that nothing has been found to climb has now gone past all its earlier values.
 */
static bool has_climbed(const states *s, const state *from, int rounds)
{
    bool any = false;
    for (const seam_reading *news = from->news; news < SEAM_END(from->news, from->news_count);
         news++) {
        const seam_reading *now = news->is_number ? last_reading(s, news, false) : NULL;
        if (now && !news->gauge->is_climbed && abs(now->number - news->number) >= rounds)
            any = news->gauge->is_climbed = true;
    }
    return any;
}

static bool may_climb(const state *from)
{
    for (const seam_reading *news = from->news; news < SEAM_END(from->news, from->news_count);
         news++)
        if (news->is_number && !news->gauge->is_climbed)
            return true;
    return false;
}

/* Whatever steps moved a number are likely to move it again. A short trial finds them. */
static void climb(seam_core *core, states *s, const state *from)
{
    enum { TRIAL = 3 };
    const seam_conversation start = from->conversation;
    for (size_t size = 1; size < SEAM_MIN(start.count, LONGEST_CYCLE + 1U); size++) {
        for (int renews = 0; renews <= (size <= 2) && may_climb(from); renews++) {
            seam_conversation run = repeated(core, start, size, TRIAL, renews);
            if (!play(core, &run) || !has_climbed(s, from, TRIAL))
                continue;
            run = repeated(core, start, size, ROUNDS, renews);
            seam_play_unless_avoided(core, &run, SEAM_TRIAGE_AS_IS);
        }
    }
}

/* Adds a call on the draft's objects, and leaves `position` on it. False if it does not apply. */
static bool add_move(seam_core *core, seam_draft *draft, const seam_method *method, bool guesses)
{
    const seam_conversation start = draft->conversation;
    draft->position = start.count;
    draft->aliasing = true;
    if (method->off_schema || method->waits || !seam_draft_add_call(draft, method))
        return false;
    draft->position--;
    draft->sealed = true;
    if (guesses && !seam_draft_guess_ids(draft, &core->rng))
        return false;
    for (size_t i = start.count; i <= draft->position; i++) {
        const uint32_t source = latest_source(draft->arena, &draft->conversation.steps[i]);
        if (source != SEAM_ROOT && source <= start.last_label)
            return true;
    }
    const seam_step *move = &draft->conversation.steps[draft->position];
    const seam_step *last = &start.steps[start.count - 1];
    /* Where no step names an object, the state is that of the whole service. */
    return (latest_source(draft->arena, move) == SEAM_ROOT) ==
           (latest_source(draft->arena, last) == SEAM_ROOT);
}

/* The step that showed the state is made once more, since the move may not tell what it did. */
static void play_move(seam_core *core, seam_draft draft, size_t viewer, seam_step move)
{
    seam_step view = draft.conversation.steps[viewer];
    view.times = 1;
    draft = seam_draft_with_step(draft, move);
    if (view.method != move.method && !move.method->changes_nothing &&
        (latest_source(draft.arena, &view) == SEAM_ROOT) ==
            (latest_source(draft.arena, &move) == SEAM_ROOT))
        draft = seam_draft_followed_by(draft, view);
    seam_play_unless_avoided(core, &draft.conversation, SEAM_TRIAGE_TRIM);
}

/* With each member of each enum, and each flag turned. */
static void try_method(seam_core *core, seam_conversation start, const seam_method *method,
                       bool guesses)
{
    seam_draft draft = seam_core_draft(core, NULL, NULL);
    draft.conversation = start;
    if (!add_move(core, &draft, method, guesses))
        return;
    const seam_sites sites =
        seam_sites_of(draft.arena, &draft.conversation.steps[draft.position], 1);
    play_move(core, draft, start.count - 1, sites.step);
    size_t left = method->changes_nothing ? 0 : MOST_CHOICES;
    for (size_t i = 0; i < sites.count; i++) {
        const seam_site *site = &sites.items[i];
        const seam_shape *shape = site->matched;
        const bool is_flag = shape->kind == SEAM_SHAPE_BOOL;
        const size_t count = is_flag                          ? 2
                             : shape->kind == SEAM_SHAPE_ENUM ? shape->example_count
                                                              : 0;
        for (size_t k = 0; k < count && left > 0 && !(site->field && site->field->off_schema);
             k++) {
            const seam_value *value = is_flag ? seam_value_bool(k) : shape->examples[k];
            if (seam_value_equal(value, site->value))
                continue;
            left--;
            play_move(core, draft, start.count - 1, seam_sites_set(draft.arena, &sites, i, value));
        }
    }
}

/* Other arguments, and of a long climb any height. */
static void try_at_random(seam_core *core, seam_conversation start)
{
    seam_draft draft = seam_core_draft(core, &core->rng, NULL);
    if (calls_in(start) > LONGEST_TRIMMED) {
        start.count -= seam_draft_below(&draft, start.count - 1);
        seam_step last = start.steps[start.count - 1];
        last.times -= (uint32_t)seam_draft_below(&draft, last.times);
        start = seam_conversation_replace(draft.arena, start, start.count - 1, last);
    }
    draft.conversation = start;
    if (add_move(core, &draft, seam_core_method(core, seam_rng_next(&core->rng) >> 32), false))
        play_move(core, draft, start.count - 1, seam_draft_step(&draft));
}

static size_t method_count(const seam_core *core)
{
    return SEAM_MIN(core->catalog.callable_count, (size_t)MOST_METHODS);
}

/* A state's first turn climbs, the next ones each try a method, and the last are random. */
static void extend(seam_core *core, states *s, state from)
{
    if (from.turns == 0) {
        climb(core, s, &from);
    } else if (from.turns <= method_count(core)) {
        /* The last method first, and then ever farther ones, since a schema keeps like ones
         * together. */
        const seam_catalog *catalog = &core->catalog;
        const seam_method *last = from.conversation.steps[from.conversation.count - 1].method;
        const size_t count = catalog->callable_count, distance = from.turns / 2;
        const seam_method *method =
            catalog->callable[(catalog->facts[last->index].place +
                               (from.turns % 2 ? count - distance : distance)) %
                              count];
        try_method(core, from.conversation, method, false);
        if (!core->methods[method->index].has_succeeded)
            try_method(core, from.conversation, method, true);
    } else {
        try_at_random(core, from.conversation);
    }
}

/* Deep and cheap states come first, and those that have had few turns. */
static double claim_of(const seam_core *core, const state *from)
{
    const size_t rounds = from->turns / (method_count(core) + 1);
    if (rounds > (from->news_count > 0 ? RANDOM_TURNS : 0))
        return 0;
    return (1.0 + (from->news_count > 0) + 2.0 * from->depth) /
           (double)((8 + calls_in(from->conversation) + from->turns) * (1 + 64 * rounds));
}

/* The shortest is the cheapest, and the likeliest to hold. */
static state take_claim(states *s)
{
    state *first = &s->claims[s->settled++], *shortest = first;
    for (state *other = first; other < s->claims + s->claim_count; other++)
        shortest = other->conversation.count < shortest->conversation.count ? other : shortest;
    const state taken = *shortest;
    *shortest = *first;
    return taken;
}

static state *best_state(const seam_core *core, const states *s)
{
    state *best = NULL;
    double best_claim = 0;
    for (size_t i = 0; i < s->count; i++) {
        const double claim = claim_of(core, &s->states[i]);
        best = claim > best_claim ? &s->states[i] : best;
        best_claim = SEAM_MAX(claim, best_claim);
    }
    return best;
}

/* Other stages bring claims faster than they can be settled, so extending has half of the time. */
static bool run(seam_core *core, void *data)
{
    states *s = data;
    const int64_t began = core->time;
    const bool has_claims = s->settled < s->claim_count;
    if (!has_claims) {
        s->settled = s->claim_count = 0;
        s->lead = 0;
        seam_arena_reset(&s->waiting);
    }
    state *best = has_claims && s->lead <= 0 ? NULL : best_state(core, s);
    if (best) {
        s->task = EXTENDING;
        s->depth = best->depth;
        extend(core, s, *best);
        best->turns++;
    } else if (has_claims) {
        s->task = SETTLING;
        settle(core, s, take_claim(s));
    }
    s->lead += best ? began - core->time : core->time - began;
    s->task = LISTENING;
    s->depth = 0;
    return best || has_claims;
}

const seam_stage seam_stage_states = {
    .name = "states",
    .size = sizeof(states),
    .free = free_state,
    .hear = hear,
    .run = run,
};
