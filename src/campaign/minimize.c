#include "campaign/minimize.h"

#include "campaign/laws.h"
#include "campaign/reproduce.h"
#include "os/clock.h"
#include "search/goals/slice.h"
#include "search/shrink/shrink.h"

enum {
    CONFIRMATIONS = 3,
    LONG_HISTORY = 48, /* in steps */
    /* What fails one time in two passes for steady once in 500. */
    STEADY_REPEATS = 8,
    TIME_FOR_STACK = 1000000, /* of a target that hangs */
    /* A call that takes this much longer than usual is not merely cold after a fresh start. */
    TIMER_MARGIN = 300000,
    /* Past the end of the run: for the last plays of a finding, and for waiting out a hang. */
    OVERTIME = 1500000,
    HANG_OVERTIME = 5000000,
};

typedef struct {
    seam_replayer replayer; /* first, so that its callback can find the rest */
    seam_repro repro;
    size_t best_count;
    bool misled; /* a candidate has failed only because of what earlier ones left behind */
} shrinker;

static bool has_end(const seam_prover *prover)
{
    return prover->ends != 0 && prover->ends != INT64_MAX;
}

void seam_prover_set_alarm(const seam_prover *prover)
{
    seam_clock_set_alarm(has_end(prover) ? prover->ends + OVERTIME : INT64_MAX);
}

static bool is_hang(const seam_proof *proof)
{
    return proof->failure.kind == SEAM_CHECK_HANG;
}

static bool fails_warm(seam_prover *prover, seam_proof *proof)
{
    const seam_repro repro = {.prover = prover, .proof = proof, .warm = true};
    return seam_repro_fails(&repro, &proof->conversation, true, false);
}

static bool candidate_fails(shrinker *s, const seam_conversation *candidate)
{
    seam_repro afresh = s->repro;
    afresh.warm = false;
    /* No exception ends the target, so what a long candidate leaves may spoil all later ones. */
    const bool is_long = candidate->count > LONG_HISTORY && seam_proof_is_exception(afresh.proof);
    const seam_repro *first = is_long ? &afresh : &s->repro;
    const bool was_warm = first->warm && seam_session_is_warm(first->prover->session);
    if (!seam_repro_fails(first, candidate, true, false))
        return false;
    /* What the dropped steps did may still be there from earlier replays. */
    if (was_warm && (s->misled || candidate->count < s->best_count) &&
        !seam_repro_fails(&afresh, candidate, true, false)) {
        s->misled = true;
        return false;
    }
    s->best_count = candidate->count;
    return true;
}

static seam_replay_verdict replay(seam_replayer *replayer, const seam_conversation *candidate)
{
    shrinker *s = (shrinker *)replayer;
    for (int i = 0; i < (s->repro.proof->flaky ? SEAM_FLAKY_TRIES : 1); i++) {
        if (seam_prover_is_spent(s->repro.prover)) {
            s->repro.proof->cut_short = true;
            return SEAM_REPLAY_SPENT;
        }
        if (candidate_fails(s, candidate))
            return SEAM_REPLAY_FAILS;
    }
    return SEAM_REPLAY_PASSES;
}

/* Plays a proof that has just failed again, since it may have been lucky. Hangs and too much memory
 * take too long for that. */
static bool is_erratic(const seam_repro *repro)
{
    if (is_hang(repro->proof) || repro->proof->failure.gradual)
        return false;
    bool erratic = false;
    for (int i = 0; i < STEADY_REPEATS && !erratic; i++)
        erratic =
            !(seam_proof_is_exception(repro->proof) && fails_warm(repro->prover, repro->proof)) &&
            !seam_repro_fails(repro, &repro->proof->conversation, true, false);
    if (seam_prover_is_halted(repro->prover))
        repro->proof->baseline.frequency = SEAM_FAILS_UNMEASURED;
    return erratic && !seam_prover_is_halted(repro->prover);
}

