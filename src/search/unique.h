/* Fields that take each value only once, such as the name of a new user. A target keeps its state
 * from one conversation to the next, so there it would refuse every conversation's second play. The
 * search learns such fields by experiment, and gives them a new value in each play. */
#ifndef SEAM_SEARCH_UNIQUE_H
#define SEAM_SEARCH_UNIQUE_H

#include "base/rng.h"
#include "search/generate/sites.h"

/* A zeroed one knows of no such field. */
typedef struct {
    seam_map fields;  /* by site key */
    seam_map methods; /* by index: it has one */
    seam_map taken;   /* by site key and value: the target has accepted that */
    uint64_t draws;
    unsigned moves; /* of dates */
    seam_map marks; /* by field, and by field and text */
} seam_uniques;

/* Another valid value that looks like the site's, or NULL if it holds no plain text or number. */
const seam_value *seam_uniques_draw(seam_uniques *uniques, seam_arena *arena,
                                    const seam_site *site);
/* By how much to move dates that are taken, as those of a booking are. Weekdays stay the same. */
unsigned seam_uniques_draw_weeks(seam_uniques *uniques);
void seam_uniques_add(seam_uniques *uniques, const seam_site *site);

/* The conversation with a new value for each that is taken, wherever else it names that too. */
seam_conversation seam_uniques_renew(seam_uniques *uniques, seam_arena *arena,
                                     seam_conversation conversation);

/* The target has accepted this step, as it was before it was renewed. */
void seam_uniques_learn(seam_uniques *uniques, seam_arena *arena, const seam_step *step);
/* The target looks for `mark` within that field, so new values keep it where they can. */
void seam_uniques_spare(seam_uniques *uniques, const seam_site *site, seam_bytes mark);

/* Whether the site holds a value that a play would renew. */
bool seam_uniques_is_taken(const seam_uniques *uniques, const seam_site *site);

void seam_uniques_free(seam_uniques *uniques);

#endif
