/* A payload format: the structure of what a text or bytes field carries. */
#ifndef SEAM_MODEL_FORMAT_H
#define SEAM_MODEL_FORMAT_H

#include "base/buffer.h"
#include "model/judge.h"

typedef struct {
    seam_validity validity;
    const seam_value *value; /* concrete, of the format's shape; always there when valid */
    /* Unless valid: a fixed phrase for the kind of fault, with no numbers from the input, since one
     * phrase is one cause. */
    const char *why;
} seam_decoded;

struct seam_format {
    const char *name;
    const seam_shape *shape; /* of the decoded value */

    /* Appends the encoding of a concrete value that fits `shape`. It need not be a valid one. */
    void (*encode)(const seam_format *format, const seam_value *value, seam_buffer *out);

    /* What it returns lives in `arena`, and may borrow `bytes`. */
    seam_decoded (*decode)(const seam_format *format, seam_arena *arena, seam_bytes bytes);

    /* Near misses of a concrete value that fits `shape`: encodings that are wrong in one way each,
     * or that stand at a limit. Each is a text, bytes or payload value, and may be symbolic. The
     * first few are each of another kind. They live in `arena`. */
    seam_values (*near_misses)(const seam_format *format, seam_arena *arena,
                               const seam_value *value);
};

#endif
