#include "search/generate/draft.h"

#include "model/expand.h"
#include "model/format.h"
#include "search/generate/boundaries.h"

enum { VALUES_IN_ONE_GO = 48, DEEPEST_TYPICAL = 4, DEEPEST_RANDOM = 6 };

/* Nothing but a bound, for schemas whose required parts multiply. */
enum { MOST_VALUES = 4096 };

/* The shapes around a value, innermost first. */
typedef struct enclosure {
    const seam_shape *shape;
    const struct enclosure *outer;
} enclosure;

/* Where a value is being made for. */
typedef struct {
    seam_draft *draft;
    const seam_method *method;
    seam_bytes name;
    unsigned depth;
    const enclosure *within;
    bool recurs; /* a shape around it lies within itself */
} place;

static const seam_value *generate(place at, const seam_shape *shape);

/* Whether fields that may be left out are. */
static bool is_spent(place at)
{
    return at.draft->values_left <= 0 ||
           (at.recurs && at.depth > (at.draft->rng ? DEEPEST_RANDOM : DEEPEST_TYPICAL));
}

/* The plain list is empty, so a typical value turns plain only where it might have no end. */
static bool turns_plain(place at)
{
    return is_spent(at) && (at.draft->rng || at.recurs || at.draft->values_left < -MOST_VALUES);
}

static bool may_stray(place at, unsigned percent)
{
    return !at.draft->constraints.valid_only && seam_draft_chance(at.draft, percent);
}

static const seam_value *generate_integer(place at, const seam_shape *shape)
{
    seam_draft *draft = at.draft;
    const seam_dictionary *dictionary = draft->dictionary;
    seam_int integer = 1;
    if (seam_draft_chance(draft, 45))
        integer = SEAM_MAX(shape->min, 0) + (seam_int)seam_draft_below(draft, 5);
    else if (seam_draft_chance(draft, 30))
        integer = (seam_int)seam_draft_below(draft, (size_t)16 << seam_draft_below(draft, 8));
    else if (seam_draft_chance(draft, 20) && dictionary->number_count > 0)
        integer = dictionary->numbers[seam_draft_below(draft, dictionary->number_count)];
    else if (seam_draft_chance(draft, 75))
        integer = seam_boundary_integer(draft->rng, shape);
    else if (draft->rng)
        integer = seam_rng_next(draft->rng) >> seam_draft_below(draft, 64);
    if (draft->rng && !shape->wire && shape->bits)
        integer = seam_int_wrap(integer, shape->bits, shape->min < 0);
    if (!shape->wire || !may_stray(at, 20))
        integer = SEAM_MIN(SEAM_MAX(integer, shape->min), shape->max);
    return seam_value_integer(draft->arena, integer);
}

static const seam_value *generate_real(place at, const seam_shape *shape)
{
    seam_draft *draft = at.draft;
    if (seam_draft_chance(draft, 30))
        return seam_boundary_real(draft->arena, draft->rng, shape);
    if (seam_draft_chance(draft, 40))
        return seam_value_real(draft->arena, (double)seam_draft_below(draft, 4000) / 8 - 100, 64);
    return seam_value_integer(draft->arena, draft->rng ? (seam_int)seam_draft_below(draft, 10) : 1);
}

static seam_bytes random_bytes(seam_draft *draft, size_t size, bool letters)
{
    char *data = seam_arena_alloc(draft->arena, size + 1, 1);
    for (size_t i = 0; i < size; i++)
        data[i] =
            (char)(letters ? 'a' + seam_draft_below(draft, 26) : seam_draft_below(draft, 256));
    return (seam_bytes){data, size};
}

static const seam_value *generate_string(place at, const seam_shape *shape)
{
    seam_draft *draft = at.draft;
    const seam_dictionary *dictionary = draft->dictionary;
    const bool is_text = shape->kind == SEAM_SHAPE_TEXT;
    if (shape->format && !may_stray(at, 8)) {
        const place inside = {.draft = draft, .method = at.method, .depth = 1};
        return seam_value_payload(draft->arena, shape->format,
                                  generate(inside, shape->format->shape));
    }
    /* A few short names recur, so that two calls often mean the same thing. */
    seam_bytes bytes = {&"abcd"[seam_draft_below(draft, 4)], 1};
    uint32_t times = (uint32_t)SEAM_MAX(shape->min, 1);
    if (seam_draft_chance(draft, 55)) {
        times = 1;
        if (seam_draft_chance(draft, 25) && dictionary->word_count > 0)
            bytes = dictionary->words[seam_draft_below(draft, dictionary->word_count)];
        else if (seam_draft_chance(draft, is_text ? 30 : 5))
            bytes = seam_boundary_text(draft->rng);
        else if (seam_draft_chance(draft, 35))
            times = seam_boundary_length(draft->rng, shape);
        else
            bytes = random_bytes(draft, seam_draft_below(draft, is_text ? 13 : 41), is_text);
    }
    bytes.size = times ? bytes.size : 0;
    const seam_value *value =
        seam_value_string(draft->arena, is_text ? SEAM_VALUE_TEXT : SEAM_VALUE_BYTES, bytes);
    return times > 1 ? seam_value_repeat(draft->arena, value, times) : value;
}

