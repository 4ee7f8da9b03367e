#include "base/text.h"
#include "support/texts.h"

static const char *through(void (*add)(seam_buffer *out, seam_bytes text), const char *text)
{
    seam_buffer out = {0};
    add(&out, seam_bytes_of(text));
    return seam_buffer_finish(&out, &test_arena).data;
}

static const char *shell_word(const char *word)
{
    seam_buffer out = {0};
    seam_text_add_shell_word(&out, word);
    return seam_buffer_finish(&out, &test_arena).data;
}

static void every_character_survives_utf8_and_no_surrogate_does(void **state)
{
    (void)state;
    seam_buffer out = {0};
    for (uint32_t point = 0; point <= 0x10ffff; point++, out.size = 0) {
        uint32_t decoded = 0;
        seam_utf8_encode(&out, point);
        const size_t length = seam_utf8_decode(seam_buffer_bytes(&out), &decoded);
        if (point >= 0xd800 && point <= 0xdfff)
            assert_int_equal(length, 0);
        else
            assert_true(length == out.size && decoded == point);
    }
    seam_buffer_free(&out);
}

static void overlong_cut_and_stray_bytes_are_not_utf8(void **state)
{
    (void)state;
    static const char *const wrong[] = {
        "\xc0\x80", "\xe0\x9f\xbf", "\xf0\x8f\xbf\xbf", "\xf4\x90\x80\x80", "\xe2\x82", "\x80",
        "\xc3(",    "\xff",
    };
    for (size_t i = 0; i < SEAM_COUNT(wrong); i++)
        assert_false(seam_utf8_valid(seam_bytes_of(wrong[i])));
    assert_true(seam_utf8_valid(seam_bytes_of("a\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80")));
}

static void a_cut_splits_no_character_and_stays_near_among_stray_bytes(void **state)
{
    (void)state;
    static const size_t cuts[] = {0, 1, 1, 1, 1, 5};
    for (size_t at = 0; at < SEAM_COUNT(cuts); at++)
        assert_int_equal(seam_utf8_cut("a\xf0\x9f\x98\x80z", at), cuts[at]);
    assert_int_equal(seam_utf8_cut("\x80\x80\x80\x80\x80\x80", 5), 2);
    assert_int_equal(seam_utf8_cut("\x80\x80", 1), 0);
}

static void a_stray_byte_is_seen_at_any_place_in_a_long_text(void **state)
{
    (void)state;
    char text[40];
    for (size_t at = 0; at + 1 < sizeof text; at++) {
        memset(text, 'a', sizeof text);
        text[at] = '\xc3';
        assert_false(seam_utf8_valid((seam_bytes){text, sizeof text}));
        text[at + 1] = '\xa9';
        assert_true(seam_utf8_valid((seam_bytes){text, sizeof text}));
        assert_false(seam_utf8_valid((seam_bytes){text, at + 1}));
    }
}

static void text_from_a_target_cannot_steer_the_terminal(void **state)
{
    (void)state;
    assert_string_equal(through(seam_text_add_visible, "\033[2J\r\xff"), "\\x1b[2J\\x0d\\xff");
    assert_string_equal(through(seam_text_add_visible, "\xc2\x9b"), "\\xc2\\x9b");
    assert_string_equal(through(seam_text_add_visible, "\xe2\x80\x8f"), "\\xe2\\x80\\x8f");
    assert_string_equal(through(seam_text_add_visible, "\xc3\xa9\t\n"), "\xc3\xa9\t\n");
}

static void shell_words_are_quoted_only_where_they_must_be(void **state)
{
    (void)state;
    assert_string_equal(shell_word("-bind=unix:{socket}"), "-bind=unix:{socket}");
    assert_string_equal(shell_word(""), "''");
    assert_string_equal(shell_word("it's $HOME"), "'it'\\''s $HOME'");
    assert_string_equal(shell_word("{a,b}"), "'{a,b}'");
    assert_string_equal(shell_word("{1..3}"), "'{1..3}'");
    assert_string_equal(shell_word("~"), "'~'");
}

static void the_gist_of_a_message_leaves_out_what_varies(void **state)
{
    (void)state;
    assert_string_equal(through(seam_text_add_gist, "no user 'bob' with id u-17\nat line 3"),
                        "no user # with id #");
    assert_string_equal(through(seam_text_add_gist, "can't open \"a b\""), "can't open #");
}

static void lines_end_in_lf_or_crlf_or_nothing(void **state)
{
    (void)state;
    seam_bytes rest = seam_bytes_skip_bom(seam_bytes_of("\xef\xbb\xbfone\r\n\ntwo"));
    assert_true(seam_bytes_is(seam_bytes_take_line(&rest), "one"));
    assert_true(seam_bytes_is(seam_bytes_take_line(&rest), ""));
    assert_true(seam_bytes_is(seam_bytes_take_line(&rest), "two"));
    assert_int_equal(rest.size, 0);
}

static void finding_bytes_looks_past_a_nul(void **state)
{
    (void)state;
    const seam_bytes haystack = SEAM_LITERAL("a\0ab");
    assert_int_equal(seam_bytes_find(haystack, seam_bytes_of("ab")), 2);
    assert_int_equal(seam_bytes_find(haystack, seam_bytes_of("abc")), SIZE_MAX);
}

static void an_error_takes_its_place_in_front(void **state)
{
    (void)state;
    seam_error err;
    seam_error_set(&err, "no field '%s'", "x");
    seam_error_prefix(&err, "%s:%d: ", "a.seam", 3);
    assert_string_equal(err.message, "a.seam:3: no field 'x'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_character_survives_utf8_and_no_surrogate_does),
        cmocka_unit_test(overlong_cut_and_stray_bytes_are_not_utf8),
        cmocka_unit_test(a_cut_splits_no_character_and_stays_near_among_stray_bytes),
        cmocka_unit_test(a_stray_byte_is_seen_at_any_place_in_a_long_text),
        cmocka_unit_test(text_from_a_target_cannot_steer_the_terminal),
        cmocka_unit_test(shell_words_are_quoted_only_where_they_must_be),
        cmocka_unit_test(the_gist_of_a_message_leaves_out_what_varies),
        cmocka_unit_test(lines_end_in_lf_or_crlf_or_nothing),
        cmocka_unit_test(finding_bytes_looks_past_a_nul),
        cmocka_unit_test(an_error_takes_its_place_in_front),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
