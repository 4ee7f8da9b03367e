/* Which part of a result is likely to be wanted where. */
#include "search/catalog.h"

#include "model/names.h"
#include "search/generate/sites.h"

/* Beyond all that names can give. */
enum { PROVEN = 8 * SEAM_LIKELY_ID };

static uint64_t last_word(uint64_t words)
{
    return (uint16_t)words;
}

/* The same for texts with one pattern, and 0 for those with none. */
static uint64_t kind_of_text(const seam_shape *shape)
{
    return shape->kind == SEAM_SHAPE_TEXT && shape->narrow && shape->example_count > 0
               ? seam_value_hash(shape->examples[0], 0) | UINT64_C(1) << 63
               : 0;
}

void seam_catalog_note_entity(seam_catalog *catalog, const seam_output *output)
{
    if (!output->id_like)
        return;
    if (kind_of_text(output->shape))
        seam_map_put(&catalog->entities, kind_of_text(output->shape));
    const seam_shape *params = output->method->params;
    for (uint64_t rest = output->context; rest != 0; rest >>= 16) {
        /* `setTitle(title)` may return an id, but not that of a title. */
        bool given = false;
        for (size_t i = 0; i < params->field_count; i++)
            given |= seam_words_overlap(seam_name_words(params->fields[i].name), last_word(rest));
        if (!given)
            seam_map_put(&catalog->entities, last_word(rest));
    }
}

bool seam_catalog_gives_id(const seam_catalog *catalog, const seam_step *step)
{
    const seam_outputs *outputs = seam_catalog_outputs(catalog, step);
    for (size_t i = 0; outputs && i < outputs->count; i++)
        if (outputs->items[i].id_like)
            return true;
    return false;
}

seam_reference seam_output_path(const seam_output *output, uint32_t label)
{
    const char operation = (char)(output->offset == 0 ? 0 : output->offset > 0 ? '+' : '-');
    return (seam_reference){label, output->hops, output->hop_count, operation, operation != 0};
}

static seam_output *find_output(const seam_outputs *outputs, const seam_reference *path)
{
    for (size_t i = 0; i < outputs->count; i++) {
        const seam_reference own = seam_output_path(&outputs->items[i], path->label);
        if (seam_reference_equal(path, &own))
            return &outputs->items[i];
    }
    return NULL;
}

seam_output *seam_catalog_output_at(const seam_catalog *catalog,
                                    const seam_conversation *conversation,
                                    const seam_reference *path)
{
    if (path->label == SEAM_ROOT)
        return NULL;
    const seam_step *producer =
        &conversation->steps[seam_conversation_find(conversation, path->label)];
    const seam_outputs *outputs = seam_catalog_outputs(catalog, producer);
    return outputs ? find_output(outputs, path) : NULL;
}

/* Without a method, the key of all fields of that name. */
static uint64_t field_key(const seam_method *method, seam_bytes name)
{
    return seam_hash_bytes(name, method ? method->index + 1 : 0);
}

static void add_source(seam_catalog *catalog, uint64_t key, const seam_output *output)
{
    seam_map_slot *slot = seam_map_put(&catalog->sources, key);
    if (!slot->pointer)
        slot->pointer = SEAM_NEW(&catalog->arena, seam_outputs);
    seam_outputs *sources = slot->pointer;
    SEAM_PUSH(&catalog->arena, sources->items, sources->count, *output);
}

void seam_catalog_bind(seam_catalog *catalog, const seam_method *method, seam_bytes name,
                       const seam_method *producer, seam_reference path)
{
    seam_arena *arena = &catalog->arena;
    seam_outputs *outputs = &catalog->facts[producer->index].results;
    if (!find_output(outputs, &path)) {
        path = *seam_value_clone(arena, seam_value_reference(arena, path))->reference;
        const bool is_text = path.hop_count > 0 && !path.operation &&
                             path.hops[path.hop_count - 1].kind < SEAM_HOP_HEX;
        SEAM_PUSH(
            arena, outputs->items, outputs->count,
            (seam_output){.method = producer,
                          .hops = path.hops,
                          .hop_count = path.hop_count,
                          .shape = is_text ? &seam_any_text : &seam_any_integer,
                          .seen = true,
                          .derived = true,
                          .offset = (int8_t)((path.operation == '+') - (path.operation == '-'))});
    }
    seam_output *output = find_output(outputs, &path);
    output->id_like = output->proven = true;
    add_source(catalog, field_key(method, name), output);
    /* A name that the caller chose may as well be wanted new. */
    if (output->varies || output->derived)
        add_source(catalog, field_key(NULL, name), output);
    catalog->discoveries++;
    catalog->bindings++;
}

