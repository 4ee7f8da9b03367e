#include "support/test.h"

#include "json/equal.h"
#include "json/read.h"

static seam_arena arena;

static const seam_value *json(const char *text)
{
    seam_json_fault fault;
    const seam_value *value = seam_json_read(&arena, seam_bytes_of(text), &fault);
    assert_non_null(value);
    return value;
}

static void assert_order(const seam_value *a, const seam_value *b, size_t rank_a, size_t rank_b)
{
    const int order = seam_json_compare_numbers(a, b);
    if ((order < 0) != (rank_a < rank_b) || (order > 0) != (rank_a > rank_b))
        fail_msg("rungs %zu and %zu compare as %d", rank_a, rank_b, order);
}

static void numbers_are_ordered_by_exact_value(void **state)
{
    (void)state;
    /* Rising, with equal numbers on one rung. */
    const seam_value *ladder = json(
        "[[-1e400, -10E+399], [-2, -2.0], [-1.5, -15e-1], [-1e-400],"
        " [0, -0, 0.000, 0e99, -0.0e-5], [1e-100000000000000000000000000000000000000000],"
        " [0.001, 1e-3, 0.0100e-1], [0.1], [0.10000000000000000000001], [1, 1.0, 10e-1, 0.1e01],"
        " [10.5, 105e-1], [100, 1e2, 100.00], [9007199254740992], [9007199254740993, "
        "9007199254740993.0],"
        " [999999999999999999999999999999], [1000000000000000000000000000000, 1e30],"
        " [1e99999999999999999999999999999999999999999],"
        " [1e100000000000000000000000000000000000000000, "
        "10e99999999999999999999999999999999999999999]]");
    for (size_t i = 0; i < ladder->count; i++)
        for (size_t k = 0; k < ladder->count; k++)
            for (size_t a = 0; a < ladder->items[i]->count; a++)
                for (size_t b = 0; b < ladder->items[k]->count; b++)
                    assert_order(ladder->items[i]->items[a], ladder->items[k]->items[b], i, k);
}

static void infinities_and_nan_have_their_places(void **state)
{
    (void)state;
    static const char *const rising[] = {"-inf", "-1e999", "0.0", "1e999", "inf", "nan"};
    for (size_t i = 0; i < SEAM_COUNT(rising); i++)
        for (size_t k = 0; k < SEAM_COUNT(rising); k++)
            assert_order(seam_value_string(&arena, SEAM_VALUE_NUMBER, seam_bytes_of(rising[i])),
                         seam_value_string(&arena, SEAM_VALUE_NUMBER, seam_bytes_of(rising[k])), i,
                         k);
}

static void order_and_earlier_duplicates_do_not_count_in_records(void **state)
{
    (void)state;
    const seam_value *twice = json("{\"a\": 0, \"b\": [1.0], \"a\": 2}");
    assert_true(seam_json_equal(twice, json("{\"b\": [1], \"a\": 2}")));
    assert_false(seam_json_equal(twice, json("{\"b\": [1], \"a\": 0}")));
    assert_true(seam_json_repeats_a_name(twice));
    assert_false(seam_json_repeats_a_name(json("{\"a\": 0, \"b\": 0, \"\": 0}")));
}

static void different_values_are_unequal(void **state)
{
    (void)state;
    const seam_value *all =
        json("[null, false, true, 0, 1, \"1\", \"\", [], [1], [1, 2], [2, 1], {},"
             " {\"a\": null}, {\"b\": null}, {\"a\": null, \"b\": null}]");
    for (size_t i = 0; i < all->count; i++)
        for (size_t k = 0; k < all->count; k++)
            assert_int_equal(seam_json_equal(all->items[i], all->items[k]), i == k);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_ordered_by_exact_value),
        cmocka_unit_test(infinities_and_nan_have_their_places),
        cmocka_unit_test(order_and_earlier_duplicates_do_not_count_in_records),
        cmocka_unit_test(different_values_are_unequal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
