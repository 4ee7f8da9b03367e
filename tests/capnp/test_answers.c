/* Seam as the callee, against a scripted peer. */
#include "endpoint.h"

#define ROOT "{importedCap: 0}"
#define ANSWER(id) "{promisedAnswer: {questionId: " #id ", transform: [{getPointerField: 0}]}}"

enum { ADD, PASS, DEEP, CELLS, NAME };

static void feed_call(endpoint *e, unsigned id, const char *target, unsigned method,
                      const char *params)
{
    feed(e,
         "{call: {questionId: %u, target: %s, interfaceId: " SERVICE ", methodId: %u, params: %s}}",
         id, target, method, params);
}

/* A server whose root is export 0. */
static endpoint *server(void)
{
    endpoint *e = open_endpoint(NULL, true);
    feed(e, "{bootstrap: {}}");
    assert_sent(e,
                "{return: {answerId: 0, results: {content: &0, capTable: [{senderHosted: 0}]}}}");
    feed(e, "{finish: {releaseResultCaps: false}}");
    return e;
}

TEST(a_client_refuses_bootstrap_and_a_server_sends_none)
{
    endpoint *e = open_endpoint(NULL, false);
    feed(e, "{bootstrap: {questionId: 4}}");
    assert_sent(e, "{bootstrap: {}}");
    assert_sent(e, "{return: {answerId: 4, exception: {type: failed}}}");
    e = open_endpoint(NULL, true);
    assert_int_equal(e->root->kind, SEAM_VALUE_NULL);
    assert_quiet(e);
}

TEST(a_call_is_left_for_the_executor_and_answered)
{
    endpoint *e = server();
    feed_call(e, 0x80000000, ROOT, ADD, "{content: {@data: hex\"05\"}}");
    seam_call *incoming = last_call(e);
    assert_true(incoming->incoming);
    assert_string_equal(incoming->method->name, "Service.add");
    assert_includes(incoming->object, "&0");
    assert_includes(incoming->args, "{a: 5}");
    assert_quiet(e);
    answer(e, incoming, "{sum: 6}");
    assert_sent(e, "{return: {answerId: 0x80000000, releaseParamCaps: false, "
                   "results: {content: {@data: hex\"0600000000000000\"}}}}");
    feed_call(e, 1, ROOT, ADD, "null");
    refuse(e, last_call(e), "overloaded", "busy");
    assert_sent(e, "{return: {answerId: 1, exception: {type: overloaded, reason: \"busy\"}}}");
}

TEST(the_driver_itself_refuses_unknown_methods)
{
    endpoint *e = server();
    feed_call(e, 0, ROOT, 5, "null");
    feed(e, "{call: {questionId: 1, interfaceId: 5}}");
    assert_sent(e, "{return: {answerId: 0, exception: {type: unimplemented}}}");
    assert_sent(e, "{return: {answerId: 1, exception: {type: unimplemented}}}");
    assert_int_equal(e->transcript.call_count, 0);
}

TEST(arguments_of_the_wrong_kind_are_a_misfit)
{
    endpoint *e = server();
    feed_call(e, 0, ROOT, NAME, "{content: \"a\"}");
    assert_null(last_call(e)->args);
    assert_noted(e, SEAM_EVENT_MISFIT, "a list of bytes does not fit Service.name");
}

TEST(a_generic_object_is_called_as_the_instance_that_it_was_passed_as)
{
    endpoint *e = open_endpoint(NULL, false);
    call(e, e->root, "Service.cells", "{text: &1, data: &2}");
    const char *const expected[][2] = {{"Cell(Text).set", "&1"}, {"Cell(Data).set", "&2"}};
    for (unsigned i = 0; i < 2; i++) {
        feed(e,
             "{call: {questionId: %u, target: {importedCap: %u}, interfaceId: 0x8000000000000002}}",
             i, i);
        assert_string_equal(last_call(e)->method->name, expected[i][0]);
        assert_includes(last_call(e)->object, expected[i][1]);
    }
}

