#include "support/shop.h"

/* What happened, in short: "open" is a call, "<changed" one from the target, and "open=ok" a reply.
 */
static const char *story_of(const seam_play *play)
{
    static const char *const outcomes[] = {
        [SEAM_OUTCOME_OK] = "ok",
        [SEAM_OUTCOME_ERROR] = "error",
        [SEAM_OUTCOME_CANCELLED] = "cancelled",
        [SEAM_OUTCOME_DROPPED] = "dropped",
    };
    seam_buffer story = {0};
    for (size_t i = 0; i < play->transcript.event_count; i++) {
        const seam_event *event = &play->transcript.events[i];
        const seam_call *call = event->call;
        if (event->kind == SEAM_EVENT_CALL)
            seam_buffer_printf(&story, " %s%s", call->incoming ? "<" : "",
                               call->method->short_name);
        else if (event->kind == SEAM_EVENT_REPLY)
            seam_buffer_printf(&story, " %s=%s", call->method->short_name, outcomes[call->outcome]);
        else if (event->kind == SEAM_EVENT_SKIP)
            seam_buffer_printf(&story, " skip(%s)", event->text.data);
        else if (event->kind == SEAM_EVENT_HANG || event->kind == SEAM_EVENT_ENDED)
            seam_buffer_add_text(&story, event->kind == SEAM_EVENT_HANG ? " HANG" : " ENDED");
    }
    const seam_bytes text = seam_buffer_finish(&story, &test_arena);
    return text.data + (text.size > 0);
}

static void assert_story(const char *steps, const char *story)
{
    assert_string_equal(story_of(shop_replay(steps)), story);
}

static const seam_call *call_in(const char *steps, size_t place)
{
    const seam_transcript *transcript = &shop_replay(steps)->transcript;
    assert_in_range(place, 0, transcript->call_count - 1);
    return transcript->calls[place];
}

static const char *play_on(seam_executor *executor, const char *steps, seam_play_options options)
{
    const seam_conversation conversation = conversation_of(steps);
    return story_of(shop_play(executor, &test_arena, &conversation, options));
}

static void ids_and_objects_flow_into_later_calls(void **state)
{
    (void)state;
    const char *steps =
        "$1 = root.open()\n$2 = root.find(id: $1.id)\n$2.cart.add(count: $1.id + 1)";
    assert_story(steps, "open open=ok find find=ok add add=ok");
    assert_string_equal(text_of(call_in(steps, 2)->result), "{total: 1002}");
}

static void the_label_of_a_repeated_call_stands_for_the_last(void **state)
{
    (void)state;
    assert_string_equal(text_of(call_in("$1 = root.open() * 3\nroot.find(id: $1.id)", 3)->args),
                        "{id: 1003}");
}

static void a_step_whose_reference_has_no_value_is_skipped_and_the_rest_go_on(void **state)
{
    (void)state;
    assert_story("$1 = root.open(name: \"no\")\n$2 = $1.cart.add()\nroot.find(id: $2.total)\n"
                 "await $2\nroot.ping()",
                 "open open=error skip($1.cart has no value: its call was refused) "
                 "skip($2.total has no value: its step was not played) "
                 "skip(its call was not made) ping ping=ok");
    assert_story("$1 = root.place(order: {counts: []})\nroot.find(id: $1.order.counts[0])",
                 "place place=ok skip($1.order.counts[0] is not in the reply)");
}

static void a_released_capability_is_never_named_again(void **state)
{
    (void)state;
    assert_story("$1 = root.open()\nrelease $1.cart\n$1.cart.close()\nrelease $1.cart\n"
                 "root.place(order: {payment: {cart: $1.cart}})",
                 "open open=ok skip($1.cart has been released or destroyed) skip($1.cart has been "
                 "released or destroyed) "
                 "skip($1.cart has been released or destroyed)");
}

static void started_calls_overlap_and_are_awaited_when_needed_or_at_the_end(void **state)
{
    (void)state;
    assert_story("start root.ping()\nstart root.open()", "ping open ping=ok open=ok");
    assert_story("$1 = start root.ping()\nawait $1\nstart root.open()",
                 "ping ping=ok open open=ok");
    assert_story("$1 = start root.open()\nroot.find(id: $1.id)", "open open=ok find find=ok");
}

