/* Comparing concrete values by what they mean in JSON, not by how they are written. */
#ifndef SEAM_JSON_EQUAL_H
#define SEAM_JSON_EQUAL_H

#include "model/value.h"

/* Negative, zero or positive as `a` is below, at or above `b`. Each is an integer or a number.
 * Exact at any size: 1, 1.0 and 10e-1 are the same, and so are 0 and -0. Outside JSON, -inf is
 * below all numbers, inf above them, and nan above that. */
int seam_json_compare_numbers(const seam_value *a, const seam_value *b);

/* Numbers as above; records in any order, where the last item of a name is the one that counts. */
bool seam_json_equal(const seam_value *a, const seam_value *b);

/* Whether two of the record's own items have the same name. */
bool seam_json_repeats_a_name(const seam_value *record);

#endif
