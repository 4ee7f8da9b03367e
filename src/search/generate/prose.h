/* The examples that people give in prose, in a description or a refusal. */
#ifndef SEAM_SEARCH_GENERATE_PROSE_H
#define SEAM_SEARCH_GENERATE_PROSE_H

#include "model/value.h"

/* Whether it may name a host or a file, which a target that is not confined could reach. */
bool seam_may_be_address(seam_bytes text);

/* Adds the texts that `prose` quotes, lists after words like "such as", or spells out as in
 * "DD.MM.YYYY". It leaves out addresses and what `examples` has, and reads only the start of a long
 * text.
 */
void seam_prose_add_examples(seam_arena *arena, seam_bytes prose, seam_values *examples);

#endif
