/* What names suggest: that `accountId` belongs with `openAccount`, or that `close` ends something.
 * These are only guesses about what to try first. */
#ifndef SEAM_SEARCH_NAMES_H
#define SEAM_SEARCH_NAMES_H

#include "base/bytes.h"

/* The words of a camelCase or snake_case name, each hashed to one bit. */
uint64_t seam_name_words(seam_bytes name);
bool seam_name_is_id_like(seam_bytes name);
bool seam_name_is_close_like(seam_bytes name);

#endif
