#include "check/check.h"
#include "support/shop.h"

static seam_failures failures_in(const seam_play *play)
{
    seam_failures failures;
    seam_error err;
    seam_checker checker = {0};
    assert_true(seam_check(&checker, (seam_evidence){.play = play}, &failures, &err));
    seam_checker_free(&checker);
    return failures;
}

static const seam_failure *assert_fails(const char *steps, const char *check, const char *message)
{
    const seam_failures failures = failures_in(shop_replay(steps));
    assert_int_equal(failures.count, 1);
    assert_string_equal(failures.items[0].check, check);
    assert_contains(failures.items[0].message, message);
    return &failures.items[0];
}

static void assert_passes(const char *steps)
{
    const seam_failures failures = failures_in(shop_replay(steps));
    if (failures.count > 0)
        fail_msg("%s: %s", failures.items[0].check, failures.items[0].message);
}

static uint64_t key_of(const char *steps)
{
    const seam_failures failures = failures_in(shop_replay(steps));
    assert_int_equal(failures.count, 1);
    return seam_failure_key(&failures.items[0]);
}

static void a_refusal_and_a_skipped_step_are_no_failures(void **state)
{
    (void)state;
    assert_passes("$1 = root.open(name: \"no\")\n$1.cart.close()\nroot.@unknown(method: 99)");
}

static void a_crash_is_blamed_on_the_oldest_unanswered_call(void **state)
{
    (void)state;
    assert_fails("root.ping()\nstart root.fail(how: crash)\nroot.open()", "crash",
                 "SIGSEGV, during Shop.fail");
    assert_fails("raw \"x\"\nroot.fail(how: crash)", "crash", "SIGSEGV");
}

static void a_clean_exit_is_a_crash_unless_the_input_was_malformed(void **state)
{
    (void)state;
    assert_fails("root.fail(how: exit)", "crash", "exit status 0");
    assert_passes("root.open(name: hex\"61\")\nroot.fail(how: exit)");
}

static void a_hang_is_a_call_with_no_answer_that_seam_did_not_hold_up(void **state)
{
    (void)state;
    assert_fails("start root.fail(how: hang)\nroot.ping()", "hang", "Shop.fail got no answer");
    assert_passes("root.watch(listener: &1)\non &1.changed: stall");
}

static void too_much_memory_needs_its_own_proof_and_a_leak_needs_an_exit(void **state)
{
    (void)state;
    const seam_failure *bloat = assert_fails("root.fail(how: bloat)", "memory", "too much memory");
    assert_true(bloat->needs_own_proof && bloat->gradual && !bloat->at_exit);
    const seam_failure *leak = assert_fails("root.fail(how: leak)", "memory", "when asked to exit");
    assert_true(leak->at_exit && !leak->gradual);
    assert_passes("root.fail(how: none)");
}

static void a_breach_of_the_protocol_counts_unless_raw_bytes_came_first(void **state)
{
    (void)state;
    assert_fails("root.fail(how: violate)", "protocol", "a Return for question 1");
    assert_passes("raw \"x\"\nroot.fail(how: violate)");
}

static void hanging_up_on_a_valid_call_breaks_the_protocol(void **state)
{
    (void)state;
    assert_fails("root.fail(how: hangUp)", "protocol", "closed the connection during Shop.fail");
    assert_passes("root.fail(how: hangUp, @words: 9)");
}

static void a_result_must_fit_its_schema_unless_seam_sent_a_misfit_first(void **state)
{
    (void)state;
    assert_fails("root.fail(how: misfit)", "result-schema", "the results of Shop.fail");
    assert_passes("root.place(order: \"a\")\nroot.fail(how: misfit)");
}

static void expectations_that_hold_are_no_failures(void **state)
{
    (void)state;
    assert_passes("$1 = root.open()\nexpect $1 ok\nexpect $1.id == 1001\nexpect $1 == {id: 1001}\n"
                  "$2 = start root.open(name: \"no\")\nexpect $2 error\nexpect $2 error \"taken\"\n"
                  "$3 = root.place(order: {large: $1.id, colour: green, counts: [1, 1]})\n"
                  "expect $3.order == {large: $1.id, colour: green, counts: [1] * 2}");
}

static void an_expectation_that_does_not_hold_says_what_came_instead(void **state)
{
    (void)state;
    assert_fails("$1 = root.open(name: \"no\")\nexpect $1 ok", "contract", "that name is taken");
    assert_fails("$1 = root.open(name: \"no\")\nexpect $1 error \"full\"", "contract", "taken");
    assert_fails("$1 = root.open()\nexpect $1 error", "contract", "Shop.open succeeded");
    assert_fails("$1 = root.open()\nexpect $1.id == 7", "contract", "it is 1001");
    assert_fails("$1 = root.open()\nexpect $1 == {id: 7}", "contract", "1001");
    assert_fails("$1 = root.place(order: {counts: [1, 2]})\nexpect $1.order.counts == [1]",
                 "contract", "it is [1, 2]");
}

static void an_expectation_on_a_skipped_call_does_not_pass_in_silence(void **state)
{
    (void)state;
    assert_fails("$1 = root.open(name: \"no\")\n$2 = $1.cart.add()\nexpect $2 error", "contract",
                 "the call was not made");
}

static void one_cause_has_one_key_whatever_led_up_to_it(void **state)
{
    (void)state;
    assert_int_equal(key_of("root.fail(how: crash)"), key_of("root.ping()\nroot.fail(how: crash)"));
    assert_int_equal(key_of("root.fail(how: violate)"),
                     key_of("root.ping()\nroot.fail(how: violate)"));
    assert_int_not_equal(key_of("root.fail(how: crash)"), key_of("root.fail(how: exit)"));
    assert_int_equal(failures_in(shop_replay("root.fail(how: misfit) * 100")).count, 1);
}

static void an_interrupted_play_proves_nothing(void **state)
{
    (void)state;
    seam_play *play = shop_replay("root.fail(how: hang)");
    play->transcript.interrupted = true;
    assert_int_equal(failures_in(play).count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refusal_and_a_skipped_step_are_no_failures),
        cmocka_unit_test(a_crash_is_blamed_on_the_oldest_unanswered_call),
        cmocka_unit_test(a_clean_exit_is_a_crash_unless_the_input_was_malformed),
        cmocka_unit_test(a_hang_is_a_call_with_no_answer_that_seam_did_not_hold_up),
        cmocka_unit_test(too_much_memory_needs_its_own_proof_and_a_leak_needs_an_exit),
        cmocka_unit_test(a_breach_of_the_protocol_counts_unless_raw_bytes_came_first),
        cmocka_unit_test(hanging_up_on_a_valid_call_breaks_the_protocol),
        cmocka_unit_test(a_result_must_fit_its_schema_unless_seam_sent_a_misfit_first),
        cmocka_unit_test(expectations_that_hold_are_no_failures),
        cmocka_unit_test(an_expectation_that_does_not_hold_says_what_came_instead),
        cmocka_unit_test(an_expectation_on_a_skipped_call_does_not_pass_in_silence),
        cmocka_unit_test(one_cause_has_one_key_whatever_led_up_to_it),
        cmocka_unit_test(an_interrupted_play_proves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
