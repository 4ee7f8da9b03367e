/* Getting each method to succeed. All else builds on calls that do. */
#include "search/stages/stages.h"

#include "model/names.h"
#include "search/generate/boundaries.h"
#include "search/stages/entry_queue.h"
#include "search/stages/variants.h"

enum { MOST_SITES_TRIED = 12, MOST_LEAD_UPS = 48, MOST_LEADS = 5 };

/* What a turn tries on a method that does not work yet, from the cheapest to the dearest. */
typedef enum { TYPICAL_CALL, LEAD_UPS, VARIANTS, REMEDIES } remedy;

/* How far the search had got, by progress_of(), when a method last had each remedy. */
typedef struct {
    size_t tried_at[REMEDIES];
} turns;

typedef struct {
    seam_core *core;
    turns *turns; /* by method index */
    size_t baselines_done;
    seam_map lead_ups_tried;
    seam_map refusals_seen; /* of any method's typical calls */
    seam_entry_queue fresh; /* entries that reached new code, and may show a list of ids */

    /* Of the turn in hand. */
    const seam_method *method;
    seam_map refusals;
    uint64_t last_refusal;
    seam_conversation *leads; /* the variants that first got each refusal, in `work` */
    size_t lead_count;
} access_stage;

static void init(seam_core *core, void *state)
{
    access_stage *a = state;
    a->core = core;
    a->turns = seam_arena_alloc(&core->arena, core->options.schema->method_count, sizeof *a->turns);
}

static void free_state(void *state)
{
    access_stage *a = state;
    seam_map_free(&a->lead_ups_tried);
    seam_map_free(&a->refusals_seen);
    seam_map_free(&a->refusals);
}

static void hear(seam_core *core, void *state, const seam_notice *notice)
{
    access_stage *a = state;
    if (notice->kind == SEAM_NOTICE_LEAD_UP)
        memset(a->turns, 0, core->options.schema->method_count * sizeof *a->turns);
    if (core->options.stepwise && notice->promising && !notice->entry->malformed &&
        seam_news_has_edges(notice->entry->firsts))
        seam_entry_queue_add(&a->fresh, core, notice->entry);
}

static bool works(const seam_core *core, const seam_method *method)
{
    return core->methods[method->index].has_had_effect &&
           seam_corpus_has_recipe(&core->corpus, method);
}

/* Another refusal than before may mean that one of several obstacles has been passed. */
static void note_refusal(access_stage *a, const seam_conversation *variant,
                         const seam_transcript *transcript)
{
    seam_core *core = a->core;
    const seam_call *call =
        transcript->call_count ? transcript->calls[transcript->call_count - 1] : NULL;
    if (!call || call->method != a->method || call->outcome != SEAM_OUTCOME_ERROR)
        return;
    a->last_refusal = seam_refusal_key(core, call);
    if (seam_map_put(&a->refusals, a->last_refusal)->number++ == 0)
        SEAM_PUSH(&core->work, a->leads, a->lead_count, *variant);
}

static seam_sweep_verdict take(void *context, const seam_conversation *variant, const char *name)
{
    (void)name;
    access_stage *a = context;
    seam_core *core = a->core;
    const seam_play *play = seam_core_play(core, variant, false);
    if (play) {
        note_refusal(a, variant, &play->transcript);
        seam_core_triage(core, variant, play, SEAM_TRIAGE_TRIM);
    }
    if (core->over || works(core, a->method))
        return SEAM_SWEEP_STOP;
    return play ? SEAM_SWEEP_ON : SEAM_SWEEP_COSTLY;
}

static bool is_text(const seam_site *site)
{
    return site->value && site->value->kind == SEAM_VALUE_TEXT;
}

