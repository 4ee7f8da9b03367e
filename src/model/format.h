/* A payload format: the structure of what a text or bytes field carries. */
#ifndef SEAM_MODEL_FORMAT_H
#define SEAM_MODEL_FORMAT_H

#include "base/buffer.h"
#include "model/shape.h"

struct seam_format {
    const char *name;
    const seam_shape *shape; /* of the decoded value */

    /* Appends the encoding of a concrete value that fits `shape`. */
    void (*encode)(const seam_format *format, const seam_value *value, seam_buffer *out);
};

#endif
