/* A blend is one way through a schema: all the rules that hold once each union has been decided.
 * It guides shapes and samples, and may say too little or too much; the validator has the last
 * word. */
#ifndef SEAM_JSONSCHEMA_BLEND_H
#define SEAM_JSONSCHEMA_BLEND_H

#include "jsonschema/rules.h"

enum { SEAM_MOST_DECISIONS = 32 };

/* Decides at random or, without `rng`, counts through every combination. It starts zeroed. */
typedef struct {
    seam_rng *rng;
    bool conditions; /* decide `if` and dependent schemas too */
    size_t taken[SEAM_MOST_DECISIONS], offered[SEAM_MOST_DECISIONS], count;
} seam_route;

typedef struct {
    size_t min, max;
} seam_span;

typedef struct {
    seam_json_schemas *schemas;
    seam_rules_list parts;
    seam_rules_list branches;           /* the parts that were chosen, outermost first */
    seam_values triggers;               /* names of fields whose dependent schemas were chosen */
    unsigned types;                     /* that are allowed */
    unsigned likely_types;              /* of those, the ones that the schema seems to be about */
    const seam_value *choices;          /* an enum, or a constant in a list */
    const seam_value *lowest, *highest; /* the tightest bounds, exclusive or not */
    seam_int min, max;                  /* of an integer; may be huge */
    seam_span length, item_count, field_count;
    size_t tuple_size;
    const char *name; /* or NULL */
} seam_blend;

seam_blend seam_blend_of(seam_json_schemas *schemas, seam_rules *rules, seam_route *route);

/* Moves on to the next combination. False when there is none. */
bool seam_route_advance(seam_route *route);

/* The rules of an item, a field, or a field that no rule names. NULL where there are none. */
seam_rules *seam_blend_item(const seam_blend *blend, size_t position);
seam_rules *seam_blend_field(const seam_blend *blend, seam_bytes name);
seam_rules *seam_blend_other_fields(const seam_blend *blend);

typedef struct {
    seam_bytes name;
    bool required;
} seam_blend_name;

/* Each field that a part lists or requires, once, in the schema's order. */
const seam_blend_name *seam_blend_names(const seam_blend *blend, size_t *count);

#endif