static const seam_value *generate_list(place at, const seam_shape *shape)
{
    seam_draft *draft = at.draft;
    size_t count = draft->rng ? seam_draft_below(draft, 4) : 1;
    if (seam_draft_chance(draft, 10))
        count = seam_draft_below(draft, 10);
    count = (size_t)SEAM_MIN(SEAM_MAX((seam_int)count, SEAM_MIN(shape->min, 64)), shape->max);
    const seam_value **items = seam_arena_alloc(draft->arena, count, sizeof *items);
    at.depth++;
    for (size_t i = 0; i < count; i++)
        items[i] = generate(at, shape->element);
    const seam_value *list = seam_value_list(draft->arena, items, count);
    if (count == 1 && seam_draft_chance(draft, 10))
        return seam_value_repeat(draft->arena, list, seam_boundary_length(draft->rng, shape) + 1);
    return list;
}

/* Marks one member of each union. */
static const bool *choose_union_members(seam_draft *draft, const seam_shape *shape)
{
    bool *chosen = seam_arena_alloc(draft->arena, shape->field_count, sizeof *chosen);
    for (size_t i = 0; i < shape->field_count; i++) {
        const seam_field *field = &shape->fields[i];
        size_t seen = 1, holder = i;
        if (!field->in_union || field->off_schema)
            continue;
        for (size_t k = 0; k < i; k++) {
            const bool is_rival =
                seam_fields_are_rivals(field, &shape->fields[k]) && !shape->fields[k].off_schema;
            seen += is_rival;
            holder = is_rival && chosen[k] ? k : holder;
        }
        if (seen == 1 || (draft->rng && seam_rng_one_in(draft->rng, seen))) {
            chosen[holder] = false;
            chosen[i] = true;
        }
    }
    return chosen;
}

/* Where the schema gives a default, that is the typical value, unless it stands for nothing. */
static bool has_typical_default(const seam_field *field)
{
    const seam_value *initial = field->initial;
    return initial && initial->kind != SEAM_VALUE_NULL &&
           !(initial->kind == SEAM_VALUE_INTEGER && !initial->integer) &&
           !(initial->kind == SEAM_VALUE_LIST && initial->count == 0);
}

/* What is being made has no name yet, and another's name would not do. */
static bool is_yet_to_come(place at, const seam_field *field)
{
    return field->identifies && at.method && strcasestr(at.method->short_name, "create");
}

static const seam_value *generate_map(place at, const seam_shape *shape)
{
    seam_draft *draft = at.draft;
    const seam_value *map = seam_value_empty_record();
    const seam_int wanted = draft->rng ? (seam_int)seam_draft_below(draft, 4) : 1;
    const seam_int count =
        SEAM_MIN(SEAM_MAX(wanted, SEAM_MIN(shape->min, SEAM_MOST_KEYS)), shape->max);
    const size_t first = seam_draft_below(draft, 3);
    at.depth++;
    for (size_t i = 0; (seam_int)i < count; i++) {
        const seam_bytes key = may_stray(at, 10) ? seam_boundary_text(draft->rng)
                               : seam_draft_chance(draft, 5)
                                   ? seam_bytes_of("")
                                   : seam_shape_key(draft->arena, shape, first + i);
        map = seam_value_with_field(draft->arena, map, key, generate(at, shape->element));
    }
    return map;
}

