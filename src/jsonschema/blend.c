#include "jsonschema/blend.h"

#include "jsonschema/numbers.h"
#include "json/equal.h"

enum { MOST_PARTS = 256, LONGEST_NAME = 60 };

static size_t decide(seam_route *route, size_t offered)
{
    if (route->rng)
        return seam_rng_below(route->rng, offered);
    if (route->count == SEAM_MOST_DECISIONS)
        return 0;
    route->offered[route->count] = offered;
    return route->taken[route->count++];
}

bool seam_route_advance(seam_route *route)
{
    for (size_t i = route->count; i-- > 0; route->taken[i] = 0)
        if (++route->taken[i] < route->offered[i])
            return true;
    return false;
}

static bool has_part(const seam_blend *blend, const seam_rules *rules)
{
    for (size_t i = 0; i < blend->parts.count; i++)
        if (blend->parts.items[i] == rules)
            return true;
    return false;
}

static void tighten(seam_span *span, const seam_value *min, const seam_value *max)
{
    const seam_span other = {seam_limit(min, 0), seam_limit(max, SIZE_MAX)};
    *span = (seam_span){SEAM_MAX(span->min, other.min), SEAM_MIN(span->max, other.max)};
}

/* `side` is 1 for a lower bound and -1 for an upper one. */
static void add_bound(seam_blend *blend, const seam_value *bound, int side, bool inclusive)
{
    if (!bound)
        return;
    const seam_value **real = side > 0 ? &blend->lowest : &blend->highest;
    seam_int *whole = side > 0 ? &blend->min : &blend->max;
    const seam_int first =
        inclusive ? seam_number_round(bound, side) : seam_number_round(bound, -side) + side;
    if (!*real || seam_json_compare_numbers(bound, *real) * side > 0)
        *real = bound;
    if ((first - *whole) * side > 0)
        *whole = first;
}

/* The title, or the name under which the schema is kept for reference. */
static seam_bytes name_of(const seam_rules *rules)
{
    const seam_place *shelf = rules->place ? rules->place->parent : NULL;
    if (shelf && shelf->value->names && shelf->parent && shelf->parent->value->names) {
        const seam_bytes kind = shelf->parent->value->names[shelf->position];
        if (seam_bytes_is(kind, "$defs") || seam_bytes_is(kind, "definitions") ||
            seam_bytes_is(kind, "schemas"))
            return shelf->value->names[rules->place->position];
    }
    return rules->title && rules->title->kind == SEAM_VALUE_TEXT ? rules->title->bytes
                                                                 : (seam_bytes){0};
}

static void absorb(seam_blend *blend, seam_rules *rules)
{
    seam_arena *arena = blend->schemas->arena;
    const seam_bytes name = name_of(rules);
    SEAM_PUSH(arena, blend->parts.items, blend->parts.count, rules);
    blend->types &= rules->types;
    blend->likely_types |= rules->type ? rules->types : rules->topics;
    if (rules->constant)
        blend->choices = seam_value_list(arena, &rules->constant, 1);
    else if (rules->choices && (!blend->choices || rules->choices->count < blend->choices->count))
        blend->choices = rules->choices;
    add_bound(blend, rules->minimum, 1, true);
    add_bound(blend, rules->above, 1, false);
    add_bound(blend, rules->maximum, -1, true);
    add_bound(blend, rules->below, -1, false);
    tighten(&blend->length, rules->min_length, rules->max_length);
    tighten(&blend->item_count, rules->min_items, rules->max_items);
    tighten(&blend->field_count, rules->min_properties, rules->max_properties);
    if (rules->items && rules->items->types == 0)
        blend->item_count.max = SEAM_MIN(blend->item_count.max, rules->prefix.count);
    blend->tuple_size = SEAM_MAX(blend->tuple_size, rules->prefix.count);
    if (!blend->name && name.size > 0 && name.size <= LONGEST_NAME)
        blend->name = seam_arena_copy(arena, name).data;
}

static void walk(seam_blend *blend, seam_rules *rules, seam_route *route);

static void take_branch(seam_blend *blend, seam_rules *branch, seam_route *route)
{
    SEAM_PUSH(blend->schemas->arena, blend->branches.items, blend->branches.count, branch);
    walk(blend, branch, route);
}

static void walk_union(seam_blend *blend, seam_rules_list branches, seam_route *route)
{
    for (size_t i = 0; i < branches.count; i++)
        if (has_part(blend, branches.items[i]))
            return;
    if (branches.count > 0)
        take_branch(blend, branches.items[decide(route, branches.count)], route);
}

static void walk_conditions(seam_blend *blend, const seam_rules *rules, seam_route *route)
{
    seam_arena *arena = blend->schemas->arena;
    if (rules->condition && decide(route, 2) == 0) {
        walk(blend, rules->otherwise, route);
    } else if (rules->condition) {
        walk(blend, rules->condition, route);
        walk(blend, rules->then, route);
    }
    for (size_t i = 0; i < rules->dependents.count; i++) {
        const seam_clause *dependent = &rules->dependents.items[i];
        if (!dependent->rules || decide(route, 2) == 0)
            continue;
        SEAM_PUSH(arena, blend->triggers.items, blend->triggers.count,
                  seam_value_text(arena, dependent->name));
        walk(blend, dependent->rules, route);
    }
}

