/* Texts that begin with a date, as in "2024-05-17" or "2024-05-17T09:00:00Z". */
#ifndef SEAM_SEARCH_GENERATE_DATES_H
#define SEAM_SEARCH_GENERATE_DATES_H

#include "search/generate/sites.h"

bool seam_is_date(const seam_value *value);

/* The site's date, that much later. NULL if it has none, or does not allow the new one. */
const seam_value *seam_date_after(seam_arena *arena, const seam_site *site, unsigned weeks);

/* Moves each date that lies within a year of `near`, so that they keep their distances. */
seam_conversation seam_dates_move(seam_arena *arena, seam_conversation conversation,
                                  const seam_value *near, unsigned weeks);

#endif
