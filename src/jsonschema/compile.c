/* Schemas to rules. A queue stands in for recursion, since references can chain without end. */
#include "jsonschema/rules.h"

#include "jsonschema/numbers.h"
#include "jsonschema/uri.h"

typedef struct {
    seam_json_schemas *schemas;
    seam_arena *arena;
    seam_rules_list queue;
    seam_rules *rules; /* being read */
    const char *keyword;
} compiler;

/* Stores a keyword's value in `slot`. Returns what the value should have been, or NULL if it is. */
typedef const char *reader(compiler *c, const seam_value *value, void *slot);

static const char *remark(compiler *c, const char *text)
{
    return seam_arena_printf(c->arena, "%s/%s: %s",
                             seam_documents_describe(&c->schemas->documents, c->rules->place),
                             c->keyword, text);
}

static void give_up(compiler *c, const char *why)
{
    c->rules->opaque = true;
    c->rules->caveat = remark(c, why);
}

bool seam_is_schema(const seam_value *value)
{
    return value->kind == SEAM_VALUE_RECORD || value->kind == SEAM_VALUE_BOOL;
}

static seam_rules *rules_for(compiler *c, const seam_value *schema)
{
    if (schema->kind == SEAM_VALUE_BOOL || schema->count == 0)
        return seam_rules_of_types(
            c->schemas, schema->kind == SEAM_VALUE_BOOL && !schema->boolean ? 0 : SEAM_TYPE_ANY);
    seam_rules *rules = seam_map_pointer(&c->schemas->compiled, (uintptr_t)schema);
    if (!rules) {
        rules = SEAM_NEW(c->arena, seam_rules);
        rules->place = seam_documents_place(&c->schemas->documents, schema);
        rules->types = SEAM_TYPE_ANY;
        seam_map_put(&c->schemas->compiled, (uintptr_t)schema)->pointer = rules;
        SEAM_PUSH(c->arena, c->queue.items, c->queue.count, rules);
    }
    return rules;
}

static seam_rules *use(compiler *c, const seam_value *schema)
{
    seam_rules *used = rules_for(c, schema);
    SEAM_PUSH(c->arena, used->users.items, used->users.count, c->rules);
    c->rules->fault = c->rules->fault ? c->rules->fault : used->fault;
    c->rules->caveat = c->rules->caveat ? c->rules->caveat : used->caveat;
    return used;
}

static const char *read_anything(compiler *c, const seam_value *value, void *slot)
{
    (void)c;
    *(const seam_value **)slot = value;
    return NULL;
}

static const char *read_list(compiler *c, const seam_value *value, void *slot)
{
    return value->kind == SEAM_VALUE_LIST ? read_anything(c, value, slot) : "an array";
}

static const char *read_number(compiler *c, const seam_value *value, void *slot)
{
    return seam_type_of(value) & SEAM_TYPE_NUMBER ? read_anything(c, value, slot) : "a number";
}

static const char *read_divisor(compiler *c, const seam_value *value, void *slot)
{
    return seam_type_of(value) & SEAM_TYPE_NUMBER && seam_number_round(value, 1) > 0
               ? read_anything(c, value, slot)
               : "a number above 0";
}

static const char *read_count(compiler *c, const seam_value *value, void *slot)
{
    return seam_type_of(value) == SEAM_TYPE_INTEGER && seam_number_round(value, 1) >= 0
               ? read_anything(c, value, slot)
               : "an integer of 0 or more";
}

/* Draft-04 and OpenAPI 3.0 write `true`, which makes the inclusive bound exclusive. */
static const char *read_exclusive(compiler *c, const seam_value *value, void *slot)
{
    if (value->kind != SEAM_VALUE_BOOL)
        return read_number(c, value, slot);
    const seam_value *bound = slot == &c->rules->above ? c->rules->minimum : c->rules->maximum;
    return read_anything(c, value->boolean ? bound : NULL, slot);
}

static const char *read_flag(compiler *c, const seam_value *value, void *slot)
{
    (void)c;
    *(bool *)slot = value->kind == SEAM_VALUE_BOOL && value->boolean;
    return value->kind == SEAM_VALUE_BOOL ? NULL : "true or false";
}

static const char *read_names(compiler *c, const seam_value *value, void *slot)
{
    bool texts = value->kind == SEAM_VALUE_LIST;
    for (size_t i = 0; texts && i < value->count; i++)
        texts = value->items[i]->kind == SEAM_VALUE_TEXT;
    return texts ? read_anything(c, value, slot) : "an array of strings";
}

/* The boolean of draft-03 lives on in documents, and says nothing about this schema's values. */
static const char *read_required(compiler *c, const seam_value *value, void *slot)
{
    return value->kind == SEAM_VALUE_BOOL ? NULL : read_names(c, value, slot);
}

