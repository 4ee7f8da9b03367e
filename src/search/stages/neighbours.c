/* Code that one condition guards may fail for a value that no condition looks at. So each field is
 * changed in turn in a conversation that reached new code, and a change stays if it still does. */
#include "search/stages/stages.h"

#include "search/generate/boundaries.h"
#include "search/goals/slice.h"
#include "search/stages/entry_queue.h"
#include "search/stages/variants.h"

#include <ctype.h>

enum {
    LONGEST_VARIED = 10,
    MOST_FIELDS = 16,
    MOST_CHOICES = 6,
    MOST_MIXES = 12,
    MOST_MAKERS = 4,
    LONGEST_WIDE = 1024,
    CALLS_FOR_A_RESTART = 1000
};

typedef struct {
    seam_entry_queue waiting;
    size_t bared; /* how many of the entries below have met objects with no optional field */
    const seam_entry **deep;
    size_t deep_count;
    seam_map played;         /* by the hash of a conversation */
    seam_conversation *lone; /* single calls that have yet to meet a fresh start */
    size_t lone_count;
    uint64_t next_restart; /* in calls */
} neighbours;

/* The values of one field with which the code was still reached. */
typedef struct {
    size_t place, index;
    seam_values values;
} freedom;

typedef struct {
    seam_core *core;
    seam_map *played;
    const seam_entry *entry;
    seam_conversation current;
    freedom *freedoms;
    size_t freedom_count;
} walk;

static void free_state(void *state)
{
    seam_map_free(&((neighbours *)state)->played);
}

static void hear(seam_core *core, void *state, const seam_notice *notice)
{
    neighbours *n = state;
    const seam_entry *entry = notice->entry;
    if (!notice->promising || entry->malformed || !seam_news_has_edges(entry->firsts) ||
        !seam_entry_is_open_ended(entry) || !seam_conversation_has_only_calls(&entry->conversation))
        return;
    seam_entry_queue_add(&n->waiting, core, entry);
    if (core->options.stepwise && entry->conversation.count > 1 &&
        entry->conversation.count <= LONGEST_VARIED)
        SEAM_PUSH(&core->arena, n->deep, n->deep_count, entry);
}

/* Plays it, and goes on from it if it reaches the entry's code. */
static bool step_to(walk *w, seam_conversation variant)
{
    if (seam_map_put(w->played, seam_conversation_hash(&variant))->number++ > 0)
        return false;
    const seam_attempt attempt = seam_try_variant(w->core, &variant);
    const bool stays =
        attempt.last == SEAM_OUTCOME_OK && seam_news_is_reached(w->entry->firsts, attempt.play);
    w->current = stays ? variant : w->current;
    return stays;
}

/* Objects that were made with no optional field, or with all of them. */
static seam_conversation with_optional_fields(walk *w, bool wanted)
{
    seam_draft draft = seam_core_draft(w->core, NULL, NULL);
    seam_conversation variant = w->current;
    draft.sealed = true;
    for (size_t place = 0; place + 1 < variant.count; place++) {
        seam_sites sites = seam_sites_of(draft.arena, &variant.steps[place], 1);
        for (size_t i = 1; i < SEAM_MIN(sites.count, (size_t)MOST_FIELDS); i++) {
            const seam_site *site = &sites.items[i];
            if (!site->field || site->field->required || site->field->off_schema ||
                site->field->in_union || (site->value != NULL) == wanted)
                continue;
            const seam_value *value =
                wanted ? seam_draft_value(&draft, site->shape, site->method, site->name) : NULL;
            if (wanted ? !seam_site_takes(site, value) : !seam_site_is_removable(&sites, i))
                continue;
            const seam_step step = seam_sites_set(draft.arena, &sites, i, value);
            variant = seam_conversation_replace(draft.arena, variant, place, step);
            sites = seam_sites_of(draft.arena, &step, 1);
        }
    }
    return variant;
}

