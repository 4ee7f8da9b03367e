#include "support/test.h"

#include "base/rng.h"
#include "json/any.h"
#include "json/read.h"
#include "json/write.h"

#include <jansson.h>

static seam_arena arena;
static seam_json_fault fault;

static const seam_value *read_json(const char *text)
{
    return seam_json_read(&arena, seam_bytes_of(text), &fault);
}

static const char *written(const seam_value *value)
{
    seam_buffer out = {0};
    assert_non_null(value);
    seam_json_write(&out, value);
    return seam_buffer_finish(&out, &arena).data;
}

static void spellings_order_and_duplicates_are_kept(void **state)
{
    (void)state;
    const char *text = "{\"b\":[18446744073709551615,18446744073709551616,1,1.0,-0,1E400],"
                       "\"a\\u0000b\":\"\\u0000\",\"b\":null,\"\":[true,false,{},[]]}";
    const seam_value *value = read_json(text);
    seam_error err;
    assert_string_equal(written(value), text);
    assert_true(seam_shape_fits(seam_json_any(), value, &err));
}

static void integers_end_at_thirty_digits(void **state)
{
    (void)state;
    const seam_int e15 = 1000000000000000;
    assert_true(read_json("-999999999999999999999999999999")->integer == 1 - e15 * e15);
    assert_int_equal(read_json("1000000000000000000000000000000")->kind, SEAM_VALUE_NUMBER);
    assert_int_equal(read_json("-0")->kind, SEAM_VALUE_NUMBER);
    assert_string_equal(read_json("[1e2]")->items[0]->bytes.data, "1e2");
}

static void the_value_borrows_nothing(void **state)
{
    (void)state;
    char text[] = "{\"name\":[\"text\",1.5]}";
    const seam_value *value = read_json(text);
    memset(text, 'x', sizeof text);
    assert_string_equal(written(value), "{\"name\":[\"text\",1.5]}");
}

static void a_lone_surrogate_is_kept_and_flagged(void **state)
{
    (void)state;
    assert_string_equal(read_json("\"\\ud83d\\ude00\"")->bytes.data, "\xf0\x9f\x98\x80");
    assert_int_equal(fault.quirks, 0);
    assert_string_equal(read_json("\"\\ud800\\u007a\"")->bytes.data, "\xed\xa0\x80z");
    assert_int_equal(fault.quirks, SEAM_JSON_LONE_SURROGATE);
    assert_string_equal(read_json("\"\\udc00\"")->bytes.data, "\xed\xb0\x80");
    assert_int_equal(fault.quirks, SEAM_JSON_LONE_SURROGATE);
}

static void what_lenient_libraries_take_is_refused(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "",
        " ",
        "NaN",
        "Infinity",
        "{'a':1}",
        "-01",
        "00",
        "1.",
        ".5",
        "+1",
        "1e",
        "-",
        "[1,]",
        "{\"a\":1,}",
        "[1] \"a",
        "\f1",
        "\v1",
        "/**/1",
        "\"\t\"",
        "\"\\x\"",
        "\"\\u12\"",
        "tru",
        "\"\xc0\xaf\"",
        "\"\xed\xa0\x80\"",
        "\"\xf4\x90\x80\x80\"",
        "\"\x80\"",
        "\xef\xbb\xbf[]",
    };
    for (size_t i = 0; i < SEAM_COUNT(texts); i++)
        if (read_json(texts[i]) || fault.kind != SEAM_JSON_MALFORMED)
            fail_msg("not refused: %s", texts[i]);
    assert_null(seam_json_read(&arena, (seam_bytes)SEAM_LITERAL("[1\0]"), &fault));
    assert_null(seam_json_read(&arena, (seam_bytes){0}, &fault));
}

static void a_fault_names_its_place_and_cause(void **state)
{
    (void)state;
    assert_null(read_json("{\r\n \"\xc3\xa9\" 1}"));
    assert_string_equal(fault.why, "expected ':'");
    assert_int_equal(fault.offset, 9);
    assert_int_equal(fault.line, 2);
    assert_int_equal(fault.column, 6);
}

static const seam_value *read_nest(size_t depth)
{
    char *text = seam_arena_alloc(&arena, 2 * depth + 1, 1);
    memset(text, '[', depth);
    memset(text + depth, ']', depth);
    return read_json(text);
}

static void limits_are_told_from_bad_json(void **state)
{
    (void)state;
    assert_true(seam_value_within_limits(read_nest(SEAM_MAX_DEPTH)));
    assert_null(read_nest(SEAM_MAX_DEPTH + 1));
    assert_int_equal(fault.kind, SEAM_JSON_TOO_DEEP);

    char *text = memset(seam_arena_alloc(&arena, SEAM_MAX_WEIGHT + 1, 1), 'a', SEAM_MAX_WEIGHT);
    text[0] = text[SEAM_MAX_WEIGHT - 1] = '"';
    for (size_t extra = 0; extra < 2; extra++) {
        assert_null(seam_json_read(&arena, (seam_bytes){text, SEAM_MAX_WEIGHT + extra}, &fault));
        assert_int_equal(fault.kind, SEAM_JSON_TOO_LARGE);
    }
}

