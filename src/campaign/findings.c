#include "campaign/findings.h"

#include "base/text.h"
#include "campaign/store.h"
#include "model/script.h"
#include "os/clock.h"

enum { TIME_FOR_ONE = 12000000, MOST_WARNINGS = 50, RAREST_RETRY = 256 };

seam_finding *seam_finding_of(seam_arena *arena, const seam_schema *schema, const seam_proof *proof,
                              const char *path, seam_replay_command command)
{
    seam_buffer text = {0}, replay = {0};
    seam_script_print(&text, schema, &proof->conversation);
    seam_buffer_printf(&replay, "%s ", command.before);
    seam_text_add_shell_word(&replay, *path == '-' ? seam_arena_printf(arena, "./%s", path) : path);
    seam_buffer_add_text(&replay, command.after);
    seam_finding *finding = SEAM_NEW(arena, seam_finding);
    *finding = (seam_finding){
        .check = proof->failure.check,
        .message = seam_arena_printf(arena, "%s", proof->failure.message),
        .cause = seam_arena_printf(arena, "%s", proof->failure.cause),
        .path = path,
        .conversation = seam_buffer_finish(&text, arena).data,
        .replay = seam_buffer_finish(&replay, arena).data,
        .report = seam_arena_copy(arena, proof->report),
        .steps = proof->conversation.count,
        .flaky = proof->flaky,
        .hits = 1,
    };
    return finding;
}

bool seam_findings_recognise(seam_findings *findings, const seam_failure *failure)
{
    const uint64_t key = seam_failure_key(failure);
    seam_finding *finding = seam_map_pointer(&findings->known, key);
    seam_map_slot *unproved = finding ? NULL : seam_map_find(&findings->unproved, key);
    if (finding)
        finding->hits++;
    if (!unproved)
        return finding != NULL;
    /* Another conversation may yet prove it, so it is tried again, ever more rarely. */
    const uint64_t sightings = ++unproved->number;
    return (sightings & (sightings - 1)) != 0 && sightings % RAREST_RETRY != 0;
}

static void record(seam_findings *findings, const seam_proof *proof, double found_after)
{
    const seam_rig *rig = findings->prover.rig;
    seam_summary *summary = findings->summary;
    seam_arena *arena = &summary->arena;
    const uint64_t key = seam_failure_key(&proof->failure);
    /* One endless loop can be reached through many methods. */
    const uint64_t loop =
        proof->spinning_in ? seam_hash_bytes(seam_bytes_of(proof->spinning_in), 1) : key;
    seam_finding *same = seam_map_pointer(&findings->known, loop);
    if (same) {
        seam_map_put(&findings->known, key)->pointer = same;
        return;
    }
    const char *path = seam_store_finding_path(arena, proof->failure.check, key);
    seam_finding *finding = seam_finding_of(
        arena, rig->schema, proof, seam_arena_printf(arena, "%s/%s", rig->settings->out, path),
        findings->command);
    finding->path = path;
    finding->found_after = found_after;
    seam_map_put(&findings->known, key)->pointer = finding;
    seam_map_put(&findings->known, loop)->pointer = finding;
    SEAM_PUSH(arena, summary->findings.items, summary->findings.count, finding);
    seam_terminal_finding(findings->terminal, finding);
    if (!seam_store_finding(rig->settings->out, finding, proof->log, findings->prover.err))
        findings->prover.broken = true;
}

void seam_findings_warn(seam_findings *findings, const seam_failure *remark)
{
    seam_summary *summary = findings->summary;
    if ((remark->lenient ? summary->leniencies.count : summary->warnings.count) >= MOST_WARNINGS ||
        seam_map_put(&findings->warned, seam_failure_key(remark))->number++ > 0)
        return;
    const char *message = seam_arena_printf(&summary->arena, "%s", remark->message);
    if (remark->lenient) {
        SEAM_PUSH(&summary->arena, summary->leniencies.items, summary->leniencies.count, message);
        return;
    }
    SEAM_PUSH(&summary->arena, summary->warnings.items, summary->warnings.count, message);
    seam_terminal_note(findings->terminal, "seam: warning: %s", message);
}

static void dismiss(seam_findings *findings, seam_failure failure)
{
    seam_map_slot *unproved = seam_map_put(&findings->unproved, seam_failure_key(&failure));
    unproved->number = SEAM_MAX(unproved->number, 1U);
    if (failure.needs_own_proof) {
        seam_rig *rig = findings->prover.rig;
        if (strcmp(failure.check, "contract") == 0 && rig->isolation < SEAM_ISOLATE_ALWAYS) {
            rig->isolation++;
            seam_map_clear(&findings->unproved);
        }
        return;
    }
    failure.message =
        seam_arena_printf(findings->prover.arena, "%s, but not again from a fresh start (%s)",
                          failure.message, failure.check);
    seam_findings_warn(findings, &failure);
}

void seam_findings_examine(seam_findings *findings, seam_sighting sighting, int64_t last_moment)
{
    seam_prover *prover = &findings->prover;
    seam_arena arena = {0};
    prover->arena = &arena;
    prover->deadline = SEAM_MIN(seam_clock_now() + TIME_FOR_ONE, last_moment);
    const double found_after = findings->summary->seconds;
    const seam_proof seen =
        seam_proof_of(prover, sighting.conversation, sighting.result, sighting.failure);
    seam_proof proof = seen;
    const bool proved = seam_prove(prover, &proof, sighting.history, sighting.history_count);
    seam_finding *same = seam_map_pointer(&findings->known, seam_failure_key(&proof.failure));
    if (proved && same) {
        same->hits++;
        seam_map_put(&findings->unproved, seam_failure_key(&seen.failure))->number |= 1;
    } else if (proved && seam_proof_shrink(prover, &proof)) {
        record(findings, &proof, found_after);
    } else if (strcmp(seen.failure.check, "crash") == 0) {
        /* The target did die, and there is a report of it, whether or not it does so again. */
        proof = seen;
        proof.conversation = seam_conversation_tidy(&arena, proof.conversation);
        proof.flaky = !prover->broken && !*prover->rig->interrupted;
        record(findings, &proof, found_after);
    } else if (!prover->broken && !*prover->rig->interrupted) {
        dismiss(findings, seen.failure);
    }
    seam_executor_stop(&prover->rig->executor);
    prover->arena = NULL;
    seam_arena_free(&arena);
}

void seam_findings_free(seam_findings *findings)
{
    seam_map_free(&findings->known);
    seam_map_free(&findings->warned);
    seam_map_free(&findings->unproved);
}
