#include "jsonrpc/fixture.h"

#include "model/judge.h"

#define RESULT(id) "{'jsonrpc':'2.0','id':" id ",'result':7}"
#define ERROR(id, code) "{'jsonrpc':'2.0','id':" id ",'error':{'code':" code ",'message':'no'}}"

static void connect_by(seam_framing framing)
{
    connect_to(notes_schema(framing), false);
}

/* Each POST in these tests has a stream of its own. With status 0, that just ends. */
static void respond(unsigned post, unsigned status, const char *body)
{
    seam_stream *stream = &driver->streams->items[post - 1];
    stream->state = SEAM_STREAM_ENDED;
    stream->out.size = 0;
    if (status)
        seam_buffer_printf(&stream->in, "HTTP/1.1 %u Reason\r\n\r\n%s", status, json(body));
    driver->receive_stream(driver, stream);
}

static void parameters_go_in_the_form_that_the_method_takes(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"put", "{text: 'a'}", "{'jsonrpc':'2.0','id':1,'method':'put','params':{'text':'a'}}\n"},
        {"notes.get", "{more: 2, id: 1}", "'params':[1,2]}"},
        {"find", "{most: 2, word: 'a'}", "'params':['a',2]}"},
        {"find", "{most: 2}", "'params':{'most':2}}"},
        {"find", "{most: 2, @form: positional}", "'params':[null,2]}"},
        {"find", "{most: 2, @form: omitted}", "'method':'find'}"},
        {"find", "{@params: 'a'}", "'params':'a'}"},
        {"log", "{@id: 5}", "{'jsonrpc':'2.0','method':'log','params':[5]}"},
        {"log", "{@id: 5, '@@id': zero, @notify: false}", "'id':0,'method':'log','params':[5]}"},
        {"@unknown", "{method: '__proto__'}", "'method':'__proto__'}"},
    };
    for (size_t i = 0; i < SEAM_COUNT(cases); i++) {
        connect_by(SEAM_FRAMING_LINES);
        call(cases[i][0], cases[i][1]);
        assert_contains(sent(), cases[i][2]);
    }
}

static void the_transcript_has_the_arguments_that_went_out(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"{most: 0, @form: omitted}", "{@form: omitted}"},
        {"{most: 0, @params: ['b', 2, 3]}", "{word: 'b', most: 2, @params: ['b', 2, 3]}"},
        {"{most: 2, @form: positional}", "{word: null, most: 2, @form: positional}"},
    };
    for (size_t i = 0; i < SEAM_COUNT(cases); i++) {
        connect_by(SEAM_FRAMING_LINES);
        assert_string_equal(text_of(call("find", cases[i][0])->args), json(cases[i][1]));
    }
    assert_int_equal(seam_judge_sent(&test_arena, transcript.calls[0]).validity, SEAM_UNKNOWN);
}

static void a_number_beyond_doubles_may_be_read_as_anything(void **state)
{
    (void)state;
    connect_by(SEAM_FRAMING_LINES);
    assert_int_equal(seam_judge_sent(&test_arena, call("find", "{most: -1e300}")).validity,
                     SEAM_INVALID);
    assert_int_equal(seam_judge_sent(&test_arena, call("find", "{most: -1e400}")).validity,
                     SEAM_UNKNOWN);
}

static void responses_settle_their_calls_in_any_order(void **state)
{
    (void)state;
    connect_by(SEAM_FRAMING_LINES);
    const seam_call *first = call("find", "{}"), *second = call("find", "{@id: text}");
    feed("{'jsonrpc':'2.0','id':'2','error':{'code':-5,'message':'no','data':'why'}}\r\n\n"
         "{'jsonrpc':'2.0','method':'news'}\n" RESULT("1.0") "\n");
    assert_string_equal(text_of(first->result), "7");
    assert_string_equal(second->error_kind.data, "-5");
    assert_string_equal(second->error.data, "no: why");
    assert_int_equal(transcript.event_count, 4);
}

static void the_data_of_an_error_follows_its_message(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"{'type': 'KeyError', 'at': [1, 2.50]}", "no: {'type':'KeyError','at':[1,2.50]}"},
        {"['a\\nb']", "no: ['a\\nb']"},
        {"'a\\nb'", "no: a\nb"},
        {"0", "no: 0"},
        {"null", "no"},
        {"''", "no"},
        {"{}", "no"},
    };
    for (size_t i = 0; i < SEAM_COUNT(cases); i++) {
        connect_by(SEAM_FRAMING_LINES);
        const seam_call *refused = call("find", "{}");
        feed(seam_arena_printf(
            &test_arena, "{'jsonrpc':'2.0','id':1,'error':{'code':1,'message':'no','data':%s}}\n",
            cases[i][0]));
        assert_string_equal(refused->error.data, json(cases[i][1]));
    }
}

