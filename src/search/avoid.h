/* Steering away from failures that are already known. Each repeat costs a restart or a timeout, so
 * a shallow bug could take the whole run.
 *
 * Once a method has brought the target down, its calls are described by traits: the class of each
 * argument, and each kind of step that went before. Conversations with a trait that mostly fails
 * are mostly passed over, and the method stays in use with every other input. */
#ifndef SEAM_SEARCH_AVOID_H
#define SEAM_SEARCH_AVOID_H

#include "base/rng.h"
#include "model/conversation.h"

/* A zeroed one avoids nothing. */
typedef struct {
    seam_map costs;  /* by method index: of one failure, in ordinary conversations */
    seam_map traits; /* plays in the high half, failures in the low */
} seam_avoider;

/* `culprit` is the step at which the target went down, or NULL if it did not. */
void seam_avoider_learn(seam_avoider *avoider, seam_arena *arena,
                        const seam_conversation *conversation, const seam_step *culprit,
                        unsigned cost);
bool seam_avoider_objects(const seam_avoider *avoider, seam_arena *arena, seam_rng *rng,
                          const seam_conversation *conversation);
void seam_avoider_free(seam_avoider *avoider);

#endif
