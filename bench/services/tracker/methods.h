/* The methods of openrpc.json. */
#ifndef TRACKER_METHODS_H
#define TRACKER_METHODS_H

#include "params.h"
#include "store.h"

/* Returns a new result. NULL is a refusal if the call has a code; otherwise the store will reply.
 */
typedef json_t *method(store *s, params *p);

/* NULL if there is none of that name. */
method *find_method(const char *name);

#endif
