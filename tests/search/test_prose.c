#include "search/generate/prose.h"
#include "support/texts.h"

/* The examples, each followed by a bar. */
static const char *examples_in(const char *prose)
{
    seam_values examples = {0};
    seam_buffer out = {0};
    seam_prose_add_examples(&test_arena, seam_bytes_of(prose), &examples);
    for (size_t i = 0; i < examples.count; i++) {
        seam_buffer_add(&out, examples.items[i]->bytes);
        seam_buffer_add_char(&out, '|');
    }
    return seam_buffer_finish(&out, &test_arena).data;
}

static void quotations_are_examples_and_apostrophes_are_not(void **state)
{
    (void)state;
    assert_string_equal(examples_in("Either \"a b\", `c+d` or \u201ce\u201d."), "a b|c+d|e|");
    assert_string_equal(examples_in("The user's name, or 'it's me' for one's own"), "it's me|");
    assert_string_equal(examples_in("Don't use the users' \"ids"), "");
}

static void a_cue_begins_a_list_that_ends_with_its_sentence(void **state)
{
    (void)state;
    assert_string_equal(examples_in("A delay, e.g. 5m, 1.5h or 2d. It is rounded."), "5m|1.5h|2d|");
    assert_string_equal(examples_in("A query (such as f(a)) to run"), "f(a)|");
    assert_string_equal(examples_in("Must be one of: low, high"), "low|high|");
    assert_string_equal(examples_in("Example: 'x', 'x', \"y\" and more"), "x|y|");
    assert_string_equal(examples_in("An unlikely leg, liked by none"), "");
    assert_string_equal(examples_in("e.g., "), "");
}

static void a_template_is_filled_in(void **state)
{
    (void)state;
    assert_string_equal(examples_in("The day (DD.MM.YYYY)."), "15.11.2024|");
    assert_string_equal(examples_in("In the form \"yyyy-mm-dd HH:MM:SS\""), "2024-11-15 12:11:56|");
    assert_string_equal(examples_in("Write the week as YYYY-Www."), "2024-W23|");
}

static void hosts_and_files_are_left_out(void **state)
{
    (void)state;
    assert_string_equal(
        examples_in("e.g. https://a/b, /var/lib, ~/notes, ../up, b.cd, me@b.cd, 1.2.3"), "1.2.3|");
    assert_string_equal(examples_in("such as 10.0.0.1, fe80::1, localhost:80 or a/b"), "a/b|");
}

static void a_long_text_gives_only_a_few(void **state)
{
    (void)state;
    assert_string_equal(examples_in("like a, b, c, d, e, f, g, h, i, j"), "a|b|c|d|e|f|g|h|");
    assert_string_equal(examples_in(seam_arena_printf(&test_arena, "%2000s 'a'", "")), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quotations_are_examples_and_apostrophes_are_not),
        cmocka_unit_test(a_cue_begins_a_list_that_ends_with_its_sentence),
        cmocka_unit_test(a_template_is_filled_in),
        cmocka_unit_test(hosts_and_files_are_left_out),
        cmocka_unit_test(a_long_text_gives_only_a_few),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
