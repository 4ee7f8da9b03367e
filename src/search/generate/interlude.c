/* Interludes: the calls that apply to a conversation's objects. An id is taken only from the method
 * and the place that it has been accepted from, so few calls are wasted on the wrong kind. */
#include "search/generate/mutate.h"

enum { RECIPES_TRIED = 3, LONGEST_INTERLUDE = 12, MOST_CANDIDATES = 96 };

typedef struct {
    seam_draft *draft;
    const seam_conversation *source;
    unsigned bound, unbound;
} binding;

/* How many calls of the producer's method come before it. */
static size_t rank_of(const seam_conversation *source, const seam_step *producer)
{
    size_t rank = 0;
    for (const seam_step *step = source->steps; step < producer; step++)
        rank += step->method == producer->method;
    return rank;
}

static bool needs_nothing(const seam_step *step)
{
    return step->kind == SEAM_STEP_CALL && step->times == 1 && !seam_value_refers(step->args) &&
           step->subject->reference->label == SEAM_ROOT &&
           seam_conversation_last_hosted(&(seam_conversation){step, 1, step->label}) == 0;
}

/* The earliest object is the likeliest to be what the rest of the conversation is about. */
static const seam_value *bind_link(void *context, const seam_value *link)
{
    binding *b = context;
    seam_draft *draft = b->draft;
    if (link->kind == SEAM_VALUE_REFERENCE && link->reference->label == SEAM_ROOT)
        return link;
    b->unbound++;
    if (link->kind != SEAM_VALUE_REFERENCE)
        return link;
    seam_reference path = *link->reference;
    const seam_step *producer = &b->source->steps[seam_conversation_find(b->source, path.label)];
    /* A call that took a second object of some kind, as a move does, may refuse the first. */
    if (needs_nothing(producer) && rank_of(b->source, producer) > 0 &&
        seam_draft_chance(draft, 75)) {
        b->unbound--;
        path.label = seam_draft_insert(draft, *producer);
        return seam_value_reference(draft->arena, path);
    }
    const bool earliest = seam_draft_chance(draft, 50);
    size_t seen = 0;
    for (size_t i = 0; i < draft->position && seam_step_is_call(producer); i++) {
        const seam_step *step = &draft->conversation.steps[i];
        if (step->method == producer->method &&
            (seen++ == 0 || (!earliest && seam_draft_below(draft, seen) == 0)))
            path.label = step->label;
    }
    b->unbound -= seen > 0;
    b->bound += seen > 0;
    return seam_value_reference(draft->arena, path);
}

static void add_if_it_applies(seam_draft *draft, const seam_method *method)
{
    const seam_recipes *recipes = seam_corpus_recipes(draft->corpus, method);
    for (size_t i = 0; i < SEAM_MIN(recipes->count, (size_t)RECIPES_TRIED); i++) {
        const bool is_best = i == (seam_draft_chance(draft, 70) ? 0U : 1U);
        const seam_recipe *recipe =
            &recipes->items[is_best ? 0 : seam_draft_below(draft, recipes->count)];
        binding b = {.draft = draft, .source = &recipe->entry->conversation};
        const seam_draft before = *draft;
        seam_step step =
            seam_step_rewrite(draft->arena, b.source->steps[recipe->place], bind_link, &b);
        step.kind = SEAM_STEP_CALL;
        step.times = 1;
        if (b.bound > 0 && b.unbound == 0) {
            seam_draft_insert(draft, step);
            return;
        }
        *draft = before;
        /* It joins one of these objects to a kind that has yet to be made. */
        if (b.bound > 0 && seam_draft_chance(draft, 10)) {
            seam_draft_borrow(draft, b.source, recipe->place, recipe->place + 1);
            return;
        }
    }
}

void seam_mutate_interlude(seam_draft *draft, unsigned percent, bool reads)
{
    const seam_catalog *catalog = draft->catalog;
    const size_t count = catalog->callable_count, end = draft->position + LONGEST_INTERLUDE;
    const seam_method **order =
        seam_arena_copy_array(draft->arena, catalog->callable, count, sizeof *order);
    for (size_t i = 0; i < SEAM_MIN(count, (size_t)MOST_CANDIDATES) && draft->position < end; i++) {
        const size_t other = i + seam_draft_below(draft, count - i);
        const seam_method *method = order[other];
        order[other] = order[i];
        if (!method->off_schema && !method->waits && (reads || !method->changes_nothing) &&
            seam_draft_chance(draft, percent))
            add_if_it_applies(draft, method);
    }
}
