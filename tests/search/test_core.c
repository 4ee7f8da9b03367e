#include "search/fake_search.h"

static fake_search *without_stages(void **state)
{
    fake_start(*state, (seam_schedule){0});
    return *state;
}

static seam_attempt attempt(fake_search *fake, const char *steps)
{
    seam_conversation *conversation = SEAM_NEW(&test_arena, seam_conversation);
    *conversation = conversation_of(steps);
    return seam_core_attempt(&fake->core, conversation);
}

static const char *kept_of(fake_search *fake, const char *steps, seam_triage how)
{
    const seam_conversation conversation = conversation_of(steps);
    seam_core *core = &fake->core;
    const size_t before = core->corpus.count;
    seam_core_triage(core, &conversation, seam_core_play(core, &conversation, false), how);
    return core->corpus.count > before ? steps_of(&core->corpus.entries[before]->conversation) : "";
}

static void an_attempt_tells_how_the_last_call_came_out(void **state)
{
    fake_search *fake = without_stages(state);
    assert_int_equal(attempt(fake, "root.find(id: 7)\nroot.ping()\n").last, SEAM_OUTCOME_OK);
    assert_int_equal(attempt(fake, "root.ping()\nroot.find(id: 7)\n").last, SEAM_OUTCOME_ERROR);
    assert_null(attempt(fake, "root.fail(how: crash)\n").play);
}

static void triage_keeps_only_the_steps_that_show_something_new(void **state)
{
    fake_search *fake = without_stages(state);
    fake_offer(fake, "root.ping()\n");
    assert_string_equal(kept_of(fake, "root.ping()\nroot.ping()\n", SEAM_TRIAGE_TRIM), "");
    assert_string_equal(kept_of(fake, "root.ping()\nroot.find(id: 7)\n", SEAM_TRIAGE_TRIM),
                        "root.find(id: 7)\n");
    assert_int_equal(fake->kept_count, 2);
    assert_int_equal(fake->restart_count, 0);
}

static void triage_finds_the_step_that_matters_among_many_in_a_few_plays(void **state)
{
    fake_search *fake = without_stages(state);
#define PINGS "root.ping()\nroot.ping()\nroot.ping()\nroot.ping()\nroot.ping()\nroot.ping()\n"
    fake_offer(fake, PINGS);
    fake_offer(fake, "root.open(name: \"a\")\n");
    assert_string_equal(kept_of(fake,
                                "$1 = root.open(name: \"a\")\n" PINGS "$1.cart.close()\n" PINGS,
                                SEAM_TRIAGE_TRIM),
                        "$1 = root.open(name: \"a\")\n$1.cart.close()\n");
    assert_in_range(fake->play_count, 1, 8);
}

static void a_random_conversation_is_triaged_from_a_fresh_start(void **state)
{
    fake_search *fake = without_stages(state);
    kept_of(fake, "root.ping()\nroot.find(id: 7)\n", SEAM_TRIAGE_RANDOM);
    assert_int_equal(fake->restart_count, 1);
    assert_int_equal(fake->plays_at_restart, 1);
    assert_int_equal(fake->reason, SEAM_RESTART_TRIAGE);
}

static void a_hint_is_kept_without_another_play(void **state)
{
    fake_search *fake = without_stages(state);
    assert_contains(kept_of(fake, "root.ping()\nroot.find(id: 7)\n", SEAM_TRIAGE_HINT), "ping");
    assert_true(fake->core.corpus.entries[0]->guessed);
    assert_int_equal(fake->play_count, 1);
}

static void fill_up_after_one_cart(fake_search *fake, seam_call *call)
{
    if (is_call_of(call, "open") && seam_map_put(&fake->memory, 1)->number++ > 0)
        refuse_call(call, "the shop is full");
}

static void refusals_that_come_of_leftover_state_lead_to_a_restart(void **state)
{
    fake_search *fake = without_stages(state);
    fake->tamper = fill_up_after_one_cart;
    fake_offer(fake, "root.open(name: \"a\")\n");
    for (int i = 0; i < 4; i++)
        attempt(fake, "root.open(name: \"b\")\n");
    assert_int_equal(fake->restart_count, 1);
    assert_int_equal(fake->reason, SEAM_RESTART_LEFTOVER_STATE);
}

static void refusals_of_a_bad_argument_lead_to_none(void **state)
{
    fake_search *fake = without_stages(state);
    fake_offer(fake, "root.open(name: \"a\")\n");
    for (int i = 0; i < 20; i++)
        attempt(fake, "root.open(name: \"no\")\n");
    assert_int_equal(fake_count(fake, "\"a\""), 2);
    assert_int_equal(fake->restart_count, 0);
}

static void refusals_differ_though_a_long_name_comes_before_them(void **state)
{
    seam_core *core = &without_stages(state)->core;
#define NAME "list_pull_request_review_comments"
    const seam_method method = {.short_name = NAME};
    const seam_call missing = {.method = &method,
                               .error =
                                   seam_bytes_of("Error executing tool " NAME ": no such request")};
    const seam_call closed = {
        .method = &method, .error = seam_bytes_of("Error executing tool " NAME ": it is closed")};
    assert_int_not_equal(seam_refusal_key(core, &missing), seam_refusal_key(core, &closed));
}

static void workers_start_at_methods_that_are_far_apart(void **state)
{
    seam_core *core = &without_stages(state)->core;
    assert_ptr_equal(seam_core_method(core, 0), core->catalog.callable[0]);
    core->options.worker = 1;
    assert_ptr_equal(seam_core_method(core, 0),
                     core->catalog.callable[core->catalog.callable_count / 2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(an_attempt_tells_how_the_last_call_came_out),
        FAKE_TEST(triage_keeps_only_the_steps_that_show_something_new),
        FAKE_TEST(triage_finds_the_step_that_matters_among_many_in_a_few_plays),
        FAKE_TEST(a_random_conversation_is_triaged_from_a_fresh_start),
        FAKE_TEST(a_hint_is_kept_without_another_play),
        FAKE_TEST(refusals_that_come_of_leftover_state_lead_to_a_restart),
        FAKE_TEST(refusals_of_a_bad_argument_lead_to_none),
        FAKE_TEST(refusals_differ_though_a_long_name_comes_before_them),
        FAKE_TEST(workers_start_at_methods_that_are_far_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
