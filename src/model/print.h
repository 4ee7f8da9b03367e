/* Values in the text form of conversations (docs/conversations.md). The output is safe to show on
 * a terminal, and reads back as the same value. */
#ifndef SEAM_MODEL_PRINT_H
#define SEAM_MODEL_PRINT_H

#include "base/buffer.h"
#include "model/value.h"

void seam_print_value(seam_buffer *out, const seam_value *value);

/* For messages: cut short with "..." where it is long. */
void seam_print_brief(seam_buffer *out, const seam_value *value);

/* The items of a record, without the braces. */
void seam_print_fields(seam_buffer *out, const seam_value *record);
void seam_print_reference(seam_buffer *out, const seam_reference *reference);
void seam_print_hops(seam_buffer *out, const seam_reference *reference);
void seam_print_integer(seam_buffer *out, seam_int integer);
void seam_print_quoted(seam_buffer *out, seam_bytes text);

/* The name of a field or method: bare where it can be, else quoted. */
void seam_print_name(seam_buffer *out, seam_bytes name);

/* Whether `c` may stand in a bare name, after its first character. */
bool seam_is_name_char(char c);

/* Whether a bare `word` has a meaning of its own where a value is expected. */
bool seam_is_value_keyword(seam_bytes word);

#endif
