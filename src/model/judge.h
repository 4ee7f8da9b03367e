/* Judging a message that was really sent: does the schema allow it? */
#ifndef SEAM_MODEL_JUDGE_H
#define SEAM_MODEL_JUDGE_H

#include "model/transcript.h"

/* `value` is concrete and fits `shape`. The texts live in `arena`. */
seam_verdict seam_judge(seam_arena *arena, const seam_shape *shape, const seam_value *value);

/* The verdict on Seam's part of a call: its arguments or, for an incoming one, its result. A
 * refusal of Seam's is unknown, since the target may make of it what it likes. */
seam_verdict seam_judge_sent(seam_arena *arena, const seam_call *call);

#endif
