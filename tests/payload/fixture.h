/* Payloads written as they are in conversations. */
#ifndef SEAM_TESTS_PAYLOAD_FIXTURE_H
#define SEAM_TESTS_PAYLOAD_FIXTURE_H

#include "support/test.h"

#include "payload/payload.h"

extern seam_arena test_arena;

const seam_format *format_named(const char *name);
const seam_format *ruled(const char *name, seam_payload_rules rules);

/* The concrete value that `text` stands for. */
const seam_value *value_of(const char *text);
const seam_value *expanded(const seam_value *value);
seam_bytes encoded(const seam_format *format, const seam_value *value);
const char *printed(const seam_value *value);

/* "valid", or the validity and its reason, as in "invalid: end of data". */
const char *verdict(const seam_format *format, seam_bytes bytes);

/* The near misses of the value, expanded. */
seam_values misses_of(const seam_format *format, const char *value);

/* How many of them have that verdict. */
size_t count_verdicts(const seam_format *format, seam_values misses, const char *wanted);

#endif
