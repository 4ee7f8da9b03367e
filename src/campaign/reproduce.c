#include "campaign/reproduce.h"

#include "base/log.h"
#include "os/clock.h"
#include "search/generate/connections.h"
#include "search/shrink/relink.h"

enum { LEAST_LINGER = 20000, MOST_PRECURSORS = 128, UNHURRIED_FACTOR = 4 };

int64_t seam_prover_allowance(const seam_prover *prover, int64_t time)
{
    return prover->ends == INT64_MAX ? UNHURRIED_FACTOR * time : time;
}

bool seam_prover_is_halted(const seam_prover *prover)
{
    return prover->broken || *prover->session->interrupted;
}

bool seam_prover_is_spent(const seam_prover *prover)
{
    return seam_prover_is_halted(prover) || seam_clock_now() >= prover->deadline;
}

static const seam_failure *like_failure(seam_failures failures, const seam_failure *wanted,
                                        bool same_cause)
{
    const seam_failure *found = NULL;
    for (size_t i = 0; i < failures.count; i++) {
        const seam_failure *failure = &failures.items[i];
        if (seam_failure_key(failure) == seam_failure_key(wanted))
            return failure;
        /* A death that comes after its reply falls on whichever call happens to be next. */
        if (failure->late && failure->symptom && wanted->symptom &&
            strcmp(failure->symptom, wanted->symptom) == 0)
            found = failure;
        /* Causes with no place in the code name a method, and a hurried play can blame the next. */
        if (!same_cause && !found && failure->kind == wanted->kind)
            found = failure;
    }
    return found;
}

static bool is_hang(const seam_proof *proof)
{
    return proof->failure.kind == SEAM_CHECK_HANG;
}

/* A target that has been used would refuse the names and dates that earlier plays took. */
static bool play(seam_prover *prover, seam_arena *arena, const seam_conversation *conversation,
                 bool renews, seam_play_options options, seam_result *result)
{
    seam_uniques *uniques = &prover->uniques;
    const seam_conversation sent =
        renews ? seam_uniques_renew(uniques, arena, *conversation) : *conversation;
    if (!seam_session_play(prover->session, arena, &sent, options, result, prover->err))
        return false;
    const seam_transcript *transcript = &result->play.transcript;
    for (size_t i = 0; i < transcript->call_count; i++) {
        const seam_call *call = transcript->calls[i];
        if (call->step && !call->incoming && call->outcome == SEAM_OUTCOME_OK)
            seam_uniques_learn(uniques, arena, conversation->steps + (call->step - sent.steps));
    }
    return true;
}

bool seam_repro_fails(const seam_repro *repro, const seam_conversation *conversation,
                      bool same_cause, bool keep)
{
    seam_prover *prover = repro->prover;
    seam_session *session = prover->session;
    if (seam_prover_is_halted(prover))
        return false;
    seam_play_options options = seam_session_replay_options(session);
    options.then_exit = repro->proof->failure.at_exit;
    options.valid_only = !keep && repro->proof->valid;
    options.linger = repro->proof->failure.kind == SEAM_CHECK_CRASH ? repro->proof->linger : 0;
    options.locate_hangs = !repro->hasty || keep;
    options.patience = repro->hasty                    ? SEAM_WAIT_BRIEF
                       : keep || is_hang(repro->proof) ? SEAM_WAIT_FULL
                                                       : SEAM_WAIT_USUAL;
    seam_arena scratch = {0};
    seam_result result;
    if (!repro->warm)
        seam_session_need_fresh(session);
    const bool was_running = seam_session_is_warm(session);
    bool played = seam_session_start(session, prover->err);
    const int64_t began = seam_clock_now();
    /* Only of an exception is it first seen whether the failure outlasts new names. */
    const bool renews = was_running && !keep && seam_proof_is_exception(repro->proof);
    played = played && play(prover, &scratch, conversation, renews, options, &result);
    if (played && was_running && result.failures.count == 0 &&
        seam_proof_meets_leftovers(repro->proof, &result.play.transcript)) {
        seam_session_need_fresh(session);
        played = play(prover, &scratch, conversation, false, options, &result);
    }
    prover->broken = !played && !*session->interrupted;
    const seam_failure *failure =
        played ? like_failure(result.failures, &repro->proof->failure, same_cause) : NULL;
    if (failure && repro->message && strcmp(failure->message, repro->message) != 0)
        failure = NULL;
    if (failure && keep) {
        const seam_proof before = *repro->proof;
        *repro->proof = seam_proof_of(prover, conversation, &result, failure);
        repro->proof->flaky = before.flaky;
        repro->proof->cut_short = before.cut_short;
        repro->proof->waited_out |=
            before.waited_out &&
            seam_conversation_hash(&before.conversation) == seam_conversation_hash(conversation);
        /* The whole play took longer than the target can have put its death off. */
        repro->proof->linger =
            SEAM_MIN(before.linger, 2 * (seam_clock_now() - began) + LEAST_LINGER);
        const seam_conversation relinked =
            seam_relink(&scratch, conversation, &result.play.transcript);
        if (relinked.steps != conversation->steps)
            repro->proof->relinked = seam_conversation_clone(prover->arena, relinked);
        if (failure->call && failure->call->step && !failure->call->incoming)
            repro->proof->needed = (size_t)(failure->call->step - conversation->steps) + 1;
    }
    seam_arena_free(&scratch);
    if (prover->tick)
        prover->tick(prover->context);
    return failure != NULL;
}

