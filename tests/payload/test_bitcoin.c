#include "payload/fixture.h"

#include "os/files.h"

#include <unistd.h>

#define ZERO_HASH "0000000000000000000000000000000000000000000000000000000000000000"
#define VERSION "02000000"
#define ONE_INPUT "01" ZERO_HASH "000000000000000000"
#define LOCKTIME "00000000"
#define WITNESSED "{inputs: [{script: hex\"51\", witness: [hex\"07\"]}], outputs: [{amount: -2}]}"

static seam_bytes unhex(const char *digits)
{
    return value_of(seam_arena_printf(&test_arena, "hex\"%s\"", digits))->bytes;
}

static void assert_encoding(const char *payload, const char *digits)
{
    assert_string_equal(printed(value_of(payload)),
                        printed(seam_value_string(&test_arena, SEAM_VALUE_BYTES, unhex(digits))));
}

static void published_transactions_encode_to_the_bytes_they_came_from(void **state)
{
    (void)state;
    const char *path = SEAM_DATA "/bitcoin/transactions.txt";
    if (access(path, R_OK) != 0)
        skip();
    const seam_format *tx = format_named("bitcoin-tx");
    seam_error err;
    seam_bytes text;
    size_t count = 0;
    assert_true(seam_file_read(&test_arena, path, &text, &err));
    for (; text.size > 0; count++) {
        const seam_bytes bytes =
            unhex(seam_arena_copy(&test_arena, seam_bytes_take_line(&text)).data);
        const seam_decoded decoded = tx->decode(tx, &test_arena, bytes);
        assert_int_equal(decoded.validity, SEAM_VALID);
        assert_true(seam_bytes_equal(encoded(tx, decoded.value), bytes));
    }
    assert_int_equal(count, 93);
}

static void fields_are_laid_out_in_order_and_little_endian(void **state)
{
    (void)state;
    assert_encoding("bitcoin-tx {}", VERSION ONE_INPUT "00" LOCKTIME);
    assert_encoding("bitcoin-tx " WITNESSED, VERSION "000101" ZERO_HASH "00000000015100000000"
                                                     "01feffffffffffffff00010107" LOCKTIME);
    assert_encoding("bitcoin-outpoint {index: 258}", ZERO_HASH "02010000");
    assert_encoding(
        "bitcoin-block {header: {version: -1, time: 1, bits: 2, nonce: 3}, transactions: [{}]}",
        "ffffffff" ZERO_HASH ZERO_HASH "01000000020000000300000001" VERSION ONE_INPUT
        "00" LOCKTIME);
    const seam_bytes header =
        value_of("bitcoin-header {previous: \"p\", merkle_root: \"m\"}")->bytes;
    assert_int_equal(header.size, 80);
    assert_true(header.data[4] == 'p' && header.data[36] == 'm');
}

static void a_hash_is_filled_up_or_cut_to_its_size(void **state)
{
    (void)state;
    assert_encoding("bitcoin-hash hex\"\"", ZERO_HASH);
    assert_encoding("bitcoin-hash hex\"00\" * 33", ZERO_HASH);
}

static void decoding_gives_every_field(void **state)
{
    (void)state;
    const seam_format *tx = format_named("bitcoin-tx");
    const seam_decoded decoded =
        tx->decode(tx, &test_arena, value_of("bitcoin-tx " WITNESSED)->bytes);
    const seam_value *full = value_of(
        "{version: 2, inputs: [{hash: hex\"00\" * 32, index: 0, script: hex\"51\", sequence: 0, "
        "witness: [hex\"07\"]}], outputs: [{amount: -2, script: hex\"\"}], locktime: 0}");
    assert_string_equal(printed(decoded.value), printed(full));
}

static void transactions_are_judged_as_bitcoin_core_reads_them(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {VERSION "0000" LOCKTIME, "valid"},
        {VERSION "0001" ONE_INPUT "000100" LOCKTIME, "valid"},
        {VERSION "0001" ONE_INPUT "0000" LOCKTIME, "invalid: superfluous witness"},
        {VERSION "00010000" LOCKTIME, "invalid: superfluous witness"},
        {VERSION "0003" ONE_INPUT "0000" LOCKTIME, "invalid: superfluous witness"},
        {VERSION "0003" ONE_INPUT "000100", "invalid: unknown transaction flags"},
        {VERSION "0002" ONE_INPUT "00" LOCKTIME, "invalid: unknown transaction flags"},
        {VERSION "fdfc00", "invalid: non-canonical length"},
        {VERSION "feffff0000", "invalid: non-canonical length"},
        {VERSION "ffffffffff00000000", "invalid: non-canonical length"},
        {VERSION "fdfd00", "invalid: end of data"},
        {VERSION "fe00000002", "invalid: end of data"},
        {VERSION "fe01000002", "invalid: size too large"},
        {VERSION "ff0000000001000000", "invalid: size too large"},
        {VERSION "0000" LOCKTIME "00", "unknown: more follows the value"},
        {VERSION "0001050000000000000000" LOCKTIME, "unknown: it has outputs but no inputs"},
        {"", "unknown: it is empty"},
    };
    for (size_t i = 0; i < SEAM_COUNT(cases); i++)
        assert_string_equal(verdict(format_named("bitcoin-tx"), unhex(cases[i][0])), cases[i][1]);
}

