/* The summaries of a campaign's workers, added up. */
#ifndef SEAM_REPORT_TOTAL_H
#define SEAM_REPORT_TOTAL_H

#include "report/summary.h"

/* `total` starts zeroed, and borrows nothing from `part`. Workers share their corpus, so the edges
 * and the corpus of the total are those of the worker that has most. */
void seam_summary_add(seam_summary *total, const seam_summary *part);

/* By id, or NULL. */
seam_finding *seam_finding_find(const seam_finding_list *list, const char *id);
void seam_finding_remove(seam_finding_list *list, const char *id);

#endif
