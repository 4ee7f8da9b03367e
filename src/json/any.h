/* The shape of any JSON value. */
#ifndef SEAM_JSON_ANY_H
#define SEAM_JSON_ANY_H

#include "model/shape.h"

/* A static choice of null, bool, integer, number, text, list and record, in that order. It is its
 * own wire, and that of each option. */
const seam_shape *seam_json_any(void);

/* The same, for static initializers. */
extern const seam_shape seam_json_any_shape;

#endif
