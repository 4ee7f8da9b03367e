/* Expanding a symbolic value into the concrete one that is sent. */
#ifndef SEAM_MODEL_EXPAND_H
#define SEAM_MODEL_EXPAND_H

#include "model/shape.h"

typedef struct seam_expander seam_expander;

struct seam_expander {
    seam_arena *arena;
    /* What the reference's path leads to. NULL, with `failure` set, if to nothing. */
    const seam_value *(*look_up)(seam_expander *expander, const seam_reference *reference);
    const char *failure;
};

/* The result fits `shape`, given that `value` did. `shape` may be NULL where nothing is sent.
 * NULL means that a reference has no usable value; `expander->failure` says which. */
const seam_value *seam_expand(seam_expander *expander, const seam_shape *shape,
                              const seam_value *value);

/* The part of a concrete value at the end of the hops, or NULL. */
const seam_value *seam_value_follow(seam_arena *arena, const seam_value *value,
                                    const seam_hop *hops, size_t hop_count);

/* Takes the next id-like word off `rest`. Its size is 0 when there is none. */
seam_bytes seam_text_take_token(seam_bytes *rest);

/* The integer of `bits` bits, signed or not, with the same low bits. */
seam_int seam_int_wrap(seam_int integer, unsigned bits, bool is_signed);

#endif
