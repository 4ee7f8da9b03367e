/* The usual ways for a stage to play what it has made. */
#ifndef SEAM_SEARCH_STAGES_VARIANTS_H
#define SEAM_SEARCH_STAGES_VARIANTS_H

#include "search/core.h"
#include "search/sweep/sweep.h"

/* Plays it, and hands it to triage. */
seam_sweep_verdict seam_play_variant(seam_core *core, const seam_conversation *variant,
                                     seam_triage how);

/* The same, unless it is likely to repeat a known failure. */
seam_sweep_verdict seam_play_unless_avoided(seam_core *core, const seam_conversation *variant,
                                            seam_triage how);

/* For one that ends with a call and has no step to spare, so that triage plays nothing more. If it
 * is avoided or brings the target down, the call counts as dropped. */
seam_attempt seam_try_variant(seam_core *core, const seam_conversation *variant);

/* A sweeper that plays each variant. */
seam_sweeper seam_variant_sweeper(seam_core *core);

/* One for variants in the values of the last call. It gives notice of those that are accepted. */
seam_sweeper seam_value_sweeper(seam_core *core);

/* The last call, with as many of the fields that it leaves out as the target will take. A fault
 * mostly needs one odd value among ordinary ones. */
seam_draft seam_fill_in(seam_core *core, seam_draft draft);

#endif