static unsigned type_named(const seam_value *name)
{
    for (unsigned rest = SEAM_TYPE_ANY; name->kind == SEAM_VALUE_TEXT && rest;) {
        const unsigned type = seam_types_take(&rest);
        if (seam_bytes_is(name->bytes, seam_type_name(type)))
            return type;
    }
    return name->kind == SEAM_VALUE_TEXT && seam_bytes_is(name->bytes, "integer")
               ? SEAM_TYPE_INTEGER
               : 0;
}

static const char *read_type(compiler *c, const seam_value *value, void *slot)
{
    const bool several = value->kind == SEAM_VALUE_LIST && value->count > 0;
    c->rules->types = 0;
    for (size_t i = 0; i < (several ? value->count : 1); i++) {
        const unsigned type = type_named(several ? value->items[i] : value);
        if (!type)
            return "null, boolean, integer, number, string, array or object";
        c->rules->types |= type;
    }
    return read_anything(c, value, slot);
}

static const char *read_format(compiler *c, const seam_value *value, void *slot)
{
    if (value->kind != SEAM_VALUE_TEXT)
        return NULL;
    const seam_text_format *format = seam_text_format_find(value->bytes);
    c->rules->format = format ? format : c->rules->format;
    c->rules->topics |= c->rules->format ? SEAM_TYPE_STRING : 0;
    return read_anything(c, value, slot);
}

/* It only guides what is generated, as the format of that name does. */
static const char *read_encoding(compiler *c, const seam_value *value, void *slot)
{
    return value->kind == SEAM_VALUE_TEXT && seam_bytes_is(value->bytes, "base64") &&
                   !c->rules->format
               ? read_format(c, value, slot)
               : NULL;
}

static seam_pattern *pattern_of(compiler *c, seam_bytes source)
{
    seam_pattern *pattern = seam_patterns_get(c->schemas->patterns, source);
    if (pattern->flaw)
        c->rules->caveat = remark(
            c, seam_arena_printf(c->arena, "the pattern is not checked (%s)", pattern->flaw));
    return pattern;
}

static const char *read_pattern(compiler *c, const seam_value *value, void *slot)
{
    if (value->kind != SEAM_VALUE_TEXT)
        return "a string";
    c->rules->pattern = pattern_of(c, value->bytes);
    return read_anything(c, value, slot);
}

static const char *read_schema(compiler *c, const seam_value *value, void *slot)
{
    if (!seam_is_schema(value))
        return "a schema";
    *(seam_rules **)slot = use(c, value);
    return NULL;
}

static const char *read_schemas(compiler *c, const seam_value *value, void *slot)
{
    seam_rules_list *list = slot;
    if (value->kind != SEAM_VALUE_LIST || (value->count == 0 && list != &c->rules->prefix))
        return "an array of one or more schemas";
    for (size_t i = 0; i < value->count; i++) {
        if (!seam_is_schema(value->items[i]))
            return "an array of schemas";
        seam_rules *item = use(c, value->items[i]);
        SEAM_PUSH(c->arena, list->items, list->count, item);
    }
    return NULL;
}

/* An array can mean only a tuple, whichever draft it is in. */
static const char *read_items(compiler *c, const seam_value *value, void *slot)
{
    const seam_value *schema = c->rules->place->value;
    if (value->kind == SEAM_VALUE_LIST) {
        const seam_value *rest = seam_value_get(schema, "additionalItems");
        const char *wanted = read_schemas(c, value, &c->rules->prefix);
        if (wanted || !rest)
            return wanted;
        c->keyword = "additionalItems";
        return read_schema(c, rest, slot);
    }
    if (c->rules->place->draft == SEAM_JSON_DRAFT_07 && seam_value_get(schema, "prefixItems")) {
        give_up(c, "it is not checked, since draft-07 has no prefixItems to go before it");
        return NULL;
    }
    return read_schema(c, value, slot);
}

static const char *read_members(compiler *c, const seam_value *value, void *slot)
{
    seam_clauses *members = slot;
    if (value->kind != SEAM_VALUE_RECORD)
        return "an object";
    for (size_t i = 0; i < value->count; i++) {
        const seam_value *item = value->items[i];
        seam_clause member = {.name = value->names[i]};
        const char *wanted = members == &c->rules->dependents && item->kind == SEAM_VALUE_LIST
                                 ? read_names(c, item, &member.names)
                                 : read_schema(c, item, &member.rules);
        if (wanted) {
            c->keyword = seam_arena_printf(c->arena, "%s/%.*s", c->keyword,
                                           (int)SEAM_MIN(member.name.size, 80U), member.name.data);
            return wanted;
        }
        if (members == &c->rules->pattern_properties)
            member.pattern = pattern_of(c, member.name);
        SEAM_PUSH(c->arena, members->items, members->count, member);
    }
    return NULL;
}