static void rules_settle_trailing_bytes_and_empty_input(void **state)
{
    (void)state;
    const seam_format *lax =
        ruled("bitcoin-hash", (seam_payload_rules){.trailing_bytes = SEAM_LAX_ACCEPTED,
                                                   .empty = SEAM_LAX_ACCEPTED});
    const seam_format *strict =
        ruled("bitcoin-hash",
              (seam_payload_rules){.trailing_bytes = SEAM_LAX_REFUSED, .empty = SEAM_LAX_REFUSED});
    const seam_decoded longer = lax->decode(lax, &test_arena, unhex(ZERO_HASH "ff"));
    const seam_decoded empty = lax->decode(lax, &test_arena, unhex(""));
    assert_true(longer.validity == SEAM_VALID && empty.validity == SEAM_VALID);
    assert_true(seam_bytes_equal(longer.value->bytes, unhex(ZERO_HASH)));
    assert_int_equal(empty.value->kind, SEAM_VALUE_NULL);
    assert_int_equal(encoded(lax, empty.value).size, 0);
    assert_string_equal(verdict(strict, unhex(ZERO_HASH "ff")), "invalid: more follows the value");
    assert_string_equal(verdict(strict, unhex("")), "invalid: it is empty");
}

static void each_length_and_boundary_of_a_transaction_has_its_near_misses(void **state)
{
    (void)state;
    /* Of inputs, the script, outputs, the script, the stack and its item. */
    enum { LENGTHS = 6 };
    static const size_t boundaries[] = {4, 5, 6, 7, 39, 43, 44, 45, 49, 50, 58, 59, 60, 61, 62};
    const seam_format *tx = format_named("bitcoin-tx");
    const seam_bytes whole = value_of("bitcoin-tx " WITNESSED)->bytes;
    const seam_values misses = misses_of(tx, WITNESSED);
    assert_int_equal(count_verdicts(tx, misses, "valid"), 0);
    assert_true(count_verdicts(tx, misses, "invalid: non-canonical") >= (size_t)3 * LENGTHS);
    assert_true(count_verdicts(tx, misses, "invalid: size too large") >= (size_t)4 * LENGTHS);
    for (size_t i = 0; i < SEAM_COUNT(boundaries); i++) {
        size_t found = 0;
        for (size_t k = 0; k < misses.count; k++)
            found +=
                seam_bytes_equal(misses.items[k]->bytes, seam_bytes_slice(whole, 0, boundaries[i]));
        assert_int_equal(found, 1);
    }
}

static void the_first_near_misses_are_each_of_another_kind(void **state)
{
    (void)state;
    static const char *const subjects[][2] = {{"bitcoin-tx", "{}"},
                                              {"bitcoin-tx", WITNESSED},
                                              {"bitcoin-block", "{transactions: [{}, {}]}"}};
    static const char *const kinds[] = {
        "invalid: end of data",
        "unknown: more follows the value",
        "unknown: it is empty",
        "invalid: non-canonical length",
        "invalid: size too large",
        "invalid: superfluous witness",
        "invalid: unknown transaction flags",
    };
    for (size_t i = 0; i < SEAM_COUNT(subjects); i++) {
        const seam_format *format = format_named(subjects[i][0]);
        const seam_values misses = misses_of(format, subjects[i][1]);
        for (size_t k = 0; k < SEAM_COUNT(kinds); k++)
            assert_string_equal(verdict(format, misses.items[k]->bytes), kinds[k]);
    }
}

static void a_count_that_lies_costs_no_memory(void **state)
{
    (void)state;
    const seam_format *tx = format_named("bitcoin-tx");
    seam_arena arena = {0};
    assert_int_equal(tx->decode(tx, &arena, unhex(VERSION "fe00000002")).validity, SEAM_INVALID);
    assert_true(arena.used < 4096);
    seam_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(published_transactions_encode_to_the_bytes_they_came_from),
        cmocka_unit_test(fields_are_laid_out_in_order_and_little_endian),
        cmocka_unit_test(a_hash_is_filled_up_or_cut_to_its_size),
        cmocka_unit_test(decoding_gives_every_field),
        cmocka_unit_test(transactions_are_judged_as_bitcoin_core_reads_them),
        cmocka_unit_test(rules_settle_trailing_bytes_and_empty_input),
        cmocka_unit_test(each_length_and_boundary_of_a_transaction_has_its_near_misses),
        cmocka_unit_test(the_first_near_misses_are_each_of_another_kind),
        cmocka_unit_test(a_count_that_lies_costs_no_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
