/* Shapes: what a schema says that values should look like, in terms that no protocol owns.
 * Shapes form a graph that may have cycles. A protocol's loader builds it in one arena. */
#ifndef SEAM_MODEL_SHAPE_H
#define SEAM_MODEL_SHAPE_H

#include "base/error.h"
#include "model/value.h"

typedef enum {
    SEAM_SHAPE_VOID, /* only null */
    SEAM_SHAPE_BOOL,
    SEAM_SHAPE_INTEGER,
    SEAM_SHAPE_REAL, /* an integer or a number */
    SEAM_SHAPE_TEXT,
    SEAM_SHAPE_BYTES,
    SEAM_SHAPE_ENUM, /* one of `examples` */
    SEAM_SHAPE_LIST,
    SEAM_SHAPE_RECORD,
    SEAM_SHAPE_CHOICE, /* any of `options` */
    SEAM_SHAPE_HANDLE,
} seam_shape_kind;

typedef struct seam_shape seam_shape;
typedef struct seam_interface seam_interface;

/* From best to worst. */
typedef enum {
    SEAM_VALID,
    SEAM_UNKNOWN, /* a correct reader may take it or refuse it */
    SEAM_LENIENT, /* the schema forbids it, but many readers take it: "5" for 5, an extra field */
    SEAM_INVALID, /* a correct reader refuses it */
} seam_validity;

typedef struct {
    seam_validity validity;
    const char *path; /* unless valid: the field at fault, such as "order.lines[].count" */
    const char *why;  /* and what is wrong with it */
    bool
        advisory; /* it is lenient only for a rule that schemas state as advice, such as `format` */
} seam_verdict;

/* For a schema that says more than a shape can. */
typedef struct seam_oracle seam_oracle;

struct seam_oracle {
    /* The verdict on a concrete value, parts and all, payload formats aside. */
    seam_verdict (*judge)(const seam_oracle *oracle, seam_arena *arena, const seam_value *value);
};

typedef struct {
    seam_bytes name; /* a NUL follows it */
    const seam_shape *shape;
    const seam_value *initial; /* what the reader sees when it is left out, if the schema says */
    const seam_value *pinned;  /* the only value that the search may send here, or NULL */
    const seam_value *description; /* what the schema says of it to people, or NULL */
    bool required;
    bool optional; /* left out, it is absent, even where other fields would read as zero */
    bool implicit; /* a reader cannot tell it left out from its zero */
    bool in_union; /* a record holds at most one of the fields so marked that share the next */
    unsigned union_number;
    /* Not in the schema: a way to bend the encoding, named with an '@'. A typed peer sets none. */
    bool off_schema;
    bool is_ignored;      /* off the schema, yet valid: a correct reader skips what it adds */
    bool output_only;     /* the target sets it, and ignores what it is sent */
    bool immutable;       /* it is set when its object is made, and no edit changes it */
    bool identifies;      /* it holds the name of its own record, which the target gives it */
    bool is_unusual;      /* a typical call leaves it out */
    const char *resource; /* the kind of object whose name it holds, if the schema says; or NULL */
    const void *layout;   /* the protocol's own */
} seam_field;

struct seam_shape {
    seam_shape_kind kind;
    const char *name; /* for messages: "UInt32", "List(Text)", "Order" */
    /* The valid range, inclusive: of an integer's value, or of a text's, bytes' or list's length.
     */
    seam_int min, max;
    unsigned bits;     /* width of an integer or real */
    bool has_pins;     /* a field of it is pinned, at some depth */
    bool has_payloads; /* likewise, something in it has a format */
    bool nullable;     /* null is valid too */
    bool is_mask;      /* a record whose one list has the paths of fields, such as "author.name" */
    bool is_name; /* a text that names an object; those of one kind share their first example */
    bool is_open; /* an enum for which all that its wire carries is valid too */
    bool first_is_unset; /* an enum whose first member stands for no choice */
    uint16_t deepest;    /* readers may refuse a value with more levels than this, unless it is 0 */