static seam_rules *follow(compiler *c, seam_bytes reference)
{
    seam_error err;
    bool remote;
    const seam_value *target =
        seam_documents_follow(&c->schemas->documents, c->rules->place, reference, &remote, &err);
    if (target && seam_is_schema(target))
        return use(c, target);
    const char *why = seam_arena_printf(c->arena, "cannot follow \"%.*s\": %s",
                                        (int)SEAM_MIN(reference.size, 200U), reference.data,
                                        target ? "it leads to no schema" : err.message);
    if (remote)
        give_up(c, why);
    else
        c->rules->fault = remark(c, why);
    return NULL;
}

static const char *read_reference(compiler *c, const seam_value *value, void *slot)
{
    seam_rules_list *all = slot;
    if (value->kind != SEAM_VALUE_TEXT)
        return "a string";
    seam_rules *target = follow(c, value->bytes);
    if (target)
        SEAM_PUSH(c->arena, all->items, all->count, target);
    return NULL;
}

static const char *read_dynamic_reference(compiler *c, const seam_value *value, void *slot)
{
    if (value->kind != SEAM_VALUE_TEXT)
        return "a string";
    const seam_rules *target = *(seam_rules **)slot = follow(c, value->bytes);
    const seam_value *anchor =
        target && target->place ? seam_value_get(target->place->value, "$dynamicAnchor") : NULL;
    if (anchor && anchor->kind == SEAM_VALUE_TEXT &&
        seam_bytes_equal(anchor->bytes, seam_uri_fragment(c->arena, value->bytes)))
        c->rules->dynamic_name = anchor->bytes;
    return NULL;
}

static const char *read_unsupported(compiler *c, const seam_value *value, void *slot)
{
    (void)value, (void)slot;
    give_up(c, "this keyword of draft 2019-09 is not checked");
    return NULL;
}

enum {
    ONLY_07 = 1,
    ONLY_2020 = 2,
    VALIDATION = 4, /* of the vocabulary of that name */
    BESIDE_REF = 8, /* counts even in draft-07, where `$ref` hides its neighbours */
};

#define AT(member) offsetof(seam_rules, member)

static const struct keyword {
    const char *name;
    reader *read;
    size_t slot;
    unsigned flags, topic;
} keywords[] = {
    {"$ref", read_reference, AT(all_of), BESIDE_REF, 0},
    {"$dynamicRef", read_dynamic_reference, AT(dynamic_target), ONLY_2020, 0},
    {"$recursiveRef", read_unsupported, 0, ONLY_2020, 0},
    {"nullable", read_flag, AT(nullable), BESIDE_REF, 0},
    {"default", read_anything, AT(initial), BESIDE_REF, 0},
    {"examples", read_anything, AT(examples), BESIDE_REF, 0},
    {"title", read_anything, AT(title), 0, 0},
    {"description", read_anything, AT(description), BESIDE_REF, 0},
    {"format", read_format, AT(format_name), 0, 0},
    {"contentEncoding", read_encoding, AT(format_name), 0, 0},
    {"type", read_type, AT(type), VALIDATION, 0},
    {"enum", read_list, AT(choices), VALIDATION, 0},
    {"const", read_anything, AT(constant), VALIDATION, 0},
    {"minimum", read_number, AT(minimum), VALIDATION, SEAM_TYPE_NUMBER},
    {"maximum", read_number, AT(maximum), VALIDATION, SEAM_TYPE_NUMBER},
    {"exclusiveMinimum", read_exclusive, AT(above), VALIDATION, SEAM_TYPE_NUMBER},
    {"exclusiveMaximum", read_exclusive, AT(below), VALIDATION, SEAM_TYPE_NUMBER},
    {"multipleOf", read_divisor, AT(multiple_of), VALIDATION, SEAM_TYPE_NUMBER},
    {"minLength", read_count, AT(min_length), VALIDATION, SEAM_TYPE_STRING},
    {"maxLength", read_count, AT(max_length), VALIDATION, SEAM_TYPE_STRING},
    {"pattern", read_pattern, AT(pattern_source), VALIDATION, SEAM_TYPE_STRING},
    {"minItems", read_count, AT(min_items), VALIDATION, SEAM_TYPE_ARRAY},
    {"maxItems", read_count, AT(max_items), VALIDATION, SEAM_TYPE_ARRAY},
    {"uniqueItems", read_flag, AT(unique), VALIDATION, SEAM_TYPE_ARRAY},
    {"prefixItems", read_schemas, AT(prefix), ONLY_2020, SEAM_TYPE_ARRAY},
    {"items", read_items, AT(items), 0, SEAM_TYPE_ARRAY},
    {"contains", read_schema, AT(contains), 0, SEAM_TYPE_ARRAY},
    {"minContains", read_count, AT(min_contains), ONLY_2020 | VALIDATION, SEAM_TYPE_ARRAY},
    {"maxContains", read_count, AT(max_contains), ONLY_2020 | VALIDATION, SEAM_TYPE_ARRAY},
    {"unevaluatedItems", read_schema, AT(unevaluated_items), ONLY_2020, SEAM_TYPE_ARRAY},
    {"minProperties", read_count, AT(min_properties), VALIDATION, SEAM_TYPE_OBJECT},
    {"maxProperties", read_count, AT(max_properties), VALIDATION, SEAM_TYPE_OBJECT},
    {"required", read_required, AT(required), VALIDATION, SEAM_TYPE_OBJECT},
    {"properties", read_members, AT(properties), 0, SEAM_TYPE_OBJECT},
    {"patternProperties", read_members, AT(pattern_properties), 0, SEAM_TYPE_OBJECT},
    {"additionalProperties", read_schema, AT(additional), 0, SEAM_TYPE_OBJECT},
    {"propertyNames", read_schema, AT(property_names), 0, SEAM_TYPE_OBJECT},
    {"dependencies", read_members, AT(dependents), ONLY_07, SEAM_TYPE_OBJECT},
    {"dependentRequired", read_members, AT(dependents), ONLY_2020 | VALIDATION, SEAM_TYPE_OBJECT},
    {"dependentSchemas", read_members, AT(dependents), ONLY_2020, SEAM_TYPE_OBJECT},
    {"unevaluatedProperties", read_schema, AT(unevaluated_properties), ONLY_2020, SEAM_TYPE_OBJECT},
    {"allOf", read_schemas, AT(all_of), 0, 0},
    {"anyOf", read_schemas, AT(any_of), 0, 0},
    {"oneOf", read_schemas, AT(one_of), 0, 0},
    {"not", read_schema, AT(negated), 0, 0},
    {"if", read_schema, AT(condition), 0, 0},
    {"then", read_schema, AT(then), 0, 0},
    {"else", read_schema, AT(otherwise), 0, 0},
};