static bool makes_something(const seam_method *method)
{
    static const char *const words[] = {"create", "add", "insert", "register", "new"};
    return seam_name_has_any(seam_bytes_of(method->short_name), words, SEAM_COUNT(words));
}

seam_need seam_need_of(const seam_catalog *catalog, const seam_shape *shape,
                       const seam_method *method, seam_bytes name)
{
    /* Of a choice, such as "text or null", the first option that an id could be. */
    for (size_t i = 0; i < shape->option_count; i++) {
        const seam_shape *option = shape->options[i];
        if (option->kind == SEAM_SHAPE_TEXT ||
            (option->kind == SEAM_SHAPE_INTEGER && shape != shape->wire))
            shape = option;
    }
    const uint64_t words = seam_name_words(name);
    const bool names_entity = shape->kind != SEAM_SHAPE_RECORD &&
                              (seam_map_find(&catalog->entities, last_word(words)) ||
                               seam_map_find(&catalog->entities, kind_of_text(shape)));
    const seam_outputs *own = seam_map_pointer(&catalog->sources, field_key(method, name));
    const seam_outputs *sources = own || shape->likely_names
                                      ? own
                                      : seam_map_pointer(&catalog->sources, field_key(NULL, name));
    return (seam_need){.shape = shape,
                       .words = words,
                       .context = seam_name_words(seam_bytes_of(method->short_name)),
                       .id_like = sources || names_entity || shape->likely_names ||
                                  seam_name_is_id_like(name),
                       .method = method,
                       .sources = sources,
                       .by_name = !own,
                       .may_be_new = (!shape->likely_names || seam_bytes_is(name, "name")) &&
                                     makes_something(method)};
}

static bool is_string(const seam_shape *shape)
{
    return shape->kind == SEAM_SHAPE_TEXT || shape->kind == SEAM_SHAPE_BYTES;
}

/* 2 for the same type, 1 for one that converts. */
static unsigned type_affinity(const seam_shape *have, const seam_shape *want)
{
    if (want->kind == SEAM_SHAPE_RECORD)
        return have->kind == want->kind && have->fields && have->fields == want->fields ? 2 : 0;
    if (have->kind == want->kind)
        return have->bits == want->bits || !have->bits ? 2 : 1;
    if (have->kind == SEAM_SHAPE_INTEGER)
        return want->kind == SEAM_SHAPE_REAL || (want->kind == SEAM_SHAPE_TEXT && !have->bits);
    return is_string(have) && is_string(want);
}

static unsigned guessed_affinity(const seam_output *output, const seam_need *need)
{
    const seam_shape *have = output->shape, *want = need->shape;
    if (have->kind == SEAM_SHAPE_HANDLE || want->kind == SEAM_SHAPE_HANDLE)
        return have->kind == want->kind && seam_interface_is(have->interface, want->interface);
    unsigned affinity = type_affinity(have, want);
    if (want->kind == SEAM_SHAPE_RECORD)
        return affinity * 4;
    if (have->likely_names && need->may_be_new &&
        seam_words_overlap(seam_name_words(seam_bytes_of(have->likely_names)), need->context))
        return affinity;
    if (have->likely_names && !want->likely_names && output->words != need->words)
        return affinity;
    /* Another kind's name is still the next thing to try, since the guess may be wrong. */
    if (have->likely_names && want->likely_names)
        return have->likely_names == want->likely_names ? 6 * SEAM_LIKELY_ID : SEAM_LIKELY_ID - 1;
    const bool both_narrow =
        affinity && have->narrow && want->narrow && kind_of_text(have) && kind_of_text(want);
    if (both_narrow && kind_of_text(have) != kind_of_text(want))
        return 1;
    const bool named_after = both_narrow || seam_words_overlap(output->context, need->words);
    /* Part of a random id is just a random number, and would make a conversation flaky. */
    if (output->id_like && have->kind == SEAM_SHAPE_INTEGER && have->bits > want->bits &&
        !need->id_like)
        return 0;
    if (output->words && output->words == need->words)
        affinity *= 4;
    else if (seam_words_overlap(output->words, need->words))
        affinity *= 3;
    if (named_after)
        affinity *= 2;
    if (output->id_like)
        affinity *= need->id_like || named_after ? 4 : 2;
    affinity += seam_words_overlap(output->context, need->context) ? affinity / 2 : 0;
    return want->likely_names ? SEAM_MIN(affinity, SEAM_LIKELY_ID / 2U) : affinity;
}

