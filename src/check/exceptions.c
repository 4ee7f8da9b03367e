/* The check for exceptions that the target's runtime saw leave its own code. */
#include "base/regex.h"
#include "base/text.h"
#include "check/checks.h"

enum { MOST_STACK_LINES = 24 };

/* Seam hangs up when it likes, and what a write to it then raises is no mistake of the target's. */
#define HUNG_UP "^(?:BrokenPipe|ConnectionReset|ConnectionAborted)Error$"

static const char *visible(seam_arena *arena, seam_bytes text)
{
    seam_buffer out = {0};
    seam_text_add_visible(&out, seam_bytes_take_line(&text));
    return seam_buffer_finish(&out, arena).data;
}

static const char *file_name_of(seam_arena *arena, const seam_exception *exception)
{
    return basename(visible(arena, exception->file));
}

static const char *place_of(seam_arena *arena, const seam_exception *exception)
{
    return seam_arena_printf(arena, "%s:%u", file_name_of(arena, exception), exception->line);
}

const char *seam_check_describe_exception(seam_check_context *context,
                                          const seam_exception *exception)
{
    seam_arena *arena = context->arena;
    seam_buffer out = {0};
    seam_buffer_printf(&out, "an uncaught %s", visible(arena, exception->type));
    if (exception->message.size > 0)
        seam_buffer_printf(&out, ": %s", seam_check_quote(context, exception->message));
    if (exception->file.size > 0 && exception->function.size > 0)
        seam_buffer_printf(&out, " in %s", visible(arena, exception->function));
    if (exception->file.size > 0)
        seam_buffer_printf(&out, " (%s)", place_of(arena, exception));
    return seam_buffer_finish(&out, arena).data;
}

seam_bytes seam_check_exception_report(seam_check_context *context, const seam_exception *exception)
{
    seam_buffer out = {0};
    /* Reports take the whole path from here: a stack may be cut short, or be of generated code. */
    if (exception->file.size > 0)
        seam_buffer_printf(&out, "raised at %s:%u\n", visible(context->arena, exception->file),
                           exception->line);
    seam_bytes rest = exception->stack;
    for (int lines = 0; rest.size > 0 && lines < MOST_STACK_LINES; lines++) {
        seam_text_add_visible(&out, seam_bytes_take_line(&rest));
        seam_buffer_add_char(&out, '\n');
    }
    return seam_buffer_finish(&out, context->arena);
}

const seam_exception *seam_check_exception_in(const seam_check_context *context,
                                              const seam_call *call)
{
    const seam_exceptions *all = &context->play->exceptions;
    for (size_t i = 0; call && i < all->count; i++)
        if (all->items[i].call == call && !seam_regex_test(HUNG_UP, all->items[i].type))
            return &all->items[i];
    return NULL;
}

/* If it ended the target or left a call unanswered, that is the finding. */
static bool is_reported(const seam_check_context *context, const seam_exception *exception)
{
    const seam_event *hang = seam_transcript_find(context->transcript, SEAM_EVENT_HANG);
    const seam_ending *ending = &context->play->ending;
    if (hang && hang->call && hang->call == exception->call)
        return true;
    return seam_transcript_find(context->transcript, SEAM_EVENT_ENDED) &&
           (!exception->call || exception->call->outcome == SEAM_OUTCOME_DROPPED ||
            strstr(ending->summary, place_of(context->arena, exception)));
}

/* Without folders, which differ between checkouts. A stack runs out at any line of a recursion. */
static const char *cause_of(seam_arena *arena, const seam_exception *exception)
{
    const char *type = visible(arena, exception->type);
    if (seam_bytes_is(exception->type, "RecursionError") ||
        seam_bytes_starts_with(exception->message, "Maximum call stack size"))
        return seam_arena_printf(arena, "stack overflow in %s", file_name_of(arena, exception));
    if (exception->file.size == 0)
        return type;
    return seam_arena_printf(arena, "%s%s%s (%s)", type, exception->function.size > 0 ? " in " : "",
                             visible(arena, exception->function), place_of(arena, exception));
}

void seam_check_exceptions(seam_check_context *context)
{
    const seam_exceptions *all = &context->play->exceptions;
    for (size_t i = 0; i < all->count; i++) {
        const seam_exception *at = &all->items[i];
        if (seam_regex_test(HUNG_UP, at->type) || is_reported(context, at))
            continue;
        const seam_call *call = at->call;
        const char *what = seam_check_describe_exception(context, at);
        seam_failure *failure = seam_check_fail(
            context, at->file.size > 0 ? NULL : call, cause_of(context->arena, at), "%s %s %s",
            call ? call->method->name : "the target",
            call && call->outcome == SEAM_OUTCOME_ERROR ? "failed with" : "led to", what);
        failure->call = call;
        failure->report = seam_check_exception_report(context, at);
    }
}