static void no_id_is_used_twice(void **state)
{
    (void)state;
    connect_by(SEAM_FRAMING_LINES);
    call("find", "{@id: zero}");
    assert_contains(sent(), "'id':0,");
    next_conversation();
    call("find", "{@id: zero}");
    assert_contains(sent(), "'id':2,");
}

static void each_breach_of_the_specification_is_a_violation(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"hello", "no JSON-RPC message"},
        {"{'level':'info'}", "no JSON-RPC message"},
        {RESULT("1") " x", "no JSON-RPC message"},
        {"[]", "an empty batch"},
        {"[" RESULT("1") "]", "a single request with a batch"},
        {"{'id':1,'result':7}", "does not say"},
        {"{'jsonrpc':'2.0','id':1}", "neither"},
        {"{'jsonrpc':'2.0','id':1,'result':7,'error':null}", "both"},
        {"{'jsonrpc':'2.0','id':1,'result':'\xff'}", "not UTF-8"},
        {"{'jsonrpc':'2.0','id':1,'error':{'code':1}}", "its message"},
        {ERROR("1", "1.5"), "its code"},
        {RESULT("'1'"), "an id that no request has"},
        {RESULT("null"), "without an id"},
        {ERROR("null", "-32603"), "without an id"},
        {RESULT("1") "\n" ERROR("1", "1"), "a second response"},
    };
    for (size_t i = 0; i < SEAM_COUNT(cases); i++) {
        connect_by(SEAM_FRAMING_LINES);
        call("find", "{}");
        feed(cases[i][0]);
        feed("\n");
        assert_contains(noted(SEAM_EVENT_VIOLATION), cases[i][1]);
    }
}

static void a_notification_ends_once_the_peer_has_passed_it(void **state)
{
    (void)state;
    connect_by(SEAM_FRAMING_LINES);
    const seam_call *told = call("find", "{@notify: true}");
    pass_sentinels();
    assert_int_equal(told->outcome, SEAM_OUTCOME_TOLD);
    call("find", "{@notify: true}");
    feed(ERROR("null", "-32602") "\n");
    assert_contains(noted(SEAM_EVENT_VIOLATION), "answered a notification");
}

static void a_doubtful_request_is_never_left_pending(void **state)
{
    (void)state;
    static const char *const doubtful[] = {
        "{@id: null}",    "{@id: fraction}", "{@id: huge}",
        "{@batch: true}", "{@params: 1}",    "{most: nan}",
        "{most: 1e400}",  "{word: '\\xff'}", "{word: nest(99, [_], 1)}",
    };
    for (size_t i = 0; i < SEAM_COUNT(doubtful); i++) {
        connect_by(SEAM_FRAMING_LINES);
        const seam_call *dropped = call("find", doubtful[i]);
        pass_sentinels();
        assert_int_equal(dropped->outcome, SEAM_OUTCOME_CANCELLED);
        assert_contains(noted(SEAM_EVENT_REMARK), "without an answer");

        connect_by(SEAM_FRAMING_LINES);
        const seam_call *plain = call("find", "{}"), *refused = call("find", doubtful[i]);
        feed(ERROR("null", "-32700") "\n");
        pass_sentinels();
        assert_string_equal(refused->error_kind.data, "-32700");
        assert_int_equal(plain->outcome, SEAM_OUTCOME_PENDING);
    }
}

static void a_peer_that_can_read_doubtful_parameters_owes_a_response(void **state)
{
    (void)state;
    connect_by(SEAM_FRAMING_LINES);
    const seam_call *slow = call("find", "{most: 1e400}");
    for (int id = 2; id <= 5; id++) {
        assert_null(strstr(sent(), "seam.control"));
        feed(seam_arena_printf(&test_arena, ERROR("%d", "-32601") "\n", id));
    }
    assert_contains(sent(), "'id':6,'method':'seam.control','params':{'most':1e400}}");
    feed(ERROR("6", "-32601") "\n" ERROR("7", "-32601") "\n");
    assert_string_equal(sent(), "");
    assert_int_equal(slow->outcome, SEAM_OUTCOME_PENDING);
    feed(RESULT("1") "\n");
    assert_int_equal(slow->outcome, SEAM_OUTCOME_OK);
}

static void a_rounded_id_is_only_remarked_on(void **state)
{
    (void)state;
    connect_by(SEAM_FRAMING_LINES);
    const seam_call *huge = call("find", "{@id: huge}");
    feed(RESULT("9007199254741008") "\n");
    assert_int_equal(huge->outcome, SEAM_OUTCOME_OK);
    assert_contains(noted(SEAM_EVENT_REMARK), "rounded");
}