TEST(calls_on_a_promised_answer_wait_for_it_in_order)
{
    endpoint *e = server();
    feed_call(e, 0, ROOT, PASS, "null");
    feed_call(e, 1, ANSWER(0), PASS, "null");
    feed_call(e, 2, ANSWER(1), NAME, "{content: {@children: [\"a\"]}}");
    feed_call(e, 3, ANSWER(0), ADD, "null");
    assert_int_equal(e->transcript.call_count, 1);
    answer(e, last_call(e), "{service: &4}");
    assert_int_equal(e->transcript.call_count, 3);
    assert_string_equal(last_call(e)->method->name, "Service.add");
    assert_includes(last_call(e)->object, "&4");
    answer(e, e->transcript.calls[1], "{service: &5}");
    assert_includes(last_call(e)->object, "&5");
    assert_includes(last_call(e)->args, "{name: \"a\"}");
}

TEST(an_answer_keeps_its_object_after_the_export_is_released)
{
    endpoint *e = server();
    feed_call(e, 0, ROOT, PASS, "null");
    answer(e, last_call(e), "{service: &4}");
    feed(e, "{release: {id: 1, referenceCount: 1}}");
    feed_call(e, 1, ANSWER(0), PASS,
              "{content: " FIRST_CAP ", capTable: [{receiverAnswer: "
              "{transform: [{noop: null}, {getPointerField: 0}]}}]}");
    assert_includes(last_call(e)->object, "&4");
    assert_includes(last_call(e)->args, "{service: &4}");
}

TEST(calls_on_a_failed_or_null_answer_fail)
{
    endpoint *e = server();
    feed_call(e, 0, ROOT, PASS, "null");
    feed_call(e, 1, ANSWER(0), PASS, "null");
    refuse(e, last_call(e), "disconnected", "gone");
    feed_call(e, 2, ANSWER(1), ADD, "null");
    for (int i = 0; i < 3; i++)
        assert_sent(e, "{return: {exception: {type: disconnected, reason: \"gone\"}}}");
    feed_call(e, 3, ROOT, PASS, "null");
    answer(e, last_call(e), "{}");
    feed_call(e, 4, ANSWER(3), ADD, "null");
    assert_sent(e, "{return: {answerId: 3}}");
    assert_sent(e, "{return: {answerId: 4, exception: {reason: \"called a null capability\"}}}");
    assert_quiet(e);
}

TEST(an_endless_chain_of_waiting_calls_is_refused)
{
    endpoint *e = server();
    feed_call(e, 0, ROOT, PASS, "null");
    for (unsigned i = 1; i <= 1001; i++)
        feed(e, "{call: {questionId: %u, target: {promisedAnswer: {questionId: %u}}}}", i, i - 1);
    assert_sent(e, "{return: {answerId: 1001, exception: {type: overloaded}}}");
    refuse(e, last_call(e), "failed", "no");
    for (unsigned i = 0; i <= 1000; i++)
        assert_sent(e, "{return: {exception: {reason: \"no\"}}}");
    assert_quiet(e);
}

TEST(an_early_finish_cancels_unless_another_call_needs_the_result)
{
    endpoint *e = server();
    feed_call(e, 0, ROOT, PASS, "null");
    feed(e, "{finish: {questionId: 0}}");
    assert_int_equal(last_call(e)->outcome, SEAM_OUTCOME_CANCELLED);
    assert_sent(e, "{return: {answerId: 0, canceled: null}}");
    feed_call(e, 0, ROOT, PASS, "null");
    feed_call(e, 1, ANSWER(0), NAME, "null");
    feed_call(e, 2, ANSWER(0), ADD, "null");
    feed(e, "{finish: {questionId: 1}}");
    assert_sent(e, "{return: {answerId: 1, canceled: null}}");
    feed(e, "{finish: {questionId: 0}}");
    answer(e, last_call(e), "{service: &4}");
    assert_sent(e, "{return: {answerId: 0, canceled: null}}");
    assert_int_equal(e->transcript.call_count, 3);
    assert_string_equal(last_call(e)->method->name, "Service.add");
    assert_quiet(e);
}

