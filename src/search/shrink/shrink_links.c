/* Removes a step whose result is in use, by taking that from another step. */
#include "search/shrink/shrinker.h"

enum { MOST_PATHS = 3, MOST_MAKERS = 4 };

typedef struct {
    seam_shrinker *shrinker;
    uint32_t from;
    const seam_step *to; /* NULL for the root */
    const seam_outputs *outputs;
    const seam_reference *given; /* unless NULL, this takes the place of each part */
    bool failed;
} redirection;

/* The same part of the other step's result, or else its first part of the same type. */
static const seam_value *redirect_link(void *context, const seam_value *link)
{
    redirection *r = context;
    seam_shrinker *shrinker = r->shrinker;
    if (link->kind != SEAM_VALUE_REFERENCE || link->reference->label != r->from)
        return link;
    seam_reference path = *link->reference;
    const seam_shape *wanted = seam_conversation_shape_of(&shrinker->best, shrinker->schema, &path);
    path.label = r->to ? r->to->label : SEAM_ROOT;
    path = r->given ? *r->given : path;
    for (size_t i = 0; wanted && i <= (r->given ? 0 : r->to ? r->outputs->count : 1); i++) {
        if (i > 0) {
            path.hops = r->to ? r->outputs->items[i - 1].hops : NULL;
            path.hop_count = r->to ? r->outputs->items[i - 1].hop_count : 0;
        }
        const seam_shape *found =
            seam_conversation_shape_of(&shrinker->best, shrinker->schema, &path);
        if (found && found->kind == wanted->kind && found->bits == wanted->bits &&
            seam_interface_is(found->interface, wanted->interface))
            return seam_value_reference(shrinker->arena, path);
    }
    r->failed = true;
    return link;
}

static bool try_redirection(size_t from, redirection r)
{
    seam_shrinker *shrinker = r.shrinker;
    const seam_conversation best = shrinker->best;
    seam_step *steps = seam_arena_alloc(shrinker->arena, best.count, sizeof *steps);
    for (size_t i = 0; i < best.count; i++)
        steps[i] = seam_step_rewrite(shrinker->arena, best.steps[i], redirect_link, &r);
    const seam_conversation candidate = {steps, best.count, best.last_label};
    return !r.failed && seam_conversation_in_order(shrinker->arena, &candidate) &&
           seam_shrinker_try(
               shrinker, seam_conversation_drop_range(shrinker->arena, candidate, from, from + 1));
}

static bool try_redirect(seam_shrinker *shrinker, size_t from, const seam_step *to)
{
    const seam_step *step = &shrinker->best.steps[from];
    const redirection r = {.shrinker = shrinker,
                           .from = step->label,
                           .to = to,
                           .outputs = to ? seam_catalog_outputs(&shrinker->catalog, to) : NULL};
    return (!to || r.outputs) && step->kind != SEAM_STEP_OPEN && try_redirection(from, r);
}

/* Where two steps yield like things, one may do for both. */
void seam_shrink_share_producers(seam_shrinker *shrinker)
{
    if (shrinker->best.count > SEAM_SHORT_CONVERSATION)
        return;
    for (size_t from = shrinker->best.count; from-- > 0 && !shrinker->spent;) {
        const bool *in_use = seam_conversation_labels_in_use(shrinker->arena, &shrinker->best);
        bool done = !in_use[shrinker->best.steps[from].label] || try_redirect(shrinker, from, NULL);
        for (size_t to = 0; !done && to < shrinker->best.count; to++)
            done = to != from && try_redirect(shrinker, from, &shrinker->best.steps[to]);
    }
}

typedef struct {
    seam_arena *arena;
    uint32_t from;
    seam_reference paths[MOST_PATHS]; /* with no label */
    size_t count;
} id_paths;

/* Where a maker's reply may have an id: where another step's has, or where a list has it without
 * the list, as `.id` is for `.users[0].id`. */
static const seam_value *note_path(void *context, const seam_value *link)
{
    id_paths *known = context;
    if (link->kind != SEAM_VALUE_REFERENCE || link->reference->label == SEAM_ROOT)
        return link;
    seam_reference path = {.hops = link->reference->hops, .hop_count = link->reference->hop_count};
    const size_t count = path.hop_count;
    if (link->reference->label == known->from) {
        if (count < 2 || path.hops[count - 2].kind != SEAM_HOP_ITEM)
            return link;
        path.hop_count = count > 2 ? count - 2 : 1;
        seam_hop *hops = seam_arena_copy_array(known->arena, path.hops, count, sizeof *hops);
        hops[path.hop_count - 1] = hops[count - 1];
        path.hops = hops;
    }
    for (size_t i = 0; i < known->count; i++)
        if (seam_reference_equal(&known->paths[i], &path))
            return link;
    if (known->count < MOST_PATHS)
        known->paths[known->count++] = path;
    return link;
}

static bool try_given(seam_shrinker *shrinker, size_t from, const seam_reference *given)
{
    return try_redirection(from, (redirection){.shrinker = shrinker,
                                               .from = shrinker->best.steps[from].label,
                                               .given = given});
}

/* The schema may not say where a maker's reply has its id, so no type leads there. */
static void try_makers(seam_shrinker *shrinker, size_t from)
{
    const seam_conversation best = shrinker->best;
    id_paths known = {.arena = shrinker->arena, .from = best.steps[from].label};
    for (size_t i = best.count; i-- > 0;)
        seam_step_rewrite(shrinker->arena, best.steps[i], note_path, &known);
    for (size_t to = from; to-- > 0 && to + MOST_MAKERS >= from;) {
        for (size_t i = 0; i < known.count && seam_step_is_call(&best.steps[to]); i++) {
            known.paths[i].label = best.steps[to].label;
            if (try_given(shrinker, from, &known.paths[i]))
                return;
        }
    }
}

/* A step may only hand on an id that it was given, or that an earlier one made. */
void seam_shrink_bypass_echoes(seam_shrinker *shrinker)
{
    for (size_t from = shrinker->best.count;
         from-- > 0 && shrinker->best.count <= SEAM_SHORT_CONVERSATION;) {
        const seam_step echo = shrinker->best.steps[from];
        bool done = !seam_step_is_call(&echo) ||
                    !seam_conversation_labels_in_use(shrinker->arena, &shrinker->best)[echo.label];
        for (size_t k = 0; !done && k < echo.args->count; k++)
            done = echo.args->items[k]->kind == SEAM_VALUE_REFERENCE &&
                   try_given(shrinker, from, echo.args->items[k]->reference);
        if (!done)
            try_makers(shrinker, from);
    }
}
