/* Texts that begin with a date, as in "2024-05-17" or "2024-05-17T09:00:00Z". */
#ifndef SEAM_SEARCH_GENERATE_DATES_H
#define SEAM_SEARCH_GENERATE_DATES_H

#include "model/conversation.h"

bool seam_is_date(const seam_value *value);

/* NULL if it is no date, or would be past the year 9999. */
const seam_value *seam_date_after(seam_arena *arena, const seam_value *date, unsigned weeks);

/* Moves each date that lies within a year of `near`, so that they keep their distances. */
seam_conversation seam_dates_move(seam_arena *arena, seam_conversation conversation,
                                  const seam_value *near, unsigned weeks);

#endif
