#include "base/map.h"
#include "base/rng.h"
#include "support/texts.h"

static void arena_memory_is_zeroed_and_aligned_after_a_reset_too(void **state)
{
    (void)state;
    seam_arena arena = {0};
    seam_rng rng = {1};
    for (int i = 0; i < 300; i++) {
        const size_t size = 1 + seam_rng_below(&rng, i % 10 ? 100 : 300000);
        char *memory = seam_arena_alloc(&arena, size, 1);
        assert_int_equal((uintptr_t)memory % _Alignof(seam_int), 0);
        assert_true(memory[0] == 0 && memcmp(memory, memory + 1, size - 1) == 0);
        memset(memory, 0xff, size);
        if (seam_rng_one_in(&rng, 20))
            seam_arena_reset(&arena);
    }
    seam_arena_free(&arena);
    assert_int_equal(arena.used, 0);
}

static void pushed_arrays_keep_their_items_in_linear_space(void **state)
{
    (void)state;
    enum { COUNT = 100000 };
    seam_arena arena = {0};
    size_t *first = NULL, *second = NULL, first_count = 0, second_count = 0;
    for (size_t i = 0; i < COUNT; i++) {
        SEAM_PUSH(&arena, first, first_count, i);
        SEAM_PUSH(&arena, second, second_count, ~i);
    }
    for (size_t i = 0; i < COUNT; i++)
        assert_true(first[i] == i && second[i] == ~i);
    assert_in_range(arena.used, sizeof(size_t) * 2 * COUNT, sizeof(size_t) * 8 * COUNT);
    seam_arena_free(&arena);
}

static void copies_and_formatted_text_end_in_a_nul(void **state)
{
    (void)state;
    const seam_bytes copy = seam_arena_copy(&test_arena, (seam_bytes){"a\0bc", 3});
    assert_int_equal(copy.size, 3);
    assert_memory_equal(copy.data, "a\0b", 4);
    assert_string_equal(seam_arena_copy(&test_arena, (seam_bytes){0}).data, "");
    assert_int_equal(strlen(seam_arena_printf(&test_arena, "%100000d", 1)), 100000);
}

static void a_copied_array_is_its_own_and_may_be_empty(void **state)
{
    (void)state;
    uint32_t numbers[] = {7, 8, 9};
    const uint32_t *copy = seam_arena_copy_array(&test_arena, numbers, 3, sizeof *copy);
    numbers[2] = 0;
    assert_true(copy[0] == 7 && copy[1] == 8 && copy[2] == 9);
    const size_t used = test_arena.used;
    seam_arena_copy_array(&test_arena, NULL, 0, sizeof *copy);
    assert_int_equal(test_arena.used, used);
}

static void a_buffer_is_a_queue_of_bytes(void **state)
{
    (void)state;
    seam_buffer buffer = {0};
    assert_string_equal(seam_buffer_text(&buffer), "");
    seam_buffer_printf(&buffer, "%5000s", "id ");
    seam_buffer_add_hex(&buffer, (seam_bytes){"\x00\xfe", 2});
    seam_buffer_consume(&buffer, 4997);
    assert_string_equal(seam_buffer_text(&buffer), "id 00fe");
    assert_memory_equal(seam_buffer_extend(&buffer, 3), "\0\0\0", 3);
    assert_int_equal(seam_buffer_finish(&buffer, &test_arena).size, 10);
    assert_null(buffer.data);
}

static void a_map_agrees_with_an_array_through_puts_and_removals(void **state)
{
    (void)state;
    enum { KEYS = 500 };
    uint64_t expected[KEYS] = {0};
    size_t count = 0;
    seam_map map = {0};
    seam_rng rng = {2};
    for (uint64_t turn = 1; turn < 50000; turn++) {
        const size_t slot = seam_rng_below(&rng, KEYS);
        /* Keys that differ only in their high bits, with 0 among them. */
        const uint64_t key = (uint64_t)slot << 50;
        assert_int_equal(seam_map_number(&map, key), expected[slot]);
        assert_int_equal(seam_map_find(&map, key) != NULL, expected[slot] != 0);
        count -= expected[slot] != 0;
        expected[slot] = seam_rng_one_in(&rng, 2) ? turn : 0;
        count += expected[slot] != 0;
        if (expected[slot])
            seam_map_put(&map, key)->number = turn;
        else
            seam_map_remove(&map, key);
        assert_int_equal(map.count, count);
    }
    seam_map_clear(&map);
    assert_int_equal(seam_map_put(&map, 0)->number, 0);
    assert_int_equal(map.count, 1);
    seam_map_free(&map);
}

static void random_numbers_are_those_of_splitmix64(void **state)
{
    (void)state;
    seam_rng rng = {0};
    assert_int_equal(seam_rng_next(&rng), 0xe220a8397b1dcdafU);
    assert_int_equal(seam_rng_next(&rng), 0x6e789e6aa1b965f4U);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arena_memory_is_zeroed_and_aligned_after_a_reset_too),
        cmocka_unit_test(pushed_arrays_keep_their_items_in_linear_space),
        cmocka_unit_test(copies_and_formatted_text_end_in_a_nul),
        cmocka_unit_test(a_copied_array_is_its_own_and_may_be_empty),
        cmocka_unit_test(a_buffer_is_a_queue_of_bytes),
        cmocka_unit_test(a_map_agrees_with_an_array_through_puts_and_removals),
        cmocka_unit_test(random_numbers_are_those_of_splitmix64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
