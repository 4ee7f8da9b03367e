/* The state shared by the shrinker's passes over steps (shrink.c), references (shrink_links.c),
 * values (shrink_values.c), connections (shrink_connections.c), streams (shrink_streams.c) and what
 * surrounds a law (shrink_law.c). A pass proposes only what is simpler than the best so far. */
#ifndef SEAM_SEARCH_SHRINK_SHRINKER_H
#define SEAM_SEARCH_SHRINK_SHRINKER_H

#include "search/shrink/shrink.h"

/* The dearer passes wait until a conversation has no more steps than this. */
enum { SEAM_SHORT_CONVERSATION = 24 };

typedef struct {
    seam_arena *arena; /* for everything that may become part of `best` */
    const seam_schema *schema;
    seam_catalog catalog;
    seam_replayer *replayer;
    seam_conversation best;
    seam_map tried;
    size_t improvements;
    bool spent;
} seam_shrinker;

/* Makes the candidate the best if it still fails. */
bool seam_shrinker_try(seam_shrinker *shrinker, seam_conversation candidate);
bool seam_shrinker_try_step(seam_shrinker *shrinker, size_t place, seam_step step);

/* Lowers a number from `high`, which fails, to the least at or above `low` that does, given that
 * all those between would. `attempt` proposes one number. */
void seam_shrinker_lower(seam_shrinker *shrinker, seam_int low, seam_int high,
                         bool (*attempt)(void *context, seam_int number), void *context);

/* The one pass that goes the other way, to make a failure steady before the others work on it: it
 * tries the largest number in place of a random id, and of a large number if the failure is
 * gradual. */
void seam_shrink_amplify(seam_shrinker *shrinker);
void seam_shrink_around_law(seam_shrinker *shrinker);
void seam_shrink_share_producers(seam_shrinker *shrinker);
void seam_shrink_bypass_echoes(seam_shrinker *shrinker);
void seam_shrink_fields(seam_shrinker *shrinker);
void seam_shrink_values(seam_shrinker *shrinker);
void seam_shrink_equal_values(seam_shrinker *shrinker);
void seam_shrink_join_streams(seam_shrinker *shrinker);
void seam_shrink_merge_amounts(seam_shrinker *shrinker);
void seam_shrink_merge_connections(seam_shrinker *shrinker);
void seam_shrink_sort_connections(seam_shrinker *shrinker);

#endif
