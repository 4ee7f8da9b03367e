/* Shrinking: find a simpler conversation that fails for the same reason. Simpler means fewer steps,
 * then fewer connections, fewer calls and plainer steps, then fewer and smaller values. */
#ifndef SEAM_SEARCH_SHRINK_SHRINK_H
#define SEAM_SEARCH_SHRINK_SHRINK_H

#include "search/catalog.h"

typedef enum {
    SEAM_REPLAY_PASSES, /* or fails for another reason */
    SEAM_REPLAY_FAILS,
    SEAM_REPLAY_SPENT, /* no more replays can be had */
} seam_replay_verdict;

typedef struct seam_replayer seam_replayer;

struct seam_replayer {
    seam_replay_verdict (*replay)(seam_replayer *replayer, const seam_conversation *candidate);
    /* The failure is a matter of degree, like memory over a limit. The least number that fails
     * would fail only just, so numbers are made plain or large and never bisected. */
    bool gradual;
    /* The failure is a broken law, which a changed value or call could make false of a sound
     * target too. So nothing is changed, and only what the law does not speak of is left out. */
    bool of_law;
    bool steps_only; /* a quick look at whether any can be dropped */
    bool valid_only; /* a value that breaks the schema would be a waste of a replay */
    /* The calls of the failing play, with the values that their references stood for. May be empty.
     */
    seam_conversation as_sent;
};

/* `failing` is only read. The result is tidy, lives in `arena` and borrows only the schema. When
 * the replays are spent, it is the best so far. No candidate is replayed twice. */
seam_conversation seam_shrink(seam_arena *arena, const seam_schema *schema,
                              const seam_conversation *failing, seam_replayer *replayer);

#endif