static const seam_value *generate_record(place at, const seam_shape *shape)
{
    seam_draft *draft = at.draft;
    const bool *is_member = choose_union_members(draft, shape);
    const seam_value **items =
        seam_arena_alloc(draft->arena, shape->field_count + 1, sizeof *items);
    seam_bytes *names = seam_arena_alloc(draft->arena, shape->field_count + 1, sizeof *names);
    size_t count = 0;
    at.depth++;
    for (size_t i = 0; i < shape->field_count; i++) {
        const seam_field *field = &shape->fields[i];
        const bool has_default =
            has_typical_default(field) || field->is_unusual || is_yet_to_come(at, field);
        const bool left_out =
            draft->rng
                ? seam_draft_chance(draft, field->is_unusual || is_yet_to_come(at, field) ? 75
                                           : has_default                                  ? 30
                                                                                          : 10)
                : has_default;
        const bool needed =
            field->required || field->pinned || field->shape->has_pins || field->shape->format;
        if (field->in_union ? !is_member[i]
                            : !needed && (field->off_schema || left_out || is_spent(at)))
            continue;
        at.name = names[count] = field->name;
        items[count++] = field->pinned ? field->pinned : generate(at, field->shape);
    }
    if (shape->element && seam_draft_chance(draft, shape->field_count ? 3 : 70)) {
        at.name = names[count] = seam_draft_chance(draft, 70) ? random_bytes(draft, 1, true)
                                                              : seam_boundary_text(draft->rng);
        if (!seam_shape_field(shape, at.name))
            items[count++] = generate(at, shape->element);
    }
    return seam_value_record(draft->arena, names, items, count);
}

static const seam_value *generate_handle(place at, const seam_shape *shape)
{
    seam_draft *draft = at.draft;
    const seam_value *object = NULL;
    if (shape->nullable && seam_draft_chance(draft, 4))
        return seam_value_null();
    /* Seam does not forward calls, so it hands the target's objects back only as arguments. */
    if (!draft->answering && !seam_draft_chance(draft, 12))
        object = seam_draft_object(draft, may_stray(at, 4) ? NULL : shape->interface,
                                   draft->rng ? seam_draft_chance(draft, 35)
                                              : shape->interface && !draft->aliasing);
    if (object)
        return object;
    const uint32_t last = seam_conversation_last_hosted(&draft->conversation);
    const bool again = last > 0 && seam_draft_chance(draft, 20);
    return seam_value_object(draft->arena, SEAM_VALUE_HOSTED,
                             again ? 1 + (uint32_t)seam_draft_below(draft, last) : last + 1);
}

/* Any id looks likely for `petId`, but one at hand will not do if a method is known to make pets.
 */
static bool is_of_another_kind(const seam_draft *draft, const seam_need *need,
                               const seam_value *link)
{
    const seam_producers *makers = seam_catalog_producers(draft->catalog, need, SEAM_LIKELY_ID);
    const seam_output *at_hand =
        seam_catalog_output_at(draft->catalog, &draft->conversation, link->reference);
    return !draft->aliasing && at_hand && !seam_output_suits(at_hand, need) && makers->count > 0 &&
           seam_output_suits(makers->items[0].output, need);
}

/* An id or other value from earlier in the conversation, where one seems to be wanted. */
static const seam_value *generate_link(place at, const seam_shape *shape)
{
    seam_draft *draft = at.draft;
    const seam_need need = seam_need_of(draft->catalog, shape, at.method, at.name);
    const seam_value *link = NULL, *made;
    if (!seam_draft_chance(draft, 15)) {
        link = seam_draft_link(draft, &need, SEAM_LIKELY_ID);
        if (need.id_like && (!link || seam_draft_chance(draft, 10)))
            link = seam_draft_new_link(draft, &need, SEAM_LIKELY_ID);
        else if (need.id_like && is_of_another_kind(draft, &need, link) &&
                 !seam_draft_chance(draft, 25) &&
                 (made = seam_draft_new_link(draft, &need, SEAM_LIKELY_ID)))
            link = made;
    }
    if (!link && seam_draft_chance(draft, need.id_like ? 40 : 12))
        link = seam_draft_link(draft, &need, 1);
    if (!link && seam_draft_chance(draft, 2))
        link = seam_draft_new_link(draft, &need, 2);
    if (!link && seam_draft_chance(draft, 10))
        link = seam_draft_echo(draft, &need);
    return link;
}

static bool is_container(const seam_shape *shape)
{
    return shape->kind == SEAM_SHAPE_RECORD || shape->kind == SEAM_SHAPE_LIST;
}

/* Null is the simplest of "a list or null", but not the typical one. */
static const seam_shape *choose_option(seam_draft *draft, const seam_shape *choice)
{
    const seam_shape *const *options = choice->options;
    if (draft->rng)
        return options[seam_draft_below(draft, choice->option_count)];
    return options[choice->option_count > 1 && options[0]->kind == SEAM_SHAPE_VOID &&
                   is_container(options[1])];
}