/* Typical calls all use one name, so another method may have taken it. */
static seam_sweep_verdict try_new_texts(access_stage *a, seam_conversation refused)
{
    seam_core *core = a->core;
    seam_arena *arena = &core->work;
    const size_t place = refused.count - 1;
    const seam_sites sites = seam_sites_of(arena, &refused.steps[place], 1);
    for (size_t i = 0; i < SEAM_MIN(sites.count, (size_t)MOST_SITES_TRIED); i++) {
        const seam_value *text = is_text(&sites.items[i])
                                     ? seam_uniques_draw(&core->uniques, arena, &sites.items[i])
                                     : NULL;
        if (!text)
            continue;
        const seam_conversation variant = seam_conversation_replace(
            arena, refused, place, seam_sites_set(arena, &sites, i, text));
        if (take(a, &variant, NULL) == SEAM_SWEEP_STOP)
            return SEAM_SWEEP_STOP;
    }
    return SEAM_SWEEP_ON;
}

/* A typical call has every field, and some may not go together. */
static seam_sweep_verdict try_required_only(access_stage *a, seam_conversation refused)
{
    seam_core *core = a->core;
    const size_t place = refused.count - 1;
    seam_step call = refused.steps[place];
    for (size_t i = call.args->count; i-- > 0;) {
        const seam_field *field = seam_shape_field(call.method->params, call.args->names[i]);
        if (field && field->optional && !field->pinned && !field->shape->has_pins)
            call.args = seam_value_with_item(&core->work, call.args, i, NULL);
    }
    if (call.args == refused.steps[place].args)
        return SEAM_SWEEP_ON;
    const seam_conversation variant = seam_conversation_replace(&core->work, refused, place, call);
    return take(a, &variant, NULL);
}

/* A kind of refusal that is met for the first time gets the cheapest remedies at once. */
static seam_sweep_verdict try_typical(access_stage *a, seam_conversation conversation)
{
    a->last_refusal = 0;
    const seam_sweep_verdict verdict = take(a, &conversation, NULL);
    if (verdict == SEAM_SWEEP_STOP || !a->last_refusal ||
        seam_map_put(&a->refusals_seen, a->last_refusal)->number++ > 0)
        return verdict;
    return try_required_only(a, conversation) == SEAM_SWEEP_STOP ? SEAM_SWEEP_STOP
                                                                 : try_new_texts(a, conversation);
}

static void vary_leads(access_stage *a)
{
    seam_core *core = a->core;
    for (size_t i = 0; i < SEAM_MIN(a->lead_count, (size_t)MOST_LEADS) && !works(core, a->method);
         i++) {
        seam_draft draft = seam_core_draft(core, NULL, NULL);
        draft.conversation = a->leads[i];
        draft.position = draft.conversation.count - 1;
        seam_sweep_access(&draft, (seam_sweeper){take, a});
    }
}

/* The text that was sent in a field of the same name, or else in the first of a like name. */
static const seam_value *text_sent_for(const seam_sites *sent, const seam_site *site)
{
    const uint64_t wanted = seam_name_words(site->name);
    const seam_value *alike = NULL;
    for (const seam_site *other = sent->items; other < SEAM_END(sent->items, sent->count);
         other++) {
        const uint64_t words = seam_name_words(other->name);
        if (!is_text(other) || !seam_words_overlap(words, wanted))
            continue;
        if (words == wanted)
            return other->value;
        alike = alike ? alike : other->value;
    }
    return alike;
}

/* Where the caller names things, the last call must use the names that the one at `place` gave. */
static seam_conversation with_texts_from(seam_arena *arena, seam_conversation conversation,
                                         size_t place)
{
    const seam_sites sent = seam_sites_of(arena, &conversation.steps[place], 1);
    seam_sites sites = seam_sites_of(arena, &conversation.steps[conversation.count - 1], 1);
    for (size_t i = 0; i < sites.count; i++) {
        const seam_site *site = &sites.items[i];
        const seam_value *text = is_text(site) ? text_sent_for(&sent, site) : NULL;
        if (!text || !seam_may_be_valid(arena, site->shape, text))
            continue;
        const seam_step step = seam_sites_set(arena, &sites, i, text);
        sites = seam_sites_of(arena, &step, 1);
    }
    return seam_conversation_replace(arena, conversation, conversation.count - 1, sites.step);
}

