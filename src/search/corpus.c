#include "search/corpus.h"

#include "model/judge.h"
#include "model/names.h"

/* Sending this many bytes takes about as long as a call. */
enum {
    BYTES_IN_A_CALL = 1024,
    CONTENDERS = 9,
    MOST_FIRSTS = 8,
    HEAVIEST_RECIPE = 2048,
    LAST_STEPS = 3
};

const seam_recipes *seam_corpus_recipes(const seam_corpus *corpus, const seam_method *method)
{
    static const seam_recipes none;
    const seam_recipes *recipes = seam_map_pointer(&corpus->recipes, method->index);
    return recipes ? recipes : &none;
}

bool seam_corpus_has_recipe(const seam_corpus *corpus, const seam_method *method)
{
    return seam_corpus_recipes(corpus, method)->count > 0;
}

seam_conversation seam_recipe_steps(const seam_recipe *recipe)
{
    seam_conversation conversation = recipe->entry->conversation;
    conversation.count = recipe->place + 1;
    return conversation;
}

static const seam_step *step_of(const seam_recipe *recipe)
{
    return &recipe->entry->conversation.steps[recipe->place];
}

/* How much of its arguments a call fills in, up to a point: an empty list is accepted easily, but
 * does nothing and has nothing in it to vary. */
static size_t substance_of(const seam_value *value)
{
    if (value->kind == SEAM_VALUE_LIST)
        return value->count > 0 ? 4 + substance_of(value->items[0]) : 0;
    if (value->kind == SEAM_VALUE_REFERENCE)
        return value->reference->hop_count <= 1 ? 3 : 1;
    if (value->kind == SEAM_VALUE_INTEGER)
        return value->integer != 0;
    size_t substance = !seam_value_has_items(value) && value->kind != SEAM_VALUE_NULL;
    for (size_t i = 0; seam_value_has_items(value) && i < value->count; i++)
        substance += substance_of(value->items[i]);
    return substance;
}

/* The first list may only be the protocol's wrapping. */
static bool is_from_a_list(const seam_value *value)
{
    for (size_t i = 2; value->kind == SEAM_VALUE_REFERENCE && i < value->reference->hop_count; i++)
        if (value->reference->hops[i].kind == SEAM_HOP_ITEM)
            return true;
    return false;
}

/* An id that is spelled out was mostly right by luck, and for one run of the target. So was one
 * from a list, which shows what other conversations left. */
static size_t lucky_ids_in(const seam_value *args)
{
    size_t count = 0;
    for (size_t i = 0; i < args->count; i++)
        count += (!seam_value_refers(args->items[i]) || is_from_a_list(args->items[i])) &&
                 seam_name_is_id_like(args->names[i]);
    return count;
}

static bool is_better(const seam_recipe *a, const seam_recipe *b)
{
    const size_t gains[] = {SEAM_MIN(substance_of(step_of(a)->args), 12U),
                            SEAM_MIN(substance_of(step_of(b)->args), 12U)};
    return 3 * gains[0] + 2 * b->place + 9 * lucky_ids_in(step_of(b)->args) >
           3 * gains[1] + 2 * a->place + 9 * lucky_ids_in(step_of(a)->args);
}

static void add_recipe(seam_corpus *corpus, seam_recipe recipe)
{
    const seam_step *step = step_of(&recipe);
    seam_map_slot *slot = seam_map_put(&corpus->recipes, step->method->index);
    if (!slot->pointer)
        slot->pointer = SEAM_NEW(&corpus->arena, seam_recipes);
    seam_recipes *recipes = slot->pointer;
    if (recipes->count > 0 && (step->args->weight > HEAVIEST_RECIPE || step->times > 1))
        return;
    if (recipes->count > 0 && !recipes->needs_lead_up && is_better(&recipe, &recipes->items[0])) {
        const seam_recipe longer = recipes->items[0];
        recipes->items[0] = recipe;
        recipe = longer;
    }
    for (size_t i = 0; i < recipes->count; i++)
        if (seam_value_equal(step_of(&recipes->items[i])->args, step_of(&recipe)->args))
            return;
    if (recipes->count < SEAM_MOST_RECIPES)
        recipes->items[recipes->count++] = recipe;
    else
        recipes->items[1 + recipes->offered++ % (SEAM_MOST_RECIPES - 1)] = recipe;
}

void seam_corpus_set_recipe(seam_corpus *corpus, seam_arena *scratch, seam_conversation call,
                            bool needs_lead_up)
{
    const seam_conversation tidy = seam_conversation_tidy(scratch, call);
    const seam_recipe recipe = {seam_map_pointer(&corpus->hashes, seam_conversation_hash(&tidy)),
                                call.count - 1};
    seam_recipes *recipes = seam_map_pointer(&corpus->recipes, step_of(&recipe)->method->index);
    recipes->items[0] = recipe;
    recipes->needs_lead_up = needs_lead_up;
}

