#include "gate.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "bugs.h"

static const unsigned char document_text[] = {
#include "openrpc.inc"
};

void gate_init(gate *g)
{
    *g = (gate){.document = json_parse((const char *)document_text, sizeof document_text)};
    assert(g->document.root);
}

void gate_free(gate *g)
{
    for (size_t i = 0; i < g->pattern_count; i++)
        regfree(&g->patterns[i]);
    json_free(&g->document);
}

static const json *find_named(const json *list, span name)
{
    for (const json *item = list->first; item; item = item->next)
        if (span_is(name, json_get(item, "name")->text.data))
            return item;
    return NULL;
}

const json *gate_describe(const gate *g, span method)
{
    return json_get(find_named(json_get(g->document.root, "methods"), method), "params");
}

static const json *resolve(const gate *g, const json *schema)
{
    const json *reference = json_get(schema, "$ref");
    if (!reference)
        return schema;
    const json *schemas = json_get(json_get(g->document.root, "components"), "schemas");
    return json_get(schemas, strrchr(reference->text.data, '/') + 1);
}

static uint64_t limit(const json *schema, const char *keyword, uint64_t otherwise)
{
    uint64_t number = 0;
    return json_whole(json_get(schema, keyword), &number) ? number : otherwise;
}

static bool matches(gate *g, const json *pattern, span text)
{
    size_t i = 0;
    while (i < g->pattern_count && g->pattern_texts[i] != pattern)
        i++;
    if (i == g->pattern_count) {
        assert(i < MAX_PATTERNS);
        if (regcomp(&g->patterns[i], pattern->text.data, REG_EXTENDED | REG_NOSUB) != 0)
            abort();
        g->pattern_texts[g->pattern_count++] = pattern;
    }
    /* regexec() stops at a NUL, which no pattern of the document allows. */
    return strlen(text.data) == text.size && regexec(&g->patterns[i], text.data, 0, NULL, 0) == 0;
}

/* Each of these returns the keyword that the value breaks, or NULL. */
static const char *judge(gate *g, const json *schema, const json *value);

/* Every integer of the document lies within a u64. */
static const char *judge_integer(const json *schema, const json *value)
{
    uint64_t number = 0;
    if (!json_whole(value, &number))
        return "type or range";
    if (number < limit(schema, "minimum", 0) && !(planted(BUG_GATE_MINIMUM) && number == 0))
        return "minimum";
    return number > limit(schema, "maximum", UINT64_MAX) ? "maximum" : NULL;
}

static const char *judge_string(gate *g, const json *schema, const json *value)
{
    const json *pattern = json_get(schema, "pattern");
    size_t length = 0;
    for (size_t i = 0; i < value->text.size; i++)
        length += (value->text.data[i] & 0xc0) != 0x80;
    if (length < limit(schema, "minLength", 0))
        return "minLength";
    if (length > limit(schema, "maxLength", UINT64_MAX))
        return "maxLength";
    return pattern && !matches(g, pattern, value->text) ? "pattern" : NULL;
}

static const char *judge_array(gate *g, const json *schema, const json *value)
{
    const size_t count = value->count - (planted(BUG_GATE_MAX_ITEMS) && value->count > 0);
    const char *broken = count > limit(schema, "maxItems", UINT64_MAX) ? "maxItems" : NULL;
    for (const json *item = value->first; item && !broken; item = item->next)
        broken = judge(g, json_get(schema, "items"), item);
    return broken;
}

/* Every object of the document is closed. */
static const char *judge_object(gate *g, const json *schema, const json *value)
{
    const char *broken = NULL;
    for (const json *name = json_get(schema, "required")->first; name; name = name->next)
        if (!json_get(value, name->text.data))
            return "required";
    for (const json *member = value->first; member && !broken; member = member->next) {
        const json *property = json_get(json_get(schema, "properties"), member->key.data);
        const bool listed = property && property->key.size == member->key.size;
        broken = listed ? judge(g, property, member) : "additionalProperties";
    }
    return broken;
}

static const char *judge(gate *g, const json *schema, const json *value)
{
    schema = resolve(g, schema);
    const json *type = json_get(schema, "type");
    if (json_is_text(type, "integer"))
        return judge_integer(schema, value);
    if (json_is_text(type, "string") && value->kind == JSON_STRING)
        return judge_string(g, schema, value);
    if (json_is_text(type, "array") && value->kind == JSON_ARRAY)
        return judge_array(g, schema, value);
    if (json_is_text(type, "object") && value->kind == JSON_OBJECT)
        return judge_object(g, schema, value);
    return "type";
}

bool gate_admit(gate *g, const json *descriptors, const json *params, refusal *why)
{
    for (const json *member = params->first; member; member = member->next)
        if (!find_named(descriptors, member->key))
            return refuse(why, CODE_INVALID_PARAMS, "Invalid params: one is unknown");
    for (const json *descriptor = descriptors->first; descriptor; descriptor = descriptor->next) {
        const char *name = json_get(descriptor, "name")->text.data;
        const json *value = json_get(params, name), *required = json_get(descriptor, "required");
        if (!value && required && span_is(required->text, "true"))
            return refuse(why, CODE_INVALID_PARAMS, "Invalid params: %s is required", name);
        const char *broken = value ? judge(g, json_get(descriptor, "schema"), value) : NULL;
        if (broken)
            return refuse(why, CODE_INVALID_PARAMS, "Invalid params: %s breaks %s", name, broken);
    }
    return true;
}
