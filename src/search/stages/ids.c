/* Learning which results each field wants, whatever they are called. A field wants a result if the
 * call is accepted with it, and refused with a value that Seam makes up. */
#include "search/stages/stages.h"

#include "model/expand.h"
#include "search/stages/variants.h"

enum {
    MOST_TESTS_OF_A_FIELD = 8,
    FIRST_GUESSES = 128, /* for each field */
    MOST_FIELDS_GUESSED = 3,
    CALLS_FOR_A_GUESS = 256,
    GUESSES_IN_A_TURN = 4
};

/* A reference in a call that was accepted. */
typedef struct {
    seam_recipe call;
    size_t site;
    uint64_t value; /* the hash of what it stood for */
} candidate;

typedef struct {
    candidate *candidates;
    size_t count, tested;
    seam_map tests;   /* how many, by field; and by field and result */
    seam_map guesses; /* how many, by method and the number of methods that work */
    seam_map guessed; /* the hashes of those conversations */
} ids;

static void free_state(void *state)
{
    ids *s = state;
    seam_map_free(&s->tests);
    seam_map_free(&s->guesses);
    seam_map_free(&s->guessed);
}

static const seam_call *call_of(const seam_transcript *transcript, const seam_step *step)
{
    for (size_t i = transcript->call_count; i-- > 0;)
        if (transcript->calls[i]->step == step && !transcript->calls[i]->incoming)
            return transcript->calls[i];
    return NULL;
}

/* The hash of the number or string that the path led to in that call's result; else 0. */
static uint64_t value_at(seam_arena *arena, const seam_call *call, const seam_reference *path)
{
    const seam_value *part =
        call ? seam_value_follow(arena, call->result, path->hops, path->hop_count) : NULL;
    return part && (part->kind == SEAM_VALUE_INTEGER || seam_value_is_string(part))
               ? seam_value_hash(part, 0) | 1
               : 0;
}

static void hear(seam_core *core, void *state, const seam_notice *notice)
{
    ids *s = state;
    const seam_entry *entry = notice->entry;
    /* With one call for each step, the two go side by side. */
    if (notice->kind != SEAM_NOTICE_ENTRY || entry->malformed ||
        notice->transcript->call_count != entry->conversation.count)
        return;
    const seam_conversation *conversation = &entry->conversation;
    seam_arena *arena = notice->transcript->arena;
    for (size_t place = 0; place < SEAM_MIN(conversation->count, SEAM_LONGEST_LEAD_UP); place++) {
        const seam_step *step = &conversation->steps[place];
        if (step->kind != SEAM_STEP_CALL || step->times > 1 ||
            notice->transcript->calls[place]->incoming)
            return;
        if (entry->refused[step->label] || !seam_value_refers(step->args))
            continue;
        const seam_sites sites = seam_sites_of(arena, step, 1);
        for (size_t i = 0; i < sites.count; i++) {
            const seam_value *link = sites.items[i].value;
            if (!link || link->kind != SEAM_VALUE_REFERENCE)
                continue;
            seam_reference path = *link->reference;
            const size_t producer = seam_conversation_find(conversation, path.label);
            if (producer >= place ||
                path.operand != (path.operation == '+' || path.operation == '-') ||
                path.operation == '*' || path.operation == '^')
                continue;
            const uint64_t value = value_at(arena, notice->transcript->calls[producer], &path);
            const uint64_t field = seam_site_key(&sites.items[i]);
            path.label = (uint32_t)conversation->steps[producer].method->index;
            const uint64_t pair = seam_value_hash(seam_value_reference(arena, path), field);
            if (value && seam_map_put(&s->tests, pair)->number++ == 0)
                SEAM_PUSH(&core->arena, s->candidates, s->count,
                          (candidate){{entry, place}, i, value});
        }
    }
}

/* The kind of refusal that the last step gets; 0 for any other outcome. */
static uint64_t refusal_of(seam_core *core, seam_conversation conversation)
{
    const seam_attempt attempt = seam_core_attempt(core, &conversation);
    if (!attempt.play || attempt.last != SEAM_OUTCOME_ERROR)
        return 0;
    return seam_refusal_key(
        core, call_of(&attempt.play->transcript, &conversation.steps[conversation.count - 1]));
}

/* A result that stays the same may be accepted only for being a small number, so it is held against
 * the typical value. One that varies is held against a random value, since 1 may be an old id. */
static const seam_value *made_up(seam_core *core, seam_site site, bool varies)
{
    seam_draft draft = seam_core_draft(core, NULL, NULL);
    site.matched = seam_need_of(&core->catalog, site.shape, site.method, site.name).shape;
    site.value = seam_draft_value(&draft, site.matched, site.method, (seam_bytes){0});
    const seam_value *drawn = varies ? seam_uniques_draw(&core->uniques, &core->work, &site) : NULL;
    return drawn ? drawn : site.value;
}

