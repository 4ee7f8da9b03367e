/* What holds for every format. */
#include "payload/fixture.h"

#include "base/rng.h"
#include "model/expand.h"

static const seam_value *random_value(seam_rng *rng, const seam_shape *shape, size_t room);

static const seam_value *random_string(seam_rng *rng, const seam_shape *shape)
{
    static const size_t sizes[] = {0, 1, 2, 5, 252, 253};
    const bool text = shape->kind == SEAM_SHAPE_TEXT;
    const size_t size = shape->min == shape->max ? (size_t)shape->max : SEAM_PICK(rng, sizes);
    char *data = seam_arena_alloc(&test_arena, size + 1, 1);
    for (size_t i = 0; i < size; i++)
        data[i] = (char)seam_rng_below(rng, text ? 128 : 256);
    return seam_value_string(&test_arena, text ? SEAM_VALUE_TEXT : SEAM_VALUE_BYTES,
                             (seam_bytes){data, size});
}

static const seam_value *random_container(seam_rng *rng, const seam_shape *shape, size_t room)
{
    const seam_value *value = shape->kind == SEAM_SHAPE_LIST ? seam_value_list(&test_arena, NULL, 0)
                                                             : seam_value_empty_record();
    const size_t count = shape->fields
                             ? shape->field_count
                             : (size_t)shape->min + seam_rng_below(rng, SEAM_MIN(room, 3U));
    for (size_t i = 0; i < count; i++)
        value = seam_value_insert(
            &test_arena, value, i, shape->fields ? shape->fields[i].name : (seam_bytes){"abc", i},
            random_value(rng, shape->fields ? shape->fields[i].shape : shape->element, room - 1));
    return value;
}

static const seam_value *random_value(seam_rng *rng, const seam_shape *shape, size_t room)
{
    switch (shape->kind) {
    case SEAM_SHAPE_CHOICE:
        return random_value(rng, shape->options[seam_rng_below(rng, shape->option_count)], room);
    case SEAM_SHAPE_INTEGER: {
        /* JSON is sure of 53 bits only. */
        const unsigned bits = shape->wire ? 53 : shape->bits;
        return seam_value_integer(&test_arena,
                                  seam_int_wrap(seam_rng_next(rng), bits, shape->min < 0));
    }
    case SEAM_SHAPE_REAL:
        return seam_value_real(&test_arena, (double)seam_rng_next(rng) / 3e9, 64);
    case SEAM_SHAPE_TEXT:
    case SEAM_SHAPE_BYTES:
        return random_string(rng, shape);
    case SEAM_SHAPE_LIST:
    case SEAM_SHAPE_RECORD:
        return random_container(rng, shape, room);
    default:
        return seam_shape_plain(&test_arena, shape);
    }
}

static void random_values_decode_to_themselves(void **state)
{
    (void)state;
    size_t count;
    const seam_format *const *formats = seam_payload_formats(&count);
    seam_rng rng = {1};
    for (size_t run = 0; run < 300 * count; run++) {
        seam_arena_reset(&test_arena);
        const seam_format *format = formats[run % count];
        const seam_value *value = random_value(&rng, format->shape, 10);
        const seam_decoded decoded = format->decode(format, &test_arena, encoded(format, value));
        assert_int_equal(decoded.validity, SEAM_VALID);
        assert_true(seam_value_equal(decoded.value, value));
    }
}

static void the_plain_value_is_valid(void **state)
{
    (void)state;
    size_t count;
    const seam_format *const *formats = seam_payload_formats(&count);
    assert_int_equal(count, 7);
    for (size_t i = 0; i < count; i++) {
        const seam_value *plain = seam_shape_plain(&test_arena, formats[i]->shape);
        assert_string_equal(verdict(formats[i], encoded(formats[i], plain)), "valid");
    }
}

static void assert_measured(const seam_value *value)
{
    const seam_value *rebuilt = seam_value_repeat(&test_arena, value, 1);
    assert_true(value->weight == rebuilt->weight && value->depth == rebuilt->depth);
}

static void assert_initials_fit(const seam_shape *shape)
{
    seam_error err;
    if (shape->element)
        assert_initials_fit(shape->element);
    for (size_t i = 0; i < shape->field_count; i++) {
        assert_true(seam_shape_fits(shape->fields[i].shape, shape->fields[i].initial, &err));
        assert_measured(shape->fields[i].initial);
        assert_initials_fit(shape->fields[i].shape);
    }
}

static void every_field_has_a_sound_default(void **state)
{
    (void)state;
    assert_initials_fit(format_named("bitcoin-block")->shape);
    assert_initials_fit(format_named("bitcoin-outpoint")->shape);
}

static void near_misses_of_a_large_value_stay_few(void **state)
{
    (void)state;
    static const char *const subjects[][2] = {{"bitcoin-block", "{transactions: [{}] * 4000}"},
                                              {"json", "[0] * 100000"}};
    for (size_t i = 0; i < SEAM_COUNT(subjects); i++)
        assert_in_range(misses_of(format_named(subjects[i][0]), subjects[i][1]).count, 10, 200);
}

static void a_rule_that_means_nothing_is_an_error(void **state)
{
    (void)state;
    const seam_payload_rules deep = {.max_depth = 6000};
    const seam_format foreign = {.name = "mine"};
    seam_error err;
    assert_null(seam_payload_with_rules(&test_arena, format_named("hex"), deep, &err));
    assert_string_equal(err.message, "the format 'hex' has no rule 'max_depth'");
    assert_null(seam_payload_with_rules(&test_arena, format_named("json"), deep, &err));
    assert_string_equal(err.message, "'max_depth' can be at most 5000");
    assert_null(seam_payload_with_rules(&test_arena, &foreign, deep, &err));
    assert_string_equal(err.message, "only built-in formats take rules, and 'mine' is not one");
}

static void generic_near_misses_cut_extend_and_flip(void **state)
{
    (void)state;
    const seam_values misses = seam_payload_generic_near_misses(&test_arena, seam_bytes_of("bd"));
    const seam_value *wanted =
        value_of("[\"b\", \"bd\\x00\", \"\\x9dd\", \"\", \"cd\", \"b\\x9b\", \"be\"]");
    assert_string_equal(printed(seam_value_list(&test_arena, misses.items, misses.count)),
                        printed(wanted));
    assert_int_equal(seam_payload_generic_near_misses(&test_arena, (seam_bytes){0}).count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_values_decode_to_themselves),
        cmocka_unit_test(the_plain_value_is_valid),
        cmocka_unit_test(every_field_has_a_sound_default),
        cmocka_unit_test(near_misses_of_a_large_value_stay_few),
        cmocka_unit_test(a_rule_that_means_nothing_is_an_error),
        cmocka_unit_test(generic_near_misses_cut_extend_and_flip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