TEST(a_finish_may_release_the_results)
{
    endpoint *e = server();
    feed_call(e, 0, ROOT, PASS, "null");
    answer(e, last_call(e), "{service: &4}");
    feed(e, "{finish: {questionId: 0, releaseResultCaps: true}}");
    feed_call(e, 0, "{importedCap: 1}", ADD, "null");
    assert_noted(e, SEAM_EVENT_VIOLATION, "capability 1, which it does not hold");
}

TEST(calls_on_the_peers_own_object_go_back_to_it_before_the_disembargo)
{
    endpoint *e = server();
    feed_call(e, 0, ROOT, PASS, "{content: " FIRST_CAP ", capTable: [{senderHosted: 8}]}");
    feed_call(e, 1, ANSWER(0), NAME, "{content: {@children: [\"a\"]}}");
    answer_with(e, last_call(e), last_call(e)->args);
    e->driver->release(e->driver, seam_value_get(last_call(e)->args, "service"));
    feed(e, "{disembargo: {target: " ANSWER(0) ", context: {senderLoopback: 6}}}");
    assert_sent(e, "{return: {answerId: 0, results: {capTable: [{receiverHosted: 8}]}}}");
    assert_sent(e, "{call: {questionId: 0, target: {importedCap: 8}, methodId: 4, "
                   "params: {content: {@children: [\"a\"]}}}}");
    assert_sent(e, "{disembargo: {target: {importedCap: 8}, context: {receiverLoopback: 6}}}");
    feed(e, "{return: {answerId: 0, results: {content: {@children: [\"b\"]}}}}");
    assert_sent(e, "{finish: {questionId: 0}}");
    assert_sent(e, "{return: {answerId: 1, results: {content: {@children: [\"b\"]}}}}");
    assert_quiet(e);
    feed(e, "{finish: {questionId: 0}}");
    assert_sent(e, "{release: {id: 8, referenceCount: 1}}");
    assert_int_equal(e->transcript.call_count, 1);
}

TEST(exports_outlive_the_conversation_without_their_names)
{
    endpoint *e = server();
    feed_call(e, 0, ROOT, PASS, "null");
    answer(e, last_call(e), "{service: &4}");
    next_conversation(e);
    feed_call(e, 1, "{importedCap: 1}", PASS, "null");
    assert_includes(last_call(e)->object, "&0");
    answer(e, last_call(e), "{service: &4}");
    assert_sent(e, "{return: {results: {capTable: [{senderHosted: 1}]}}}");
    assert_sent(e, "{return: {results: {capTable: [{senderHosted: 2}]}}}");
}

TEST(the_end_of_a_conversation_fails_what_is_still_unanswered)
{
    endpoint *e = server();
    feed_call(e, 0, ROOT, PASS, "null");
    feed_call(e, 1, ANSWER(0), ADD, "null");
    seam_transcript_settle(&e->transcript, last_call(e), SEAM_OUTCOME_DROPPED);
    next_conversation(e);
    assert_sent(e, "{return: {answerId: 0, exception: {}}}");
    assert_sent(e, "{return: {answerId: 1, exception: {}}}");
    assert_quiet(e);
}

TEST(a_peer_that_keeps_every_object_comes_to_share_exports)
{
    endpoint *e = server();
    const seam_bytes bootstrap = encoded(message_shape(), parsed("{bootstrap: {}}"));
    const seam_bytes finish =
        encoded(message_shape(), parsed("{finish: {releaseResultCaps: false}}"));
    for (unsigned i = 0; i < 100000; i++) {
        e->out.size = 0;
        feed_bytes(e, bootstrap);
        feed_bytes(e, finish);
    }
    assert_sent(e, "{return: {results: {capTable: [{senderHosted: 0}]}}}");
    feed(e, "{release: {id: 0, referenceCount: 2}}");
    assert_quiet(e);
}

TEST(a_peer_that_finishes_nothing_is_stopped)
{
    endpoint *e = server();
    for (uint64_t i = 0; i <= 100000; i++) {
        assert_int_equal(e->transcript.event_count, 0);
        feed_bytes(e, WORDS(to_struct(0, 1, 1), 8, to_struct(0, 1, 0), i));
    }
    assert_noted(e, SEAM_EVENT_VIOLATION, "more than 100000 questions without a Finish");
}

