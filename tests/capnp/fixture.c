#include "fixture.h"

#include "model/parse.h"
#include "model/print.h"
#include "os/tool.h"

seam_arena test_arena;

const seam_schema *load_with(seam_capnp_options options)
{
    options.file = seam_arena_printf(&test_arena, TEST_SOURCE_DIR "/%s", options.file);
    options.import_paths = (const char *[]){TEST_SOURCE_DIR "/include"};
    options.import_count = 1;
    seam_error err;
    const seam_schema *schema = seam_capnp_load(&test_arena, &options, &err);
    if (!schema)
        fail_msg("%s", err.message);
    return schema;
}

const seam_schema *load(const char *file, const char *root)
{
    return load_with((seam_capnp_options){.file = file, .root = root});
}

const seam_method *method_of(const seam_schema *schema, const char *name)
{
    const seam_method *method = seam_schema_method(schema, seam_bytes_of(name));
    if (!method)
        fail_msg("there is no method %s", name);
    return method;
}

const seam_value *parsed(const char *text)
{
    seam_error err;
    const seam_value *value = seam_parse_value(&test_arena, NULL, seam_bytes_of(text), &err);
    if (!value)
        fail_msg("%s: %s", text, err.message);
    return value;
}

const char *printed(const seam_value *value)
{
    if (!value)
        return "no value";
    seam_buffer text = {0};
    seam_print_value(&text, value);
    return seam_buffer_finish(&text, &test_arena).data;
}

void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("'%s' is not in '%s'", part, text ? text : "nothing");
}

bool includes(const seam_value *whole, const seam_value *part)
{
    if (!whole || whole->kind != part->kind || !seam_value_has_items(part))
        return seam_value_equal(whole, part);
    const bool is_list = part->kind == SEAM_VALUE_LIST;
    if (is_list && whole->count != part->count)
        return false;
    for (size_t i = 0; i < part->count; i++)
        if (!includes(is_list ? whole->items[i] : seam_value_field(whole, part->names[i]),
                      part->items[i]))
            return false;
    return true;
}

void assert_includes(const seam_value *whole, const char *part)
{
    if (!includes(whole, parsed(part)))
        fail_msg("expected %s\nbut got %s", part, printed(whole));
}

seam_bytes encoded(const seam_shape *shape, const seam_value *value)
{
    seam_error err;
    if (!seam_shape_fits(shape, value, &err))
        fail_msg("%s", err.message);
    seam_buffer out = {0}, links = {0};
    seam_capnp_builder builder;
    const size_t root = seam_capnp_start(&builder, &out);
    seam_capnp_encode(&builder, root, shape, value, &links);
    seam_capnp_finish(&builder);
    seam_buffer_free(&links);
    return seam_buffer_finish(&out, &test_arena);
}

seam_capnp_decoded take_decoded(seam_bytes *input, const seam_shape *shape, const char **fault)
{
    const seam_value *objects[4];
    for (uint32_t i = 0; i < SEAM_COUNT(objects); i++)
        objects[i] = seam_value_object(&test_arena, SEAM_VALUE_HOSTED, i);
    seam_capnp_message message;
    assert_true(seam_capnp_open(&message, *input));
    *input = seam_bytes_slice(*input, message.frame.size, input->size);
    const seam_capnp_object top = seam_capnp_top(&message);
    const seam_capnp_object root = seam_capnp_child(&top, 0);
    const seam_capnp_decoded result = seam_capnp_decode(
        &test_arena, &root, shape, (seam_capnp_objects){objects, SEAM_COUNT(objects)});
    if (fault)
        *fault = message.fault;
    else if (message.fault)
        fail_msg("%s", message.fault);
    return result;
}

const seam_value *decoded(seam_bytes message, const seam_shape *shape)
{
    const seam_capnp_decoded result = take_decoded(&message, shape, NULL);
    if (!result.value)
        fail_msg("%s", result.misfit ? result.misfit : "too big");
    return result.value;
}

seam_bytes converted(const char *conversion, const char *type, seam_bytes input)
{
    static const char imports[] = "-I" TEST_SOURCE_DIR "/include";
    static const char schema[] = TEST_SOURCE_DIR "/features.capnp";
    const char *argv[] = {"capnp", "convert", "--short", imports, conversion, type ? schema : NULL,
                          type,    NULL};
    seam_tool_result result;
    seam_error err;
    assert_true(seam_tool_run(&test_arena, argv, input, &result, &err));
    if (!result.succeeded)
        fail_msg("%s", result.diagnostics.data);
    return result.out;
}

seam_bytes frame_of(const uint64_t *words, size_t count)
{
    char *frame = seam_arena_alloc(&test_arena, count + 1, 8);
    seam_capnp_store_bytes(frame + 4, 4, count);
    for (size_t i = 0; i < count; i++)
        seam_capnp_store_bytes(frame + 8 * (i + 1), 8, words[i]);
    return (seam_bytes){frame, 8 * (count + 1)};
}

uint64_t to_struct(int32_t offset, uint16_t words, uint16_t pointers)
{
    return (uint32_t)offset << 2 | (uint64_t)words << 32 | (uint64_t)pointers << 48;
}

uint64_t to_list(int32_t offset, seam_capnp_elements elements, uint32_t count)
{
    return 1 | (uint32_t)offset << 2 | (uint64_t)elements << 32 | (uint64_t)count << 35;
}
