/* `seam run`: join the campaign in the output folder, try again what was found before, set the
 * workers going, and write the reports. */
#ifndef SEAM_CAMPAIGN_CAMPAIGN_H
#define SEAM_CAMPAIGN_CAMPAIGN_H

#include "campaign/findings.h"

/* `rig` is loaded but not attached. `total` starts zeroed, and becomes the summary of the whole
 * campaign. False if the run could not start or had to stop early; what it had found by then is
 * saved all the same. */
bool seam_campaign_run(seam_rig *rig, seam_terminal *terminal, seam_replay_command command,
                       uint64_t seed, seam_summary *total, seam_error *err);

#endif
