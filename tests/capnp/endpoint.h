/* A driver with its transcript and output, played by a test as the executor would. */
#ifndef SEAM_TESTS_CAPNP_ENDPOINT_H
#define SEAM_TESTS_CAPNP_ENDPOINT_H

#include "fixture.h"

/* For scripts: the id of Service, and a struct whose first pointer is the first capability. */
#define SERVICE "0x8000000000000001"
#define FIRST_CAP "{@children: [{@pointer: 3}]}"

typedef struct {
    const seam_schema *schema;
    seam_driver *driver;
    seam_arena arena;
    seam_transcript transcript;
    seam_buffer out;
    const seam_value *root;
} endpoint;

/* Opens a connection and begins a conversation. A NULL schema is service.capnp's. */
endpoint *open_endpoint(const seam_schema *schema, bool serving);

/* A teardown function for cmocka. */
int close_endpoints(void **state);

/* Ends the conversation, frees all that it made, and begins another. */
void next_conversation(endpoint *e);

seam_call *call_with(endpoint *e, const seam_value *object, const char *method,
                     const seam_value *args);
seam_call *call(endpoint *e, const seam_value *object, const char *method, const char *args);
void cancel(endpoint *e, seam_call *pending);

/* `path` is field names with dots between them. */
const seam_value *promise(endpoint *e, const seam_call *pending, const char *path);

void answer_with(endpoint *e, seam_call *incoming, const seam_value *result);
void answer(endpoint *e, seam_call *incoming, const char *result);
void refuse(endpoint *e, seam_call *incoming, const char *kind, const char *reason);

/* The latest call in the transcript. */
seam_call *last_call(const endpoint *e);
const seam_value *record_with(const char *name, const seam_value *item);

/* Scripts are values of rpc.capnp's Message. */
const seam_shape *message_shape(void);
void feed_bytes(endpoint *e, seam_bytes bytes);
void feed(endpoint *e, const char *format, ...) SEAM_PRINTF(2, 3);

/* The next message that was sent must include that. */
void assert_sent(endpoint *e, const char *part);

/* Nothing more was sent, and nothing was found wrong. */
void assert_quiet(const endpoint *e);
void assert_noted(const endpoint *e, seam_event_kind kind, const char *text);

#endif
