#include "campaign/proof.h"

#include "config/node.h"
#include "os/clock.h"
#include "report/trace.h"
#include "search/relink.h"
#include "search/shrink.h"

enum {
    SHORT_TIMEOUT = 60000,
    CALLS_KEPT = 16,
    MOST_NOTED = 64,
    HEAVIEST_KEPT = 8192,
    SLOW_START = 60000,
    CONFIRMATIONS = 3,
    FLAKY_TRIES = 4,
    /* What fails one time in two passes for steady once in 500. */
    STEADY_REPEATS = 8,
    TIME_FOR_REPEATS = 1000000,
};

typedef struct {
    seam_replayer replayer; /* first, so that its callback can find the rest */
    seam_prover *prover;
    seam_proof *proof;
    /* The target is slow to start, so it is restarted only to be sure that steps can go. */
    bool warm;
    size_t best_count;
    bool hasty; /* calls get the short deadline */
} trial;

int64_t seam_short_timeout(const seam_rig *rig)
{
    return SEAM_MIN((int64_t)rig->settings->timeout.value, SHORT_TIMEOUT);
}

static const char *copy_text(seam_arena *arena, const char *text)
{
    return seam_arena_copy(arena, seam_bytes_of(text)).data;
}

static seam_conversation last_calls(seam_arena *arena, const seam_transcript *transcript)
{
    seam_step *steps = NULL;
    size_t count = 0;
    for (size_t i = transcript->call_count; i-- > 0 && count < CALLS_KEPT;) {
        const seam_call *call = transcript->calls[i];
        if (!call->incoming && call->args->weight <= HEAVIEST_KEPT)
            SEAM_PUSH(
                arena, steps, count,
                (seam_step){.method = call->method, .args = seam_value_clone(arena, call->args)});
    }
    return (seam_conversation){.steps = steps, .count = count};
}

static const char *mask(const void *secrets, seam_arena *arena, const char *text)
{
    return seam_secrets_mask_text(secrets, arena, text);
}

/* 0 for a call whose arguments come from others. */
static uint64_t hash_if_standalone(const seam_call *call)
{
    return call->step && !call->incoming && !seam_value_refers(call->step->args)
               ? seam_value_hash(call->step->args, call->method->index)
               : 0;
}

/* Whether a call that the proof saw succeed is refused, as when its name has been taken since. */
static bool meets_leftovers(const seam_proof *proof, const seam_transcript *transcript)
{
    for (size_t i = 0; i < transcript->call_count; i++) {
        const seam_call *call = transcript->calls[i];
        const uint64_t hash = call->outcome == SEAM_OUTCOME_ERROR ? hash_if_standalone(call) : 0;
        for (size_t k = 0; hash && k < proof->accepted_count; k++)
            if (proof->accepted[k] == hash)
                return true;
    }
    return false;
}

seam_proof seam_proof_of(seam_prover *prover, const seam_conversation *conversation,
                         const seam_result *result, const seam_failure *failure)
{
    seam_arena *arena = prover->arena;
    seam_target *target = prover->rig->executor.target;
    const seam_ending ending =
        result->play.ending.kind ? result->play.ending : target->ending(target, arena);
    seam_proof proof = {
        .conversation = seam_conversation_clone(arena, *conversation),
        .failure = *failure,
        .log = seam_arena_copy(arena, ending.log),
        .report = seam_arena_copy(arena, result->play.ending.report),
    };
    proof.failure.message = copy_text(arena, failure->message);
    proof.failure.cause = copy_text(arena, failure->cause);
    proof.failure.call = NULL;
    if (result->play.spinning_in)
        proof.spinning_in = copy_text(arena, result->play.spinning_in);
    const seam_transcript *transcript = &result->play.transcript;
    proof.as_sent = last_calls(arena, transcript);
    const seam_secrets *secrets = &seam_config_node(prover->rig->settings->file)->secrets;
    proof.arrows = seam_report_arrows(arena, transcript, mask, secrets, &proof.arrow_count);
    proof.valid = true;
    for (size_t i = 0; i < transcript->call_count; i++) {
        const seam_call *call = transcript->calls[i];
        const bool noted = call->outcome == SEAM_OUTCOME_OK && proof.accepted_count < MOST_NOTED;
        if (noted && hash_if_standalone(call))
            SEAM_PUSH(arena, proof.accepted, proof.accepted_count, hash_if_standalone(call));
        proof.valid &= (call->incoming && !call->result) ||
                       seam_judge_sent(transcript->arena, call).validity == SEAM_VALID;
    }
    return proof;
}

