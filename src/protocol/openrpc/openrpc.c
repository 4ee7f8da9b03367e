/* An OpenRPC document as a schema. */
#include "protocol/openrpc/openrpc.h"

#include "model/judge.h"
#include "os/files.h"
#include "protocol/jsonrpc/service.h"
#include "json/read.h"

enum { MOST_PARAMS = 1000 };

typedef struct {
    seam_service *service;
    seam_arena *arena;
    seam_json_schemas *schemas;
    seam_params_form usual_form;
    const seam_value *near; /* the part of the document that is being read */
    seam_error err;         /* what is wrong with the method in hand */
} loader;

/* Scalars and empty values have no place of their own, so they go by that of what holds them. */
static void approach(loader *l, const seam_value *value)
{
    if (seam_value_has_items(value) && value->count > 0)
        l->near = value;
}

static bool fail(loader *l, const char *why)
{
    return SEAM_FAIL(&l->err, "%s: %s", seam_json_schemas_locate(l->schemas, l->near), why);
}

/* The object that `value`, a part of `outer`, is or refers to. */
static const seam_value *object_at(loader *l, const seam_value *outer, const seam_value *value)
{
    approach(l, outer);
    approach(l, value);
    if (!(value = seam_json_schemas_resolve(l->schemas, value, &l->err)))
        return NULL;
    approach(l, value);
    if (value->kind == SEAM_VALUE_RECORD)
        return value;
    fail(l, "it is not an object");
    return NULL;
}

static const seam_shape *shape_of(loader *l, seam_method *method, const char *part,
                                  const seam_value *descriptor)
{
    const seam_value *schema = seam_value_get(descriptor, "schema");
    if (!schema || (schema->kind != SEAM_VALUE_RECORD && schema->kind != SEAM_VALUE_BOOL)) {
        fail(l, schema ? "\"schema\" is no object or boolean" : "it has no \"schema\"");
        return NULL;
    }
    const char *caveat = NULL;
    const seam_shape *shape = seam_json_schemas_shape(l->schemas, schema, &caveat, &l->err);
    seam_service_warn(l->service, method, part, caveat);
    return shape;
}

static const seam_value *default_of(loader *l, const seam_value *descriptor,
                                    const seam_shape *shape)
{
    const seam_value *schema = seam_value_get(descriptor, "schema");
    const seam_value *value = seam_value_get(schema, "default");
    if (!value)
        value = seam_value_get(seam_json_schemas_resolve(l->schemas, schema, &l->err), "default");
    return value && seam_judge(l->arena, shape, value).validity == SEAM_VALID ? value : NULL;
}

static const seam_value *description_of(const seam_value *object)
{
    const seam_value *description = seam_value_get(object, "description");
    return description ? description : seam_value_get(object, "summary");
}

static bool read_param(loader *l, seam_method *method, const seam_value *descriptor,
                       seam_field *field)
{
    const seam_value *name = seam_member(descriptor, "name", SEAM_VALUE_TEXT);
    if (!name)
        return fail(l, "it has no \"name\"");
    field->name = name->bytes;
    field->required = seam_member_is_true(descriptor, "required");
    field->optional = !field->required;
    if (!(field->shape = shape_of(l, method, name->bytes.data, descriptor)))
        return false;
    field->initial = field->required ? NULL : default_of(l, descriptor, field->shape);
    field->description = description_of(descriptor);
    if (!field->description)
        field->description = description_of(seam_value_get(descriptor, "schema"));
    return true;
}

static bool read_params(loader *l, seam_method *method, const seam_value *object,
                        seam_signature *signature)
{
    const seam_value *params = seam_value_get(object, "params");
    if (!params)
        return true;
    if (params->kind != SEAM_VALUE_LIST)
        return fail(l, "\"params\" is not an array");
    if (params->count > MOST_PARAMS)
        return fail(l, seam_arena_printf(l->arena, "it has more than %d parameters", MOST_PARAMS));
    seam_field *fields = seam_arena_alloc(l->arena, params->count, sizeof *fields);
    for (size_t i = 0; i < params->count; i++) {
        const seam_value *descriptor = object_at(l, params, params->items[i]);
        if (!descriptor || !read_param(l, method, descriptor, &fields[i])) {
            seam_error_prefix(&l->err, "parameter %zu: ", i + 1);
            return false;
        }
        if (seam_shape_field(&(seam_shape){.fields = fields, .field_count = i}, fields[i].name))
            return fail(l, seam_arena_printf(l->arena, "two parameters are named '%s'",
                                             fields[i].name.data));
    }
    signature->fields = fields;
    signature->field_count = params->count;
    return true;
}

static bool read_form(loader *l, const seam_value *object, seam_params_form *form)
{
    static const char key[] = "paramStructure";
    if (!seam_value_get(object, key))
        *form = l->usual_form;
    else if (seam_member_is(object, key, "by-name"))
        *form = SEAM_FORM_NAMED;
    else if (seam_member_is(object, key, "by-position"))
        *form = SEAM_FORM_POSITIONAL;
    else if (seam_member_is(object, key, "either"))
        *form = SEAM_FORM_EITHER;
    else
        return fail(l, "\"paramStructure\" is not by-name, by-position or either");
    return true;
}