static void a_cancelled_call_is_owed_no_reply(void **state)
{
    (void)state;
    assert_story("$1 = start root.fail(how: hang)\ncancel $1", "fail fail=cancelled");
    assert_story("$1 = root.ping()\ncancel $1", "ping ping=ok");
}

static void a_new_connection_keeps_ids_and_loses_capabilities(void **state)
{
    (void)state;
    assert_story(
        "$1 = root.open()\ndisconnect\nroot.ping()\nconnect\n$1.cart.close()\n"
        "root.find(id: $1.id)",
        "open open=ok skip(there is no connection) skip($1.cart has been released or destroyed) "
        "find find=ok");
    assert_story("start root.fail(how: hang)\ndisconnect", "fail fail=dropped");
}

static void a_target_with_one_connection_is_restarted_for_a_new_one(void **state)
{
    (void)state;
    seam_executor executor = shop_executor(false);
    assert_string_equal(play_on(&executor, "$1 = root.open()\nconnect\nroot.find(id: $1.id)",
                                (seam_play_options){0}),
                        "open open=ok find find=error");
    seam_executor_free(&executor);
}

static void the_target_keeps_its_state_between_plays_until_it_goes_down(void **state)
{
    (void)state;
    const seam_play_options plain = {0};
    for (int reconnects = 0; reconnects < 2; reconnects++) {
        seam_executor executor = shop_executor(reconnects);
        assert_string_equal(play_on(&executor, "root.open()", plain), "open open=ok");
        assert_string_equal(play_on(&executor, "root.find(id: 1001)", plain), "find find=ok");
        assert_string_equal(play_on(&executor, "root.fail(how: crash)\nroot.ping()", plain),
                            "fail ENDED fail=dropped");
        assert_string_equal(play_on(&executor, "root.find(id: 1001)", plain), "find find=error");
        seam_executor_free(&executor);
    }
}

static void silence_is_a_hang_unless_the_method_waits_or_raw_bytes_were_sent(void **state)
{
    (void)state;
    assert_story("root.fail(how: hang)\nroot.ping()", "fail HANG fail=dropped");
    assert_story("raw \"x\"\nroot.fail(how: hang)", "fail fail=cancelled");
    shop_method("Shop.fail")->waits = true;
    const char *story = story_of(shop_replay("root.fail(how: hang)"));
    shop_method("Shop.fail")->waits = false;
    assert_string_equal(story, "fail fail=cancelled");
}

static void with_valid_only_an_invalid_call_is_not_sent(void **state)
{
    (void)state;
    seam_executor executor = shop_executor(true);
    assert_string_equal(play_on(&executor, "root.fail(how: 99)\nroot.ping()",
                                (seam_play_options){.valid_only = true}),
                        "skip(it is not valid) ping ping=ok");
    seam_executor_free(&executor);
}

static void a_callback_with_no_rule_gets_a_plain_reply(void **state)
{
    (void)state;
    assert_story("root.watch(listener: &1)", "watch <changed changed=ok watch=ok");
}

static void a_rule_returns_or_throws_wherever_it_stands(void **state)
{
    (void)state;
    assert_string_equal(
        text_of(call_in("root.watch(listener: &1)\non &1.changed: return {ack: 5}", 0)->result),
        "{sum: 5}");
    const seam_call *watch =
        call_in("on Listener.changed: throw \"no\"\nroot.watch(listener: &0)", 0);
    assert_true(watch->outcome == SEAM_OUTCOME_ERROR && seam_bytes_is(watch->error, "no"));
}

static void the_most_particular_rule_wins(void **state)
{
    (void)state;
    const char *steps = "root.watch(listener: &1, times: 3)\nroot.watch(listener: &2, times: 2)\n"
                        "on &1.changed#2: return {ack: 100}\n"
                        "on &1.changed: return {ack: 10}\n"
                        "on Listener.changed#5: return {ack: 1000}\n"
                        "on Listener.changed: return {ack: 1}\n";
    assert_string_equal(text_of(call_in(steps, 0)->result), "{sum: 120}");
    assert_string_equal(text_of(call_in(steps, 4)->result), "{sum: 1001}");
}