static void assert_same(const seam_value *ours, json_t *theirs)
{
    static const json_type types[] = {
        [SEAM_VALUE_NULL] = JSON_NULL,    [SEAM_VALUE_BOOL] = JSON_FALSE,
        [SEAM_VALUE_INTEGER] = JSON_REAL, [SEAM_VALUE_NUMBER] = JSON_REAL,
        [SEAM_VALUE_TEXT] = JSON_STRING,  [SEAM_VALUE_LIST] = JSON_ARRAY,
        [SEAM_VALUE_RECORD] = JSON_OBJECT};
    const bool is_true = ours->kind == SEAM_VALUE_BOOL && ours->boolean;
    assert_int_equal(theirs ? (int)json_typeof(theirs) : -1,
                     is_true ? JSON_TRUE : types[ours->kind]);
    if (json_is_real(theirs))
        assert_true(seam_value_to_double(ours) == json_real_value(theirs));
    if (json_is_string(theirs))
        assert_true(seam_bytes_equal(
            ours->bytes, (seam_bytes){json_string_value(theirs), json_string_length(theirs)}));
    if (json_is_array(theirs))
        assert_int_equal(ours->count, json_array_size(theirs));
    for (size_t i = 0; i < json_array_size(theirs); i++)
        assert_same(ours->items[i], json_array_get(theirs, i));
    size_t distinct = 0;
    for (size_t i = 0; json_is_object(theirs) && i < ours->count; i++) {
        bool last = true;
        for (size_t k = i + 1; k < ours->count; k++)
            last &= !seam_bytes_equal(ours->names[i], ours->names[k]);
        if (last)
            assert_same(ours->items[i], json_object_get(theirs, ours->names[i].data));
        distinct += last;
    }
    assert_int_equal(distinct, json_object_size(theirs));
}

/* With no raw NUL, which jansson overlooks after a number. */
static seam_bytes mutant(seam_rng *rng)
{
    static const char *const seeds[] = {
        "{\"a\": [1, -2.5e+3, 0, true, null], \"b\": {\"c\": false, \"c\": {}}}",
        "[\"a\\n\\\"\\\\\\/\\b\\f\\r\\t\", \"\\u00e9\\ud83d\\ude00\\u0000\", []]",
        "\"\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80\xed\x9f\xbf\xf4\x8f\xbf\xbf\"",
        " -10.25E-2\r\n\t",
    };
    static const char alphabet[] =
        "{}[]\",:\\u0123456789abdcefE+-. \n\f\x1f\x7f\x80\x90\xa0\xc0\xe0\xf0";
    const seam_value *text = seam_value_text(&arena, seam_bytes_of(SEAM_PICK(rng, seeds)));
    for (size_t edits = seam_rng_below(rng, 4); edits > 0; edits--) {
        const seam_bytes patch = {&alphabet[seam_rng_below(rng, sizeof alphabet - 1)],
                                  seam_rng_below(rng, 2)};
        const size_t at = seam_rng_below(rng, text->bytes.size);
        text = seam_value_patch(&arena, text, at, seam_rng_below(rng, 2), patch);
    }
    return text->bytes;
}

static void jansson_agrees_on_mutated_texts(void **state)
{
    (void)state;
    enum { RUNS = 50000 };
    seam_rng rng = {1};
    size_t accepted = 0, refused = 0;
    for (size_t run = 0; run < RUNS; run++) {
        seam_arena_reset(&arena);
        const seam_bytes text = mutant(&rng);
        const seam_value *ours = seam_json_read(&arena, text, &fault);
        json_error_t error;
        json_t *theirs =
            json_loadb(text.data, text.size,
                       JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &error);
        const bool past_its_limits =
            !theirs && (json_error_code(&error) == json_error_numeric_overflow ||
                        json_error_code(&error) == json_error_null_byte_in_key);
        if (!past_its_limits && (ours && !fault.quirks) != (theirs != NULL))
            fail_msg("only %s takes %s", theirs ? "jansson" : "Seam", text.data);
        if (ours && theirs)
            assert_same(ours, theirs);
        accepted += theirs != NULL;
        refused += ours == NULL;
        json_decref(theirs);
    }
    assert_true(accepted > RUNS / 4 && refused > RUNS / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_order_and_duplicates_are_kept),
        cmocka_unit_test(integers_end_at_thirty_digits),
        cmocka_unit_test(the_value_borrows_nothing),
        cmocka_unit_test(a_lone_surrogate_is_kept_and_flagged),
        cmocka_unit_test(what_lenient_libraries_take_is_refused),
        cmocka_unit_test(a_fault_names_its_place_and_cause),
        cmocka_unit_test(limits_are_told_from_bad_json),
        cmocka_unit_test(jansson_agrees_on_mutated_texts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