/* A call that names no object may go through all that there are. */
static void play_among_objects(walk w)
{
    seam_core *core = w.core;
    for (size_t i = 0; i < core->catalog.callable_count && w.current.count <= MOST_MAKERS; i++) {
        const seam_method *method = seam_core_method(core, w.entry->number + i);
        const seam_recipes *recipes = seam_corpus_recipes(&core->corpus, method);
        if (recipes->count == 0 || method->changes_nothing)
            continue;
        const seam_step *maker =
            &recipes->items[0].entry->conversation.steps[recipes->items[0].place];
        if (maker->subject->reference->label == SEAM_ROOT && !seam_value_refers(maker->args) &&
            maker->kind == SEAM_STEP_CALL && seam_catalog_gives_id(&core->catalog, maker))
            w.current = seam_conversation_insert(&core->work, w.current, 0, *maker);
    }
    step_to(&w, with_optional_fields(&w, false));
}

static void offer(seam_arena *arena, const seam_site *site, seam_values *choices,
                  const seam_value *value)
{
    if (!value || choices->count >= MOST_CHOICES || seam_value_has_items(value) ||
        seam_value_equal(value, site->value ? site->value : site->field->initial) ||
        !seam_site_takes(site, value) || !seam_may_be_valid(arena, site->shape, value))
        return;
    for (size_t i = 0; i < choices->count; i++)
        if (seam_value_equal(choices->items[i], value))
            return;
    SEAM_PUSH(arena, choices->items, choices->count, value);
}

static size_t first_word_size(seam_bytes text)
{
    size_t size = 0;
    while (size < text.size && (isalnum((uint8_t)text.data[size]) || text.data[size] == '_'))
        size++;
    return size;
}

/* The first word of one text, and the rest of another. NULL unless there are both. */
static const seam_value *crossed(seam_arena *arena, const seam_value *head, const seam_value *tail)
{
    if (!head || !tail || head->kind != SEAM_VALUE_TEXT || tail->kind != SEAM_VALUE_TEXT ||
        head->times > 1 || tail->times > 1)
        return NULL;
    const size_t kept = first_word_size(head->bytes), cut = first_word_size(tail->bytes);
    return kept > 0 && cut < tail->bytes.size && isalpha((uint8_t)head->bytes.data[0])
               ? seam_value_patch(arena, tail, 0, cut, seam_bytes_slice(head->bytes, 0, kept))
               : NULL;
}

/* The other modes, the least numbers, the most bytes that a text may have, and what has met a
 * condition before. */
static seam_values choices_for(seam_core *core, const seam_site *site, bool is_last)
{
    seam_arena *arena = &core->work;
    const seam_shape *shape = site->matched;
    seam_values choices = {0};
    for (int flag = 0; shape->kind == SEAM_SHAPE_BOOL && flag < 2; flag++)
        offer(arena, site, &choices, seam_value_bool(flag));
    for (size_t i = 0; shape->kind == SEAM_SHAPE_ENUM && i < shape->example_count; i++)
        offer(arena, site, &choices, shape->examples[i]);
    if (!is_last)
        return choices;
    if (shape->kind == SEAM_SHAPE_INTEGER || shape->kind == SEAM_SHAPE_REAL)
        offer(arena, site, &choices, seam_value_integer(arena, 0));
    if (shape->kind == SEAM_SHAPE_TEXT && shape->max > 0 && shape->max <= LONGEST_WIDE)
        offer(arena, site, &choices, seam_wide_text(arena, (uint32_t)shape->max));
    const seam_values answers = seam_goals_answers(&core->goals, site);
    for (size_t i = answers.count; i-- > 0;) {
        const seam_value *answer = answers.items[i];
        offer(arena, site, &choices, crossed(arena, answer, site->value));
        offer(arena, site, &choices, crossed(arena, site->value, answer));
        if (answer->kind != SEAM_VALUE_TEXT)
            offer(arena, site, &choices, answer);
    }
    return choices;
}

/* No choice has parts, so each site keeps its index. */
static seam_conversation with_value(seam_arena *arena, seam_conversation conversation, size_t place,
                                    size_t index, const seam_value *value)
{
    const seam_sites sites = seam_sites_of(arena, &conversation.steps[place], 1);
    return index < sites.count && seam_site_takes(&sites.items[index], value)
               ? seam_conversation_replace(arena, conversation, place,
                                           seam_sites_set(arena, &sites, index, value))
               : conversation;
}