static bool applies(const struct keyword *keyword, const seam_place *place)
{
    if (keyword->flags & VALIDATION && place->annotates_only)
        return false;
    if (place->draft == SEAM_JSON_DRAFT_2020)
        return !(keyword->flags & ONLY_07);
    return !(keyword->flags & ONLY_2020) &&
           (keyword->flags & BESIDE_REF || !seam_value_get(place->value, "$ref"));
}

static void read_rules(compiler *c)
{
    seam_rules *rules = c->rules;
    for (size_t i = 0; i < SEAM_COUNT(keywords); i++) {
        const seam_value *value = seam_value_get(rules->place->value, keywords[i].name);
        if (!value || !applies(&keywords[i], rules->place))
            continue;
        c->keyword = keywords[i].name;
        const char *wanted = keywords[i].read(c, value, (char *)rules + keywords[i].slot);
        if (wanted)
            rules->fault = remark(c, seam_arena_printf(c->arena, "it must be %s", wanted));
        rules->topics |= keywords[i].topic;
    }
    seam_rules_index(c->arena, rules);
    /* A dynamic reference may end at any of these, once validation has come this way. */
    const seam_resource *resource = rules->place->resource;
    for (size_t i = resource->dynamic_anchor_count; i-- > 0 && !resource->dynamic_anchors[i].rules;)
        resource->dynamic_anchors[i].rules = rules_for(c, resource->dynamic_anchors[i].schema);
}

/* Hands each fault and caveat on to the rules that lead to it. */
static void spread_remarks(compiler *c)
{
    for (size_t i = 0; i < c->queue.count; i++) {
        const seam_rules *used = c->queue.items[i];
        for (size_t k = 0; k < used->users.count; k++) {
            seam_rules *user = used->users.items[k];
            if ((user->fault || !used->fault) && (user->caveat || !used->caveat))
                continue;
            user->fault = user->fault ? user->fault : used->fault;
            user->caveat = user->caveat ? user->caveat : used->caveat;
            SEAM_PUSH(c->arena, c->queue.items, c->queue.count, user);
        }
    }
}

seam_rules *seam_rules_compile(seam_json_schemas *schemas, const seam_value *schema)
{
    compiler c = {.schemas = schemas, .arena = schemas->arena};
    seam_rules *rules = rules_for(&c, schema);
    for (size_t i = 0; i < c.queue.count; i++) {
        c.rules = c.queue.items[i];
        read_rules(&c);
    }
    spread_remarks(&c);
    return rules;
}
