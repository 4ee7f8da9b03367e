#include "protocol/mcp/tools.h"

#include "protocol/mcp/content.h"
#include "json/any.h"
#include "json/read.h"

#include <assert.h>

#define ANY (&seam_json_any_shape)

const seam_shape *seam_mcp_shape(seam_service *service, seam_method *method, const char *part,
                                 const seam_value *schema, seam_error *err)
{
    const char *caveat = NULL;
    const seam_shape *shape = seam_json_schemas_shape(
        seam_service_open(service, schema, NULL, SEAM_JSON_DRAFT_2020), schema, &caveat, err);
    seam_service_warn(service, method, part, caveat);
    return shape;
}

static void add_records(seam_arena *arena, seam_values *to, const seam_value *const *values,
                        size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (values[i]->kind == SEAM_VALUE_RECORD)
            SEAM_PUSH(arena, to->items, to->count, values[i]);
}

/* Arguments are one record. Where the schema offers several, that has the fields of them all, and
 * each gives an example. */
void seam_mcp_sign(seam_service *service, seam_method *method, seam_signature signature)
{
    const seam_shape *input = signature.whole;
    seam_arena *arena = service->arena;
    const bool several = input->kind == SEAM_SHAPE_CHOICE;
    seam_field *fields = NULL;
    size_t count = 0;
    seam_values examples = {0}, offenders = {0};
    const seam_shape *element = NULL;
    add_records(arena, &examples, input->examples, input->example_count);
    add_records(arena, &offenders, input->offenders.items, input->offenders.count);
    for (size_t i = 0; i < (several ? input->option_count : 1); i++) {
        const seam_shape *option = several ? input->options[i] : input;
        if (option->kind != SEAM_SHAPE_RECORD)
            continue;
        element = element ? element : option->element;
        if (several && option->field_count > 0)
            add_records(arena, &examples, (const seam_value *[]){seam_shape_plain(arena, option)},
                        1);
        for (size_t k = 0; k < option->field_count; k++) {
            seam_field field = option->fields[k];
            field.required &= !several;
            field.optional = !field.required;
            if (!several || !seam_shape_field(&(seam_shape){.fields = fields, .field_count = count},
                                              field.name))
                SEAM_PUSH(arena, fields, count, field);
        }
    }
    signature.fields = fields;
    signature.field_count = count;
    signature.is_wrapped = true;
    seam_shape *shape = seam_service_sign(service, method, signature);
    shape->examples = examples.items;
    shape->example_count = examples.count;
    shape->offenders = offenders;
    shape->narrow = input->narrow || several;
    shape->element = element ? element : ANY;
}

seam_mcp_service *seam_mcp_service_new(seam_arena *arena, seam_framing framing, bool is_modern,
                                       seam_mcp_terms terms)
{
    seam_mcp_service *mcp = SEAM_NEW(arena, seam_mcp_service);
    *mcp = (seam_mcp_service){.is_modern = is_modern, .terms = terms};
    seam_service_init(&mcp->rpc, arena, framing);
    mcp->rpc.has_batches = terms.has_batches;
    mcp->rpc.schema.has_progress = true;
    mcp->rpc.has_sdk = mcp->rpc.wraps_params = true;
    return mcp;
}

seam_method *seam_mcp_add_tool(seam_mcp_service *mcp, const seam_value *tool)
{
    seam_service *service = &mcp->rpc;
    seam_method *method = seam_service_add(service, &service->server, seam_value_get(tool, "name"));
    const seam_value *input_schema = seam_member(tool, "inputSchema", SEAM_VALUE_RECORD);
    const seam_value *output_schema = seam_member(tool, "outputSchema", SEAM_VALUE_RECORD);
    seam_error err;
    seam_error_set(&err, "it is missing or no object");
    const seam_shape *input =
        input_schema ? seam_mcp_shape(service, method, "inputSchema", input_schema, &err) : NULL;
    if (!input && !method->skipped)
        method->skipped = seam_arena_printf(service->arena, "inputSchema: %s", err.message);
    const seam_value *execution = mcp->terms.has_tasks ? seam_value_get(tool, "execution") : NULL;
    seam_mcp_sign(
        service, method,
        (seam_signature){.listed = tool,
                         .whole = input ? input : ANY,
                         .is_task = seam_member_is(execution, "taskSupport", "required"),
                         .may_be_task = seam_member_is(execution, "taskSupport", "optional")});
    const seam_shape *output =
        output_schema ? seam_mcp_shape(service, method, "outputSchema", output_schema, &err) : NULL;
    if (output_schema && !output)
        seam_service_warn(service, method, "structuredContent is not checked", err.message);
    method->results =
        seam_mcp_tool_result_shape(service->arena, output, !mcp->terms.predates_output);
    method->changes_nothing =
        seam_member_is_true(seam_value_get(tool, "annotations"), "readOnlyHint");
    method->is_idempotent =
        seam_member_is_true(seam_value_get(tool, "annotations"), "idempotentHint");
    method->is_lenient = true;
    method->description = seam_value_get(tool, "description");
    const seam_field *task = seam_shape_field(method->params, seam_bytes_of("@task"));
    method->task_switch = task && task->off_schema ? task : NULL;
    return method;
}

const seam_value *seam_mcp_own_json(seam_arena *arena, const char *text)
{
    const size_t size = strlen(text);
    char *json = seam_arena_alloc(arena, size + 1, 1);
    for (size_t i = 0; i < size; i++)
        json[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    seam_json_fault fault;
    const seam_value *value = seam_json_read(arena, (seam_bytes){json, size}, &fault);
    assert(value);
    return value;
}

const seam_shape *seam_mcp_own_shape(seam_service *service, seam_method *method, const char *text)
{
    seam_error err;
    const seam_shape *shape = seam_mcp_shape(service, method, method->name,
                                             seam_mcp_own_json(service->arena, text), &err);
    assert(shape);
    return shape;
}
