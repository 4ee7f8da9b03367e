#include "search/shrink/relink.h"

#include "search/generate/sites.h"
#include "search/walk.h"

/* Shorter texts and smaller numbers are mostly equal by chance. */
enum { SHORTEST_ID = 6, LONGEST_ID = 256, SMALLEST_ID = 256, DEEPEST = 4, ITEMS_SEEN = 16 };

typedef struct {
    seam_arena scratch;
    seam_map origins; /* by the hash of a value: a seam_reference, or NULL if Seam sent it first */
} linker;

/* 0 for what is no id. */
static uint64_t key_of(const seam_value *value)
{
    if (value && seam_value_is_string(value) && value->times == 1 &&
        value->bytes.size >= SHORTEST_ID && value->bytes.size <= LONGEST_ID)
        return seam_hash_bytes(value->bytes, 0);
    return value && value->kind == SEAM_VALUE_INTEGER && value->integer >= SMALLEST_ID
               ? seam_value_hash(value, 0)
               : 0;
}

static bool note_received(void *context, seam_reference path, const seam_value *value)
{
    linker *l = context;
    const uint64_t key = key_of(value);
    if (key && !seam_map_find(&l->origins, key)) {
        seam_reference *origin = SEAM_NEW(&l->scratch, seam_reference);
        *origin = path;
        seam_map_put(&l->origins, key)->pointer = origin;
    }
    return true;
}

/* An id that was read from a list, too, goes back to the call that made it. */
static seam_step linked(linker *l, seam_arena *arena, const seam_call *call)
{
    seam_step step = *call->step, as_sent = step;
    as_sent.args = call->args;
    const seam_sites sent = seam_sites_of(&l->scratch, &as_sent, ITEMS_SEEN);
    seam_sites sites = seam_sites_of(&l->scratch, &step, ITEMS_SEEN);
    for (size_t i = 0; i < sites.count; i++) {
        const seam_value *value = sites.items[i].value;
        const bool refers = value && value->kind == SEAM_VALUE_REFERENCE;
        const uint64_t key =
            key_of(refers && sent.count == sites.count ? sent.items[i].value : value);
        const seam_reference *origin = key ? seam_map_put(&l->origins, key)->pointer : NULL;
        if (!origin || (refers && origin->label == value->reference->label))
            continue;
        const seam_value *link =
            seam_value_clone(arena, seam_value_reference(&l->scratch, *origin));
        step = seam_sites_set(arena, &sites, i, link);
        sites = seam_sites_of(&l->scratch, &step, ITEMS_SEEN);
    }
    return step;
}

seam_conversation seam_relink(seam_arena *arena, const seam_conversation *conversation,
                              const seam_transcript *transcript)
{
    linker l = {0};
    const seam_walk walk = {&l.scratch, DEEPEST, ITEMS_SEEN, note_received, &l};
    seam_conversation result = *conversation;
    for (size_t i = 0; i < transcript->call_count; i++) {
        const seam_call *call = transcript->calls[i];
        const bool repeats = i > 0 && transcript->calls[i - 1]->step == call->step;
        if (call->incoming || !call->step || !seam_step_is_call(call->step) || repeats)
            continue;
        const seam_step step = linked(&l, arena, call);
        if (step.args != call->step->args)
            result = seam_conversation_replace(arena, result,
                                               (size_t)(call->step - conversation->steps), step);
        if (call->result && step.times == 1)
            seam_walk_value(&walk, (seam_reference){.label = step.label}, call->result);
    }
    seam_map_free(&l.origins);
    seam_arena_free(&l.scratch);
    return result;
}
