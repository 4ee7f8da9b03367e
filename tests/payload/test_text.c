/* The formats that are text: json and hex. */
#include "payload/fixture.h"

#include <jansson.h>

static const seam_payload_rules accepting = {SEAM_LAX_ACCEPTED, SEAM_LAX_ACCEPTED,
                                             SEAM_LAX_ACCEPTED, 0};
static const seam_payload_rules refusing = {SEAM_LAX_REFUSED, SEAM_LAX_REFUSED, SEAM_LAX_REFUSED,
                                            0};

static const char *json_read_as(const seam_format *format, const char *text)
{
    return printed(format->decode(format, &test_arena, seam_bytes_of(text)).value);
}

static void json_that_readers_differ_on_is_unknown_until_a_rule_says(void **state)
{
    (void)state;
    /* Valid, unknown or invalid: with no rules, with all accepted, and with all refused. */
    static const char *const cases[][2] = {
        {"{\"a\":[0.1,-0,1e308,9007199254740991,\"\\u0000\"]}", "vvv"},
        {"", "uvi"},
        {" ", "uui"},
        {"[] x", "uvi"},
        {"1.", "uvi"},
        {"01", "uvi"},
        {"\"\xc0\xaf\"", "uvi"},
        {"\"\xf7\xbf\xbf\xbf\"", "uvi"},
        {"\"\xff\"", "uui"},
        {"\"\xed\xa0\x80\"", "uui"},
        {"\"\\ud800\"", "uuu"},
        {"\xef\xbb\xbf[]", "uuu"},
        {"[{\"a\":0,\"\\u0061\":0}]", "uuu"},
        {"1e400", "uuu"},
        {"1e-400", "uuu"},
        {"9007199254740993", "uuu"},
        {"0.10000000000000000001", "uuu"},
        {"1000000000000000000000000000000", "uuu"},
        {"[01]", "iii"},
        {"[1.]", "iii"},
        {"[\"\xff\",]", "iii"},
        {"[1e400", "iii"},
    };
    const seam_format *formats[] = {format_named("json"), ruled("json", accepting),
                                    ruled("json", refusing)};
    for (size_t i = 0; i < SEAM_COUNT(cases); i++)
        for (size_t k = 0; k < SEAM_COUNT(formats); k++) {
            const char *found = verdict(formats[k], seam_bytes_of(cases[i][0]));
            if (*found != cases[i][1][k])
                fail_msg("%s under rules %zu is %s", cases[i][0], k, found);
        }
}

static void accepted_laxness_decodes_to_what_the_reader_gets(void **state)
{
    (void)state;
    const seam_format *lax = ruled("json", accepting);
    assert_string_equal(json_read_as(lax, ""), "null");
    assert_string_equal(json_read_as(lax, "[1] x"), "[1]");
    assert_string_equal(json_read_as(lax, "\"a\xc0\xafz\""), "\"a/z\"");
}

static const char *verdict_at_depth(const seam_format *format, unsigned depth)
{
    const char *nest = seam_arena_printf(&test_arena, "json nest(%u, [_], 0)", depth);
    return verdict(format, value_of(nest)->bytes);
}

static void a_stated_depth_is_an_exact_limit(void **state)
{
    (void)state;
    const seam_format *json = format_named("json");
    const seam_format *limited = ruled("json", (seam_payload_rules){.max_depth = 100});
    const seam_bytes bottomless = value_of("\"[\" * 100000")->bytes;
    assert_string_equal(verdict_at_depth(json, 31), "valid");
    assert_string_equal(verdict_at_depth(json, 32), "unknown: the nesting is too deep");
    assert_string_equal(verdict(json, bottomless), "unknown: the nesting is too deep");
    assert_string_equal(verdict_at_depth(limited, 100), "valid");
    assert_string_equal(verdict_at_depth(limited, 101), "invalid: the nesting is too deep");
    assert_string_equal(verdict(limited, bottomless), "invalid: the nesting is too deep");
}

