#include "report/details.h"
#include "report/markup.h"
#include "support/texts.h"

static void markup_and_unprintable_bytes_become_text(void **state)
{
    (void)state;
    static const char raw[] = "<a b='c' d=\"e\">&amp;]]>\0\033\r\xff\xef\xbf\xbe\xed\xa0\x80é\t\n";
    seam_buffer out = {0};
    seam_markup_add(&out, (seam_bytes)SEAM_LITERAL(raw));
    assert_string_equal(seam_buffer_text(&out),
                        "&lt;a b=&#39;c&#39; d=&quot;e&quot;&gt;&amp;amp;]]&gt;"
                        "\\x00\\x1b\\x0d\\xff\\xef\\xbf\\xbe\\xed\\xa0\\x80é\t\n");
    seam_buffer_free(&out);
}

static void a_long_text_is_cut_between_characters(void **state)
{
    (void)state;
    seam_buffer text = {0};
    for (int i = 0; i < 10000; i++)
        seam_buffer_add_text(&text, "€");
    const char *cut = seam_details_abridge(&test_arena, seam_buffer_bytes(&text));
    assert_contains(cut, "€\n... and 13617 more bytes");
    assert_string_equal(seam_details_abridge(&test_arena, seam_bytes_of("a\nb\n")), "a\nb");
    seam_buffer_free(&text);
}

static void a_command_spells_unprintable_bytes_for_the_shell(void **state)
{
    (void)state;
    assert_string_equal(seam_details_command(&test_arena, "seam 'é \n' 'a\033b'"),
                        "seam 'é \n' 'a'\"$(printf '\\033')\"'b'");
}

static const char *source_of(const char *message, const char *report)
{
    const seam_finding finding = {.message = message, .report = seam_bytes_of(report)};
    const seam_source_line place = seam_details_source(&test_arena, &finding);
    return place.file ? seam_arena_printf(&test_arena, "%s@%lu", place.file, place.line) : "none";
}

static void the_report_gives_the_path_of_the_line_that_the_message_blames(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"SEGV in f (a.c:8)", "    #0 g /x/data.c:8\n    #1 h /y/a.c:80\n    #2 f /z/a.c:8\n",
         "/z/a.c@8"},
        {"SEGV in f (a.c:8)", "    #0 operator/ /my code/a.c:8\n", "/my code/a.c@8"},
        {"SEGV in f (a.c:8)", "    #0 f ./src/a.c:8\n", "./src/a.c@8"},
        {"assert (b.c:1) (a.c:8)", "p: a.c:8: failed\n    #3 f /z/a.c:8\n", "/z/a.c@8"},
        {"KeyError (s.py:3)", "  File \"/srv/s.py\", line 3, in f\n", "/srv/s.py@3"},
        {"TypeError (s.js:3)", "    at f (file:///srv/s.js:3:9)\n", "/srv/s.js@3"},
        {"panic (main.rs:3)", "thread 'main' panicked at src/main.rs:3:5:\n", "src/main.rs@3"},
        {"SEGV in f (a.c:8)", "", "none"},
        {"SEGV in f (a.c:0)", "    #0 f /z/a.c:0\n", "none"},
        {"SEGV in f (server+0x12) (", "    #0 f /z/a.c:8\n", "none"},
    };
    for (size_t i = 0; i < SEAM_COUNT(cases); i++)
        assert_string_equal(source_of(cases[i][0], cases[i][1]), cases[i][2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(markup_and_unprintable_bytes_become_text),
        cmocka_unit_test(a_long_text_is_cut_between_characters),
        cmocka_unit_test(a_command_spells_unprintable_bytes_for_the_shell),
        cmocka_unit_test(the_report_gives_the_path_of_the_line_that_the_message_blames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