static void vary_fields(walk *w, size_t place)
{
    seam_arena *arena = &w->core->work;
    const seam_sites sites = seam_sites_of(arena, &w->current.steps[place], 1);
    for (size_t i = 1; i < SEAM_MIN(sites.count, (size_t)MOST_FIELDS); i++) {
        const seam_site *site = &sites.items[i];
        if (!site->field || site->field->off_schema || site->field->in_union ||
            (site->value && (seam_value_refers(site->value) || seam_value_has_items(site->value))))
            continue;
        const bool is_last = place + 1 == w->current.count;
        const seam_values choices = choices_for(w->core, site, is_last);
        freedom found = {place, i, {0}};
        /* Leaving it out would renumber the sites, so the walk does not go on from there. */
        if (is_last && site->value && !site->field->required && seam_site_is_removable(&sites, i)) {
            walk aside = *w;
            step_to(&aside, seam_conversation_replace(arena, w->current, place,
                                                      seam_sites_set(arena, &sites, i, NULL)));
        }
        for (size_t k = 0; k < choices.count; k++) {
            /* An earlier step makes each play dear, so it gets the last mode and one other. */
            if (!is_last && k != w->entry->number % choices.count && k + 1 < choices.count)
                continue;
            if (step_to(w, with_value(arena, w->current, place, i, choices.items[k])))
                SEAM_PUSH(arena, found.values.items, found.values.count, choices.items[k]);
        }
        if (found.values.count == 0)
            continue;
        if (site->value)
            SEAM_PUSH(arena, found.values.items, found.values.count, site->value);
        SEAM_PUSH(arena, w->freedoms, w->freedom_count, found);
    }
}

static void mix(walk *w)
{
    seam_conversation variant = w->current;
    for (const freedom *f = w->freedoms; f < SEAM_END(w->freedoms, w->freedom_count); f++)
        variant = with_value(&w->core->work, variant, f->place, f->index,
                             f->values.items[seam_rng_below(&w->core->rng, f->values.count)]);
    step_to(w, variant);
}

/* A call that names no object may count on there being some. Those that make none can share one
 * restart. */
static bool play_on_nothing(seam_core *core, neighbours *n)
{
    if (n->lone_count == 0 || core->calls < n->next_restart ||
        !seam_core_restart(core, SEAM_RESTART_LEFTOVER_STATE))
        return false;
    n->next_restart = core->calls + CALLS_FOR_A_RESTART;
    while (n->lone_count > 0)
        seam_play_unless_avoided(core, &n->lone[--n->lone_count], SEAM_TRIAGE_AS_IS);
    n->lone = NULL;
    return true;
}

static bool run(seam_core *core, void *state)
{
    neighbours *n = state;
    const seam_entry *entry = seam_entry_queue_take(&n->waiting, core, 1);
    if (!entry)
        return play_on_nothing(core, n);
    walk w = {.core = core, .played = &n->played, .entry = entry, .current = entry->conversation};
    seam_map_put(w.played, seam_conversation_hash(&w.current))->number++;
    step_to(&w, seam_conversation_slice(&core->work, w.current));
    if (w.current.count > LONGEST_VARIED)
        return true;
    if (w.current.count == 1) {
        play_among_objects(w);
        const seam_step *call = w.current.steps;
        if (call->method->changes_nothing || !seam_catalog_gives_id(&core->catalog, call))
            SEAM_PUSH(&core->arena, n->lone, n->lone_count,
                      seam_conversation_clone(&core->arena, w.current));
    }
    step_to(&w, with_optional_fields(&w, true));
    step_to(&w, with_optional_fields(&w, false));
    for (size_t place = w.current.count; place-- > 0;)
        vary_fields(&w, place);
    for (size_t i = 1; i < w.freedom_count * w.freedom_count && i * w.current.count <= MOST_MIXES;
         i++)
        mix(&w);
    return true;
}

/* A field that was never filled in is the commonest mistake, and one play finds it. */
static bool run_urgent(seam_core *core, void *state)
{
    neighbours *n = state;
    if (n->bared == n->deep_count)
        return false;
    const seam_entry *entry = n->deep[n->bared++];
    walk w = {.core = core, .played = &n->played, .entry = entry, .current = entry->conversation};
    seam_map_put(w.played, seam_conversation_hash(&w.current))->number++;
    step_to(&w, with_optional_fields(&w, false));
    return true;
}

const seam_stage seam_stage_neighbours = {
    .name = "neighbours",
    .size = sizeof(neighbours),
    .free = free_state,
    .hear = hear,
    .run_urgent = run_urgent,
    .run = run,
};
