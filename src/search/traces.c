#include "search/traces.h"

#include <stdlib.h>

enum { TURN_BITS = 8, MOST_OBSERVATIONS = 64, DEEPEST_OBSERVATION = 5, ITEMS_OBSERVED = 4 };

uint64_t seam_trace_origin(const seam_comparison *comparison)
{
    return comparison->place >> TURN_BITS;
}

static void observe(seam_arena *arena, seam_trace *trace, seam_reference path,
                    const seam_value *value)
{
    if (trace->observation_count >= MOST_OBSERVATIONS)
        return;
    if (value->kind == SEAM_VALUE_INTEGER ||
        (seam_value_is_string(value) && value->bytes.size >= 4 && value->bytes.size <= 256))
        SEAM_PUSH(arena, trace->observations, trace->observation_count,
                  (seam_observation){path, seam_value_clone(arena, value)});
    if (!seam_value_has_items(value) || path.hop_count >= DEEPEST_OBSERVATION)
        return;
    for (size_t i = 0; i < value->count && (value->names || i < ITEMS_OBSERVED); i++) {
        seam_hop *hops = seam_arena_alloc(arena, path.hop_count + 1, sizeof *hops);
        for (size_t k = 0; k < path.hop_count; k++)
            hops[k] = path.hops[k];
        hops[path.hop_count] = value->names
                                   ? (seam_hop){.name = seam_arena_copy(arena, value->names[i])}
                                   : (seam_hop){.kind = SEAM_HOP_ITEM, .index = (int32_t)i};
        observe(arena, trace, (seam_reference){path.label, hops, path.hop_count + 1, 0, 0},
                value->items[i]);
    }
}

static int by_place(const void *a, const void *b)
{
    const uint64_t first = (*(const seam_comparison *const *)a)->place;
    const uint64_t second = (*(const seam_comparison *const *)b)->place;
    return (first > second) - (first < second);
}

seam_trace seam_trace_of(seam_arena *arena, const seam_play *play)
{
    seam_trace trace = {.count = play->comparison_count};
    trace.items = seam_arena_alloc(arena, trace.count, sizeof *trace.items);
    trace.sorted = seam_arena_alloc(arena, trace.count, sizeof *trace.sorted);
    seam_map turns = {0};
    for (size_t i = 0; i < trace.count; i++) {
        seam_comparison *copy = &trace.items[i];
        *copy = play->comparisons[i];
        const uint64_t turn = seam_map_put(&turns, copy->place)->number++;
        copy->place = seam_hash_mix(0, copy->place) << TURN_BITS | (uint8_t)turn;
        for (int side = 0; side < 2 && copy->width == 0; side++)
            copy->strings[side] = seam_arena_copy(arena, copy->strings[side]);
        trace.sorted[i] = copy;
    }
    seam_map_free(&turns);
    qsort(trace.sorted, trace.count, sizeof *trace.sorted, by_place);
    for (size_t i = play->transcript.call_count; i-- > 0;) {
        const seam_call *call = play->transcript.calls[i];
        const seam_value *received = call->incoming ? call->args : call->result;
        if (received && call->step && call->incoming == (call->step->kind == SEAM_STEP_RULE))
            observe(arena, &trace, (seam_reference){.label = call->step->label}, received);
    }
    return trace;
}

const seam_comparison *seam_trace_twin(const seam_trace *trace, const seam_comparison *other)
{
    const seam_comparison *const *found =
        bsearch(&other, trace->sorted, trace->count, sizeof *trace->sorted, by_place);
    return found && (*found)->width == other->width ? *found : NULL;
}

const seam_value *seam_trace_observed(const seam_trace *trace, const seam_reference *path)
{
    for (size_t i = 0; i < trace->observation_count; i++)
        if (seam_reference_equal(&trace->observations[i].path, path))
            return trace->observations[i].value;
    return NULL;
}