/* For a list or record whose parts are valid one by one, but not together. */
static const seam_value *fullest_example(const seam_shape *shape)
{
    const seam_value *fullest = shape->examples[0];
    for (size_t i = 1; i < shape->example_count; i++)
        if (seam_value_has_items(shape->examples[i]) && shape->examples[i]->count > fullest->count)
            fullest = shape->examples[i];
    return fullest;
}

static const seam_value *generate_kind(place at, const seam_shape *shape)
{
    switch (shape->kind) {
    case SEAM_SHAPE_BOOL:
        return seam_value_bool(seam_draft_chance(at.draft, 50));
    case SEAM_SHAPE_INTEGER:
        return generate_integer(at, shape);
    case SEAM_SHAPE_REAL:
        return generate_real(at, shape);
    case SEAM_SHAPE_TEXT:
    case SEAM_SHAPE_BYTES:
        return generate_string(at, shape);
    case SEAM_SHAPE_LIST:
        return generate_list(at, shape);
    case SEAM_SHAPE_RECORD:
        return shape->keys ? generate_map(at, shape) : generate_record(at, shape);
    case SEAM_SHAPE_HANDLE:
        return generate_handle(at, shape);
    case SEAM_SHAPE_CHOICE:
        if (shape->option_count == 0)
            break;
        return generate(at, choose_option(at.draft, shape));
    case SEAM_SHAPE_VOID:
    case SEAM_SHAPE_ENUM:
        break;
    }
    return seam_shape_plain(at.draft->arena, shape);
}

static const seam_value *generate(place at, const seam_shape *shape)
{
    seam_draft *draft = at.draft;
    const seam_shape_kind kind = shape->kind;
    const seam_value *value = NULL;
    const enclosure within = {shape, at.within};
    for (const enclosure *e = at.within; e && !at.recurs; e = e->outer)
        at.recurs = seam_shape_is_same(e->shape, shape);
    at.within = &within;
    if (turns_plain(at) && kind != SEAM_SHAPE_HANDLE)
        return seam_shape_plain(draft->arena, shape);
    draft->values_left--;
    if (at.name.size > 0 && !shape->has_pins &&
        (kind == SEAM_SHAPE_INTEGER || kind == SEAM_SHAPE_TEXT || kind == SEAM_SHAPE_BYTES ||
         kind == SEAM_SHAPE_RECORD))
        value = generate_link(at, shape);
    if (!value && shape->is_open && shape->bounds.count > 0 && seam_draft_chance(draft, 3))
        value = shape->bounds.items[seam_draft_below(draft, shape->bounds.count)];
    if (!value && shape->first_is_unset && !draft->rng)
        value = shape->examples[1];
    if (!value && !draft->rng && kind == SEAM_SHAPE_TEXT && shape->narrow && !shape->format &&
        shape->example_count > 1 && seam_value_length(shape->examples[0]) == 0)
        value = shape->examples[1];
    /* The plainest example of a record or list is an empty one, which is not typical. */
    const bool has_examples =
        shape->example_count > 0 && !shape->has_pins && !shape->has_payloads && !shape->format;
    if (!value && has_examples && (draft->rng || !is_container(shape)) &&
        (kind == SEAM_SHAPE_ENUM ||
         !seam_draft_chance(draft,
                            shape->narrow && !seam_value_has_items(shape->examples[0]) ? 8 : 50)))
        value = shape->examples[seam_draft_below(draft, shape->example_count)];
    if (!value && shape->offenders.count > 0 && may_stray(at, 10))
        value = shape->offenders.items[seam_draft_below(draft, shape->offenders.count)];
    if (!value)
        value = generate_kind(at, shape);
    if (!draft->rng && has_examples && shape->narrow && is_container(shape) &&
        !seam_may_be_valid(draft->arena, shape, value))
        value = fullest_example(shape);
    return seam_draft_allows(draft, shape, value) ? value : seam_shape_plain(draft->arena, shape);
}

const seam_value *seam_draft_value(seam_draft *draft, const seam_shape *shape,
                                   const seam_method *method, seam_bytes name)
{
    const int outer_values = draft->values_left;
    draft->values_left = VALUES_IN_ONE_GO;
    const seam_value *value =
        generate((place){.draft = draft, .method = method, .name = name}, shape);
    draft->values_left = outer_values;
    return value;
}