static bool is_halted(const seam_prover *prover)
{
    return prover->broken || *prover->rig->interrupted;
}

static bool is_spent(const seam_prover *prover)
{
    return is_halted(prover) || seam_clock_now() >= prover->deadline;
}

static const seam_failure *like_failure(seam_failures failures, const seam_failure *wanted,
                                        bool same_cause)
{
    const seam_failure *found = NULL;
    for (size_t i = 0; i < failures.count; i++) {
        const seam_failure *failure = &failures.items[i];
        if (seam_failure_key(failure) == seam_failure_key(wanted))
            return failure;
        /* Causes with no place in the code name a method, and a hurried play can blame the next. */
        if (!same_cause && !found && failure->kind == wanted->kind)
            found = failure;
    }
    return found;
}

/* With `keep`, a failure becomes the proof. */
static bool fails(const trial *t, const seam_conversation *conversation, bool same_cause, bool keep)
{
    seam_prover *prover = t->prover;
    seam_rig *rig = prover->rig;
    if (is_halted(prover))
        return false;
    seam_play_options options = seam_rig_replay_options(rig);
    options.then_exit = t->proof->failure.at_exit;
    options.valid_only = !keep && t->proof->valid;
    options.locate_hangs = !t->hasty;
    options.timeout = t->hasty ? seam_short_timeout(rig) : options.timeout;
    seam_arena scratch = {0};
    seam_result result;
    if (!t->warm)
        seam_executor_stop(&rig->executor);
    const bool was_running = rig->executor.running;
    bool played = seam_rig_play(rig, &scratch, conversation, options, &result, prover->err);
    if (played && was_running && result.failures.count == 0 &&
        meets_leftovers(t->proof, &result.play.transcript)) {
        seam_executor_stop(&rig->executor);
        played = seam_rig_play(rig, &scratch, conversation, options, &result, prover->err);
    }
    prover->broken = !played && !*rig->interrupted;
    const seam_failure *failure =
        played ? like_failure(result.failures, &t->proof->failure, same_cause) : NULL;
    if (failure && keep) {
        const bool flaky = t->proof->flaky;
        *t->proof = seam_proof_of(prover, conversation, &result, failure);
        t->proof->flaky = flaky;
        const seam_conversation relinked =
            seam_relink(&scratch, conversation, &result.play.transcript);
        if (relinked.steps != conversation->steps)
            t->proof->relinked = seam_conversation_clone(prover->arena, relinked);
    }
    seam_arena_free(&scratch);
    if (prover->tick)
        prover->tick(prover->context);
    return failure != NULL;
}

static bool is_hang(const seam_proof *proof)
{
    return proof->failure.kind == SEAM_CHECK_HANG;
}

/* The last `count` conversations of the history and then `last`, as the target met them. */
static seam_conversation after_history(seam_prover *prover, const seam_conversation *history_end,
                                       size_t count, seam_conversation last)
{
    static const seam_step connect = {.kind = SEAM_STEP_CONNECT, .label = 1, .times = 1};
    const seam_conversation gap = {&connect, prover->rig->executor.target->reconnects, 1};
    seam_conversation *parts = seam_arena_alloc(prover->arena, 2 * count + 1, sizeof *parts);
    for (size_t i = 0; i < count; i++) {
        parts[2 * i] = *(history_end - count + i);
        parts[2 * i + 1] = gap;
    }
    parts[2 * count] = last;
    return seam_conversation_join(prover->arena, parts, 2 * count + 1);
}