/* What another method's best conversation leaves behind may be just what this one needs. */
static void try_lead_ups(access_stage *a, const seam_method *method)
{
    seam_core *core = a->core;
    const seam_catalog *catalog = &core->catalog;
    for (size_t i = 0, tried = 0; i < catalog->callable_count && tried < MOST_LEAD_UPS; i++) {
        const seam_recipes *recipes = seam_corpus_recipes(&core->corpus, catalog->callable[i]);
        const seam_recipe *best = &recipes->items[0];
        if (recipes->count == 0 || best->place >= SEAM_LONGEST_LEAD_UP ||
            seam_map_put(&a->lead_ups_tried,
                         seam_hash_mix(seam_hash_mix(method->index, catalog->discoveries),
                                       best->entry->number * SEAM_LONGEST_LEAD_UP + best->place))
                    ->number++ > 0)
            continue;
        /* A method that takes a second object may refuse the one at hand, as a move to itself. */
        for (size_t turn = 0, steps = 0; turn < 2; turn++) {
            seam_draft draft = seam_core_draft(core, NULL, best->entry);
            draft.position = draft.conversation.count = best->place + 1;
            draft.aliasing = turn == 0;
            if (!seam_draft_invent_call(&draft, method) || draft.position > best->place + 4 ||
                draft.position == steps)
                break;
            steps = draft.position;
            tried++;
            if (try_typical(a, with_texts_from(draft.arena, draft.conversation, best->place)) ==
                SEAM_SWEEP_STOP)
                return;
        }
    }
}

/* Calls the method in hand after the lead-up, with that part of its last result in each id in turn.
 */
static void try_listed_id(access_stage *a, seam_conversation lead_up, const seam_output *output)
{
    seam_core *core = a->core;
    seam_draft draft = seam_core_draft(core, NULL, NULL);
    const size_t place = draft.position = lead_up.count;
    draft.conversation = lead_up;
    draft.aliasing = draft.sealed = true;
    if (!seam_draft_invent_call(&draft, a->method))
        return;
    const seam_value *link = seam_draft_link_to(&draft, lead_up.steps[place - 1].label, output);
    const seam_sites sites = seam_sites_of(draft.arena, &draft.conversation.steps[place], 1);
    for (size_t i = 0; i < SEAM_MIN(sites.count, (size_t)MOST_SITES_TRIED); i++) {
        const seam_site *site = &sites.items[i];
        const seam_need need = seam_need_of(&core->catalog, site->shape, site->method, site->name);
        if (seam_output_affinity(output, &need) < SEAM_LIKELY_ID || !seam_site_takes(site, link))
            continue;
        const seam_conversation variant = seam_conversation_replace(
            draft.arena, draft.conversation, place, seam_sites_set(draft.arena, &sites, i, link));
        if (take(a, &variant, NULL) == SEAM_SWEEP_STOP)
            return;
    }
}

static size_t lists_around(const seam_output *output)
{
    size_t count = 0;
    for (size_t i = 0; i < output->hop_count; i++)
        count += output->hops[i].kind == SEAM_HOP_ITEM;
    return count;
}

/* Some ids show only in a list, which is empty after the shortest way to its method. A list that
 * the protocol wraps the whole reply in does not count. */
