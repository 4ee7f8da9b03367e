/* Test data in the text form that users see, for the schema in shop.capnp. All that these functions
 * return lives in `test_arena`, and any mistake in a text fails the test. */
#ifndef SEAM_TESTS_SUPPORT_TEXTS_H
#define SEAM_TESTS_SUPPORT_TEXTS_H

#include "model/script.h"
#include "support/test.h"

extern seam_arena test_arena;

/* Loaded at its first use. */
const seam_schema *shop_schema(void);
seam_method *shop_method(const char *full_name);

/* `steps` is a file without its first line. */
seam_conversation conversation_of(const char *steps);
const char *steps_of(const seam_conversation *conversation);

const seam_value *value_of(const char *text);
const char *text_of(const seam_value *value);

/* The integer in that field of a record, or 0 if there is none. */
seam_int integer_in(const seam_value *record, const char *name);

void assert_contains(const char *text, const char *part);

#endif