TEST(an_echoed_question_may_be_called_and_finished_or_just_asked_again)
{
    const char *const scripts[] = {"{provide: {questionId: 3}}", "{accept: {questionId: 3}}",
                                   "{join: {questionId: 3}}",
                                   "{call: {questionId: 3, sendResultsTo: {thirdParty: \"a\"}}}"};
    for (size_t i = 0; i < SEAM_COUNT(scripts); i++) {
        endpoint *e = server();
        for (int turn = 0; turn < 2; turn++) {
            feed(e, "%s", scripts[i]);
            assert_sent(e, "{unimplemented: {}}");
        }
        feed_call(e, 4, ANSWER(3), ADD, "null");
        assert_sent(e, "{return: {answerId: 4, exception: {}}}");
        feed(e, "{finish: {questionId: 3}}");
        assert_quiet(e);
        feed(e, "{finish: {questionId: 3}}");
        assert_noted(e, SEAM_EVENT_VIOLATION, "which is not open");
    }
}

TEST(a_peers_mistakes_in_calling_are_violations)
{
    const char *const cases[][2] = {
        {"{call: {questionId: 1}}", "asked question 1 while that id was still in use"},
        {"{bootstrap: {questionId: 1}}", "still in use"},
        {"{call: {target: {importedCap: 5}}}", "capability 5, which it does not hold"},
        {"{call: {target: " ANSWER(0) "}}", "pipelined on question 0, which is not open"},
        {"{call: {target: \"a\"}}", "where a struct belongs"},
        {"{call: {interfaceId: " SERVICE ", methodId: 1, params: {content: " FIRST_CAP "}}}",
         "past the end of the capability table"},
        {"{finish: {questionId: 2}}", "Finish for question 2, which is not open"},
        {"{release: {id: 0, referenceCount: 2}}",
         "released 2 references to capability 0, but held 1"},
        {"{disembargo: {target: " ROOT "}}", "does not lead back"},
    };
    for (size_t i = 0; i < SEAM_COUNT(cases); i++) {
        endpoint *e = server();
        feed_call(e, 1, ROOT, ADD, "null");
        feed(e, "%s", cases[i][0]);
        assert_noted(e, SEAM_EVENT_VIOLATION, cases[i][1]);
        assert_int_equal(e->transcript.call_count, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_refuses_bootstrap_and_a_server_sends_none),
        cmocka_unit_test(a_call_is_left_for_the_executor_and_answered),
        cmocka_unit_test(the_driver_itself_refuses_unknown_methods),
        cmocka_unit_test(arguments_of_the_wrong_kind_are_a_misfit),
        cmocka_unit_test(a_generic_object_is_called_as_the_instance_that_it_was_passed_as),
        cmocka_unit_test(calls_on_a_promised_answer_wait_for_it_in_order),
        cmocka_unit_test(an_answer_keeps_its_object_after_the_export_is_released),
        cmocka_unit_test(calls_on_a_failed_or_null_answer_fail),
        cmocka_unit_test(an_endless_chain_of_waiting_calls_is_refused),
        cmocka_unit_test(an_early_finish_cancels_unless_another_call_needs_the_result),
        cmocka_unit_test(a_finish_may_release_the_results),
        cmocka_unit_test(calls_on_the_peers_own_object_go_back_to_it_before_the_disembargo),
        cmocka_unit_test(exports_outlive_the_conversation_without_their_names),
        cmocka_unit_test(the_end_of_a_conversation_fails_what_is_still_unanswered),
        cmocka_unit_test(a_peer_that_keeps_every_object_comes_to_share_exports),
        cmocka_unit_test(a_peer_that_finishes_nothing_is_stopped),
        cmocka_unit_test(an_echoed_question_may_be_called_and_finished_or_just_asked_again),
        cmocka_unit_test(a_peers_mistakes_in_calling_are_violations),
    };
    return cmocka_run_group_tests(tests, NULL, close_endpoints);
}