static void try_listed_ids(access_stage *a, seam_conversation lead_up)
{
    seam_core *core = a->core;
    const seam_step *last = &lead_up.steps[lead_up.count - 1];
    const seam_outputs *outputs = seam_catalog_outputs(&core->catalog, last);
    size_t wrappers = SIZE_MAX;
    for (size_t k = 0; outputs && k < outputs->count; k++)
        if (outputs->items[k].seen)
            wrappers = SEAM_MIN(wrappers, lists_around(&outputs->items[k]));
    for (size_t k = 0; outputs && k < outputs->count; k++) {
        const seam_output output = outputs->items[k];
        if (!output.id_like || !output.seen || lists_around(&output) == wrappers)
            continue;
        for (size_t i = 0; i < core->catalog.callable_count; i++) {
            a->method = core->catalog.callable[i];
            a->leads = NULL;
            a->lead_count = 0;
            if (!a->method->off_schema && !works(core, a->method))
                try_listed_id(a, lead_up, &output);
        }
    }
}

static size_t progress_of(const seam_core *core)
{
    return 1 + core->catalog.discoveries + core->corpus.recipes.count;
}

static void work_on(access_stage *a, const seam_method *method, remedy how)
{
    seam_draft draft = seam_core_draft(a->core, NULL, NULL);
    a->method = method;
    a->lead_count = 0;
    seam_map_clear(&a->refusals);
    if (!seam_sweep_baseline(&draft, method) ||
        try_typical(a, draft.conversation) == SEAM_SWEEP_STOP)
        return;
    if (how == LEAD_UPS)
        try_lead_ups(a, method);
    if (how == VARIANTS)
        vary_leads(a);
}

/* The typical call, the plainest one, and the examples of the schema. */
static void play_baselines(access_stage *a, const seam_method *method)
{
    seam_core *core = a->core;
    if (!method->off_schema && !works(core, method))
        work_on(a, method, TYPICAL_CALL);
    seam_draft bare = seam_core_draft(core, NULL, NULL);
    const seam_value *object = seam_draft_object(&bare, method->owner, false);
    for (size_t i = 0; object && i < SEAM_MAX(method->params->example_count, 1U); i++) {
        seam_step plain = {.kind = SEAM_STEP_CALL, .times = 1, .subject = object, .method = method};
        plain.args =
            i > 0 ? method->params->examples[i] : seam_shape_plain(bare.arena, method->params);
        seam_draft draft = bare;
        seam_draft_insert(&draft, plain);
        if (i == 0 || !method->params->has_pins)
            seam_play_variant(core, &draft.conversation, SEAM_TRIAGE_TRIM);
    }
}

static bool run_urgent(seam_core *core, void *state)
{
    access_stage *a = state;
    if (a->baselines_done == core->catalog.callable_count)
        return false;
    play_baselines(a, core->catalog.callable[a->baselines_done++]);
    return true;
}

/* A method gets another turn when ids have come to light or more methods work. All get a cheap
 * remedy before any gets a dear one, and variants come again only after much progress. */
static bool run(seam_core *core, void *state)
{
    access_stage *a = state;
    const size_t progress = progress_of(core);
    for (remedy how = TYPICAL_CALL; how < REMEDIES; how++) {
        for (size_t i = 0; i < core->catalog.callable_count; i++) {
            const seam_method *method = core->catalog.callable[i];
            size_t *tried_at = &a->turns[method->index].tried_at[how];
            if (method->off_schema ||
                progress <= *tried_at + *tried_at / (how == VARIANTS ? 4 : 32) ||
                works(core, method))
                continue;
            *tried_at = progress;
            work_on(a, method, how);
            return true;
        }
    }
    const seam_entry *entry = seam_entry_queue_take(&a->fresh, core, 1);
    for (seam_conversation lead_up = entry ? entry->conversation : (seam_conversation){0};
         lead_up.count > 1; lead_up.count--)
        if (lead_up.count < SEAM_LONGEST_LEAD_UP &&
            seam_step_is_call(&lead_up.steps[lead_up.count - 1]))
            try_listed_ids(a, lead_up);
    return entry != NULL;
}

const seam_stage seam_stage_access = {
    .name = "access",
    .size = sizeof(access_stage),
    .init = init,
    .free = free_state,
    .hear = hear,
    .run_urgent = run_urgent,
    .run = run,
};