unsigned seam_output_affinity(const seam_output *output, const seam_need *need)
{
    const unsigned guess = output->derived ? 0 : guessed_affinity(output, need);
    for (size_t i = 0; output->proven && need->sources && i < need->sources->count; i++) {
        const seam_output *source = &need->sources->items[i];
        if (source->method != output->method || source->hops != output->hops ||
            source->offset != output->offset)
            continue;
        if (!need->by_name)
            return PROVEN + guess;
        if (output->method != need->method && type_affinity(output->shape, need->shape))
            return SEAM_MAX(guess, 2U * SEAM_LIKELY_ID);
    }
    return guess;
}

bool seam_output_is_in_list(const seam_output *output)
{
    for (size_t i = 0; i < output->hop_count; i++)
        if (output->hops[i].kind == SEAM_HOP_ITEM)
            return true;
    return false;
}

/* Whether it is the id of the very kind that is asked for, as that of `addPet` is for `petId`. */
static bool is_of_the_kind(const seam_output *output, const seam_need *need)
{
    return output->id_like && !seam_output_is_in_list(output) &&
           seam_words_overlap(output->context, need->words >> 16);
}

bool seam_output_suits(const seam_output *output, const seam_need *need)
{
    return is_of_the_kind(output, need) || (need->words >> 16 && output->words == need->words) ||
           seam_output_affinity(output, need) >= PROVEN;
}

/* Shallow producers that need little themselves, and shallow outputs, are the likeliest to give a
 * value. A list shows what is there already, which after a fresh start is nothing. */
static size_t producer_weight(const seam_catalog *catalog, const seam_output *output,
                              const seam_need *need, unsigned affinity)
{
    const seam_method *method = output->method;
    size_t needs = 1 + 2 * catalog->facts[method->index].depth + output->hop_count;
    for (size_t i = 0; i < method->params->field_count; i++) {
        const seam_field *field = &method->params->fields[i];
        if (field->shape->interface ||
            seam_need_of(catalog, field->shape, method, field->name).id_like)
            needs += 4;
    }
    needs += seam_output_is_in_list(output) ? 20 : 0;
    /* Any other method must be given the name before it can return it. */
    needs += output->shape->likely_names && !makes_something(method) ? 16 : 0;
    return (size_t)affinity * (is_of_the_kind(output, need) ? 8 : 1) * 2048 / (needs * needs) + 1;
}

static void rank(seam_producers *producers, seam_producer producer)
{
    size_t at = producers->count;
    producers->count = SEAM_MIN(at + 1, (size_t)SEAM_MOST_PRODUCERS);
    for (; at > 0 && producers->items[at - 1].weight < producer.weight; at--)
        if (at < SEAM_MOST_PRODUCERS)
            producers->items[at] = producers->items[at - 1];
    if (at < SEAM_MOST_PRODUCERS)
        producers->items[at] = producer;
}

/* All of a need that seam_output_affinity reads. */
static uint64_t key_of(const seam_need *need, unsigned least)
{
    const seam_shape *shape = need->shape;
    const uint64_t parts[] = {shape->kind,
                              shape->bits,
                              (uintptr_t)shape->interface,
                              (uintptr_t)shape->fields,
                              kind_of_text(shape) ^ (uintptr_t)shape->likely_names,
                              need->may_be_new && shape->likely_names,
                              need->words,
                              need->context,
                              need->id_like,
                              (uintptr_t)need->sources,
                              need->sources ? need->method->index : 0,
                              least};
    return seam_hash_bytes((seam_bytes){(const char *)parts, sizeof parts}, 0);
}

const seam_producers *seam_catalog_producers(const seam_catalog *catalog, const seam_need *need,
                                             unsigned least)
{
    seam_map_slot *slot = seam_map_put(&catalog->producers->by_need, key_of(need, least));
    seam_producers *producers = slot->pointer;
    if (producers && producers->bindings == catalog->bindings &&
        32 * catalog->discoveries <= 33 * producers->discoveries)
        return producers;
    if (!producers)
        slot->pointer = producers = SEAM_NEW(&catalog->producers->arena, seam_producers);
    *producers =
        (seam_producers){.discoveries = catalog->discoveries, .bindings = catalog->bindings};
    for (size_t i = 0; i < catalog->callable_count; i++) {
        const seam_outputs *outputs = &catalog->facts[catalog->callable[i]->index].results;
        for (size_t k = 0; k < outputs->count; k++) {
            const seam_output *output = &outputs->items[k];
            const unsigned affinity = seam_output_affinity(output, need);
            if (affinity >= least)
                rank(producers,
                     (seam_producer){output, producer_weight(catalog, output, need, affinity)});
        }
    }
    return producers;
}
