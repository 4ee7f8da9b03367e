/* The values that a shape carries for the rules that it cannot express. */
#ifndef SEAM_JSONSCHEMA_EXAMPLES_H
#define SEAM_JSONSCHEMA_EXAMPLES_H

#include "jsonschema/sample.h"

/* Sets the `examples` and `offenders` of a shape that is no choice and is otherwise complete.
 * `rules` are its own, of one `type`; `whole` are those of the choice that has it, or the same. */
void seam_add_examples(seam_sampler *s, seam_shape *shape, seam_rules *rules, seam_rules *whole,
                       const seam_blend *blend, unsigned type);

#endif
