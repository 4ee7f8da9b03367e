/* Playing again, before a search, what has been found before. Each returns false, with the prover's
 * error set, if Seam could not do the job. */
#ifndef SEAM_CAMPAIGN_RECHECK_H
#define SEAM_CAMPAIGN_RECHECK_H

#include "campaign/findings.h"

/* The conversations under --known. What each fails with today is accepted, so that a finding stays
 * known when its line moves. With `examine`, a failure of another kind becomes a finding. */
bool seam_recheck_known(seam_findings *findings, bool examine);

/* The findings in the output folder: each counts for this run too, or moves to fixed/. */
bool seam_recheck_old(seam_findings *findings);

#endif
