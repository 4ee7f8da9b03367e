#include "campaign/proof.h"

#include "lua/keys/node.h"
#include "report/trace.h"

enum { CALLS_KEPT = 16, MOST_NOTED = 64, HEAVIEST_KEPT = 8192 };

static const char *copy_text(seam_arena *arena, const char *text)
{
    return text ? seam_arena_copy(arena, seam_bytes_of(text)).data : NULL;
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

seam_proof seam_proof_of(seam_prover *prover, const seam_conversation *conversation,
                         const seam_result *result, const seam_failure *failure)
{
    seam_arena *arena = prover->arena;
    seam_target *target = prover->session->executor.target;
    const seam_ending ending =
        result->play.ending.kind ? result->play.ending : target->ending(target, arena);
    seam_proof proof = {
        .conversation = seam_conversation_clone(arena, *conversation),
        .failure = *failure,
        .log = seam_arena_copy(arena, ending.log),
        .report = seam_arena_copy(arena, failure->report.size > 0 ? failure->report
                                                                  : result->play.ending.report),
        .baseline = seam_baseline_of(arena, conversation, &result->play.transcript, failure),
        .linger = seam_session_replay_options(prover->session).linger,
        .waited_out = result->play.waited >= prover->session->deadlines.full,
        .busy = result->play.busy,
    };
    proof.may_be_timer = failure->kind == SEAM_CHECK_HANG && !proof.busy &&
                         result->play.waited != INT64_MAX && failure->call &&
                         !failure->call->incoming && seam_value_has_amount(failure->call->args);
    proof.blamed = failure->call ? failure->call->method : NULL;
    proof.failure.symptom = copy_text(arena, failure->symptom);
    proof.failure.field = copy_text(arena, failure->field);
    proof.failure.evidence = copy_text(arena, failure->evidence);
    proof.failure.message = copy_text(arena, failure->message);
    proof.failure.cause = copy_text(arena, failure->cause);
    proof.failure.call = NULL;
    proof.failure.report = proof.report;
    if (result->play.spinning_in)
        proof.spinning_in = copy_text(arena, result->play.spinning_in);
    const seam_transcript *transcript = &result->play.transcript;
    proof.as_sent = last_calls(arena, transcript);
    const seam_secrets *secrets = &seam_config_node(prover->session->settings->file)->secrets;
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

bool seam_proof_meets_leftovers(const seam_proof *proof, const seam_transcript *transcript)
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

bool seam_proof_is_exception(const seam_proof *proof)
{
    return proof->failure.kind == SEAM_CHECK_INTERNAL_ERROR && proof->failure.report.size > 0;
}

bool seam_proof_is_certain(const seam_proof *proof)
{
    return proof->failure.kind != SEAM_CHECK_HANG || (proof->waited_out && !proof->may_be_timer);
}
