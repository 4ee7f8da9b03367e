#include "campaign/examine.h"

#include "campaign/laws.h"
#include "campaign/reproduce.h"
#include "campaign/store.h"
#include "os/clock.h"

enum { TIME_FOR_ONE = 12000000, STARTS_FOR_ONE = 40, RAREST_RETRY = 256 };

/* For shrinking. A run may break ten laws in its minute, and their conversations are short. */
enum { TIME_FOR_LAW = 1500000, STARTS_FOR_LAW = 6 };

/* A suspect adds nothing to a finding with its cause. */
static bool is_outranked(const seam_findings *findings, seam_failure failure)
{
    const bool is_suspect = failure.is_suspect;
    failure.is_suspect = false;
    return is_suspect && seam_findings_find(findings, &failure);
}

bool seam_findings_recognise(seam_findings *findings, const seam_failure *failure)
{
    const seam_finding_id id = seam_failure_id(failure);
    if (seam_findings_count_hit(findings, id.text) || is_outranked(findings, *failure))
        return true;
    seam_map_slot *unproved = seam_map_find(&findings->unproved, seam_failure_key(failure));
    /* Another conversation may yet prove it, so it is tried again, ever more rarely. */
    const uint64_t occurrences = unproved ? ++unproved->number : 1;
    return ((occurrences & (occurrences - 1)) != 0 && occurrences % RAREST_RETRY != 0) ||
           seam_findings_adopt(findings, id.text);
}

static void record_and_show(seam_findings *findings, const seam_proof *proof, double found_after)
{
    const seam_finding *finding = seam_findings_record(findings, proof, found_after);
    if (finding && seam_findings_fails_run(findings, finding))
        seam_terminal_finding(findings->terminal, finding);
}

static void dismiss(seam_findings *findings, seam_failure failure)
{
    seam_map_slot *unproved = seam_map_put(&findings->unproved, seam_failure_key(&failure));
    unproved->number = SEAM_MAX(unproved->number, 1U);
    if (seam_session_note_unproved(findings->prover.session, &failure))
        seam_map_clear(&findings->unproved);
    if (failure.needs_own_proof)
        return;
    failure.message =
        seam_arena_printf(findings->prover.arena, "%s, but not again from a fresh start (%s)",
                          failure.message, failure.check);
    seam_findings_warn(findings, &failure);
}

/* The target did die, whether or not it does so again. But with no stack, that may have come of
 * the same signal that is stopping Seam. */
static bool is_evident_crash(const seam_prover *prover, seam_occurrence occurrence)
{
    return occurrence.failure->kind == SEAM_CHECK_CRASH &&
           (occurrence.result->play.ending.located ||
            *prover->session->interrupted != SEAM_STOPPED_BY_USER);
}

/* The corpus keeps it, so that the next run looks into it first. */
static void leave_undecided(seam_findings *findings, const seam_proof *seen)
{
    seam_prover *prover = &findings->prover;
    const char *path =
        seam_store_entry(prover->arena, prover->session->settings->out, prover->session->schema,
                         &seen->conversation, NULL, prover->err);
    prover->broken = !path;
    seam_failure warning = seen->failure;
    warning.message = seam_arena_printf(prover->arena,
                                        "%s, and there was no time to confirm that (%s); replay %s",
                                        warning.message, warning.check, path ? path : "it");
    seam_findings_warn(findings, &warning);
}

/* The same failure is passed over ever more often. */
static void back_off(seam_findings *findings, const seam_failure *failure)
{
    seam_map_put(&findings->unproved, seam_failure_key(failure))->number |= 1;
}

/* A finding is saved before it is shrunk, so that a kill loses nothing. */
static seam_proof_verdict shrink_and_record(seam_findings *findings, seam_proof *proof,
                                            double found_after)
{
    seam_proof unshrunk = *proof;
    unshrunk.conversation = seam_conversation_tidy(findings->prover.arena, proof->conversation);
    unshrunk.cut_short = true;
    seam_finding *draft = NULL;
    if (seam_proof_is_certain(proof)) {
        if (!(draft = seam_findings_record(findings, &unshrunk, found_after)))
            return SEAM_PROOF_HOLDS;
        draft->shrinking = true;
    }
    const seam_proof_verdict verdict = seam_proof_shrink(&findings->prover, proof);
    const bool holds = verdict == SEAM_PROOF_HOLDS;
    if (draft && holds && strcmp(seam_proof_id(findings->prover.arena, proof), draft->id) == 0) {
        seam_findings_complete(findings, draft, proof);
        return verdict;
    }
    if (holds)
        record_and_show(findings, proof, found_after);
    if (draft)
        seam_findings_withdraw(findings, draft, &unshrunk.failure);
    return verdict;
}

