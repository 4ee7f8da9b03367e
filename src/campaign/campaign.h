/* A campaign: the loop of `seam run`. It plays what the search asks for, checks each play, restarts
 * the target when that is due, and keeps the output folder up to date. */
#ifndef SEAM_CAMPAIGN_CAMPAIGN_H
#define SEAM_CAMPAIGN_CAMPAIGN_H

#include "campaign/findings.h"

/* Fills in `summary`, which has been initialised and has its seed. False if the campaign could not
 * start or had to stop early; what it had found by then is saved all the same. */
bool seam_campaign_run(seam_rig *rig, seam_terminal *terminal, seam_replay_command command,
                       seam_summary *summary, seam_error *err);

#endif
