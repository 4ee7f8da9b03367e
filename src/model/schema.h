/* A schema: the interfaces and methods on either side of a connection. */
#ifndef SEAM_MODEL_SCHEMA_H
#define SEAM_MODEL_SCHEMA_H

#include "model/shape.h"

/* What a method has to do with a stream of messages. One that is open is an object. */
typedef enum {
    SEAM_ROLE_PLAIN,
    SEAM_ROLE_STREAMED, /* a whole call, with a list of `messages` for either side that streams */
    SEAM_ROLE_OPEN,     /* it sends nothing, and its result has the `stream` */
    SEAM_ROLE_SEND,
    SEAM_ROLE_READ,
    SEAM_ROLE_CLOSE, /* it ends Seam's side only; `release` cancels the stream */
} seam_method_role;

typedef struct seam_method {
    const char *name;       /* "Account.deposit", after the interface that declares it */
    const char *short_name; /* "deposit" */
    size_t index;           /* its place in the schema's `methods` */
    const seam_interface *owner;
    const seam_shape *params; /* a record */
    const seam_shape *results;
    seam_method_role role;
    const struct seam_method
        *whole;           /* for a step of a stream, the method that is STREAMED; else NULL */
    bool client_streams;  /* of one that is STREAMED */
    bool off_schema;      /* `@unknown`, which stands for methods that the schema lacks */
    bool waits;           /* it may leave a call unanswered for as long as it likes */
    bool must_succeed;    /* a run in which it never does has not done its job */
    bool is_auxiliary;    /* whether it succeeds says nothing of that, while there are others */
    bool is_private;      /* what it shows a session must not come from another */
    bool changes_nothing; /* the schema says that it is read-only */
    bool is_idempotent;   /* and that to repeat a call has no further effect */
    bool is_lenient;      /* the usual SDKs take lenient input for it, whatever its author does */
    bool is_internal;     /* the driver answers it by itself, outside the transcript */
    bool is_on_demand;    /* a conversation may call it, but the search has no reason to */
    bool joins_pages;     /* its result holds one list, which the driver has read to its end */
    const char *caveat;   /* what Seam cannot judge or generate for it, or NULL */
    const char *skipped;  /* why the search does not call it, or NULL */
    /* Each of these may be NULL. */
    const seam_value *description; /* what the schema says of it to people */
    const seam_field
        *task_switch; /* true there has it run as a task, which is cancelled otherwise */
    const seam_reference *address; /* the part of its result by which one can subscribe to that */
    const void *layout;            /* the protocol's own */
} seam_method;

struct seam_interface {
    const char *name;            /* "Account", "Box(Text)" */
    seam_method *const *methods; /* its own, then those that it inherits */
    size_t method_count;
    const seam_interface *const *ancestors; /* every interface that it extends, at any remove */
    size_t ancestor_count;
    const void *layout; /* the protocol's own */
};

typedef struct {
    const seam_shape *root; /* a handle */
    seam_method **methods;  /* of every interface that the root leads to, each once */
    size_t method_count;
    seam_values raw_frames;            /* bytes worth sending as they are, framing included */
    const seam_format *const *formats; /* the payload formats that conversations may name */
    size_t format_count;
    bool has_sessions;     /* each connection is a client of its own, and may have private data */
    bool keeps_connection; /* one means nothing to the target, so conversations may share it */
    bool has_progress;     /* the target may report on a call until it replies, and no longer */
    bool hides_formats;    /* the target is likely to check much that the schema does not state */
    const seam_method *subscribe, *unsubscribe; /* each takes an address; or NULL */
    const void *layout;                         /* the protocol's own */
} seam_schema;

static inline bool seam_method_is_worth_a_rule(const seam_method *method)
{
    return !method->off_schema && !method->skipped && !method->is_internal;
}

/* By short name, or by full name where two inherited methods share one. */
const seam_method *seam_interface_method(const seam_interface *interface, seam_bytes name);
bool seam_interface_has(const seam_interface *interface, const seam_method *method);

/* Whether an object of `interface` can stand where `wanted` is asked for. NULL asks for any. */
bool seam_interface_is(const seam_interface *interface, const seam_interface *wanted);

/* By full name. */
seam_method *seam_schema_method(const seam_schema *schema, seam_bytes name);
const seam_format *seam_schema_format(const seam_schema *schema, seam_bytes name);

#endif
