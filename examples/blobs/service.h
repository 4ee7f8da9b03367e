/* The JSON-RPC 2.0 envelope: one message in, at most one out. */
#ifndef BLOBS_SERVICE_H
#define BLOBS_SERVICE_H

#include "gate.h"
#include "store.h"

enum { MAX_BATCH = 1024 };

typedef struct {
    bool gated;
    gate gate;
    store store;
} service;

void service_init(service *s, bool gated, uint64_t seed);
void service_free(service *s);

/* Returns the reply as one line of text for the caller to free. It is empty if none is due. */
char *service_answer(service *s, span message);

#endif