static void walk(seam_blend *blend, seam_rules *rules, seam_route *route)
{
    if (!rules || !blend->types || blend->parts.count >= MOST_PARTS || has_part(blend, rules))
        return;
    if (rules->nullable && blend->types & SEAM_TYPE_NULL) {
        if (blend->types == SEAM_TYPE_NULL || decide(route, 2) == 0) {
            take_branch(blend, seam_rules_of_types(blend->schemas, SEAM_TYPE_NULL), route);
            return;
        }
        blend->types &= ~(unsigned)SEAM_TYPE_NULL;
    }
    absorb(blend, rules);
    for (size_t i = 0; i < rules->all_of.count; i++)
        blend->types &=
            rules->all_of.items[i]->types | SEAM_TYPE_NULL * rules->all_of.items[i]->nullable;
    for (size_t i = 0; i < rules->all_of.count; i++)
        walk(blend, rules->all_of.items[i], route);
    walk(blend, rules->dynamic_target, route);
    walk_union(blend, rules->any_of, route);
    walk_union(blend, rules->one_of, route);
    if (route->conditions)
        walk_conditions(blend, rules, route);
}

seam_blend seam_blend_of(seam_json_schemas *schemas, seam_rules *rules, seam_route *route)
{
    seam_blend blend = {.schemas = schemas,
                        .types = SEAM_TYPE_ANY,
                        .min = -SEAM_HUGE_INTEGER,
                        .max = SEAM_HUGE_INTEGER,
                        .length.max = SIZE_MAX,
                        .item_count.max = SIZE_MAX,
                        .field_count.max = SIZE_MAX};
    route->count = 0;
    walk(&blend, rules, route);
    blend.likely_types =
        blend.likely_types & blend.types ? blend.likely_types & blend.types : blend.types;
    return blend;
}

static seam_rules *unevaluated(const seam_blend *blend, bool of_items)
{
    seam_rules *all = NULL;
    for (size_t i = 0; i < blend->parts.count; i++) {
        const seam_rules *part = blend->parts.items[i];
        all = seam_rules_both(blend->schemas, all,
                              of_items ? part->unevaluated_items : part->unevaluated_properties);
    }
    return all;
}

seam_rules *seam_blend_item(const seam_blend *blend, size_t position)
{
    seam_rules *all = NULL;
    for (size_t i = 0; i < blend->parts.count; i++) {
        const seam_rules *part = blend->parts.items[i];
        all = seam_rules_both(blend->schemas, all,
                              position < part->prefix.count ? part->prefix.items[position]
                                                            : part->items);
    }
    return all ? all : unevaluated(blend, true);
}

static seam_rules *field_of_part(seam_json_schemas *schemas, const seam_rules *part,
                                 seam_bytes name)
{
    seam_rules *all = seam_rules_property(part, name);
    int64_t steps = 10000;
    for (size_t i = 0; i < part->pattern_properties.count && steps > 0; i++) {
        const seam_clause *clause = &part->pattern_properties.items[i];
        if (seam_pattern_match(clause->pattern, SEAM_REGEX_ECMA, name, &steps) == SEAM_JSON_YES)
            all = seam_rules_both(schemas, all, clause->rules);
    }
    return all ? all : part->additional;
}

seam_rules *seam_blend_field(const seam_blend *blend, seam_bytes name)
{
    seam_rules *all = NULL;
    for (size_t i = 0; i < blend->parts.count; i++)
        all = seam_rules_both(blend->schemas, all,
                              field_of_part(blend->schemas, blend->parts.items[i], name));
    return all ? all : unevaluated(blend, false);
}

seam_rules *seam_blend_other_fields(const seam_blend *blend)
{
    seam_rules *all = NULL;
    for (size_t i = 0; i < blend->parts.count; i++)
        all = seam_rules_both(blend->schemas, all, blend->parts.items[i]->additional);
    return all ? all : unevaluated(blend, false);
}

typedef struct {
    seam_arena *arena;
    seam_map positions; /* from 1, by name */
    seam_blend_name *items;
    size_t count;
} name_list;

static void add_name(name_list *names, seam_bytes name, bool required)
{
    seam_map_slot *slot = seam_map_put(&names->positions, seam_hash_bytes(name, 0));
    if (slot->number == 0) {
        SEAM_PUSH(names->arena, names->items, names->count, (seam_blend_name){name, required});
        slot->number = names->count;
    } else if (required && names->items) {
        names->items[slot->number - 1].required = true;
    }
}

const seam_blend_name *seam_blend_names(const seam_blend *blend, size_t *count)
{
    name_list names = {.arena = blend->schemas->arena};
    for (size_t i = 0; i < blend->parts.count; i++)
        for (size_t k = 0; k < blend->parts.items[i]->properties.count; k++)
            add_name(&names, blend->parts.items[i]->properties.items[k].name, false);
    for (size_t i = 0; i < blend->parts.count; i++) {
        const seam_rules *part = blend->parts.items[i];
        for (size_t k = 0; part->required && k < part->required->count; k++)
            add_name(&names, part->required->items[k]->bytes, true);
        for (size_t k = 0; k < part->dependents.count; k++)
            add_name(&names, part->dependents.items[k].name, false);
    }
    for (size_t i = 0; i < blend->triggers.count; i++)
        add_name(&names, blend->triggers.items[i]->bytes, true);
    seam_map_free(&names.positions);
    *count = names.count;
    return names.items;
}
