#include "campaign/findings.h"

#include "base/text.h"
#include "campaign/store.h"
#include "model/script.h"
#include "os/clock.h"
#include "report/details.h"
#include "report/total.h"

#include <inttypes.h>

enum { TIME_FOR_ONE = 12000000, RAREST_RETRY = 256 };

typedef struct {
    char text[48];
} finding_id;

static finding_id id_of(const seam_failure *failure)
{
    finding_id id;
    snprintf(id.text, sizeof id.text, "%s-%08" PRIx64, failure->check,
             seam_failure_key(failure) >> 32);
    return id;
}

static uint64_t hash_of(const char *id)
{
    return seam_hash_bytes(seam_bytes_of(id), 0);
}

/* One endless loop can be reached through many methods. */
static seam_failure root_of(const seam_proof *proof)
{
    seam_failure root = proof->failure;
    if (proof->spinning_in && root.kind == SEAM_CHECK_HANG)
        root.cause = proof->spinning_in;
    return root;
}

const char *seam_proof_id(seam_arena *arena, const seam_proof *proof)
{
    const seam_failure root = root_of(proof);
    return seam_arena_printf(arena, "%s", id_of(&root).text);
}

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
        .cause = seam_arena_printf(arena, "%s", root_of(proof).cause),
        .id = seam_proof_id(arena, proof),
        .path = path,
        .conversation = seam_buffer_finish(&text, arena).data,
        .replay = seam_details_command(arena, seam_buffer_finish(&replay, arena).data),
        .report = seam_arena_copy(arena, proof->report),
        .steps = proof->conversation.count,
        .flaky = proof->flaky,
        .hits = 1,
    };
    for (size_t i = 0; i < proof->arrow_count; i++) {
        seam_arrow arrow = proof->arrows[i];
        arrow.text = seam_arena_printf(arena, "%s", arrow.text);
        SEAM_PUSH(arena, finding->arrows, finding->arrow_count, arrow);
    }
    return finding;
}

seam_finding *seam_findings_draft(const seam_findings *findings, const seam_proof *proof)
{
    const seam_rig *rig = findings->prover.rig;
    seam_arena *arena = &findings->summary->arena;
    const char *path = seam_store_finding_path(arena, seam_proof_id(arena, proof));
    seam_finding *finding = seam_finding_of(
        arena, rig->schema, proof, seam_arena_printf(arena, "%s/%s", rig->settings->out, path),
        findings->command);
    finding->path = path;
    return finding;
}

seam_finding *seam_findings_find(const seam_findings *findings, const seam_failure *failure)
{
    return seam_map_pointer(&findings->by_id, hash_of(id_of(failure).text));
}

bool seam_findings_enter(seam_findings *findings, seam_finding_list *list, seam_finding *finding,
                         const seam_failure *failure)
{
    seam_finding *same = seam_map_pointer(&findings->by_id, hash_of(finding->id));
    if (!same)
        seam_map_put(&findings->by_id, hash_of(finding->id))->pointer = finding;
    if (!same && list)
        SEAM_PUSH(&findings->summary->arena, list->items, list->count, finding);
    if (failure)
        seam_map_put(&findings->by_id, hash_of(id_of(failure).text))->pointer =
            same ? same : finding;
    return !same;
}

bool seam_findings_count_hit(seam_findings *findings, const char *id)
{
    seam_summary *summary = findings->summary;
    seam_finding *finding = seam_map_pointer(&findings->by_id, hash_of(id));
    /* One in neither list is an accepted one whose own conversation did not fail. */
    if (finding && finding->hits++ == 0 && !seam_finding_find(&summary->findings, finding->id) &&
        !seam_finding_find(&summary->known, finding->id)) {
        seam_finding_remove(&summary->outdated, finding->id);
        SEAM_PUSH(&summary->arena, summary->known.items, summary->known.count, finding);
    }
    return finding != NULL;
}

void seam_findings_distrust(seam_findings *findings, const char *id)
{
    seam_map_put(&findings->distrusted, hash_of(id));
}

void seam_findings_supersede(seam_findings *findings, const char *id)
{
    seam_map_put(&findings->superseded, hash_of(id));
}

/* Takes over a finding that another worker has proved and saved. */
static bool adopt(seam_findings *findings, const char *id)
{
    seam_summary *summary = findings->summary;
    seam_arena scratch = {0};
    const char *path = seam_arena_printf(&scratch, "%s/%s", findings->prover.rig->settings->out,
                                         seam_store_finding_path(&scratch, id));
    seam_finding *finding = NULL;
    seam_error unused;
    if (!seam_map_find(&findings->distrusted, hash_of(id)) && seam_path_exists(path) &&
        seam_store_read_finding(&summary->arena, path, &finding, &unused) && finding) {
        finding->second_hand = true;
        finding->hits = 1;
        finding->found_after = summary->seconds;
        seam_findings_enter(findings, &summary->findings, finding, NULL);
    }
    seam_arena_free(&scratch);
    return finding != NULL;
}

