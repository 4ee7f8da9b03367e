/* The stages. Each is in the file of its name. */
#ifndef SEAM_SEARCH_STAGES_STAGES_H
#define SEAM_SEARCH_STAGES_STAGES_H

#include "search/stage.h"

/* For any target. */
extern const seam_stage seam_stage_unique_fields, seam_stage_fewer_fields;
extern const seam_stage seam_stage_operands;
extern const seam_stage seam_stage_extremes;
extern const seam_stage seam_stage_mutate;

/* For servers. */
extern const seam_stage seam_stage_typical_calls;
extern const seam_stage seam_stage_access;
extern const seam_stage seam_stage_lead_ups;
extern const seam_stage seam_stage_ids;
extern const seam_stage seam_stage_states;
extern const seam_stage seam_stage_tours;
extern const seam_stage seam_stage_follow_ups;
extern const seam_stage seam_stage_probes;
extern const seam_stage seam_stage_sharp_sweep;
extern const seam_stage seam_stage_quick_sweep;
extern const seam_stage seam_stage_callbacks;
extern const seam_stage seam_stage_orders;
extern const seam_stage seam_stage_thorough_sweep;
extern const seam_stage seam_stage_partings;
extern const seam_stage seam_stage_streams;
extern const seam_stage seam_stage_connections;
extern const seam_stage seam_stage_examples;
extern const seam_stage seam_stage_words;
extern const seam_stage seam_stage_limits;
extern const seam_stage seam_stage_combinations;
extern const seam_stage seam_stage_neighbours;
extern const seam_stage seam_stage_histories;
extern const seam_stage seam_stage_interludes;
extern const seam_stage seam_stage_laws;

/* For clients, in client/. */
extern const seam_stage seam_stage_quick_answers;
extern const seam_stage seam_stage_thorough_answers;

#endif