/* What is reported has been seen to fail just as `seam replay` will play it. */
static bool holds_up(seam_prover *prover, seam_proof *proof, const seam_conversation *conversation)
{
    const seam_repro repro = {.prover = prover, .proof = proof};
    for (int i = 0; i < (is_hang(proof) ? 1 : CONFIRMATIONS); i++) {
        if (seam_repro_fails(&repro, conversation, true, true)) {
            proof->flaky = proof->flaky || i > 0 || is_erratic(&repro);
            return true;
        }
    }
    return false;
}

/* Whether some step matters only by what it leaves in the target for all to see. */
static bool has_loose_step(seam_arena *arena, const seam_conversation *conversation)
{
    const bool *in_use = seam_conversation_labels_in_use(arena, conversation);
    for (size_t i = 0; i + 1 < conversation->count; i++) {
        const seam_step *step = &conversation->steps[i];
        if (seam_step_is_call(step) && !in_use[step->label] && !seam_value_refers(step->args))
            return true;
    }
    return false;
}

/* What earlier replays left behind can also hide a failure, and so make a step seem needed. */
static seam_conversation shrink_afresh(shrinker *s, seam_conversation small)
{
    const seam_prover *prover = s->repro.prover;
    s->repro.warm = false;
    s->replayer.steps_only = true;
    const seam_conversation fewer =
        seam_shrink(prover->arena, prover->session->schema, &small, &s->replayer);
    s->replayer.steps_only = false;
    return fewer.count < small.count
               ? seam_shrink(prover->arena, prover->session->schema, &fewer, &s->replayer)
               : small;
}

static seam_conversation shrink(seam_prover *prover, seam_proof *proof, bool shortcuts,
                                bool gradual)
{
    seam_session *session = prover->session;
    const seam_conversation whole = proof->conversation;
    const bool warm = shortcuts && !proof->failure.needs_own_proof &&
                      (seam_proof_is_exception(proof) ? fails_warm(prover, proof)
                                                      : seam_session_starts_slowly(session));
    shrinker s = {
        .replayer = {.replay = replay,
                     .gradual = gradual,
                     .valid_only = proof->valid,
                     .as_sent = proof->as_sent},
        .repro = {.prover = prover,
                  .proof = proof,
                  .warm = warm,
                  .hasty = shortcuts && is_hang(proof)},
        .best_count = whole.count,
    };
    const int64_t margin = session->deadlines.margin;
    session->deadlines.margin = proof->may_be_timer ? TIMER_MARGIN : margin;
    seam_conversation small = seam_shrink(prover->arena, session->schema, &whole, &s.replayer);
    if (warm && seam_proof_is_exception(proof) &&
        (s.misled || has_loose_step(prover->arena, &small)))
        small = shrink_afresh(&s, small);
    session->deadlines.margin = margin;
    return small;
}

/* After a shortcut has misled: slowness was taken for a hang, or leftover state for a cause. */
static bool shrink_with_care(seam_prover *prover, seam_proof *proof)
{
    const seam_conversation whole = proof->conversation;
    if (!holds_up(prover, proof, &whole))
        return false;
    const seam_conversation small = shrink(prover, proof, false, proof->failure.gradual);
    proof->cut_short |= !holds_up(prover, proof, &small) && seam_prover_is_halted(prover);
    return true;
}

static void shrink_failure(seam_prover *prover, seam_proof *proof)
{
    const seam_conversation small = shrink(prover, proof, true, proof->failure.gradual);
    if (holds_up(prover, proof, &small))
        return;
    if (!seam_prover_is_halted(prover) && !shrink_with_care(prover, proof))
        proof->flaky |= !seam_prover_is_halted(prover);
    proof->cut_short |= seam_prover_is_halted(prover);
}

static bool is_whole(const seam_proof *proof, const seam_conversation *small)
{
    return seam_conversation_hash(small) == seam_conversation_hash(&proof->conversation);
}

/* Bisecting a delay or an amount of work leaves one that outlasts only the brief wait. */
static bool shrink_without_bisecting(seam_prover *prover, seam_proof *proof)
{
    const seam_conversation small = shrink(prover, proof, true, true);
    return !is_whole(proof, &small) && holds_up(prover, proof, &small);
}

