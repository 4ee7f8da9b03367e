/* JSON-RPC 2.0 for the tracker. */
#ifndef TRACKER_SERVICE_H
#define TRACKER_SERVICE_H

#include "store.h"

/* Handles one message, and gives every response that is now due to the store's `send`. */
void serve(store *s, const char *text, size_t size);

#endif
