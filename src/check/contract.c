/* The check that what the user wrote down holds. */
#include "check/checks.h"

#include "model/script.h"

static bool is_number(const seam_value *value)
{
    return value->kind == SEAM_VALUE_INTEGER || value->kind == SEAM_VALUE_NUMBER;
}

static bool is_textual(const seam_value *value)
{
    return seam_value_is_string(value) || value->kind == SEAM_VALUE_SYMBOL;
}

/* A null pointer reads as an empty text or list. */
static bool meets(const seam_value *found, const seam_value *expected)
{
    if (!found)
        return false;
    if (is_textual(found) && is_textual(expected))
        return seam_bytes_equal(found->bytes, expected->bytes);
    if (found->kind == SEAM_VALUE_NULL &&
        (seam_value_is_string(expected) || expected->kind == SEAM_VALUE_LIST))
        return seam_value_length(expected) == 0;
    if (is_number(found) && is_number(expected) &&
        (found->kind == SEAM_VALUE_NUMBER || expected->kind == SEAM_VALUE_NUMBER))
        return seam_value_equal(found, expected) ||
               seam_value_to_double(found) == seam_value_to_double(expected);
    if (found->kind != expected->kind || !seam_value_has_items(found))
        return seam_value_equal(found, expected);
    const bool named = found->kind == SEAM_VALUE_RECORD;
    for (size_t i = 0; i < expected->count; i++)
        if (!meets(named              ? seam_value_field(found, expected->names[i])
                   : i < found->count ? found->items[i]
                                      : NULL,
                   expected->items[i]))
            return false;
    return named || found->count == expected->count;
}

/* What happened in place of what was expected, or NULL if it held. */
static const char *disappointment(seam_inspection *inspection, const seam_event *event)
{
    const seam_call *call = event->call;
    const seam_step_kind kind = event->step->kind;
    if (event->text.size > 0)
        return event->text.data;
    if (!call)
        return "the call was not made";
    if (call->outcome == SEAM_OUTCOME_ERROR && !call->incoming) {
        if (kind == SEAM_STEP_EXPECT_ERROR &&
            (!event->value || seam_bytes_find(call->error, event->value->bytes) != SIZE_MAX))
            return NULL;
        return seam_arena_printf(inspection->arena, "%s was refused with %s", call->method->name,
                                 seam_inspection_quote(inspection, call->error));
    }
    if (call->outcome != SEAM_OUTCOME_OK && !call->incoming)
        return "the call got no reply";
    if (kind == SEAM_STEP_EXPECT_ERROR)
        return seam_arena_printf(inspection->arena, "%s succeeded", call->method->name);
    if (kind == SEAM_STEP_EXPECT_OK || meets(event->found, event->value))
        return NULL;
    return event->found ? seam_arena_printf(inspection->arena, "it is %s",
                                            seam_inspection_brief(inspection, event->found))
                        : "the reply has no such part";
}

static void check_expectation(seam_inspection *inspection, const seam_event *event)
{
    const char *instead = disappointment(inspection, event);
    if (!instead)
        return;
    seam_buffer line = {0};
    seam_script_print_step(&line, event->step);
    /* Labels change as a conversation shrinks, so the cause has the gist of the line. */
    const char *cause = seam_arena_printf(
        inspection->arena, "%s: %s", seam_inspection_gist(inspection, seam_buffer_bytes(&line)),
        seam_inspection_gist(inspection, seam_bytes_of(instead)));
    seam_inspection_fail(inspection, event->call, cause, "'%.200s' does not hold: %s",
                         seam_buffer_text(&line), instead);
    seam_buffer_free(&line);
}

void seam_check_contract(seam_inspection *inspection)
{
    const seam_transcript *transcript = inspection->transcript;
    for (size_t i = 0; i < transcript->event_count; i++) {
        const seam_event *event = &transcript->events[i];
        if (event->kind == SEAM_EVENT_STEP && event->step->kind >= SEAM_STEP_EXPECT_OK &&
            event->step->kind <= SEAM_STEP_EXPECT_VALUE)
            check_expectation(inspection, event);
    }
}