seam_entry *seam_corpus_add(seam_corpus *corpus, const seam_conversation *conversation,
                            const seam_transcript *transcript, seam_news firsts)
{
    seam_arena *arena = &corpus->arena;
    /* A law would be false of a mutant, and a wait would slow down each one. */
    if (seam_conversation_length(conversation) < conversation->count)
        return NULL;
    const seam_conversation tidy = seam_conversation_tidy(transcript->arena, *conversation);
    seam_map_slot *slot = seam_map_put(&corpus->hashes, seam_conversation_hash(&tidy));
    if (slot->pointer)
        return NULL;
    seam_entry *entry = slot->pointer = SEAM_NEW(arena, seam_entry);
    entry->conversation = seam_conversation_clone(arena, tidy);
    const bool novel = firsts.count > 0;
    for (size_t i = 0; i < firsts.count; i += firsts.count / MOST_FIRSTS + 1)
        SEAM_PUSH(arena, entry->firsts.items, entry->firsts.count, firsts.items[i]);
    bool *refused = seam_arena_alloc(arena, conversation->count + 1, sizeof *refused);
    for (size_t i = 0; i < conversation->count; i++)
        refused[entry->conversation.steps[i].label] = seam_step_is_call(&conversation->steps[i]);
    for (size_t i = 0; i < transcript->call_count; i++) {
        const seam_call *call = transcript->calls[i];
        entry->malformed |=
            !call->incoming && seam_judge_sent(transcript->arena, call).validity == SEAM_UNKNOWN;
        entry->called_back |= call->incoming;
        entry->cost += 1 + (call->args ? call->args->weight / BYTES_IN_A_CALL : 0);
        if (call->incoming || call->outcome != SEAM_OUTCOME_OK || !call->step ||
            !seam_step_is_call(call->step))
            continue;
        const size_t place = (size_t)(call->step - conversation->steps);
        /* A client's rule is kept by itself, with the transcript of the whole run. */
        if (place >= conversation->count)
            continue;
        bool *was_refused = &refused[entry->conversation.steps[place].label];
        const seam_recipes *recipes = seam_corpus_recipes(corpus, call->method);
        const seam_recipe recipe = {entry, place};
        /* The new code is mostly the last step's doing, and the others may be there by chance. */
        const bool wanted =
            recipes->count == 0 || (novel && place + LAST_STEPS >= conversation->count) ||
            (place + 1 == conversation->count && conversation->count <= LAST_STEPS + 2 &&
             is_better(&recipe, &recipes->items[0]));
        if (*was_refused && wanted &&
            seam_judge_sent(transcript->arena, call).validity == SEAM_VALID)
            add_recipe(corpus, recipe);
        *was_refused = false;
    }
    entry->refused = refused;
    entry->number = corpus->count;
    SEAM_PUSH(arena, corpus->entries, corpus->count, entry);
    return entry;
}

bool seam_entry_is_open_ended(const seam_entry *entry)
{
    const seam_step *last = &entry->conversation.steps[entry->conversation.count - 1];
    return !entry->refused[last->label] || last->method->waits;
}

double seam_entry_claim(const seam_entry *entry, const seam_novelty *novelty)
{
    /* Common code says little of an entry, which then has only its own turns against it. */
    const uint64_t visits = SEAM_MIN(seam_novelty_rarity(novelty, entry->firsts), (uint64_t)400);
    const double worth = (entry->firsts.count ? 6.0 : 1.0) * (entry->malformed ? 0.25 : 1.0);
    return worth / ((20.0 + (double)visits + 4.0 * entry->picks) * (8.0 + entry->cost));
}

seam_entry *seam_corpus_pick(seam_corpus *corpus, const seam_novelty *novelty, seam_rng *rng)
{
    seam_entry *best = NULL;
    double best_claim = 0;
    for (int i = 0; i < CONTENDERS; i++) {
        /* New entries contend more often, or in a large corpus they would wait long for a turn. */
        const size_t range = i % 3 == 0 ? SEAM_MIN(corpus->count, 32U) : corpus->count;
        seam_entry *entry = corpus->entries[corpus->count - 1 - seam_rng_below(rng, range)];
        const double claim = seam_entry_claim(entry, novelty);
        if (!best || claim > best_claim) {
            best = entry;
            best_claim = claim;
        }
    }
    best->picks++;
    return best;
}

void seam_corpus_free(seam_corpus *corpus)
{
    seam_map_free(&corpus->recipes);
    seam_map_free(&corpus->hashes);
    seam_arena_free(&corpus->arena);
}