static void json_near_misses_stand_around_powers_of_two_and_the_stated_depth(void **state)
{
    (void)state;
    static const size_t depths[] = {99, 100, 101, 63, 64, 65, 511, 512, 513, 4097};
    const seam_values misses =
        misses_of(ruled("json", (seam_payload_rules){.max_depth = 100}), "0");
    for (size_t i = 0; i < SEAM_COUNT(depths); i++) {
        const char *nest = seam_arena_printf(&test_arena, "json nest(%zu, [_], [])", depths[i] - 1);
        const seam_value *wanted = value_of(nest);
        size_t found = 0;
        for (size_t k = 0; k < misses.count; k++)
            found += seam_bytes_equal(misses.items[k]->bytes, wanted->bytes);
        assert_int_equal(found, 1);
    }
}

static void jansson_bears_out_the_verdict_on_each_json_near_miss(void **state)
{
    (void)state;
    const seam_format *json = ruled("json", refusing);
    const seam_values misses = misses_of(json, "{a: [1.5, \"\\u00e9\\n\", null], b: {}}");
    for (size_t i = 0; i < misses.count; i++) {
        const seam_bytes text = misses.items[i]->bytes;
        const char *ours = verdict(json, text);
        json_error_t error;
        json_t *theirs = json_loadb(text.data, text.size, JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
        /* jansson overlooks a raw NUL after a number, and cannot hold an escaped one in a name. */
        const bool excused = theirs ? memchr(text.data, 0, text.size) != NULL
                                    : json_error_code(&error) == json_error_null_byte_in_key;
        if (!excused && *ours == (theirs ? 'i' : 'v'))
            fail_msg("%.80s is %s", printed(misses.items[i]), ours);
        json_decref(theirs);
    }
    assert_true(count_verdicts(json, misses, "invalid") > misses.count / 2);
    assert_true(count_verdicts(json, misses, "valid") < misses.count / 10);
}

static void only_lower_case_pairs_are_surely_hex(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "valid"},
        {"00ff", "valid"},
        {"00FF", "unknown: a digit is in upper case"},
        {"0x00", "unknown: there is a 0x prefix"},
        {"00 ff\n", "unknown: there is white space"},
        {"0", "invalid: the number of digits is odd"},
        {"0xF", "invalid: the number of digits is odd"},
        {"0g", "invalid: a character is not a hex digit"},
        {"1x00", "invalid: a character is not a hex digit"},
        {"0x0x00", "invalid: a character is not a hex digit"},
    };
    const seam_format *hex = format_named("hex");
    const seam_values misses = misses_of(hex, "hex\"01ab\"");
    for (size_t i = 0; i < SEAM_COUNT(cases); i++) {
        assert_string_equal(verdict(hex, seam_bytes_of(cases[i][0])), cases[i][1]);
        assert_true(count_verdicts(hex, misses, cases[i][1]) > 0);
    }
    assert_int_equal(count_verdicts(hex, misses, "valid"), 1); /* the empty one */
    assert_string_equal(
        verdict(ruled("hex", (seam_payload_rules){.empty = SEAM_LAX_REFUSED}), seam_bytes_of("")),
        "invalid: it is empty");
}

static void hex_can_carry_another_payload(void **state)
{
    (void)state;
    assert_true(seam_bytes_is(value_of("hex json [1]")->bytes, "5b315d"));
    assert_true(seam_bytes_is(value_of("hex hex\"ab\" * 2")->bytes, "abab"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_that_readers_differ_on_is_unknown_until_a_rule_says),
        cmocka_unit_test(accepted_laxness_decodes_to_what_the_reader_gets),
        cmocka_unit_test(a_stated_depth_is_an_exact_limit),
        cmocka_unit_test(json_near_misses_stand_around_powers_of_two_and_the_stated_depth),
        cmocka_unit_test(jansson_bears_out_the_verdict_on_each_json_near_miss),
        cmocka_unit_test(only_lower_case_pairs_are_surely_hex),
        cmocka_unit_test(hex_can_carry_another_payload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
