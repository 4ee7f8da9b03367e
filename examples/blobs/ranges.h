/* Ingress: the byte ranges of a fetch. It trusts no gate and does no I/O. */
#ifndef BLOBS_RANGES_H
#define BLOBS_RANGES_H

#include "base.h"
#include "json.h"

typedef struct {
    uint64_t offset, len;
} range;

typedef struct {
    bool whole; /* no ranges were given, which means the whole blob */
    size_t count;
    range *items;
} range_list;

/* Reads the member "ranges" of `params`, which may be any JSON. Each item needs an "offset" and a
 * "len" that are plain decimal u64s, and the lengths may add up to `bound`. The number of items
 * and their other members are the gate's business. On success the caller frees `out->items`. */
bool ranges_parse(const json *params, uint64_t bound, range_list *out, refusal *why);

#endif