bool seam_prove(seam_prover *prover, seam_proof *proof, const seam_conversation *history,
                size_t history_count)
{
    const trial t = {.prover = prover, .proof = proof, .hasty = is_hang(proof)};
    const seam_conversation alone = proof->conversation;
    if (fails(&t, &alone, false, true))
        return true;
    /* Over one connection, the history is a conversation like any other. */
    if (proof->failure.gradual ||
        (proof->failure.needs_own_proof && prover->rig->executor.target->reconnects))
        return false;
    for (size_t count = 1; count < 8 * history_count && !is_spent(prover); count *= 8) {
        const seam_conversation joined =
            after_history(prover, history + history_count, SEAM_MIN(count, history_count), alone);
        if (fails(&t, &joined, false, true))
            return true;
    }
    for (int i = 0; i < 2 * FLAKY_TRIES && !is_spent(prover); i++)
        if (fails(&t, &alone, true, true))
            return proof->flaky = true;
    return false;
}

static bool candidate_fails(trial *t, const seam_conversation *candidate)
{
    const bool was_running = t->warm && t->prover->rig->executor.running;
    if (!fails(t, candidate, true, false))
        return false;
    /* What the dropped steps did may still be there from earlier replays. */
    trial afresh = *t;
    afresh.warm = false;
    if (was_running && candidate->count < t->best_count && !fails(&afresh, candidate, true, false))
        return false;
    t->best_count = candidate->count;
    return true;
}

static seam_replay_verdict replay(seam_replayer *replayer, const seam_conversation *candidate)
{
    trial *t = (trial *)replayer;
    for (int i = 0; i < (t->proof->flaky ? FLAKY_TRIES : 1); i++) {
        if (is_spent(t->prover))
            return SEAM_REPLAY_SPENT;
        if (candidate_fails(t, candidate))
            return SEAM_REPLAY_FAILS;
    }
    return SEAM_REPLAY_PASSES;
}

/* Plays a proof that has just failed again, since it may have been lucky. Hangs and too much memory
 * take too long for that. */
static bool is_erratic(const trial *t)
{
    if (is_hang(t->proof) || t->proof->failure.gradual)
        return false;
    const int64_t ends = t->prover->deadline;
    for (int i = 0; i < STEADY_REPEATS && seam_clock_now() - TIME_FOR_REPEATS < ends; i++)
        if (!fails(t, &t->proof->conversation, true, false))
            return !is_halted(t->prover);
    return false;
}

/* What is reported has been seen to fail just as `seam replay` will play it. */
static bool holds_up(seam_prover *prover, seam_proof *proof, const seam_conversation *conversation)
{
    const trial t = {.prover = prover, .proof = proof};
    for (int i = 0; i < (is_hang(proof) ? 1 : CONFIRMATIONS); i++) {
        if (fails(&t, conversation, true, true)) {
            proof->flaky = proof->flaky || i > 0 || is_erratic(&t);
            return true;
        }
    }
    return false;
}

bool seam_proof_shrink(seam_prover *prover, seam_proof *proof)
{
    const seam_rig *rig = prover->rig;
    const seam_conversation relinked = proof->relinked;
    if (relinked.count > 0 && seam_conversation_in_order(prover->arena, &relinked))
        fails(&(trial){.prover = prover, .proof = proof, .hasty = is_hang(proof)}, &relinked, true,
              true);
    const seam_conversation whole = proof->conversation =
        seam_conversation_tidy(prover->arena, proof->conversation);
    trial t = {
        .replayer = {.replay = replay,
                     .gradual = proof->failure.gradual,
                     .as_sent = proof->as_sent},
        .prover = prover,
        .proof = proof,
        .warm = rig->start_cost > SLOW_START && !proof->failure.needs_own_proof,
        .best_count = whole.count,
        .hasty = is_hang(proof),
    };
    seam_conversation small = seam_shrink(prover->arena, rig->schema, &whole, &t.replayer);
    if (holds_up(prover, proof, &small))
        return true;
    if (is_halted(prover))
        return !is_hang(proof);
    /* A shortcut misled it: slowness was taken for a hang, or leftover state for a cause. */
    const bool steady = holds_up(prover, proof, &whole);
    if (steady && (t.hasty || t.warm)) {
        t.hasty = t.warm = false;
        small = seam_shrink(prover->arena, rig->schema, &whole, &t.replayer);
        holds_up(prover, proof, &small);
    }
    proof->flaky |= !steady;
    return steady || !is_hang(proof);
}
