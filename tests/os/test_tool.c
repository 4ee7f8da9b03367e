#include "os/tool.h"
#include "support/texts.h"

static void a_tool_gives_its_output_diagnostics_and_status(void **state)
{
    (void)state;
    const char *const argv[] = {"sh", "-c", "echo out; echo trouble >&2; exit 3", NULL};
    seam_tool_result result;
    seam_error err;
    assert_true(seam_tool_run(&test_arena, argv, (seam_bytes){0}, &result, &err));
    assert_false(result.succeeded);
    assert_string_equal(result.out.data, "out\n");
    assert_string_equal(result.diagnostics.data, "trouble\n");
}

static void more_input_than_a_pipe_holds_is_no_trouble_read_or_unread(void **state)
{
    (void)state;
    const seam_bytes input = seam_bytes_of(seam_arena_printf(&test_arena, "%1000000d", 7));
    seam_tool_result result;
    seam_error err;
    assert_true(seam_tool_run(&test_arena, (const char *[]){"cat", NULL}, input, &result, &err));
    assert_true(result.succeeded && seam_bytes_equal(result.out, input));
    assert_true(seam_tool_run(&test_arena, (const char *[]){"true", NULL}, input, &result, &err));
    assert_true(result.succeeded);
}

static void a_missing_tool_is_named(void **state)
{
    (void)state;
    const char *const argv[] = {"seam-no-such-tool", NULL};
    seam_tool_result result;
    seam_error err;
    assert_false(seam_tool_run(&test_arena, argv, (seam_bytes){0}, &result, &err));
    assert_contains(err.message, "seam-no-such-tool");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tool_gives_its_output_diagnostics_and_status),
        cmocka_unit_test(more_input_than_a_pipe_holds_is_no_trouble_read_or_unread),
        cmocka_unit_test(a_missing_tool_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
