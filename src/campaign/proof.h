/* A proof: what is kept of a failure while it is reproduced (reproduce.h) and made small
 * (minimize.h). */
#ifndef SEAM_CAMPAIGN_PROOF_H
#define SEAM_CAMPAIGN_PROOF_H

#include "check/baseline.h"
#include "report/summary.h"
#include "search/unique.h"
#include "session/session.h"

/* A failure and the conversation that shows it. */
typedef struct {
    seam_conversation conversation;
    seam_failure failure;      /* without its call */
    const seam_method *blamed; /* the method of that call, or NULL */
    seam_bytes log, report;
    const char *spinning_in;    /* as in seam_play */
    seam_conversation as_sent;  /* the last few calls, as in seam_replayer */
    seam_conversation relinked; /* see search/shrink/relink.h; empty if it would be the same */
    size_t needed;              /* steps up to the call that failed; 0 if that is not known */
    uint64_t *accepted;         /* hashes of the first few calls that succeeded and need no other */
    size_t accepted_count;
    seam_arrow *arrows;
    size_t arrow_count;
    seam_baseline baseline;
    int64_t linger; /* how long after its last step the target may take to fail */
    bool flaky;
    bool cut_short; /* its shrinking did not finish */
    /* For a hang: it has had the full wait; the target was at work; and it was asleep in a call
     * with a number in it, which may be how long it was asked to sleep. */
    bool waited_out, busy, may_be_timer;
    bool valid; /* Seam sent nothing malformed, and shrinking keeps it so */
} seam_proof;

typedef struct {
    seam_session *session;
    seam_arena *arena;           /* for proofs */
    int64_t deadline;            /* by seam_clock_now; past it, shrinking stops */
    int64_t ends;                /* when the run does; INT64_MAX or 0 for never */
    double began;                /* the date of the run's start, or 0 */
    const seam_uniques *learnt;  /* the search's, while there is one */
    seam_uniques uniques;        /* borrowed from those, for the failure in hand */
    void (*tick)(void *context); /* called between replays; may be NULL */
    void *context;
    seam_error *err;
    bool broken; /* Seam could not do the job; see `err` */
} seam_prover;

/* The failure as it was first seen, copied into the prover's arena. */
seam_proof seam_proof_of(seam_prover *prover, const seam_conversation *conversation,
                         const seam_result *result, const seam_failure *failure);

/* Whether a call that the proof saw succeed is refused, as when its name has been taken since. */
bool seam_proof_meets_leftovers(const seam_proof *proof, const seam_transcript *transcript);

/* The target lives on after one, and a start costs as much as dozens of replays. */
bool seam_proof_is_exception(const seam_proof *proof);

/* Whether a proved failure is a finding as it stands. A hang may yet turn out to be slowness. */
bool seam_proof_is_certain(const seam_proof *proof);

#endif