static void the_label_of_a_rule_stands_for_the_arguments_that_it_last_answered(void **state)
{
    (void)state;
    const char *steps =
        "root.watch(listener: &1, times: 3)\n"
        "$1 = on &1.changed: return {ack: $1.serial * 10}\nroot.find(id: $1.serial)";
    assert_string_equal(text_of(call_in(steps, 0)->result), "{sum: 60}");
    assert_string_equal(text_of(call_in(steps, 4)->args), "{id: 3}");
}

static void a_stalled_callback_is_no_hang(void **state)
{
    (void)state;
    assert_story("root.watch(listener: &1)\non &1.changed: stall\nroot.ping()",
                 "watch <changed ping ping=ok watch=dropped changed=dropped");
}

static void a_stalled_callback_is_ended_before_a_kept_connection_is_used_again(void **state)
{
    (void)state;
    seam_executor executor = shop_executor(false);
    assert_string_equal(play_on(&executor, "root.watch(listener: &1)\non &1.changed: stall",
                                (seam_play_options){0}),
                        "watch <changed changed=error watch=error");
    seam_executor_free(&executor);
}

static void a_late_answer_comes_after_the_next_step(void **state)
{
    (void)state;
    assert_story("root.watch(listener: &1)\non &1.changed: late return\nroot.ping()\nroot.open()",
                 "watch <changed ping ping=ok changed=ok open watch=ok open=ok");
    assert_story("root.watch(listener: &1)\non &1.changed: late throw",
                 "watch <changed changed=error watch=error");
}

static void a_rule_can_call_back_in_before_it_answers(void **state)
{
    (void)state;
    assert_story("root.watch(listener: &1)\non &1.changed: call root.ping() then return",
                 "watch <changed ping ping=ok changed=ok watch=ok");
}

static void a_rule_that_causes_its_own_callback_comes_to_an_end(void **state)
{
    (void)state;
    assert_story(
        "root.watch(listener: &1)\non &1.changed: call root.watch(listener: &1) then return",
        "watch <changed watch <changed changed=ok watch=ok changed=ok watch=ok");
}

static void a_hang_in_a_nested_call_is_seen(void **state)
{
    (void)state;
    assert_contains(story_of(shop_replay("root.watch(listener: &1)\n"
                                         "on &1.changed: call root.fail(how: hang) then return")),
                    "HANG");
}

static void a_rule_can_disconnect_in_place_of_an_answer(void **state)
{
    (void)state;
    assert_story("root.watch(listener: &1)\non &1.changed: disconnect\nroot.ping()",
                 "watch <changed watch=dropped changed=dropped skip(there is no connection)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ids_and_objects_flow_into_later_calls),
        cmocka_unit_test(the_label_of_a_repeated_call_stands_for_the_last),
        cmocka_unit_test(a_step_whose_reference_has_no_value_is_skipped_and_the_rest_go_on),
        cmocka_unit_test(a_released_capability_is_never_named_again),
        cmocka_unit_test(started_calls_overlap_and_are_awaited_when_needed_or_at_the_end),
        cmocka_unit_test(a_cancelled_call_is_owed_no_reply),
        cmocka_unit_test(a_new_connection_keeps_ids_and_loses_capabilities),
        cmocka_unit_test(a_target_with_one_connection_is_restarted_for_a_new_one),
        cmocka_unit_test(the_target_keeps_its_state_between_plays_until_it_goes_down),
        cmocka_unit_test(silence_is_a_hang_unless_the_method_waits_or_raw_bytes_were_sent),
        cmocka_unit_test(with_valid_only_an_invalid_call_is_not_sent),
        cmocka_unit_test(a_callback_with_no_rule_gets_a_plain_reply),
        cmocka_unit_test(a_rule_returns_or_throws_wherever_it_stands),
        cmocka_unit_test(the_most_particular_rule_wins),
        cmocka_unit_test(the_label_of_a_rule_stands_for_the_arguments_that_it_last_answered),
        cmocka_unit_test(a_stalled_callback_is_no_hang),
        cmocka_unit_test(a_stalled_callback_is_ended_before_a_kept_connection_is_used_again),
        cmocka_unit_test(a_late_answer_comes_after_the_next_step),
        cmocka_unit_test(a_rule_can_call_back_in_before_it_answers),
        cmocka_unit_test(a_rule_that_causes_its_own_callback_comes_to_an_end),
        cmocka_unit_test(a_hang_in_a_nested_call_is_seen),
        cmocka_unit_test(a_rule_can_disconnect_in_place_of_an_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
