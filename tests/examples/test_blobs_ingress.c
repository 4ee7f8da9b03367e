/* What no reply of the blob service shows about its ingress functions. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "ranges.h"
#include "support/test.h"
#include "token.h"

/* The linker sends the service's allocations through these. */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);

static size_t allocations;

void *__wrap_malloc(size_t size)
{
    allocations++;
    return __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    allocations++;
    return __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size)
{
    allocations++;
    return __real_realloc(memory, size);
}

static bool parse_token(const char *text, size_t size, pin_token *token, refusal *why)
{
    return token_parse(&(json){.kind = JSON_STRING, .text = {text, size}}, token, why);
}

static bool parse_ranges(const char *text, uint64_t bound, refusal *why)
{
    range_list ranges;
    json_tree tree = json_parse(text, strlen(text));
    assert_non_null(tree.root);
    const bool accepted = ranges_parse(tree.root, bound, &ranges, why);
    free(ranges.items);
    json_free(&tree);
    return accepted;
}

static void a_token_of_1_mib_is_refused_before_anything_is_decoded_or_allocated(void **state)
{
    (void)state;
    const size_t size = 1 << 20, before = allocations;
    char *unreadable = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pin_token token;
    refusal why;
    assert_true(unreadable != MAP_FAILED);

    assert_false(parse_token(unreadable, size, &token, &why));

    assert_string_equal(why.text, "token must be 64 bytes long, not 1048576");
    assert_int_equal(allocations, before);
    munmap(unreadable, size);

    assert_true(parse_ranges("{\"ranges\": []}", 0, &why));
    assert_true(allocations > before); /* so the count does see the service's allocations */
}

static void a_printed_token_parses_to_the_same_bytes_in_either_case(void **state)
{
    (void)state;
    for (size_t first = 0; first < 256; first++) {
        pin_token token, parsed;
        char digits[TOKEN_DIGITS + 1];
        refusal why;
        for (size_t i = 0; i < TOKEN_SIZE; i++)
            token.bytes[i] = (uint8_t)(first + 37 * i);
        token_print(&token, digits);

        assert_true(parse_token(digits, strlen(digits), &parsed, &why));
        assert_memory_equal(&parsed, &token, sizeof token);

        for (size_t i = 0; i < TOKEN_DIGITS; i++)
            digits[i] = (char)toupper(digits[i]);
        assert_true(parse_token(digits, strlen(digits), &parsed, &why));
        assert_memory_equal(&parsed, &token, sizeof token);
    }
}

static void the_bound_on_ranges_is_the_callers(void **state)
{
    (void)state;
    const char *seven = "{\"ranges\": [{\"offset\": 9, \"len\": 3}, {\"offset\": 0, \"len\": 4}]}";
    const char *most = "{\"ranges\": [{\"offset\": 0, \"len\": 18446744073709551615}]}";
    refusal why;
    assert_true(parse_ranges(seven, 7, &why));
    assert_false(parse_ranges(seven, 6, &why));
    assert_string_equal(why.text, "the ranges ask for 7 bytes, over the bound of 6");
    assert_true(parse_ranges(most, UINT64_MAX, &why));
    assert_false(parse_ranges(most, UINT64_MAX - 1, &why));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_token_of_1_mib_is_refused_before_anything_is_decoded_or_allocated),
        cmocka_unit_test(a_printed_token_parses_to_the_same_bytes_in_either_case),
        cmocka_unit_test(the_bound_on_ranges_is_the_callers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
