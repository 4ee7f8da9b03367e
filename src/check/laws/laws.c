#include "check/laws/laws.h"

#include "check/checks.h"
#include "model/expand.h"
#include "model/parse.h"
#include "model/print.h"

enum { MOST_FACTS_SAID = 3 };

static seam_contradiction (*const judges[SEAM_LAW_COUNT])(const seam_statement *s) = {
    [SEAM_LAW_READ_BACK] = seam_judge_read_back,
    [SEAM_LAW_UNTOUCHED] = seam_judge_untouched,
    [SEAM_LAW_CLEAN_REFUSAL] = seam_judge_clean_refusal,
    [SEAM_LAW_PURE_READ] = seam_judge_pure_read,
    [SEAM_LAW_VIEWS_AGREE] = seam_judge_views_agree,
    [SEAM_LAW_PAGES_ADD_UP] = seam_judge_pages_add_up,
    [SEAM_LAW_PROMISE] = seam_judge_promise,
    [SEAM_LAW_SERIAL_ORDER] = seam_judge_serial_order,
    [SEAM_LAW_SESSIONS_APART] = seam_judge_sessions_apart,
};

seam_contradiction seam_law_judge(const seam_statement *statement)
{
    return judges[statement->step->law](statement);
}

/* A read that has crashed shows nothing about what the target holds, and is a finding already. */
static bool rests_on_exception(const seam_check_context *context, const seam_contradiction *found)
{
    for (size_t i = 0; i < SEAM_COUNT(found->exhibits); i++) {
        const seam_call *call = found->exhibits[i].call;
        if (call && call != found->call && call->outcome == SEAM_OUTCOME_ERROR &&
            seam_check_exception_in(context, call))
            return true;
    }
    return false;
}

static void check_statements(seam_check_context *context, bool of_races)
{
    const seam_transcript *transcript = context->transcript;
    for (size_t i = 0; i < transcript->event_count; i++) {
        const seam_step *step = transcript->events[i].step;
        if (transcript->events[i].kind != SEAM_EVENT_STEP || step->kind != SEAM_STEP_LAW ||
            (step->law == SEAM_LAW_SERIAL_ORDER) != of_races)
            continue;
        const seam_contradiction found =
            seam_law_judge(&(seam_statement){context->arena, transcript, step});
        if (!found.message || (!of_races && rests_on_exception(context, &found)))
            continue;
        seam_failure *failure = seam_check_fail(
            context, found.call,
            seam_arena_printf(context->arena, "%s: %s", seam_law_name(step->law), found.cause),
            "%s", found.message);
        failure->law = step->law;
        failure->field = found.field;
        failure->evidence = seam_contradiction_show(context->arena, &found);
        failure->is_suspect = step->is_suspect;
        failure->needs_own_proof = true;
    }
}

void seam_check_inconsistent(seam_check_context *context)
{
    check_statements(context, false);
}

void seam_check_race(seam_check_context *context)
{
    check_statements(context, true);
}

const seam_call *seam_call_labelled(const seam_transcript *transcript, uint32_t label)
{
    for (size_t i = transcript->call_count; i-- > 0;) {
        const seam_call *call = transcript->calls[i];
        if (call->step && !call->incoming && call->step->label == label)
            return call;
    }
    return NULL;
}

const seam_value *seam_term(const seam_statement *s, const char *name)
{
    return seam_value_get(s->step->value, name);
}

const char *seam_term_text(const seam_statement *s, const char *name)
{
    const seam_value *text = seam_term(s, name);
    return text ? seam_arena_copy(s->arena, text->bytes).data : NULL;
}

const seam_call *seam_term_call(const seam_statement *s, const char *name)
{
    const seam_value *link = seam_term(s, name);
    return link ? seam_call_labelled(s->transcript, link->reference->label) : NULL;
}

const seam_value *seam_term_argument(const seam_statement *s, const char *name,
                                     const seam_call *call)
{
    const seam_bytes field = seam_term(s, name)->bytes;
    seam_error ignored;
    seam_scanner scanner = {s->arena, &ignored, field.data, field.data + field.size, 1, 0};
    seam_reference path;
    return seam_parse_field_path(&scanner, &path)
               ? seam_value_follow(s->arena, call->args, path.hops, path.hop_count)
               : NULL;
}

seam_facts seam_term_facts(const seam_statement *s, const char *name)
{
    const seam_facts all = seam_facts_of(s->arena, seam_term_call(s, name), (seam_bytes){0});
    return seam_facts_at(s->arena, all, seam_term_text(s, "at"));
}

const char *seam_say_value(seam_arena *arena, const seam_value *value)
{
    seam_buffer text = {0};
    seam_print_brief(&text, value);
    return seam_buffer_finish(&text, arena).data;
}

const char *seam_say_facts(seam_arena *arena, seam_facts facts)
{
    seam_buffer text = {0};
    for (size_t i = 0; i < SEAM_MIN(facts.count, (size_t)MOST_FACTS_SAID); i++) {
        seam_buffer_add_text(&text, i ? ", " : "");
        seam_print_brief(&text, facts.items[i].value);
    }
    seam_buffer_add_text(&text, facts.count > MOST_FACTS_SAID ? " and more"
                                : facts.count                 ? ""
                                                              : "nothing");
    return seam_buffer_finish(&text, arena).data;
}

const char *seam_say_place(seam_arena *arena, const char *path, const seam_call *read)
{
    return *path ? seam_arena_printf(arena, "`%s` of `%s`", path, seam_say_method(read))
                 : seam_arena_printf(arena, "the reply of `%s`", seam_say_method(read));
}

static bool is_answered(const seam_call *call)
{
    return call && (call->outcome == SEAM_OUTCOME_OK || call->outcome == SEAM_OUTCOME_ERROR);
}

seam_contradiction seam_contradiction_by_change(const seam_statement *s, const seam_call *blamed)
{
    seam_arena *arena = s->arena;
    const seam_call *before = seam_term_call(s, "before"), *after = seam_term_call(s, "after");
    const char *path = seam_term_text(s, "at");
    const seam_facts was = seam_term_facts(s, "before"), is = seam_term_facts(s, "after");
    if (!is_answered(before) || !is_answered(after) || seam_facts_equal(was, is))
        return (seam_contradiction){0};
    const seam_change change = seam_change_between(arena, was, is);
    const bool is_reordered = seam_change_is_empty(change);
    const char *place = seam_say_place(arena, path, after);
    const char *message;
    if (after->outcome == SEAM_OUTCOME_ERROR)
        message = seam_arena_printf(arena, "`%s` is refused after it", seam_say_method(after));
    else if (is_reordered)
        message = seam_arena_printf(arena, "%s is in another order after it", place);
    else if (change.lost.count > 0 && change.gained.count > 0)
        message = seam_arena_printf(arena, "%s went from %s to %s", place,
                                    seam_say_facts(arena, change.lost),
                                    seam_say_facts(arena, change.gained));
    else
        message = seam_arena_printf(
            arena, "%s %s %s", place, change.lost.count ? "lost" : "gained",
            seam_say_facts(arena, change.lost.count ? change.lost : change.gained));
    return (seam_contradiction){
        .message = message,
        .call = blamed,
        .field = path,
        .cause = "a change",
        .exhibits = {{.call = before, .marked = is_reordered ? was : change.lost},
                     {.call = after, .marked = is_reordered ? is : change.gained}}};
}