/* The default of "paramStructure" changed in OpenRPC 1.2.5. */
static seam_params_form usual_form_of(const seam_value *document)
{
    const seam_value *version = seam_member(document, "openrpc", SEAM_VALUE_TEXT);
    return version && strverscmp(version->bytes.data, "1.2.5") < 0 ? SEAM_FORM_POSITIONAL
                                                                   : SEAM_FORM_EITHER;
}

/* A method whose result cannot be judged is still worth calling. */
static void read_result(loader *l, seam_method *method, const seam_value *object)
{
    const seam_value *descriptor = object_at(l, object, seam_value_get(object, "result"));
    const seam_shape *shape = descriptor ? shape_of(l, method, "result", descriptor) : NULL;
    if (shape)
        method->results = shape;
    else
        seam_service_warn(l->service, method, "the result is not checked", l->err.message);
}

/* An example's name is only a label, so where it is no parameter's, its position says which. */
static const seam_value *args_of_pairing(loader *l, const seam_signature *signature,
                                         const seam_shape *shape, const seam_value *pairing)
{
    const seam_value *params = seam_member(pairing, "params", SEAM_VALUE_LIST);
    if (!params || params->count > signature->field_count)
        return NULL;
    const seam_value *args = seam_value_empty_record();
    for (size_t i = 0; i < params->count; i++) {
        const seam_value *example = object_at(l, params, params->items[i]);
        const seam_value *name = seam_member(example, "name", SEAM_VALUE_TEXT);
        const seam_value *value = seam_value_get(example, "value");
        const seam_field *field = name ? seam_shape_field(shape, name->bytes) : NULL;
        if (!value)
            return NULL;
        field = field && !field->off_schema ? field : &signature->fields[i];
        args = seam_value_with_field(l->arena, args, field->name, value);
    }
    return args;
}

static void read_examples(loader *l, const seam_method *method, const seam_value *object,
                          seam_shape *shape)
{
    const seam_value *pairings = seam_member(object, "examples", SEAM_VALUE_LIST);
    seam_values examples = {0};
    for (size_t i = 0; pairings && i < pairings->count; i++) {
        const seam_value *pairing = object_at(l, pairings, pairings->items[i]);
        const seam_value *args = args_of_pairing(l, method->layout, shape, pairing);
        if (!args)
            continue;
        /* Where a document contradicts itself, the example may be the half that is right. */
        seam_values *kept = seam_judge(l->arena, shape, args).validity == SEAM_VALID
                                ? &examples
                                : &shape->offenders;
        SEAM_PUSH(l->arena, kept->items, kept->count, args);
    }
    shape->examples = examples.items;
    shape->example_count = examples.count;
}

/* `object` is NULL if there is none, and `l->err` then says why. */
static void read_method(loader *l, const seam_value *object)
{
    seam_method *method =
        seam_service_add(l->service, &l->service->server, seam_value_get(object, "name"));
    if (object && method->skipped)
        fail(l, method->skipped);
    seam_signature signature = {.notifies = !seam_value_get(object, "result")};
    if (method->skipped || !read_form(l, object, &signature.form) ||
        !read_params(l, method, object, &signature)) {
        method->skipped = seam_arena_printf(l->arena, "%s", l->err.message);
        return;
    }
    method->description = description_of(object);
    read_examples(l, method, object, seam_service_sign(l->service, method, signature));
    if (!signature.notifies)
        read_result(l, method, object);
}

static const seam_value *read_document(seam_arena *arena, const char *path, seam_error *err)
{
    seam_bytes text;
    seam_json_fault fault;
    if (!seam_file_read(arena, path, &text, err))
        return NULL;
    const seam_value *document = seam_json_read(arena, seam_bytes_skip_bom(text), &fault);
    if (!document)
        seam_error_set(err, "%s:%zu:%zu: %s", path, fault.line, fault.column, fault.why);
    else if (!seam_member(document, "methods", SEAM_VALUE_LIST))
        seam_error_set(err, "%s:1: this is no OpenRPC document: it has no \"methods\" array", path);
    else
        return document;
    return NULL;
}

seam_schema *seam_openrpc_load(seam_arena *arena, const char *path, seam_framing framing,
                               seam_error *err)
{
    const seam_value *document = read_document(arena, path, err);
    if (!document)
        return NULL;
    loader l = {.service = SEAM_NEW(arena, seam_service),
                .arena = arena,
                .usual_form = usual_form_of(document)};
    seam_service_init(l.service, arena, framing);
    l.schemas = seam_service_open(l.service, document, path, SEAM_JSON_DRAFT_07);
    const seam_value *methods = seam_value_get(document, "methods");
    for (size_t i = 0; i < methods->count; i++)
        read_method(&l, object_at(&l, methods, methods->items[i]));
    return seam_service_finish(l.service);
}