bool seam_findings_recognise(seam_findings *findings, const seam_failure *failure)
{
    const finding_id id = id_of(failure);
    if (seam_findings_count_hit(findings, id.text))
        return true;
    seam_map_slot *unproved = seam_map_find(&findings->unproved, seam_failure_key(failure));
    /* Another conversation may yet prove it, so it is tried again, ever more rarely. */
    const uint64_t sightings = unproved ? ++unproved->number : 1;
    return ((sightings & (sightings - 1)) != 0 && sightings % RAREST_RETRY != 0) ||
           adopt(findings, id.text);
}

/* Another worker may have put a good one in its place by now. */
static bool is_still_unplayable(const seam_prover *prover, const seam_finding *finding)
{
    const char *path =
        seam_arena_printf(prover->arena, "%s/%s", prover->rig->settings->out, finding->path);
    seam_finding *stored;
    seam_error unused;
    return !seam_store_read_finding(prover->arena, path, &stored, &unused) ||
           !seam_rig_read_permitted(prover->rig, prover->arena, path, &(seam_conversation){0},
                                    &unused);
}

static bool save(seam_findings *findings, seam_finding *finding, seam_bytes log)
{
    const seam_prover *prover = &findings->prover;
    const char *out = prover->rig->settings->out;
    seam_error unused; /* another worker may have moved it first */
    if (seam_map_find(&findings->superseded, hash_of(finding->id)) ||
        (seam_map_find(&findings->distrusted, hash_of(finding->id)) &&
         is_still_unplayable(prover, finding)))
        seam_store_retire(prover->arena, out, finding->id, &unused);
    return seam_store_finding(out, finding, log, prover->err);
}

static void record(seam_findings *findings, const seam_proof *proof, double found_after)
{
    seam_finding *finding = seam_findings_draft(findings, proof);
    finding->found_after = found_after;
    if (!seam_findings_enter(findings, &findings->summary->findings, finding, &proof->failure)) {
        seam_findings_count_hit(findings, finding->id);
        return;
    }
    if (!save(findings, finding, proof->log))
        findings->prover.broken = true;
    if (!finding->second_hand)
        seam_terminal_finding(findings->terminal, finding);
}

void seam_findings_warn(seam_findings *findings, const seam_failure *remark)
{
    seam_summary *summary = findings->summary;
    seam_texts *texts = remark->lenient ? &summary->leniencies : &summary->warnings;
    if (texts->count >= SEAM_MOST_WARNINGS ||
        seam_map_put(&findings->warned, seam_failure_key(remark))->number++ > 0)
        return;
    SEAM_PUSH(&summary->arena, texts->items, texts->count,
              seam_arena_printf(&summary->arena, "%s", remark->message));
    if (!remark->lenient)
        seam_terminal_note(findings->terminal, "seam: warning: %s", remark->message);
}

void seam_findings_remark(seam_findings *findings, const char *format, ...)
{
    seam_arena arena = {0};
    va_list args;
    va_start(args, format);
    const char *text = seam_arena_vprintf(&arena, format, args);
    va_end(args);
    seam_findings_warn(findings, &(seam_failure){.check = "", .message = text, .cause = text});
    seam_arena_free(&arena);
}

static void dismiss(seam_findings *findings, seam_failure failure)
{
    seam_map_slot *unproved = seam_map_put(&findings->unproved, seam_failure_key(&failure));
    unproved->number = SEAM_MAX(unproved->number, 1U);
    if (failure.needs_own_proof) {
        seam_rig *rig = findings->prover.rig;
        if (failure.kind == SEAM_CHECK_CONTRACT && rig->isolation < SEAM_ISOLATE_ALWAYS) {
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

/* The target did die, whether or not it does so again. But with no stack, that may have come of
 * the same signal that is stopping Seam. */
static bool is_evident_crash(const seam_prover *prover, seam_sighting sighting)
{
    return sighting.failure->kind == SEAM_CHECK_CRASH &&
           (sighting.result->play.ending.located || !*prover->rig->interrupted);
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
    if (proved && seam_findings_count_hit(findings, id_of(&proof.failure).text)) {
        seam_map_put(&findings->unproved, seam_failure_key(&seen.failure))->number |= 1;
    } else if (proved && seam_proof_shrink(prover, &proof)) {
        record(findings, &proof, found_after);
    } else if (is_evident_crash(prover, sighting)) {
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
    seam_map_free(&findings->by_id);
    seam_map_free(&findings->distrusted);
    seam_map_free(&findings->superseded);
    seam_map_free(&findings->warned);
    seam_map_free(&findings->unproved);
}
