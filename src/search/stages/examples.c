/* Sends the texts that the target's author gives as examples, in descriptions and in refusals. A
 * parser in a library shows no comparisons, so they may be the only way past it. */
#include "search/stages/stages.h"

#include "model/judge.h"
#include "search/generate/boundaries.h"
#include "search/generate/prose.h"
#include "search/goals/names.h"
#include "search/stages/variants.h"

enum { MOST_FIELDS = 32, TRIES_WHILE_REFUSED = 4, REFUSALS_READ = 16, LONGEST_DESCRIPTION = 4096 };

typedef struct {
    const seam_entry *entry;
    seam_values told; /* by the refusal of its last call */
} occasion;

typedef struct {
    occasion *items;
    size_t count, next;
    seam_map tries;    /* by field and text */
    seam_map refusals; /* by method index: how many have been read */
} examples;

static void free_state(void *state)
{
    examples *e = state;
    seam_map_free(&e->tries);
    seam_map_free(&e->refusals);
}

static const seam_call *last_call(const seam_transcript *transcript)
{
    return transcript->call_count > 0 ? transcript->calls[transcript->call_count - 1] : NULL;
}

static void hear(seam_core *core, void *state, const seam_notice *notice)
{
    examples *e = state;
    const seam_call *call = notice->promising ? last_call(notice->transcript) : NULL;
    if (!call || call->incoming || notice->entry->malformed ||
        !seam_conversation_has_only_calls(&notice->entry->conversation) ||
        notice->entry->conversation.steps[notice->entry->conversation.count - 1].method !=
            call->method ||
        seam_judge_sent(notice->transcript->arena, call).validity != SEAM_VALID)
        return;
    occasion next = {.entry = notice->entry};
    if (call->outcome == SEAM_OUTCOME_ERROR &&
        seam_map_put(&e->refusals, call->method->index)->number++ < REFUSALS_READ)
        seam_prose_add_examples(&core->arena, call->error, &next.told);
    SEAM_PUSH(&core->arena, e->items, e->count, next);
}

static void add_described(seam_arena *arena, const seam_value *description, seam_bytes name,
                          seam_values *texts)
{
    seam_bytes rest =
        description && description->kind == SEAM_VALUE_TEXT ? description->bytes : (seam_bytes){0};
    rest.size = SEAM_MIN(rest.size, LONGEST_DESCRIPTION + 0U);
    while (rest.size > 0) {
        const seam_bytes line = seam_bytes_take_line(&rest);
        if (name.size == 0 || seam_bytes_find(line, name) != SIZE_MAX)
            seam_prose_add_examples(arena, line, texts);
    }
}

/* The nearest source first. A docstring has a line for each argument. */
static seam_values texts_for(seam_arena *arena, const seam_sites *sites, size_t index,
                             seam_values told)
{
    const seam_site *site = &sites->items[index];
    const seam_field *field = site->field || site->parent >= sites->count
                                  ? site->field
                                  : sites->items[site->parent].field;
    seam_values texts = {0}, fitting = {0};
    if (!field || field->off_schema || (site->value && seam_value_refers(site->value)))
        return fitting;
    for (size_t i = 1; site->matched->kind == SEAM_SHAPE_TEXT && !site->matched->narrow &&
                       i < site->matched->example_count;
         i++)
        SEAM_PUSH(arena, texts.items, texts.count, site->matched->examples[i]);
    add_described(arena, field->description, (seam_bytes){0}, &texts);
    add_described(arena, site->method->description, field->name, &texts);
    for (size_t i = 0; i < told.count; i++)
        SEAM_PUSH(arena, texts.items, texts.count, told.items[i]);
    if (texts.count == 0)
        add_described(arena, site->method->description, (seam_bytes){0}, &texts);
    for (size_t i = 0; i < texts.count; i++)
        if (seam_site_takes(site, texts.items[i]) &&
            seam_may_be_valid(arena, site->shape, texts.items[i]))
            SEAM_PUSH(arena, fitting.items, fitting.count, texts.items[i]);
    return fitting;
}

/* A call that is accepted is kept, since without coverage its reply may show nothing new. */
static bool is_accepted(seam_core *core, const seam_conversation *variant)
{
    const seam_attempt attempt = seam_try_variant(core, variant);
    if (attempt.last == SEAM_OUTCOME_OK && !core->options.stepwise)
        seam_core_adopt(core, variant, attempt.play);
    return attempt.last == SEAM_OUTCOME_OK;
}

/* A refused call may have other faults, so a text gets a few tries there, and one where all else is
 * right. Two fields may get the same refusal, so all the wrong ones are also replaced at once. */
static void take_up(seam_core *core, examples *e, occasion at)
{
    seam_arena *arena = &core->work;
    const seam_conversation base = at.entry->conversation;
    const size_t last = base.count - 1;
    const bool was_refused = at.entry->refused[base.steps[last].label];
    if (was_refused && at.told.count == 0 &&
        seam_corpus_has_recipe(&core->corpus, base.steps[last].method))
        return;
    const seam_sites sites = seam_sites_of(arena, &base.steps[last], 1);
    seam_sites together = sites;
    size_t replaced = 0;
    for (size_t i = 0; i < SEAM_MIN(sites.count, (size_t)MOST_FIELDS); i++) {
        const seam_site *site = &sites.items[i];
        const seam_values texts = texts_for(arena, &sites, i, at.told);
        for (size_t k = 0; k < texts.count; k++) {
            const seam_value *text = texts.items[k];
            const uint64_t key = seam_value_hash(text, seam_site_key(site));
            if (seam_value_equal(text, site->value) ||
                seam_map_put(&e->tries, seam_hash_mix(key, was_refused))->number++ >=
                    (was_refused ? TRIES_WHILE_REFUSED : 1))
                continue;
            const seam_conversation variant =
                seam_conversation_with_value(arena, base, last, &sites, i, text);
            if (is_accepted(core, &variant))
                seam_goals_add_answer(&core->goals, site, text);
            if (k == 0 && site->value && site->value->kind == SEAM_VALUE_TEXT && ++replaced) {
                const seam_step step = seam_sites_set(arena, &together, i, text);
                together = seam_sites_of(arena, &step, 1);
            }
        }
    }
    const seam_conversation all = seam_conversation_replace(arena, base, last, together.step);
    if (was_refused && replaced > 1)
        is_accepted(core, &all);
}

static bool run(seam_core *core, void *state)
{
    examples *e = state;
    const uint64_t before = core->calls;
    for (; e->next < e->count && core->calls == before && !core->over;
         seam_arena_reset(&core->work))
        take_up(core, e, e->items[e->next++]);
    return core->calls > before;
}

const seam_stage seam_stage_examples = {
    .name = "examples",
    .size = sizeof(examples),
    .free = free_state,
    .hear = hear,
    .run = run,
};