/* Candidates get only the brief wait, so the last of them must be waited out. */
static seam_proof_verdict shrink_hang(seam_prover *prover, seam_proof *proof)
{
    const seam_deadlines *deadlines = &prover->session->deadlines;
    const bool certain = seam_proof_is_certain(proof), may_be_timer = proof->may_be_timer;
    if (certain && prover->ends && proof->conversation.count == 1 &&
        deadlines->full > deadlines->usual)
        return SEAM_PROOF_HOLDS;
    if (has_end(prover)) {
        const int64_t last_moment = prover->ends + (certain ? OVERTIME : HANG_OVERTIME);
        const int64_t last_start = last_moment - deadlines->full -
                                   2 * prover->session->restarts.start_cost - TIME_FOR_STACK;
        proof->cut_short = seam_clock_now() >= last_start;
        if (proof->cut_short)
            return certain ? SEAM_PROOF_HOLDS : SEAM_PROOF_UNDECIDED;
        prover->deadline = SEAM_MIN(prover->deadline, last_start);
        seam_clock_set_alarm(last_moment);
    }
    const seam_conversation small = shrink(prover, proof, true, false);
    if (may_be_timer && proof->cut_short)
        return SEAM_PROOF_UNDECIDED;
    if (holds_up(prover, proof, &small))
        return SEAM_PROOF_HOLDS;
    if (may_be_timer && !seam_prover_is_halted(prover))
        return SEAM_PROOF_TIMER;
    if (!is_whole(proof, &small) &&
        (shrink_without_bisecting(prover, proof) || shrink_with_care(prover, proof)))
        return SEAM_PROOF_HOLDS;
    proof->cut_short = true;
    return !seam_prover_is_halted(prover) ? SEAM_PROOF_SLOW
           : certain                      ? SEAM_PROOF_HOLDS
                                          : SEAM_PROOF_UNDECIDED;
}

/* Of a long history, the failing call often needs only the steps that it refers to. */
static void try_slice(seam_prover *prover, seam_proof *proof)
{
    seam_conversation start = proof->conversation;
    start.count = proof->needed;
    const seam_conversation slice = seam_conversation_slice(prover->arena, start);
    seam_repro_fails(&(seam_repro){.prover = prover, .proof = proof}, &slice, true, true);
}

seam_proof_verdict seam_proof_shrink(seam_prover *prover, seam_proof *proof)
{
    const char *outside = proof->baseline.outside;
    if (seam_failure_is_of_law(&proof->failure)) {
        const bool proved = seam_prove_law(prover, proof) == SEAM_LAW_PROVED;
        proof->cut_short |= !proved && seam_prover_is_halted(prover);
        proof->flaky |= !proved && !seam_prover_is_halted(prover);
        proof->baseline.outside = outside;
        return SEAM_PROOF_HOLDS;
    }
    const bool waited_out = proof->waited_out;
    const seam_conversation relinked = proof->relinked;
    seam_reads reads = seam_prover_watch_outside(prover);
    if (relinked.count > 0 && seam_conversation_in_order(prover->arena, &relinked))
        seam_repro_fails(&(seam_repro){.prover = prover, .proof = proof, .hasty = is_hang(proof)},
                         &relinked, true, true);
    if (proof->conversation.count > LONG_HISTORY && proof->needed > 0 && !is_hang(proof))
        try_slice(prover, proof);
    proof->conversation = seam_conversation_tidy(prover->arena, proof->conversation);
    proof->waited_out = waited_out;
    seam_proof_verdict verdict = SEAM_PROOF_HOLDS;
    if (is_hang(proof))
        verdict = shrink_hang(prover, proof);
    else
        shrink_failure(prover, proof);
    proof->baseline.outside = outside;
    seam_prover_note_outside(prover, proof, &reads);
    seam_prover_set_alarm(prover);
    return verdict;
}
