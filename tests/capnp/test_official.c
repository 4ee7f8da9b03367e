/* The driver against a server and a client on the official C++ library. */
#include "endpoint.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static endpoint *e;
static int link_fd;
static pid_t peer;
static seam_buffer input;

static void start_peer(char *program, bool serving)
{
    int pair[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair), 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, pair[1], 9);
    char *argv[] = {program, "--fd", "9", NULL};
    assert_int_equal(posix_spawn(&peer, argv[0], &actions, NULL, argv, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    close(pair[1]);
    link_fd = pair[0];
    e = open_endpoint(load("../peers/calc.capnp", "Calculator"), serving);
}

static int start_server(void **state)
{
    (void)state;
    start_peer(CALC_SERVER, false);
    return 0;
}

/* Returns its exit status. */
static int stop_peer(void)
{
    close(link_fd);
    int status;
    assert_int_equal(waitpid(peer, &status, 0), peer);
    seam_buffer_free(&input);
    close_endpoints(NULL);
    return status;
}

/* An Operator that Seam serves doubles, `echo` echoes, and any other value is 5. */
static const seam_value *reply_to(const seam_call *incoming)
{
    const seam_shape *results = incoming->method->results;
    if (strcmp(incoming->method->short_name, "echo") == 0)
        return incoming->args;
    if (!seam_shape_field(results, seam_bytes_of("value")))
        return seam_shape_plain(&test_arena, results);
    const seam_value *operand = seam_value_get(incoming->args, "operand");
    return record_with("value",
                       seam_value_integer(&test_arena, operand ? operand->integer * 2 : 5));
}

/* False when the peer has left. */
static bool serve_and_send(void)
{
    for (size_t i = 0; i < e->transcript.call_count; i++) {
        seam_call *each = e->transcript.calls[i];
        if (each->incoming && each->outcome == SEAM_OUTCOME_PENDING)
            answer_with(e, each, reply_to(each));
    }
    const bool sent = send(link_fd, e->out.data, e->out.size, MSG_NOSIGNAL) == (ssize_t)e->out.size;
    e->out.size = 0;
    assert_quiet(e);
    return sent;
}

static bool receive(void)
{
    const ssize_t got = read(link_fd, seam_buffer_reserve(&input, 65536), 65536);
    if (got <= 0)
        return false;
    input.size += (size_t)got;
    seam_buffer_consume(&input, e->driver->receive(e->driver, seam_buffer_bytes(&input)));
    return true;
}

static const seam_call *awaited(const seam_call *pending)
{
    while (pending->outcome == SEAM_OUTCOME_PENDING) {
        assert_true(serve_and_send());
        assert_true(pending->outcome != SEAM_OUTCOME_PENDING || receive());
    }
    return pending;
}

static const seam_value *result_of(const seam_value *object, const char *method, const char *args)
{
    return awaited(call(e, object, method, args))->result;
}

/* The server would abort over any Finish or Release too many, and so fail this last call. */
static int stop_server(void **state)
{
    (void)state;
    next_conversation(e);
    assert_includes(result_of(e->root, "Calculator.add", "{a: 1}"), "{value: 1}");
    return stop_peer();
}

TEST(calls_succeed_and_fail)
{
    assert_includes(result_of(e->root, "Calculator.add", "{a: 2, b: -5}"), "{value: -3}");
    const seam_call *refused =
        awaited(call(e, e->root, "Calculator.add", "{a: 9223372036854775807, b: 1}"));
    assert_true(seam_bytes_is(refused->error_kind, "failed"));
    assert_non_null(result_of(e->root, "Named.name", "{}"));
    const seam_call *unknown = awaited(call(e, e->root, "Calculator.@unknown", "{}"));
    assert_true(seam_bytes_is(unknown->error_kind, "unimplemented"));
}

TEST(capabilities_are_pipelined_on_passed_back_and_cancelled)
{
    const seam_call *made = call(e, e->root, "Calculator.number", "{value: 7}");
    const seam_call *echo =
        call_with(e, e->root, "Calculator.echo", record_with("number", promise(e, made, "number")));
    cancel(e, call(e, e->root, "Calculator.numberLater", "{}"));
    assert_includes(result_of(promise(e, echo, "number"), "Number.read", "{}"), "{value: 7}");
    assert_includes(
        awaited(call_with(e, e->root, "Calculator.negate", awaited(echo)->result))->result,
        "{value: -7}");
}

TEST(promises_resolve_to_objects_errors_and_seams_own)
{
    const seam_value *later = result_of(e->root, "Calculator.numberLater", "{value: 3}");
    const seam_value *broken = result_of(e->root, "Calculator.errorLater", "{}");
    const seam_value *own = result_of(e->root, "Calculator.echoLater", "{number: &1}");
    for (int i = 0; i < 2; i++) {
        assert_includes(result_of(later->items[0], "Number.read", "{}"), "{value: 3}");
        assert_contains(awaited(call(e, broken->items[0], "Number.read", "{}"))->error.data,
                        "no number after all");
        assert_includes(result_of(own->items[0], "Number.read", "{}"), "{value: 5}");
    }
}

TEST(callbacks_and_tail_calls_are_served)
{
    assert_includes(result_of(e->root, "Calculator.twice", "{function: &1, operand: 3}"),
                    "{value: 12}");
    assert_includes(result_of(e->root, "Calculator.tailApply", "{function: &0, operand: 4}"),
                    "{value: 8}");
    assert_includes(result_of(e->root, "Calculator.tailAdd", "{a: 1, b: 2}"), "{value: 3}");
    const seam_call *echo = call(e, e->root, "Calculator.echo", "{number: &2}");
    assert_includes(result_of(promise(e, echo, "number"), "Number.read", "{}"), "{value: 5}");
    assert_includes(awaited(echo)->result, "{number: &2}");
}

TEST(generic_and_streaming_methods_work)
{
    const seam_value *cell = result_of(e->root, "Calculator.pairCell", "{}")->items[0];
    const char *content = "{content: {first: \"a\", second: {value: 2}}}";
    result_of(cell, "Cell(Pair(Text,Answer)).set", content);
    assert_includes(result_of(cell, "Cell(Pair(Text,Answer)).get", "{}"), content);
    const seam_value *tally = result_of(e->root, "Calculator.tally", "{}")->items[0];
    assert_non_null(result_of(tally, "Tally.push", "{values: [1, 2, 3]}"));
    assert_includes(result_of(tally, "Number.read", "{}"), "{value: 6}");
}

TEST(replies_of_several_segments_are_read)
{
    const seam_value *table = result_of(e->root, "Calculator.table", "{}")->items[0];
    assert_includes(table->items[59]->items[58], "3422");
    const seam_bytes bytes = result_of(e->root, "Calculator.bytes", "{}")->items[0]->bytes;
    assert_int_equal(bytes.size, 65536);
    assert_int_equal((uint8_t)bytes.data[65535], 255);
}

TEST(a_client_is_served_through_pipelining_and_an_embargo)
{
    start_peer(CALC_CLIENT, true);
    while (receive() && serve_and_send())
        continue;
    assert_string_equal(last_call(e)->method->name, "Calculator.add");
    assert_int_equal(stop_peer(), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(calls_succeed_and_fail, start_server, stop_server),
        cmocka_unit_test_setup_teardown(capabilities_are_pipelined_on_passed_back_and_cancelled,
                                        start_server, stop_server),
        cmocka_unit_test_setup_teardown(promises_resolve_to_objects_errors_and_seams_own,
                                        start_server, stop_server),
        cmocka_unit_test_setup_teardown(callbacks_and_tail_calls_are_served, start_server,
                                        stop_server),
        cmocka_unit_test_setup_teardown(generic_and_streaming_methods_work, start_server,
                                        stop_server),
        cmocka_unit_test_setup_teardown(replies_of_several_segments_are_read, start_server,
                                        stop_server),
        cmocka_unit_test(a_client_is_served_through_pipelining_and_an_embargo),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
