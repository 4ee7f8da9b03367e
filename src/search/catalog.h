/* What the search knows of a schema: which methods it can reach, and what each of them yields that
 * later steps could use. */
#ifndef SEAM_SEARCH_CATALOG_H
#define SEAM_SEARCH_CATALOG_H

#include "model/transcript.h"

/* What kind of conversation the target can hold. */
typedef struct {
    bool valid_only;
    bool reconnects;   /* a new connection costs no restart */
    bool side_by_side; /* it serves several connections at once */
    bool client;       /* the target is the client, so conversations hold only rules */
} seam_constraints;

/* A part of what a step yields. */
typedef struct {
    const seam_method *method;
    const seam_hop *hops;
    size_t hop_count;
    const seam_shape *shape;
    uint64_t words;   /* of the nearest field's name */
    uint64_t context; /* the words of the names around it, the method's included */
    bool may_differ;  /* the schema allows several other kinds of value there */
    bool id_like;     /* by its name or its looks, or because a field has proved to want it */
    bool seen;        /* a reply has had it */
    bool varies;      /* the target has given it different values of its own making */
    bool proven;      /* a field has proved to want it */
    bool derived;     /* it is worked out from a part, and serves only such fields */
    int8_t offset;    /* that is added to the part */
    const seam_value *sample; /* a number or string that it has been, or NULL */
} seam_output;

typedef struct {
    seam_output *items;
    size_t count;
} seam_outputs;

typedef struct {
    seam_outputs results;
    seam_outputs params; /* what a rule for this method yields */
    bool callable;
    bool answered;          /* a result of it has been seen */
    bool closes;            /* it has proved to end something, or its name says so */
    size_t place;           /* in `callable` */
    unsigned depth;         /* how many calls it takes to get an object that has this method */
    const seam_method *via; /* the last of those calls, or NULL */
    uint32_t requests;      /* the most calls of it that the target has made in one conversation */
} seam_method_facts;

typedef struct {
    const seam_output *output;
    size_t weight;
} seam_producer;

enum { SEAM_MOST_PRODUCERS = 24 };

typedef struct {
    seam_producer items[SEAM_MOST_PRODUCERS]; /* the best first */
    size_t count;
    size_t discoveries, bindings; /* of the catalog, when these were chosen */
} seam_producers;

/* Worked out on demand, so that a large schema is not searched for each value. */
typedef struct {
    seam_arena arena;
    seam_map by_need;
} seam_producer_cache;

typedef struct {
    seam_arena arena;
    const seam_schema *schema;
    seam_method_facts *facts;     /* by method index */
    const seam_method **callable; /* the nearest to the root first */
    size_t callable_count;
    const seam_method **requested; /* those that the target has been seen to call */
    size_t requested_count;
    size_t discoveries, bindings;
    seam_producer_cache *producers;
    seam_map entities; /* words, and kinds of text, that stand for what some id identifies */
    seam_map sources;  /* the outputs that have proved to be wanted, by field and by field's name */
} seam_catalog;

/* With valid-only constraints, off-schema methods are not callable. Of a client, only the objects
 * that it passes can be called. */
void seam_catalog_init(seam_catalog *catalog, const seam_schema *schema,
                       seam_constraints constraints);
void seam_catalog_free(seam_catalog *catalog);

/* Notes what the target asked for. */
void seam_catalog_learn(seam_catalog *catalog, const seam_transcript *transcript);

/* Adds the outputs that these results have and their shapes did not tell of, and notes which of the
 * others they have. Not cheap. */
void seam_catalog_discover(seam_catalog *catalog, const seam_transcript *transcript);

/* Notes what an id is the id of: that of `createOrder` is wanted by any field called `order`. */
void seam_catalog_note_entity(seam_catalog *catalog, const seam_output *output);

/* Notes that the field of that name in `method` wants what `path` leads to in a result of
 * `producer`. Fields of that name in other methods are then likely to want it too. */
void seam_catalog_bind(seam_catalog *catalog, const seam_method *method, seam_bytes name,
                       const seam_method *producer, seam_reference path);

/* The reference to that output of the labelled step. */
seam_reference seam_output_path(const seam_output *output, uint32_t label);

/* NULL for a step that yields nothing. */
const seam_outputs *seam_catalog_outputs(const seam_catalog *catalog, const seam_step *step);

/* Whether some part of what the step yields looks like an id. */
bool seam_catalog_gives_id(const seam_catalog *catalog, const seam_step *step);

/* What a reference in the conversation leads to, or NULL. */
seam_output *seam_catalog_output_at(const seam_catalog *catalog,
                                    const seam_conversation *conversation,
                                    const seam_reference *path);

/* A place that a value is wanted for. */
typedef struct {
    const seam_shape *shape;
    uint64_t words;
    uint64_t context;
    bool id_like;
    const seam_method *method;
    const seam_outputs *sources; /* that have proved to serve, or NULL */
    bool by_name;                /* they served a field of this name in another method */
    bool may_be_new;             /* the method makes something, and this may be what to call it */
} seam_need;

/* `method` and `name` are where the value goes. */
seam_need seam_need_of(const seam_catalog *catalog, const seam_shape *shape,
                       const seam_method *method, seam_bytes name);

/* From this affinity up, the output is probably the very id that is wanted. */
enum { SEAM_LIKELY_ID = 16 };

/* How well the output would serve; 0 if it cannot. */
unsigned seam_output_affinity(const seam_output *output, const seam_need *need);

/* Whether names or experience say that it is an id of the very kind that is wanted. */
bool seam_output_suits(const seam_output *output, const seam_need *need);
bool seam_output_is_in_list(const seam_output *output);

/* The outputs of callable methods that would best serve, of those with at least that affinity. */
const seam_producers *seam_catalog_producers(const seam_catalog *catalog, const seam_need *need,
                                             unsigned least);

#endif
