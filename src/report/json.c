#include "report/json.h"

#include "base/text.h"
#include "json/write.h"

seam_json_object seam_json_object_new(seam_arena *arena)
{
    return (seam_json_object){arena, seam_value_empty_record()};
}

void seam_json_put(seam_json_object *object, const char *name, const seam_value *value)
{
    object->record =
        seam_value_with_field(object->arena, object->record, seam_bytes_of(name), value);
}

void seam_json_put_count(seam_json_object *object, const char *name, uint64_t count)
{
    seam_json_put(object, name, seam_value_integer(object->arena, count));
}

static const seam_value *visible_text(seam_arena *arena, const char *text)
{
    seam_buffer visible = {0};
    seam_text_add_visible(&visible, seam_bytes_of(text));
    return seam_value_text(arena, seam_buffer_finish(&visible, arena));
}

void seam_json_put_text(seam_json_object *object, const char *name, const char *text)
{
    seam_json_put(object, name, text ? visible_text(object->arena, text) : seam_value_null());
}

static void put_seconds(seam_json_object *object, const char *name, double seconds)
{
    const char *spelling = seam_arena_printf(object->arena, "%.3f", seconds);
    seam_json_put(object, name,
                  seam_value_string(object->arena, SEAM_VALUE_NUMBER, seam_bytes_of(spelling)));
}

static void put_finding(seam_json_object *object, const seam_finding *finding)
{
    seam_json_put_text(object, "check", finding->check);
    seam_json_put_text(object, "message", finding->message);
    seam_json_put_text(object, "path", finding->path);
    seam_json_put_count(object, "steps", finding->steps);
    put_seconds(object, "found_after", finding->found_after);
    seam_json_put(object, "flaky", seam_value_bool(finding->flaky));
    seam_json_put_text(object, "conversation", finding->conversation);
    seam_json_put_text(object, "replay", finding->replay);
}

void seam_report_finding_json(seam_buffer *out, const seam_finding *finding)
{
    seam_arena arena = {0};
    seam_json_object object = seam_json_object_new(&arena);
    seam_json_put_count(&object, "format", SEAM_SUMMARY_FORMAT);
    put_finding(&object, finding);
    seam_json_put_text(&object, "cause", finding->cause);
    seam_json_write_pretty(out, object.record);
    seam_arena_free(&arena);
}

static const seam_value *methods_of(seam_arena *arena, const seam_summary *summary)
{
    const seam_value **items = NULL;
    size_t count = 0;
    for (size_t i = 0; i < summary->method_count; i++) {
        const seam_method_tally *tally = &summary->methods[i];
        if (!tally->in_scope)
            continue;
        seam_json_object object = seam_json_object_new(arena);
        seam_json_put_text(&object, "name", tally->name);
        seam_json_put_count(&object, "calls", tally->calls);
        seam_json_put_count(&object, "accepted", tally->accepted);
        SEAM_PUSH(arena, items, count, object.record);
    }
    return seam_value_list(arena, items, count);
}

static const seam_value *findings_of(seam_arena *arena, const seam_summary *summary)
{
    const seam_value **items = seam_arena_alloc(arena, summary->findings.count, sizeof *items);
    for (size_t i = 0; i < summary->findings.count; i++) {
        seam_json_object object = seam_json_object_new(arena);
        put_finding(&object, summary->findings.items[i]);
        seam_json_put_count(&object, "hits", summary->findings.items[i]->hits);
        items[i] = object.record;
    }
    return seam_value_list(arena, items, summary->findings.count);
}

static const seam_value *texts_of(seam_arena *arena, const char *const *texts, size_t count)
{
    const seam_value **items = seam_arena_alloc(arena, count, sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = visible_text(arena, texts[i]);
    return seam_value_list(arena, items, count);
}

void seam_report_summary_json(seam_buffer *out, const seam_summary *summary)
{
    seam_arena arena = {0};
    seam_json_object object = seam_json_object_new(&arena);
    seam_json_put_count(&object, "format", SEAM_SUMMARY_FORMAT);
    seam_json_put_count(&object, "seed", summary->seed);
    put_seconds(&object, "seconds", summary->seconds);
    seam_json_put_count(&object, "conversations", summary->conversations);
    seam_json_put_count(&object, "calls", summary->calls);
    seam_json_put_count(&object, "edges", summary->edges);
    seam_json_put_count(&object, "corpus", summary->corpus_size);
    seam_json_put(&object, "methods", methods_of(&arena, summary));
    seam_json_put(&object, "findings", findings_of(&arena, summary));
    seam_json_put(&object, "warnings",
                  texts_of(&arena, summary->warnings.items, summary->warnings.count));
    seam_json_put(&object, "lenient",
                  texts_of(&arena, summary->leniencies.items, summary->leniencies.count));
    seam_json_write_pretty(out, object.record);
    seam_arena_free(&arena);
}
