/* The output folder (docs/results.md). Every file is written in one step and named by its content
 * or its cause, so nothing is ever half there and nothing is there twice. */
#ifndef SEAM_CAMPAIGN_STORE_H
#define SEAM_CAMPAIGN_STORE_H

#include "os/files.h"
#include "report/summary.h"

bool seam_store_open(const char *out, seam_error *err);
bool seam_store_list_corpus(seam_arena *arena, const char *out, seam_paths *paths, seam_error *err);
bool seam_store_entry(const char *out, const seam_schema *schema,
                      const seam_conversation *conversation, seam_error *err);

/* Where the conversation of the finding with that key goes, within the folder. */
const char *seam_store_finding_path(seam_arena *arena, const char *check, uint64_t key);
bool seam_store_finding(const char *out, const seam_finding *finding, seam_bytes log,
                        seam_error *err);
bool seam_store_summary(const char *out, const seam_summary *summary, seam_error *err);

#endif
