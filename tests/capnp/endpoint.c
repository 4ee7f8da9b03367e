#include "endpoint.h"

static endpoint **opened;
static size_t opened_count;

endpoint *open_endpoint(const seam_schema *schema, bool serving)
{
    static const seam_schema *service;
    if (!schema && !service)
        service = load("service.capnp", "Service");
    endpoint *e = SEAM_NEW(&test_arena, endpoint);
    SEAM_PUSH(&test_arena, opened, opened_count, e);
    e->schema = schema ? schema : service;
    e->driver = seam_capnp_driver(e->schema, serving);
    e->transcript.arena = &e->arena;
    e->driver->transcript = &e->transcript;
    e->driver->out = &e->out;
    e->driver->open(e->driver);
    e->root = e->driver->begin(e->driver);
    return e;
}

int close_endpoints(void **state)
{
    (void)state;
    for (size_t i = 0; i < opened_count; i++) {
        opened[i]->driver->destroy(opened[i]->driver);
        seam_buffer_free(&opened[i]->out);
        seam_arena_free(&opened[i]->arena);
    }
    opened_count = 0;
    return 0;
}

void next_conversation(endpoint *e)
{
    e->driver->end(e->driver);
    seam_arena_free(&e->arena);
    e->transcript = (seam_transcript){.arena = &e->arena};
    e->root = e->driver->begin(e->driver);
}

seam_call *call_with(endpoint *e, const seam_value *object, const char *method,
                     const seam_value *args)
{
    seam_call *made = seam_transcript_begin(
        &e->transcript,
        (seam_call){.method = method_of(e->schema, method), .object = object, .args = args});
    seam_error err;
    assert_true(seam_shape_fits(made->method->params, args, &err));
    assert_true(e->driver->holds(e->driver, object));
    e->driver->call(e->driver, made);
    return made;
}

seam_call *call(endpoint *e, const seam_value *object, const char *method, const char *args)
{
    return call_with(e, object, method, parsed(args));
}

void cancel(endpoint *e, seam_call *pending)
{
    e->driver->cancel(e->driver, pending);
    seam_transcript_settle(&e->transcript, pending, SEAM_OUTCOME_CANCELLED);
}

const seam_value *promise(endpoint *e, const seam_call *pending, const char *path)
{
    seam_hop hops[4];
    size_t count = 0;
    for (; *path; path += *path == '.') {
        const size_t length = strcspn(path, ".");
        hops[count++] = (seam_hop){.kind = SEAM_HOP_FIELD, .name = {path, length}};
        path += length;
    }
    return e->driver->promise(e->driver, pending, hops, count);
}

void answer_with(endpoint *e, seam_call *incoming, const seam_value *result)
{
    incoming->result = result;
    seam_transcript_settle(&e->transcript, incoming, SEAM_OUTCOME_OK);
    e->driver->answer(e->driver, incoming);
}

void answer(endpoint *e, seam_call *incoming, const char *result)
{
    answer_with(e, incoming, parsed(result));
}

void refuse(endpoint *e, seam_call *incoming, const char *kind, const char *reason)
{
    incoming->error_kind = seam_bytes_of(kind);
    incoming->error = seam_bytes_of(reason);
    seam_transcript_settle(&e->transcript, incoming, SEAM_OUTCOME_ERROR);
    e->driver->answer(e->driver, incoming);
}

seam_call *last_call(const endpoint *e)
{
    assert_true(e->transcript.call_count > 0);
    return e->transcript.calls[e->transcript.call_count - 1];
}

const seam_value *record_with(const char *name, const seam_value *item)
{
    assert_non_null(item);
    return seam_value_with_field(&test_arena, seam_value_empty_record(), seam_bytes_of(name), item);
}

const seam_shape *message_shape(void)
{
    static const seam_shape *shape;
    if (!shape)
        shape = method_of(load("service.capnp", "Wire"), "Wire.send")->params;
    return shape;
}

/* The bytes are gone afterwards, so a sanitizer sees any pointer that is kept into them. */
void feed_bytes(endpoint *e, seam_bytes bytes)
{
    seam_buffer input = {0};
    seam_buffer_add(&input, bytes);
    const size_t taken = e->driver->receive(e->driver, seam_buffer_bytes(&input));
    seam_buffer_free(&input);
    assert_true(taken == bytes.size || seam_transcript_find(&e->transcript, SEAM_EVENT_VIOLATION));
}

void feed(endpoint *e, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *script = seam_arena_vprintf(&test_arena, format, args);
    va_end(args);
    feed_bytes(e, encoded(message_shape(), parsed(script)));
}

void assert_sent(endpoint *e, const char *part)
{
    if (e->out.size == 0)
        fail_msg("expected %s\nbut nothing was sent", part);
    seam_bytes rest = seam_buffer_bytes(&e->out);
    assert_includes(take_decoded(&rest, message_shape(), NULL).value, part);
    seam_buffer_consume(&e->out, e->out.size - rest.size);
}

void assert_quiet(const endpoint *e)
{
    const seam_event_kind kinds[] = {SEAM_EVENT_VIOLATION, SEAM_EVENT_MISFIT, SEAM_EVENT_CLOSED};
    for (size_t i = 0; i < SEAM_COUNT(kinds); i++) {
        const seam_event *event = seam_transcript_find(&e->transcript, kinds[i]);
        if (event)
            fail_msg("noted: %s", event->text.data);
    }
    if (e->out.size > 0)
        fail_msg("also sent %s", printed(decoded(seam_buffer_bytes(&e->out), message_shape())));
}

void assert_noted(const endpoint *e, seam_event_kind kind, const char *text)
{
    const seam_event *event = seam_transcript_find(&e->transcript, kind);
    assert_contains(event ? event->text.data : NULL, text);
}
