#include "jsonschema/rules.h"

#include "jsonschema/numbers.h"

#include <stdlib.h>

seam_rules *seam_rules_of_types(seam_json_schemas *schemas, unsigned types)
{
    if (schemas->of_types[types])
        return schemas->of_types[types];
    seam_rules *rules = schemas->of_types[types] = SEAM_NEW(schemas->arena, seam_rules);
    rules->types = types;
    if (types != 0 && types != SEAM_TYPE_ANY)
        rules->type = seam_value_text(schemas->arena, seam_bytes_of(seam_type_name(types)));
    return rules;
}

static seam_rules *made_of(seam_json_schemas *schemas, seam_rules_list parts)
{
    seam_rules *rules = SEAM_NEW(schemas->arena, seam_rules);
    rules->types = SEAM_TYPE_ANY;
    for (size_t i = 0; i < parts.count && !rules->caveat; i++)
        rules->caveat = parts.items[i]->caveat;
    return rules;
}

/* The same in any order. */
static uint64_t key_of(seam_rules_list parts)
{
    uint64_t key = 0;
    for (size_t i = 0; i < parts.count; i++)
        key += seam_rng_next(&(seam_rng){(uintptr_t)parts.items[i]});
    return key;
}

static void add_parts(seam_arena *arena, seam_rules_list *parts, seam_rules *rules)
{
    for (size_t i = 0; rules->is_conjunction && i < rules->all_of.count; i++)
        add_parts(arena, parts, rules->all_of.items[i]);
    for (size_t i = 0; i < parts->count; i++)
        if (parts->items[i] == rules)
            return;
    if (!rules->is_conjunction)
        SEAM_PUSH(arena, parts->items, parts->count, rules);
}

seam_rules *seam_rules_both(seam_json_schemas *schemas, seam_rules *a, seam_rules *b)
{
    const seam_rules *anything = seam_rules_of_types(schemas, SEAM_TYPE_ANY);
    if (!a || !b)
        return a ? a : b;
    if (a == b || b == anything || a->types == 0)
        return a;
    if (a == anything || b->types == 0)
        return b;
    seam_rules_list parts = {0};
    seam_arena_reset(&schemas->scratch);
    add_parts(&schemas->scratch, &parts, a);
    add_parts(&schemas->scratch, &parts, b);
    seam_map_slot *slot = seam_map_put(&schemas->conjunctions, key_of(parts));
    if (!slot->pointer) {
        seam_rules *both = slot->pointer = made_of(schemas, parts);
        both->is_conjunction = true;
        for (size_t i = 0; i < parts.count; i++)
            SEAM_PUSH(schemas->arena, both->all_of.items, both->all_of.count, parts.items[i]);
    }
    return slot->pointer;
}

seam_rules *seam_rules_either(seam_json_schemas *schemas, seam_rules_list options)
{
    if (options.count == 1)
        return options.items[0];
    seam_map_slot *slot = seam_map_put(&schemas->unions, key_of(options));
    if (!slot->pointer) {
        seam_rules *either = slot->pointer = made_of(schemas, options);
        either->any_of = options;
    }
    return slot->pointer;
}

static int compare_members(const void *left, const void *right)
{
    const seam_bytes a = (*(const seam_clause *const *)left)->name,
                     b = (*(const seam_clause *const *)right)->name;
    if (a.size != b.size)
        return a.size < b.size ? -1 : 1;
    return a.size > 0 ? memcmp(a.data, b.data, a.size) : 0;
}

void seam_rules_index(seam_arena *arena, seam_rules *rules)
{
    const size_t count = rules->properties.count;
    if (count == 0)
        return;
    rules->by_name = seam_arena_alloc(arena, count, sizeof *rules->by_name);
    for (size_t i = 0; i < count; i++)
        rules->by_name[i] = &rules->properties.items[i];
    qsort(rules->by_name, count, sizeof *rules->by_name, compare_members);
}

seam_rules *seam_rules_property(const seam_rules *rules, seam_bytes name)
{
    if (!rules->by_name)
        return NULL;
    const seam_clause *key = &(seam_clause){.name = name};
    const seam_clause *const *found = bsearch(&key, rules->by_name, rules->properties.count,
                                              sizeof *rules->by_name, compare_members);
    return found ? (*found)->rules : NULL;
}

static const seam_value *find_initial(const seam_rules *rules, int *visits_left)
{
    const seam_value *initial = rules->initial;
    for (size_t i = 0; !initial && i < rules->all_of.count && --*visits_left > 0; i++)
        initial = find_initial(rules->all_of.items[i], visits_left);
    return initial;
}

const seam_value *seam_rules_initial(const seam_rules *rules)
{
    return find_initial(rules, &(int){64});
}

unsigned seam_type_of(const seam_value *value)
{
    switch (value->kind) {
    case SEAM_VALUE_NULL:
        return SEAM_TYPE_NULL;
    case SEAM_VALUE_BOOL:
        return SEAM_TYPE_BOOLEAN;
    case SEAM_VALUE_INTEGER:
        return SEAM_TYPE_INTEGER;
    case SEAM_VALUE_NUMBER:
        if (strchr(value->bytes.data, 'n')) /* inf and nan */
            return 0;
        return seam_number_is_whole(value) ? SEAM_TYPE_INTEGER : SEAM_TYPE_FRACTION;
    case SEAM_VALUE_TEXT:
        return SEAM_TYPE_STRING;
    case SEAM_VALUE_LIST:
        return SEAM_TYPE_ARRAY;
    case SEAM_VALUE_RECORD:
        return SEAM_TYPE_OBJECT;
    default:
        return 0;
    }
}

unsigned seam_types_take(unsigned *types)
{
    const unsigned first = *types & -*types;
    const unsigned type = first & SEAM_TYPE_NUMBER ? *types & SEAM_TYPE_NUMBER : first;
    *types &= ~type;
    return type;
}

const char *seam_type_name(unsigned type)
{
    static const char *const names[] = {"null",   "boolean", "integer", "number",
                                        "string", "array",   "object"};
    size_t i = 0;
    while (type >>= 1)
        i++;
    return names[i];
}

size_t seam_limit(const seam_value *limit, size_t otherwise)
{
    if (!limit)
        return otherwise;
    const seam_int whole = seam_number_round(limit, 1);
    return (size_t)SEAM_MIN(whole, INT64_MAX);
}

bool seam_names_include(const seam_value *names, seam_bytes name)
{
    for (size_t i = 0; names && i < names->count; i++)
        if (seam_bytes_equal(names->items[i]->bytes, name))
            return true;
    return false;
}
