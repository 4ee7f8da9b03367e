/* Rules: one schema, compiled. They form a graph that may have cycles. */
#ifndef SEAM_JSONSCHEMA_RULES_H
#define SEAM_JSONSCHEMA_RULES_H

#include "jsonschema/documents.h"
#include "jsonschema/formats.h"

/* JSON's types, the simplest first. A number is an integer or a fraction. */
enum {
    SEAM_TYPE_NULL = 1 << 0,
    SEAM_TYPE_BOOLEAN = 1 << 1,
    SEAM_TYPE_INTEGER = 1 << 2,
    SEAM_TYPE_FRACTION = 1 << 3,
    SEAM_TYPE_STRING = 1 << 4,
    SEAM_TYPE_ARRAY = 1 << 5,
    SEAM_TYPE_OBJECT = 1 << 6,
    SEAM_TYPE_NUMBER = SEAM_TYPE_INTEGER | SEAM_TYPE_FRACTION,
    SEAM_TYPE_ANY = (1 << 7) - 1,
};

typedef struct seam_rules seam_rules;

typedef struct {
    seam_rules **items;
    size_t count;
} seam_rules_list;

typedef struct {
    seam_bytes name;
    seam_rules *rules;
    seam_pattern *pattern;   /* of patternProperties */
    const seam_value *names; /* of dependentRequired, in the place of `rules` */
} seam_clause;

typedef struct {
    seam_clause *items;
    size_t count;
} seam_clauses;

/* A keyword that is absent is NULL or empty. */
struct seam_rules {
    const seam_place *place; /* NULL when no schema object stands behind it */
    /* What is wrong, or cannot be judged, in these rules or any that they lead to. */
    const char *fault, *caveat;
    bool opaque; /* something in these very rules cannot be judged */
    bool nullable;
    unsigned types;  /* none for the schema `false` */
    unsigned topics; /* the types that its keywords speak of */
    const seam_value *type, *choices, *constant, *initial, *examples, *title, *description,
        *format_name;

    const seam_value *minimum, *maximum, *above, *below, *multiple_of;

    const seam_value *min_length, *max_length, *pattern_source;
    seam_pattern *pattern;
    const seam_text_format *format;

    const seam_value *min_items, *max_items, *min_contains, *max_contains;
    bool unique;
    seam_rules_list prefix;
    seam_rules *items, *contains, *unevaluated_items;

    const seam_value *min_properties, *max_properties, *required;
    seam_clauses properties, pattern_properties, dependents;
    const seam_clause **by_name; /* the properties, sorted */
    seam_rules *additional, *property_names, *unevaluated_properties;

    seam_rules_list all_of; /* the target of `$ref` too */
    seam_rules_list any_of, one_of;
    seam_rules *negated, *condition, *then, *otherwise;
    seam_rules *dynamic_target; /* unless the dynamic scope has `dynamic_name` */
    seam_bytes dynamic_name;

    bool is_conjunction;   /* nothing but `all_of` */
    seam_rules_list users; /* those that lead here */

    /* Found when first needed: */
    const seam_value *plain;
    enum { SEAM_PLAIN_UNTRIED, SEAM_PLAIN_SOUGHT, SEAM_PLAIN_SETTLED } plain_state;
    struct seam_judged_by_oracle *shaped;
};

struct seam_json_schemas {
    seam_arena *arena;
    seam_documents documents;
    seam_patterns *patterns;
    seam_map compiled;             /* rules, by the address of their schema */
    seam_map conjunctions, unions; /* rules, by their parts */
    seam_rules *of_types[SEAM_TYPE_ANY + 1];
    seam_arena scratch; /* lasts for one validation */
};

/* An object or a boolean. */
bool seam_is_schema(const seam_value *value);

/* Compiles a schema and all that it leads to. */
seam_rules *seam_rules_compile(seam_json_schemas *schemas, const seam_value *schema);

/* Rules that ask for nothing but a type: one, any or none. */
seam_rules *seam_rules_of_types(seam_json_schemas *schemas, unsigned types);

/* Rules that ask for both. Either may be NULL, for no rules. The same parts give the same rules. */
seam_rules *seam_rules_both(seam_json_schemas *schemas, seam_rules *a, seam_rules *b);

/* Rules that ask for any of a list, which is borrowed and not empty. Shared likewise. */
seam_rules *seam_rules_either(seam_json_schemas *schemas, seam_rules_list options);

/* What `properties` says of that name, or NULL. */
seam_rules *seam_rules_property(const seam_rules *rules, seam_bytes name);

/* The `default` of these rules or of those that they refer to, or NULL. */
const seam_value *seam_rules_initial(const seam_rules *rules);

/* One of the types above, or 0 for a value that JSON does not have. */
unsigned seam_type_of(const seam_value *value);

/* Takes the simplest type off `*types`. Integers and fractions go together, as numbers. */
unsigned seam_types_take(unsigned *types);
const char *seam_type_name(unsigned type);

/* The limit that a keyword such as `minItems` gives, or `otherwise` if it is absent. */
size_t seam_limit(const seam_value *limit, size_t otherwise);

/* Whether a list of texts, which may be NULL, has `name`. */
bool seam_names_include(const seam_value *names, seam_bytes name);

/* Sorts the properties for `seam_rules_property`. */
void seam_rules_index(seam_arena *arena, seam_rules *rules);

#endif
