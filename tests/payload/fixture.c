#include "payload/fixture.h"

#include "model/expand.h"
#include "model/parse.h"
#include "model/print.h"

seam_arena test_arena;

static seam_schema builtins(void)
{
    seam_schema schema = {0};
    schema.formats = seam_payload_formats(&schema.format_count);
    return schema;
}

const seam_format *format_named(const char *name)
{
    const seam_schema schema = builtins();
    const seam_format *format = seam_schema_format(&schema, seam_bytes_of(name));
    assert_non_null(format);
    return format;
}

const seam_format *ruled(const char *name, seam_payload_rules rules)
{
    seam_error err;
    const seam_format *format =
        seam_payload_with_rules(&test_arena, format_named(name), rules, &err);
    assert_non_null(format);
    return format;
}

const seam_value *expanded(const seam_value *value)
{
    const seam_value *concrete = seam_expand(&(seam_expander){.arena = &test_arena}, NULL, value);
    assert_non_null(concrete);
    return concrete;
}

const seam_value *value_of(const char *text)
{
    const seam_schema schema = builtins();
    seam_error err;
    const seam_value *value = seam_parse_value(&test_arena, &schema, seam_bytes_of(text), &err);
    if (!value)
        fail_msg("%s: %s", text, err.message);
    return expanded(value);
}

seam_bytes encoded(const seam_format *format, const seam_value *value)
{
    return expanded(seam_value_payload(&test_arena, format, value))->bytes;
}

const char *printed(const seam_value *value)
{
    seam_buffer out = {0};
    seam_print_value(&out, value);
    return seam_buffer_finish(&out, &test_arena).data;
}

const char *verdict(const seam_format *format, seam_bytes bytes)
{
    const seam_decoded decoded = format->decode(format, &test_arena, bytes);
    if (decoded.validity == SEAM_VALID) {
        assert_non_null(decoded.value);
        return "valid";
    }
    return seam_arena_printf(&test_arena, "%s: %s",
                             decoded.validity == SEAM_INVALID ? "invalid" : "unknown", decoded.why);
}

seam_values misses_of(const seam_format *format, const char *value)
{
    const seam_values misses = format->near_misses(format, &test_arena, value_of(value));
    for (size_t i = 0; i < misses.count; i++) {
        misses.items[i] = expanded(misses.items[i]);
        assert_true(seam_value_is_string(misses.items[i]));
    }
    return misses;
}

size_t count_verdicts(const seam_format *format, seam_values misses, const char *wanted)
{
    size_t count = 0;
    for (size_t i = 0; i < misses.count; i++)
        count +=
            seam_bytes_starts_with(seam_bytes_of(verdict(format, misses.items[i]->bytes)), wanted);
    return count;
}
