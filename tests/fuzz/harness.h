/* What the harnesses share. Each defines `fuzz_one`, and aborts where a promise does not hold. */
#ifndef SEAM_TESTS_FUZZ_HARNESS_H
#define SEAM_TESTS_FUZZ_HARNESS_H

#include "model/script.h"

/* Values that expand to more than this cost time and reach no new code. */
enum { FUZZ_HEAVIEST = 1 << 16 };

/* For what is loaded once. */
extern seam_arena fuzz_lasting;

/* `arena` is freed afterwards. True if the parser took the input, as it must take each seed whose
 * name does not start with "bad-". */
bool fuzz_one(seam_arena *arena, seam_bytes input);

_Noreturn void fuzz_fail(const char *file, int line, const char *condition, const char *detail);

/* `detail` is evaluated only on failure. */
#define REQUIRE(condition, detail) \
    ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition, (detail)))

/* Takes the first byte, as a number below `bound`. The digits stand for themselves. */
size_t fuzz_take_choice(seam_bytes *input, size_t bound);

/* Takes what comes before the next "\n--\n". It is a copy, so that ASan sees a read past it. */
seam_bytes fuzz_take_part(seam_arena *arena, seam_bytes *input);

/* With the built-in payload formats. It lives in `fuzz_lasting`. */
const seam_schema *fuzz_load_capnp(const char *file, const char *root);

/* The text must be a conversation. */
seam_conversation fuzz_conversation(seam_arena *arena, const seam_schema *schema, const char *text);

const char *fuzz_print(seam_arena *arena, const seam_value *value);

/* A message of one segment. Capabilities are left without a table. */
seam_bytes fuzz_encode_capnp(seam_arena *arena, const seam_shape *shape, const seam_value *value);

#endif
