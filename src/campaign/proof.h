/* Proving a failure: making it happen again from a fresh start, in as few steps as possible. */
#ifndef SEAM_CAMPAIGN_PROOF_H
#define SEAM_CAMPAIGN_PROOF_H

#include "config/rig.h"
#include "report/summary.h"

/* A failure and the conversation that shows it. */
typedef struct {
    seam_conversation conversation;
    seam_failure failure; /* without its call */
    seam_bytes log, report;
    const char *spinning_in;    /* as in seam_play */
    seam_conversation as_sent;  /* the last few calls, as in seam_replayer */
    seam_conversation relinked; /* see search/relink.h; empty if it would be the same */
    uint64_t *accepted;         /* hashes of the first few calls that succeeded and need no other */
    size_t accepted_count;
    seam_arrow *arrows;
    size_t arrow_count;
    bool flaky;
    bool valid; /* Seam sent nothing malformed, and shrinking keeps it so */
} seam_proof;

typedef struct {
    seam_rig *rig;
    seam_arena *arena;           /* for proofs */
    int64_t deadline;            /* by seam_clock_now; past it, shrinking stops */
    void (*tick)(void *context); /* called between replays; may be NULL */
    void *context;
    seam_error *err;
    bool broken; /* Seam could not do the job; see `err` */
} seam_prover;

/* The failure as it was first seen, copied into the prover's arena. */
seam_proof seam_proof_of(seam_prover *prover, const seam_conversation *conversation,
                         const seam_result *result, const seam_failure *failure);

/* Replays the proof's conversation from a fresh start, if need be after the last few of `history`.
 * True if it fails the same check; the proof then holds what was seen, whose cause may differ. */
bool seam_prove(seam_prover *prover, seam_proof *proof, const seam_conversation *history,
                size_t history_count);

/* Shrinks a proof. False if the failure turns out not to hold at the full deadline for calls. */
bool seam_proof_shrink(seam_prover *prover, seam_proof *proof);

/* The deadline for calls that are already known to hang. */
int64_t seam_short_timeout(const seam_rig *rig);

#endif