static void started_calls_go_as_one_batch(void **state)
{
    (void)state;
    connect_by(SEAM_FRAMING_LINES);
    const seam_call *first = call("find", "{@batch: true}");
    const seam_call *second = call("find", "{@batch: true}");
    assert_contains(sent(), "[{'jsonrpc':'2.0','id':1,'method':'find','params':[]},"
                            "{'jsonrpc':'2.0','id':2,'method':'find','params':[]}]\n");
    feed("[" ERROR("2", "1") "," RESULT("1") "]\n" ERROR("3", "-32601") "\n");
    assert_int_equal(first->outcome, SEAM_OUTCOME_OK);
    assert_int_equal(second->outcome, SEAM_OUTCOME_ERROR);
    assert_string_equal(sent(), "");
}

static void late_responses_disturb_no_later_conversation(void **state)
{
    (void)state;
    connect_by(SEAM_FRAMING_LINES);
    driver->cancel(driver, call("find", "{}"));
    assert_true(driver->send_raw(driver, seam_bytes_of("{]\n")));
    pass_sentinels();
    assert_contains(noted(SEAM_EVENT_REMARK), "without an error");
    next_conversation();
    const seam_call *later = call("find", "{}");
    feed(RESULT("1") "\n" ERROR("null", "-32700") "\n" ERROR("-1", "1") "\n");
    pass_sentinels();
    assert_int_equal(later->outcome, SEAM_OUTCOME_PENDING);
    assert_int_equal(transcript.event_count, 1);
}

static void whatever_follows_raw_bytes_is_at_most_a_remark(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {ERROR("null", "-32700"), ""},
        {ERROR("null", "-32600"), "another code than -32700"},
        {RESULT("null"), "did not refuse"},
        {"bad input", "after raw bytes"},
    };
    for (size_t i = 0; i < SEAM_COUNT(cases); i++) {
        connect_by(SEAM_FRAMING_LINES);
        driver->send_raw(driver, seam_bytes_of("{]\n"));
        feed(cases[i][0]);
        feed("\n");
        pass_sentinels();
        assert_int_equal(transcript.event_count, *cases[i][1] != '\0');
        assert_contains(noted(SEAM_EVENT_REMARK), cases[i][1]);
    }
    assert_false(driver->send_raw(driver, seam_bytes_of("{")));
}

static void a_large_message_may_be_refused_and_a_huge_one_is_not_sent(void **state)
{
    (void)state;
    connect_by(SEAM_FRAMING_LINES);
    assert_int_equal(call("put", "{text: '\\x01' * 11200000}")->outcome, SEAM_OUTCOME_CANCELLED);
    assert_string_equal(sent(), "");
    assert_contains(noted(SEAM_EVENT_SKIP), "64 MiB");
    assert_false(transcript.may_hang_up);
    call("put", "{text: 'a' * 3000000}");
    assert_true(strlen(sent()) > 3000000 && transcript.may_hang_up);
}

static void any_response_is_a_greeting_and_a_banner_is_a_remark(void **state)
{
    (void)state;
    connect_by(SEAM_FRAMING_LINES);
    assert_false(driver->is_greeted(driver));
    assert_contains(sent(), "'method':'seam.unknown'");
    feed("starting\n");
    assert_false(driver->is_greeted(driver));
    feed("{'id':1,'error':'no'}\n");
    assert_true(driver->is_greeted(driver));
    next_conversation();
    assert_contains(noted(SEAM_EVENT_REMARK), "as it started");

    connect_by(SEAM_FRAMING_LINES);
    driver->is_greeted(driver);
    feed("Content-Length: 2\r\n");
    assert_contains(noted(SEAM_EVENT_VIOLATION), "--framing");
}

static void greet_twice(void)
{
    connect_by(SEAM_FRAMING_LINES);
    driver->is_greeted(driver);
    driver->greet_again(driver);
    assert_contains(sent(), "'id':2,'method':'put','params':{}}");
}

static void a_real_method_stands_in_where_the_unknown_one_is_ignored(void **state)
{
    (void)state;
    greet_twice();
    feed(ERROR("2", "-32602") "\n");
    assert_true(driver->is_greeted(driver));
    call("@unknown", "{}");
    for (int id = 4; id < 8; id++) {
        assert_contains(sent(), "'method':'put','params':{}}");
        feed(seam_arena_printf(&test_arena, ERROR("%d", "-32602") "\n", id));
    }
    assert_contains(noted(SEAM_EVENT_VIOLATION), "a method that it lacks");
}