static void record_unrepeated_crash(seam_findings *findings, seam_proof proof, double found_after)
{
    const seam_prover *prover = &findings->prover;
    proof.conversation = seam_conversation_tidy(prover->arena, proof.conversation);
    proof.cut_short = prover->broken || *prover->session->interrupted;
    proof.flaky = !proof.cut_short;
    proof.baseline.frequency = SEAM_FAILED_ONCE;
    record_and_show(findings, &proof, found_after);
}

static int64_t time_for_shrinking(const seam_prover *prover, const seam_failure *failure)
{
    const int64_t start = prover->session->restarts.start_cost;
    const int64_t time =
        seam_failure_is_of_law(failure)
            ? SEAM_MAX(seam_prover_allowance(prover, TIME_FOR_LAW), STARTS_FOR_LAW * start)
            : SEAM_MAX(seam_prover_allowance(prover, TIME_FOR_ONE), STARTS_FOR_ONE * start);
    return prover->ends ? SEAM_MIN(seam_clock_now() + time, prover->ends) : seam_clock_now() + time;
}

/* Nothing is saved or said until it is proved, since a sound target may have been unlucky. */
static void examine_law(seam_findings *findings, seam_proof proof)
{
    const seam_failure seen = proof.failure;
    const double found_after = findings->summary->seconds;
    const seam_law_verdict verdict = seam_prove_law(&findings->prover, &proof);
    if (verdict == SEAM_LAW_PROVED)
        record_and_show(findings, &proof, found_after);
    else if (verdict == SEAM_LAW_UNPROVED)
        back_off(findings, &seen);
    else /* With many tries, it would pass for steady in the end. */
        seam_map_put(&findings->unproved, seam_failure_key(&seen))->number = RAREST_RETRY;
}

static seam_proof_verdict examine_fault(seam_findings *findings, seam_occurrence occurrence,
                                        seam_proof seen)
{
    seam_prover *prover = &findings->prover;
    const double found_after = findings->summary->seconds;
    seam_proof proof = seen;
    const bool proved = seam_prove(prover, &proof, occurrence.history, occurrence.history_count);
    seam_proof_verdict verdict =
        *prover->session->interrupted ? SEAM_PROOF_UNDECIDED : SEAM_PROOF_HOLDS;
    if (proved && seam_findings_count_hit(findings, seam_failure_id(&proof.failure).text)) {
        verdict = SEAM_PROOF_HOLDS;
    } else if (proved) {
        prover->deadline = time_for_shrinking(prover, &proof.failure);
        verdict = shrink_and_record(findings, &proof, found_after);
        if (verdict == SEAM_PROOF_HOLDS && proof.failure.kind == SEAM_CHECK_HANG)
            seam_blockers_learn(&findings->blockers, &proof.conversation);
    } else if (is_evident_crash(prover, occurrence)) {
        verdict = SEAM_PROOF_HOLDS;
        record_unrepeated_crash(findings, seen, found_after);
    } else if (!prover->broken && !*prover->session->interrupted) {
        dismiss(findings, seen.failure);
    }
    if (proved && !seam_findings_find(findings, &seen.failure))
        back_off(findings, &seen.failure);
    if (verdict == SEAM_PROOF_UNDECIDED && !prover->broken &&
        *prover->session->interrupted != SEAM_STOPPED_BY_USER)
        leave_undecided(findings, &seen);
    return verdict;
}

seam_proof_verdict seam_findings_examine(seam_findings *findings, seam_occurrence occurrence)
{
    seam_prover *prover = &findings->prover;
    seam_arena arena = {0};
    prover->arena = &arena;
    prover->deadline = time_for_shrinking(prover, occurrence.failure);
    /* Shrinking goes by the clock, so it must not change what the search draws. */
    if (prover->learnt)
        prover->uniques = (seam_uniques){.fields = prover->learnt->fields,
                                         .methods = prover->learnt->methods,
                                         .marks = prover->learnt->marks};
    const seam_proof seen =
        seam_proof_of(prover, occurrence.conversation, occurrence.result, occurrence.failure);
    seam_proof_verdict verdict = SEAM_PROOF_HOLDS;
    if (seam_failure_is_of_law(&seen.failure))
        examine_law(findings, seen);
    else
        verdict = examine_fault(findings, occurrence, seen);
    seam_session_need_fresh(prover->session);
    seam_map_free(&prover->uniques.taken);
    prover->uniques = (seam_uniques){0};
    prover->arena = NULL;
    seam_arena_free(&arena);
    return verdict;
}