static void test(seam_core *core, ids *s, candidate c)
{
    seam_arena *arena = &core->work;
    const seam_conversation conversation = seam_recipe_steps(&c.call);
    const seam_step call = conversation.steps[c.call.place];
    const seam_sites sites = seam_sites_of(arena, &call, 1);
    const seam_site *site = &sites.items[c.site];
    const seam_reference *path = site->value->reference;
    const seam_step *producer =
        &conversation.steps[seam_conversation_find(&conversation, path->label)];
    if (seam_map_put(&s->tests, seam_site_key(site))->number++ >= MOST_TESTS_OF_A_FIELD)
        return;
    const seam_attempt again = seam_core_attempt(core, &conversation);
    if (!again.play || again.last != SEAM_OUTCOME_OK)
        return;
    seam_catalog_discover(&core->catalog, &again.play->transcript);
    const bool varies =
        value_at(arena, call_of(&again.play->transcript, producer), path) != c.value;
    const seam_step control = seam_sites_set(arena, &sites, c.site, made_up(core, *site, varies));
    const uint64_t refusal =
        refusal_of(core, seam_conversation_replace(arena, conversation, c.call.place, control));
    if (!refusal) {
        seam_map_put(&s->tests, seam_site_key(site))->number += varies ? MOST_TESTS_OF_A_FIELD : 1;
        return;
    }
    const seam_need need = seam_need_of(&core->catalog, site->shape, call.method, site->name);
    seam_catalog_bind(&core->catalog, call.method, site->name, producer->method, *path);
    /* A call has ended the thing if its id is then no better than one that is made up. */
    if (need.by_name && !core->catalog.facts[call.method->index].closes)
        core->catalog.facts[call.method->index].closes =
            refusal == refusal_of(core, seam_conversation_insert(arena, conversation,
                                                                 conversation.count, call));
}

static bool run_urgent(seam_core *core, void *state)
{
    ids *s = state;
    if (s->tested == s->count)
        return false;
    test(core, s, s->candidates[s->tested++]);
    return true;
}

static uint64_t *guesses_for(const seam_core *core, ids *s, const seam_method *method)
{
    return &seam_map_put(&s->guesses, seam_hash_mix(method->index, core->corpus.recipes.count))
                ->number;
}

/* Other stages copy the first call that works, so it keeps only the guesses that it needs. */
static seam_conversation without_needless(seam_core *core, seam_conversation conversation,
                                          const seam_sites *typical)
{
    const size_t place = conversation.count - 1;
    for (size_t i = 0; i < typical->count; i++) {
        const seam_sites sites = seam_sites_of(&core->work, &conversation.steps[place], 1);
        const seam_value *value = typical->items[i].value;
        if (sites.count != typical->count || !value || seam_value_has_items(value) ||
            value == sites.items[i].value)
            continue;
        const seam_conversation plainer = seam_conversation_replace(
            &core->work, conversation, place, seam_sites_set(&core->work, &sites, i, value));
        if (seam_core_attempt(core, &plainer).last == SEAM_OUTCOME_OK)
            conversation = plainer;
    }
    return conversation;
}

/* With `discovers`, the replies show which parts of results vary. */
static void guess(seam_core *core, ids *s, const seam_method *method, bool discovers)
{
    seam_draft draft = seam_core_draft(core, NULL, NULL);
    if (!seam_sweep_baseline(&draft, method))
        return;
    const seam_sites typical =
        seam_sites_of(draft.arena, &draft.conversation.steps[draft.position], 1);
    if (!seam_draft_guess_ids(&draft, &core->rng) || draft.position >= SEAM_LONGEST_LEAD_UP ||
        seam_map_put(&s->guessed, seam_conversation_hash(&draft.conversation))->number++ > 0 ||
        seam_core_avoids(core, &draft.conversation))
        return;
    const seam_attempt attempt = seam_core_attempt(core, &draft.conversation);
    if (!attempt.play)
        return;
    if (discovers)
        seam_catalog_discover(&core->catalog, &attempt.play->transcript);
    if (attempt.last == SEAM_OUTCOME_OK) {
        const seam_conversation found = without_needless(core, draft.conversation, &typical);
        seam_play_variant(core, &found, SEAM_TRIAGE_TRIM);
    } else {
        seam_core_triage(core, &draft.conversation, attempt.play, SEAM_TRIAGE_TRIM);
    }
}

/* Several fields may all have to be right at once. */
static uint64_t guesses_due(const seam_core *core, const seam_method *method)
{
    uint64_t fields = 0;
    for (size_t i = 0; i < method->params->field_count; i++)
        fields += !method->params->fields[i].off_schema;
    return FIRST_GUESSES * SEAM_MIN(SEAM_MAX(fields, 1U), (uint64_t)MOST_FIELDS_GUESSED) +
           core->calls / CALLS_FOR_A_GUESS;
}

/* Guesses for the method, of those that have never succeeded, that has had the fewest. */
static bool run(seam_core *core, void *state)
{
    ids *s = state;
    const seam_method *method = NULL;
    uint64_t fewest = UINT64_MAX;
    for (size_t i = 0; i < core->catalog.callable_count; i++) {
        const seam_method *other = seam_core_method(core, i);
        if (other->off_schema || other->waits || core->methods[other->index].has_succeeded ||
            *guesses_for(core, s, other) >= SEAM_MIN(fewest, guesses_due(core, other)))
            continue;
        fewest = *guesses_for(core, s, method = other);
    }
    if (!method)
        return false;
    *guesses_for(core, s, method) += GUESSES_IN_A_TURN;
    for (int i = 0; i < GUESSES_IN_A_TURN && !core->methods[method->index].has_succeeded; i++)
        guess(core, s, method, fewest == 0);
    return true;
}

const seam_stage seam_stage_ids = {
    .name = "ids",
    .size = sizeof(ids),
    .free = free_state,
    .hear = hear,
    .run_urgent = run_urgent,
    .run = run,
};
