/* Playing again, before a search, what has been found before. Each returns false, with the prover's
 * error set, if Seam could not do the job. */
#ifndef SEAM_CAMPAIGN_RECHECK_H
#define SEAM_CAMPAIGN_RECHECK_H

#include "campaign/findings.h"

/* The conversations under --known. What each fails with today is accepted, so that a finding stays
 * known when its line moves. */
bool seam_recheck_known(seam_findings *findings);

/* The same and, with `old_too`, the findings in the output folder: each counts for this run too, or
 * moves to fixed/. A failure that none of them stands for becomes a finding. An interrupt is an
 * error. */
bool seam_recheck(seam_findings *findings, bool old_too);

#endif
