/* Values as JSON text. */
#ifndef SEAM_JSON_WRITE_H
#define SEAM_JSON_WRITE_H

#include "base/buffer.h"
#include "model/value.h"

/* Writes a concrete value on one line. Numbers keep their spelling, and bytes of a text that are
 * not UTF-8 go out as they are, so the output is JSON only if the value is. Bytes and symbols are
 * written as text, and objects as null. */
void seam_json_write(seam_buffer *out, const seam_value *value);

/* The same, indented for people, with a final newline. */
void seam_json_write_pretty(seam_buffer *out, const seam_value *value);

#endif
