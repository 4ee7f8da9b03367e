/* Reading the text form of values (docs/conversations.md). */
#ifndef SEAM_MODEL_PARSE_H
#define SEAM_MODEL_PARSE_H

#include "model/scanner.h"
#include "model/schema.h"

/* One value and nothing else. `schema` names the payload formats, and may be NULL. */
const seam_value *seam_parse_value(seam_arena *arena, const seam_schema *schema, seam_bytes text,
                                   seam_error *err);

/* The parts that steps are made of. On failure they return NULL or false, and the scanner has the
 * message and the line. */
const seam_value *seam_parse_next_value(seam_scanner *scanner, const seam_schema *schema);

/* `(name: value, ...)`, as a record. */
const seam_value *seam_parse_arguments(seam_scanner *scanner, const seam_schema *schema);

/* `root` or `$N`, and its hops, but no operation. */
bool seam_parse_path(seam_scanner *scanner, seam_reference *reference);

/* A path that starts with a field's name, such as `order.lines[2]`. Its label is the root's. */
bool seam_parse_field_path(seam_scanner *scanner, seam_reference *path);

#endif
