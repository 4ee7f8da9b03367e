#include "campaign/store.h"

#include "model/script.h"
#include "report/json.h"

#include <inttypes.h>

bool seam_store_open(const char *out, seam_error *err)
{
    seam_arena arena = {0};
    const bool ok = seam_folder_make(seam_arena_printf(&arena, "%s/corpus", out), err);
    seam_arena_free(&arena);
    return ok;
}

bool seam_store_list_corpus(seam_arena *arena, const char *out, seam_paths *paths, seam_error *err)
{
    return seam_folder_list(arena, seam_arena_printf(arena, "%s/corpus", out), paths, err);
}

bool seam_store_entry(const char *out, const seam_schema *schema,
                      const seam_conversation *conversation, seam_error *err)
{
    seam_arena arena = {0};
    seam_buffer buffer = {0};
    seam_script_print(&buffer, schema, conversation);
    const seam_bytes text = seam_buffer_finish(&buffer, &arena);
    const char *path =
        seam_arena_printf(&arena, "%s/corpus/%016" PRIx64 ".seam", out, seam_hash_bytes(text, 0));
    const bool ok = seam_file_write(path, text, err);
    seam_arena_free(&arena);
    return ok;
}

const char *seam_store_finding_path(seam_arena *arena, const char *check, uint64_t key)
{
    return seam_arena_printf(arena, "findings/%s-%08" PRIx64 "/conversation.seam", check,
                             key >> 32);
}

bool seam_store_finding(const char *out, const seam_finding *finding, seam_bytes log,
                        seam_error *err)
{
    seam_arena arena = {0};
    seam_buffer json = {0};
    seam_report_finding_json(&json, finding);
    const char *folder = seam_arena_printf(
        &arena, "%s/%.*s", out, (int)(strrchr(finding->path, '/') - finding->path), finding->path);
    /* finding.json comes last: a folder that has it is complete. */
    const bool ok = seam_folder_make(folder, err) &&
                    seam_file_write(seam_arena_printf(&arena, "%s/%s", out, finding->path),
                                    seam_bytes_of(finding->conversation), err) &&
                    seam_file_write(seam_arena_printf(&arena, "%s/stderr.txt", folder), log, err) &&
                    seam_file_write(seam_arena_printf(&arena, "%s/finding.json", folder),
                                    seam_buffer_bytes(&json), err);
    seam_buffer_free(&json);
    seam_arena_free(&arena);
    return ok;
}

bool seam_store_summary(const char *out, const seam_summary *summary, seam_error *err)
{
    seam_arena arena = {0};
    seam_buffer json = {0};
    seam_report_summary_json(&json, summary);
    const bool ok = seam_file_write(seam_arena_printf(&arena, "%s/summary.json", out),
                                    seam_buffer_bytes(&json), err);
    seam_buffer_free(&json);
    seam_arena_free(&arena);
    return ok;
}