static void a_server_that_is_only_slow_may_answer_both_greetings(void **state)
{
    (void)state;
    greet_twice();
    feed(ERROR("1", "-32601") "\n" ERROR("2", "-32602") "\n");
    assert_int_equal(transcript.event_count, 0);
    call("find", "{@notify: true}");
    assert_contains(sent(), "'method':'seam.unknown'");
}

static void the_end_of_a_post_settles_the_calls_in_it(void **state)
{
    (void)state;
    connect_by(SEAM_FRAMING_HTTP);
    const seam_call *large = call("find", "{}"), *told = call("find", "{@notify: true}");
    const seam_call *failed = call("find", "{}"), *plain = call("find", "{}");
    assert_null(strstr(sent(), "seam.unknown"));
    respond(3, 500, ERROR("2", "-32603"));
    respond(2, 204, "");
    respond(1, 413, "too large");
    assert_string_equal(failed->error_kind.data, "-32603");
    assert_int_equal(told->outcome, SEAM_OUTCOME_TOLD);
    assert_string_equal(large->error_kind.data, "HTTP 413");
    assert_string_equal(large->error.data, "too large");
    assert_int_equal(plain->outcome, SEAM_OUTCOME_PENDING);
    respond(4, 200, "");
    assert_contains(noted(SEAM_EVENT_VIOLATION), "without a response");

    connect_by(SEAM_FRAMING_HTTP);
    call("find", "{}");
    respond(1, 0, "");
    assert_contains(noted(SEAM_EVENT_CLOSED), "no HTTP response");

    connect_by(SEAM_FRAMING_HTTP);
    driver->is_greeted(driver);
    respond(1, 403, "");
    assert_contains(noted(SEAM_EVENT_VIOLATION), "HTTP 403");
}

static void a_batch_from_a_client_is_answered_as_one(void **state)
{
    (void)state;
    connect_to(notes_schema(SEAM_FRAMING_LINES), true);
    feed("[{'jsonrpc':'2.0','id':'a','method':'find','params':['x',2]},"
         "{'jsonrpc':'2.0','method':'log','params':[1]},{'jsonrpc':'2.0','id':1,'method':'none'},"
         "{'jsonrpc':'2.0','id':null,'method':'put','params':['x']}]\n");
    assert_string_equal(text_of(transcript.calls[0]->args), "{word: \"x\", most: 2}");
    assert_int_equal(transcript.calls[1]->outcome, SEAM_OUTCOME_TOLD);
    assert_string_equal(text_of(transcript.calls[2]->args), "{@params: [\"x\"]}");
    answer(transcript.calls[2], NULL);
    assert_string_equal(sent(), "");
    answer(transcript.calls[0], "7");
    assert_string_equal(
        sent(), "[{'jsonrpc':'2.0','id':1,'error':{'code':-32601,'message':'Method not found'}}," //
        ERROR("null", "-1") "," RESULT("'a'") "]\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_go_in_the_form_that_the_method_takes),
        cmocka_unit_test(the_transcript_has_the_arguments_that_went_out),
        cmocka_unit_test(a_number_beyond_doubles_may_be_read_as_anything),
        cmocka_unit_test(responses_settle_their_calls_in_any_order),
        cmocka_unit_test(the_data_of_an_error_follows_its_message),
        cmocka_unit_test(no_id_is_used_twice),
        cmocka_unit_test(each_breach_of_the_specification_is_a_violation),
        cmocka_unit_test(a_notification_ends_once_the_peer_has_passed_it),
        cmocka_unit_test(a_doubtful_request_is_never_left_pending),
        cmocka_unit_test(a_peer_that_can_read_doubtful_parameters_owes_a_response),
        cmocka_unit_test(a_rounded_id_is_only_remarked_on),
        cmocka_unit_test(started_calls_go_as_one_batch),
        cmocka_unit_test(late_responses_disturb_no_later_conversation),
        cmocka_unit_test(whatever_follows_raw_bytes_is_at_most_a_remark),
        cmocka_unit_test(a_large_message_may_be_refused_and_a_huge_one_is_not_sent),
        cmocka_unit_test(any_response_is_a_greeting_and_a_banner_is_a_remark),
        cmocka_unit_test(a_real_method_stands_in_where_the_unknown_one_is_ignored),
        cmocka_unit_test(a_server_that_is_only_slow_may_answer_both_greetings),
        cmocka_unit_test(the_end_of_a_post_settles_the_calls_in_it),
        cmocka_unit_test(a_batch_from_a_client_is_answered_as_one),
    };
    return cmocka_run_group_tests(tests, NULL, disconnect);
}