/* The last `count` conversations of the history and then `last`, as the target met them. */
static seam_conversation after_history(seam_prover *prover, const seam_conversation *history_end,
                                       size_t count, seam_conversation last)
{
    static const seam_step connect = {.kind = SEAM_STEP_CONNECT, .label = 1, .times = 1};
    const bool reconnects = prover->session->executor.target->reconnects;
    /* Where the connection means nothing, a new one stands for the end of the streams left open. */
    const bool keeps_session = seam_session_search_options(prover->session).keeps_session &&
                               !prover->session->schema->keeps_connection;
    seam_conversation *parts = seam_arena_alloc(prover->arena, 2 * count + 1, sizeof *parts);
    for (size_t i = 0; i < count; i++) {
        const seam_conversation *past = history_end - count + i;
        const bool has_gap =
            reconnects && !(keeps_session && seam_conversation_has_only_calls(past));
        parts[2 * i] = seam_connections_close_all(
            prover->arena, seam_conversation_without_expectations(prover->arena, *past));
        parts[2 * i + 1] = (seam_conversation){&connect, has_gap, 1};
    }
    parts[2 * count] = last;
    return seam_conversation_join(prover->arena, parts, 2 * count + 1);
}

/* The same for conversations that call the same methods with as many fields. */
static uint64_t outline_of(const seam_conversation *conversation)
{
    uint64_t hash = 0;
    for (const seam_step *step = conversation->steps;
         step != SEAM_END(conversation->steps, conversation->count); step++)
        if (seam_step_is_call(step))
            hash = seam_hash_mix(seam_hash_mix(hash, step->method->index), step->args->count);
    return hash;
}

/* Mostly one earlier conversation left what the failure needs. A target that outlives the failure
 * can be asked after each in turn with no restart, which spares shrinking a long history. */
static bool fails_after_one(const seam_repro *repro, const seam_conversation *history,
                            size_t history_count)
{
    const seam_conversation alone = repro->proof->conversation;
    seam_repro warm = *repro;
    warm.warm = true;
    seam_map outlines = {0};
    seam_conversation joined = {0};
    bool fails = false;
    for (size_t end = history_count; end > 0 && !fails && outlines.count < MOST_PRECURSORS &&
                                     !seam_prover_is_spent(repro->prover);
         end--) {
        if (seam_map_put(&outlines, outline_of(&history[end - 1]))->number++ > 0)
            continue;
        joined = after_history(repro->prover, history + end, 1, alone);
        fails = seam_repro_fails(&warm, &joined, true, false);
    }
    seam_map_free(&outlines);
    return fails && seam_repro_fails(repro, &joined, true, true);
}

static bool reproduce(seam_prover *prover, seam_proof *proof, const seam_conversation *history,
                      size_t history_count)
{
    const seam_repro repro = {.prover = prover, .proof = proof, .hasty = is_hang(proof)};
    const seam_conversation alone = proof->conversation;
    if (seam_repro_fails(&repro, &alone, false, true))
        return true;
    /* Over one connection, the history is a conversation like any other. */
    if (proof->failure.gradual ||
        (proof->failure.needs_own_proof && prover->session->executor.target->reconnects))
        return false;
    if (proof->failure.kind == SEAM_CHECK_INTERNAL_ERROR &&
        fails_after_one(&repro, history, history_count))
        return true;
    for (size_t count = 1; count < 8 * history_count && !seam_prover_is_spent(prover); count *= 8) {
        const seam_conversation joined =
            after_history(prover, history + history_count, SEAM_MIN(count, history_count), alone);
        if (seam_repro_fails(&repro, &joined, false, true))
            return true;
    }
    for (int i = 0; i < 2 * SEAM_FLAKY_TRIES && !seam_prover_is_spent(prover); i++)
        if (seam_repro_fails(&repro, &alone, true, true))
            return proof->flaky = true;
    return false;
}

seam_reads seam_prover_watch_outside(const seam_prover *prover)
{
    const seam_settings *settings = prover->session->settings;
    seam_reads reads = {0};
    for (size_t i = 0; prover->began > 0 && i < settings->allow_write.count; i++)
        seam_reads_watch(&reads, prover->arena, settings->allow_write.items[i], prover->began,
                         settings->out);
    if (prover->began > 0 && settings->no_sandbox)
        seam_reads_watch(&reads, prover->arena, ".", prover->began, settings->out);
    return reads;
}

void seam_prover_note_outside(const seam_prover *prover, seam_proof *proof, seam_reads *reads)
{
    const char *path = seam_reads_end(reads);
    if (!path)
        return;
    seam_buffer line = {0};
    seam_log_add_line(&line, seam_bytes_of(path));
    proof->baseline.outside = seam_buffer_finish(&line, prover->arena).data;
}

bool seam_prove(seam_prover *prover, seam_proof *proof, const seam_conversation *history,
                size_t history_count)
{
    seam_reads reads = seam_prover_watch_outside(prover);
    const bool proved = reproduce(prover, proof, history, history_count);
    seam_prover_note_outside(prover, proof, &reads);
    return proved;
}