    /* The kind of object that a text seems to name, or NULL. One kind has one pointer. */
    const char *likely_names;

    /* What else the wire can carry in this place: values of the wrong kind or out of range.
     * NULL where it can carry nothing else. It may be the shape itself. */
    const seam_shape *wire;

    /* Valid values worth sending; for an enum, all of them. */
    const seam_value *const *examples;
    size_t example_count;

    /* Values that each break one rule that the members above cannot express. */
    seam_values offenders;
    bool narrow; /* there are such rules, so a value that is made up is unlikely to be valid */
    /* Values on and just past the bounds that `min` and `max` cannot express, or that such rules
     * make hard to meet. */
    seam_values bounds;
    const seam_oracle *oracle; /* if not NULL, it alone says what is valid */

    /* List: its items. Record: unlisted fields. Text: the parts of embedded JSON. NULL for none. */
    const seam_shape *element;
    const seam_shape *keys; /* a record that is a map: its names. `min` and `max` then count them */
    const seam_field *fields;
    size_t field_count;
    const seam_shape *const *options; /* the simplest first; none is itself a choice */
    size_t option_count;
    const seam_interface *interface; /* handle; NULL for an object of any interface */
    const seam_format *format;       /* what a text or bytes carries, or NULL */
    const void *layout;              /* the protocol's own */
};

/* For parts of a result that no schema describes. */
extern const seam_shape seam_any_text, seam_any_integer;

/* The `max` of a length that the schema does not limit. */
#define SEAM_UNLIMITED ((seam_int)SEAM_MAX_WEIGHT)

const seam_field *seam_shape_field(const seam_shape *record, seam_bytes name);

/* Whether they are members of one union. Either may be NULL. */
static inline bool seam_fields_are_rivals(const seam_field *a, const seam_field *b)
{
    return a && b && a->in_union && b->in_union && a->union_number == b->union_number;
}

/* Whether they are one shape, or copies of one record. */
static inline bool seam_shape_is_same(const seam_shape *a, const seam_shape *b)
{
    return a == b || (a->field_count > 0 && a->fields == b->fields);
}

/* Whether the record sets an off-schema field that readers do not ignore. */
bool seam_record_is_bent(const seam_shape *shape, const seam_value *record);

/* The shape that describes the outermost level of `value` where `shape` is expected: that shape,
 * one of its options, or what its wire can carry. NULL when the wire cannot carry the value.
 * A reference, nest or hole suits any shape. */
const seam_shape *seam_shape_match(const seam_shape *shape, const seam_value *value);

/* As above, but only shapes that the schema allows: never the wire's. */
const seam_shape *seam_shape_match_strictly(const seam_shape *shape, const seam_value *value);

/* The shape of item `position` of `value`, given the shape that matched `value`. */
const seam_shape *seam_shape_of_item(const seam_shape *matched, const seam_value *value,
                                     size_t position);

/* The shape one hop further, or NULL when the schema has no such part. */
const seam_shape *seam_shape_follow(const seam_shape *shape, seam_hop hop);

/* The same for all the hops of a reference. `shape` may be NULL. */
const seam_shape *seam_shape_follow_path(const seam_shape *shape, const seam_reference *path);

/* Whether the wire can carry all of `value`. If not, `err` names the field and the cause. */
bool seam_shape_fits(const seam_shape *shape, const seam_value *value, seam_error *err);

enum { SEAM_MOST_KEYS = 26 };

/* A likely name for a map's entry, for an `n` below that. They differ if the schema lets them. */
seam_bytes seam_shape_key(seam_arena *arena, const seam_shape *map, size_t n);

/* The plainest valid value. It may be symbolic, but refers to no step. */
const seam_value *seam_shape_plain(seam_arena *arena, const seam_shape *shape);

#endif
