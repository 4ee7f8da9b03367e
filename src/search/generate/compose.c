#include "search/generate/connections.h"

uint32_t seam_draft_insert(seam_draft *draft, seam_step step)
{
    step.line = 0;
    draft->conversation =
        seam_conversation_insert(draft->arena, draft->conversation, draft->position++, step);
    return draft->conversation.last_label;
}

seam_step seam_step_about(seam_step_kind kind, const seam_value *subject)
{
    return (seam_step){.kind = kind, .times = 1, .subject = subject};
}

uint32_t seam_draft_invent_call(seam_draft *draft, const seam_method *method)
{
    const seam_underway underway = {method, draft->underway};
    seam_step step = {.kind = SEAM_STEP_CALL, .times = 1, .method = method};
    draft->underway = &underway;
    step.subject = seam_draft_object(draft, method->owner, seam_draft_chance(draft, 8));
    if (step.subject)
        step.args = seam_draft_value(draft, method->params, method, (seam_bytes){0});
    draft->underway = underway.outer;
    if (!step.args)
        return 0;
    if (step.args->kind != SEAM_VALUE_RECORD)
        step.args = seam_shape_plain(draft->arena, method->params);
    return seam_draft_insert(draft, step);
}

typedef struct {
    seam_draft *draft;
    const seam_conversation *source;
    uint32_t *labels; /* the draft's label for each of the source's; 0 while it has none */
    uint32_t hosted_offset;
    /* The source's steps on connection `home` go on the draft's `here`, and the others on `there`.
     */
    uint32_t home, here, there;
} borrowing;

static uint32_t borrow_step(borrowing *b, size_t place);

static bool is_taken(const borrowing *b, uint32_t label)
{
    for (size_t i = 0; i < b->source->count; i++)
        if (b->labels[b->source->steps[i].label] == label)
            return true;
    return false;
}

/* An earlier call of the same method, to stand for the source's producer of `path`. */
static uint32_t like_producer(borrowing *b, const seam_step *producer, seam_reference path)
{
    seam_draft *draft = b->draft;
    const seam_shape *shape = seam_shape_follow_path(seam_step_yield(producer), &path);
    const bool may_share = seam_draft_chance(draft, 10);
    uint32_t chosen = 0;
    size_t seen = 0;
    for (size_t i = draft->position; i-- > 0 && seam_step_is_call(producer);) {
        const seam_step *step = &draft->conversation.steps[i];
        path.label = step->label;
        if (!seam_step_is_call(step) || step->method != producer->method ||
            (!may_share && is_taken(b, step->label)) ||
            (shape && shape->kind == SEAM_SHAPE_HANDLE && !seam_draft_is_live(draft, &path)))
            continue;
        if (seen++ == 0 || (draft->rng && seam_rng_one_in(draft->rng, seen)))
            chosen = step->label;
    }
    return chosen;
}

static const seam_value *borrow_link(void *context, const seam_value *link)
{
    borrowing *b = context;
    seam_draft *draft = b->draft;
    if (link->kind == SEAM_VALUE_HOSTED)
        return link->object
                   ? seam_value_object(draft->arena, link->kind, link->object + b->hosted_offset)
                   : link;
    seam_reference path = *link->reference;
    const size_t place = seam_conversation_find(b->source, path.label);
    if (place == SIZE_MAX || b->source->steps[place].kind == SEAM_STEP_OPEN)
        return path.label == SEAM_ROOT && draft->connection == SEAM_ROOT
                   ? link
                   : seam_connection_root(draft->arena, draft->connection);
    uint32_t *label = &b->labels[path.label];
    if (!*label) {
        if (b->source->steps[place].kind == SEAM_STEP_RULE)
            return NULL;
        if (!seam_draft_chance(draft, 12))
            *label = like_producer(b, &b->source->steps[place], path);
        if (!*label)
            borrow_step(b, place);
    }
    path.label = *label;
    return path.label ? seam_value_reference(draft->arena, path) : NULL;
}

static uint32_t borrow_step(borrowing *b, size_t place)
{
    seam_draft *draft = b->draft;
    const seam_step *old = &b->source->steps[place];
    const uint32_t outer = draft->connection;
    const bool at_home = seam_conversation_connection_of(b->source, old->label) == b->home;
    const uint32_t connection = draft->connection = at_home ? b->here : b->there;
    seam_step step = seam_step_rewrite(draft->arena, *old, borrow_link, b);
    draft->connection = outer;
    if ((old->subject && !step.subject) || (old->kind == SEAM_STEP_EXPECT_VALUE && !step.value) ||
        (old->kind == SEAM_STEP_CONNECT && connection != SEAM_ROOT) ||
        (old->kind == SEAM_STEP_DISCONNECT && !at_home && connection == b->here) ||
        old->kind == SEAM_STEP_OPEN || old->kind == SEAM_STEP_LAW || old->kind == SEAM_STEP_WAIT)
        return 0;
    step.rule.object += step.rule.object ? b->hosted_offset : 0;
    return b->labels[old->label] =
               seam_draft_insert(draft, seam_step_on(draft->arena, step, connection));
}

uint32_t seam_draft_borrow(seam_draft *draft, const seam_conversation *source, size_t from,
                           size_t to)
{
    borrowing b = {
        .draft = draft,
        .source = source,
        .labels = seam_arena_alloc(draft->arena, source->last_label + 1U, sizeof *b.labels),
        .hosted_offset = seam_conversation_last_hosted(&draft->conversation),
        .home = from < to ? seam_conversation_connection_of(source, source->steps[to - 1].label)
                          : SEAM_ROOT,
        .here = draft->connection,
    };
    /* For one step, it seldom matters who made what it needs. */
    for (size_t i = from; i + 1 < to && draft->connection == b.here; i++)
        if (seam_conversation_connection_of(source, source->steps[i].label) != b.home)
            seam_draft_switch_connection(draft);
    b.there = draft->connection;
    draft->connection = b.here;
    const bool *produces = seam_conversation_labels_in_use(draft->arena, source);
    uint32_t label = 0;
    /* Producers come when they are needed, and only if the draft has nothing like them. */
    for (size_t i = from; i < to; i++)
        if (i + 1 == to || !produces[source->steps[i].label] ||
            source->steps[i].kind == SEAM_STEP_RULE)
            label = borrow_step(&b, i);
    return label;
}

uint32_t seam_draft_add_call(seam_draft *draft, const seam_method *method)
{
    const seam_recipes *recipes = seam_corpus_recipes(draft->corpus, method);
    if (recipes->count == 0 || seam_draft_chance(draft, 10))
        return seam_draft_invent_call(draft, method);
    if (recipes->needs_lead_up && !seam_draft_chance(draft, 40))
        return seam_draft_borrow(draft, &recipes->items[0].entry->conversation, 0,
                                 recipes->items[0].place + 1);
    const size_t choice =
        seam_draft_chance(draft, 60) ? seam_draft_below(draft, recipes->count) : 0;
    const seam_recipe *recipe = &recipes->items[choice];
    /* The steps before it may be what made it succeed, though it does not refer to them. */
    const bool with_lead_up = draft->rng ? seam_draft_chance(draft, recipe->place < 8 ? 25 : 0)
                                         : draft->nesting > 0 || draft->conversation.count == 0;
    return seam_draft_borrow(draft, &recipe->entry->conversation, with_lead_up ? 0 : recipe->place,
                             recipe->place + 1);
}
