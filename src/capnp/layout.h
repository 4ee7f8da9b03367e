/* What the loader hangs on the `layout` of shapes, fields, methods, interfaces and the schema.
 * Shapes and fields may be copied by other layers, so their addresses mean nothing here. */
#ifndef SEAM_CAPNP_LAYOUT_H
#define SEAM_CAPNP_LAYOUT_H

#include "capnp/wire.h"
#include "model/schema.h"

typedef enum {
    /* In a data section: */
    SEAM_CAPNP_FORM_VOID,
    SEAM_CAPNP_FORM_BOOL,
    SEAM_CAPNP_FORM_SIGNED,
    SEAM_CAPNP_FORM_UNSIGNED,
    SEAM_CAPNP_FORM_REAL,
    SEAM_CAPNP_FORM_ENUM,
    /* In the sections of the struct around it: */
    SEAM_CAPNP_FORM_GROUP,
    /* Behind a pointer: */
    SEAM_CAPNP_FORM_TEXT,
    SEAM_CAPNP_FORM_DATA,
    SEAM_CAPNP_FORM_LIST,
    SEAM_CAPNP_FORM_STRUCT,
    SEAM_CAPNP_FORM_HANDLE,
    SEAM_CAPNP_FORM_ANY_STRUCT, /* {@data, @children} */
    SEAM_CAPNP_FORM_ANY_LIST,
    SEAM_CAPNP_FORM_ANY_POINTER,
    SEAM_CAPNP_FORM_RAW_POINTER, /* {@pointer} */
} seam_capnp_form;

typedef struct {
    seam_capnp_form form;
    seam_capnp_elements in_list;      /* how a list of it is stored; for a scalar, also its width */
    uint16_t words, pointers;         /* struct */
    bool has_union;                   /* struct, group */
    uint32_t tag_offset;              /* in bits */
    const seam_value *const *symbols; /* enum, by number */
    size_t symbol_count;
} seam_capnp_layout;

/* Fields that are off the schema have none. */
typedef struct {
    uint32_t offset; /* in bits, or the index of its pointer */
    uint16_t tag;    /* if it is in a union */
    uint64_t mask;   /* the default, which is XORed with a scalar */
} seam_capnp_field_layout;

/* For `@unknown`, `ordinal` is the first one that is unused. */
typedef struct {
    uint64_t interface_id;
    uint16_t ordinal;
} seam_capnp_method_layout;

typedef struct {
    uint64_t id;
    uint32_t own_count; /* so many of its `methods` come first, in the order of their ordinals */
} seam_capnp_interface_layout;

typedef struct {
    const seam_interface *const *reachable;
    size_t reachable_count;
    const seam_capnp_interface_layout *declared; /* every interface that the compiler described */
    size_t declared_count;
} seam_capnp_schema_layout;

static inline const seam_capnp_layout *seam_capnp_layout_of(const seam_shape *shape)
{
    return shape->layout;
}

#endif
