/* Conditions that are worked out one by one and then joined show no progress until all of them
 * hold. So the values that have met one each are sent together, and so are a depth
 * and each member of a union. */
#include "search/stages/stages.h"

#include "search/generate/boundaries.h"
#include "search/goals/combine.h"
#include "search/goals/solve.h"

enum { TRIES = 4, DEEPEST = 128 };

/* How many fields of the recipe's call have such values. */
static size_t count_answered(seam_core *core, const seam_recipe *recipe)
{
    const seam_sites sites =
        seam_sites_of(&core->work, &recipe->entry->conversation.steps[recipe->place], 1);
    size_t count = 0;
    for (size_t i = 0; i < sites.count; i++)
        count += seam_goals_answers(&core->goals, &sites.items[i]).count > 0;
    return count;
}

static void combine_in_one_call(seam_core *core, const seam_method *method)
{
    const seam_recipes *recipes = seam_corpus_recipes(&core->corpus, method);
    if (recipes->count == 0)
        return;
    const size_t answered = SEAM_MIN(count_answered(core, &recipes->items[0]), (size_t)TRIES);
    for (size_t i = 0; i < answered * answered; i++) {
        const seam_recipe *recipe =
            &recipes->items[i % 2 ? seam_rng_below(&core->rng, recipes->count) : 0];
        seam_draft draft = seam_core_draft(core, &core->rng, recipe->entry);
        draft.conversation.count = recipe->place + 1;
        const seam_conversation original = draft.conversation;
        seam_goals_combine(&core->goals, &draft, recipe->place, 80);
        seam_goals_play_changed(core, &original, draft.conversation);
    }
}

/* True if the call succeeds with that value. */
static bool send(seam_core *core, const seam_conversation *call, const seam_sites *sites,
                 size_t index, const seam_value *value)
{
    if (!seam_site_takes(&sites->items[index], value))
        return false;
    const seam_conversation variant = seam_conversation_replace(
        &core->work, *call, call->count - 1, seam_sites_set(&core->work, sites, index, value));
    const seam_attempt attempt = seam_core_attempt(core, &variant);
    if (attempt.play)
        seam_core_triage(core, &variant, attempt.play, SEAM_TRIAGE_AS_IS);
    return attempt.play && attempt.last == SEAM_OUTCOME_OK;
}

/* The plainest value for each option, or for each field of a union. */
static seam_values members_of(seam_core *core, const seam_site *site)
{
    seam_arena *arena = &core->work;
    const seam_shape *shape = site->shape;
    seam_values members = {0};
    for (size_t i = 0; i < shape->option_count; i++)
        SEAM_PUSH(arena, members.items, members.count, seam_shape_plain(arena, shape->options[i]));
    for (size_t i = 0; i < shape->field_count; i++) {
        const seam_field *field = &shape->fields[i];
        if (field->in_union && !field->off_schema)
            SEAM_PUSH(arena, members.items, members.count,
                      seam_value_with_field(arena, seam_value_empty_record(), field->name,
                                            seam_shape_plain(arena, field->shape)));
    }
    return members;
}

/* The deepest nest of the layer that the call takes, if that is short of DEEPEST; else 0. */
static uint32_t deepest_taken(seam_core *core, const seam_conversation *call,
                              const seam_sites *sites, size_t index, const seam_value *layer)
{
    const seam_value *plain = seam_shape_plain(&core->work, sites->items[index].shape);
    uint32_t taken = 0;
    for (uint32_t refused = DEEPEST + 1, depth = DEEPEST; taken + 1 < refused;
         depth = (taken + refused) / 2) {
        const bool is_taken =
            send(core, call, sites, index, seam_value_nest(&core->work, depth, layer, plain));
        *(is_taken ? &taken : &refused) = depth;
    }
    return taken < DEEPEST ? taken : 0;
}

/* A limit on depth may be wrong for just one member of a union. So each is put at the bottom of the
 * deepest nest that is taken, and of one more. */
static void reach_the_bottom(seam_core *core, const seam_conversation *call,
                             const seam_sites *sites, size_t index)
{
    const seam_site *site = &sites->items[index];
    const seam_shape *shape = site->shape;
    const seam_values members = members_of(core, site);
    for (size_t way = 0; way < SEAM_MAX(shape->option_count, 1U) && members.count > 1; way++) {
        const seam_value *layer =
            seam_nest_layer(&core->work, shape->options ? shape->options[way] : shape, shape);
        const uint32_t depth = layer ? deepest_taken(core, call, sites, index, layer) : 0;
        for (size_t i = 0; depth > 0 && i < 2 * members.count; i++)
            send(core, call, sites, index,
                 seam_value_nest(&core->work, depth + i % 2, layer, members.items[i / 2]));
    }
}

/* Once for each method. */
static void combine_depths(seam_core *core, seam_map *done, const seam_method *method)
{
    const seam_recipes *recipes = seam_corpus_recipes(&core->corpus, method);
    if (recipes->count == 0 || seam_map_put(done, method->index)->number++ > 0)
        return;
    const seam_conversation call = seam_recipe_steps(&recipes->items[0]);
    const seam_sites sites = seam_sites_of(&core->work, &call.steps[call.count - 1], 1);
    for (size_t i = 1; i < sites.count; i++)
        if (sites.items[i].shape != sites.items[i].shape->wire &&
            seam_nest_layer(&core->work, sites.items[i].shape, sites.items[i].shape)) {
            reach_the_bottom(core, &call, &sites, i);
            return;
        }
}

static bool run(seam_core *core, void *done)
{
    if (core->corpus.count == 0)
        return false;
    const seam_method *method = seam_core_method(core, seam_rng_next(&core->rng) >> 32);
    combine_depths(core, done, method);
    if (!core->options.comparisons)
        return false;
    if (seam_rng_one_in(&core->rng, 2)) {
        combine_in_one_call(core, method);
        return true;
    }
    const seam_entry *entry = seam_corpus_pick(&core->corpus, &core->novelty, &core->rng);
    for (int i = 0; i < TRIES && !entry->malformed; i++) {
        seam_draft draft = seam_core_draft(core, &core->rng, entry);
        const size_t count = draft.conversation.count;
        for (size_t place = 0; place < count; place++)
            if (place + 1 == count || seam_rng_below(&core->rng, count) < 2)
                seam_goals_combine(&core->goals, &draft, place, 40);
        if (draft.conversation.steps != entry->conversation.steps)
            seam_goals_play_changed(core, &entry->conversation, draft.conversation);
    }
    return true;
}

static void free_state(void *done)
{
    seam_map_free(done);
}

const seam_stage seam_stage_combinations = {
    .name = "combinations",
    .size = sizeof(seam_map),
    .free = free_state,
    .run = run,
};
