/* Gathering the near misses of one encoding. Private to this folder. */
#ifndef SEAM_PAYLOAD_MISSES_H
#define SEAM_PAYLOAD_MISSES_H

#include "model/format.h"

typedef struct {
    seam_arena *arena;
    const seam_value *whole; /* the encoding, as the text or bytes that the misses are too */
    seam_values found;
} seam_misses;

/* Starts from the encoding of `value`. */
seam_misses seam_misses_of(seam_arena *arena, const seam_format *format, const seam_value *value,
                           seam_value_kind kind);

/* Leaves out a value that is over the limits. */
void seam_misses_add(seam_misses *misses, const seam_value *miss);

/* Borrows `bytes`. */
void seam_misses_add_bytes(seam_misses *misses, seam_bytes bytes);

/* The first `size` bytes, unless that is all of them. */
void seam_misses_cut(seam_misses *misses, size_t size);

/* With `patch` in the place of `removed` bytes at `position`, if there are that many. */
void seam_misses_patch(seam_misses *misses, size_t position, size_t removed, seam_bytes patch);
void seam_misses_append(seam_misses *misses, seam_bytes extra);

/* The step with which to visit `count` places: 1, unless they are many or the encoding is large.
 * It keeps the misses of any value to a few hundred, and to a few megabytes of copies beyond those
 * that every value gets. */
size_t seam_misses_stride(const seam_misses *misses, size_t count);

#endif
