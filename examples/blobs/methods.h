/* What the methods of openrpc.json do. They are safe with any parameters, gate or no gate. */
#ifndef BLOBS_METHODS_H
#define BLOBS_METHODS_H

#include <stdio.h>

#include "store.h"

/* `params` is an object. Writes the result as JSON, or says `why` not. */
typedef bool method_handler(store *s, const json *params, FILE *result, refusal *why);

/* NULL if there is no such method. */
method_handler *methods_find(span name);

#endif
