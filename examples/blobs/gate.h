/* The schema gate: holds parameters against openrpc.json, which is compiled in. It knows the part
 * of JSON Schema that the document uses. */
#ifndef BLOBS_GATE_H
#define BLOBS_GATE_H

#include <regex.h>

#include "base.h"
#include "json.h"

enum { MAX_PATTERNS = 8 };

typedef struct {
    json_tree document;
    size_t pattern_count;
    const json *pattern_texts[MAX_PATTERNS];
    regex_t patterns[MAX_PATTERNS];
} gate;

void gate_init(gate *g);
void gate_free(gate *g);

/* The array that describes a method's parameters, or NULL if the document lacks the method. */
const json *gate_describe(const gate *g, span method);

/* `params` is an object. */
bool gate_admit(gate *g, const json *descriptors, const json *params, refusal *why);

#endif
