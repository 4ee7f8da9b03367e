#include "report/trace.h"

#include "model/print.h"
#include "model/script.h"

/* Heavier values are cut short. */
enum { HEAVIEST_SHOWN = 4096 };

static void add_value(seam_buffer *out, const seam_value *value)
{
    if (!value)
        seam_buffer_add_text(out, "(unreadable, or too large to read)");
    else if (value->weight > HEAVIEST_SHOWN)
        seam_print_brief(out, value);
    else
        seam_print_value(out, value);
}

static void add_reply(seam_buffer *out, const seam_call *call)
{
    const bool answered = call->outcome == SEAM_OUTCOME_OK || call->outcome == SEAM_OUTCOME_ERROR;
    seam_buffer_printf(out, "%s %s ",
                       !answered        ? "  "
                       : call->incoming ? "->"
                                        : "<-",
                       call->method->name);
    if (call->outcome == SEAM_OUTCOME_OK) {
        seam_buffer_add_text(out, "returned ");
        add_value(out, call->result);
    } else if (call->outcome == SEAM_OUTCOME_ERROR) {
        seam_buffer_printf(out, "refused (%.*s) ", (int)call->error_kind.size,
                           call->error_kind.data);
        seam_print_quoted(
            out,
            seam_bytes_slice(call->error, 0, SEAM_MIN(call->error.size, (size_t)HEAVIEST_SHOWN)));
    } else {
        seam_buffer_add_text(out, call->outcome == SEAM_OUTCOME_CANCELLED ? "was cancelled"
                                  : call->outcome == SEAM_OUTCOME_TOLD    ? "needs no reply"
                                                                          : "was left unanswered");
    }
}

void seam_report_event(seam_buffer *out, const seam_event *event)
{
    static const char *const headings[] = {
        [SEAM_EVENT_SKIP] = "   skipped",
        [SEAM_EVENT_HANG] = "   timed out",
        [SEAM_EVENT_VIOLATION] = "<- a breach of the protocol",
        [SEAM_EVENT_MISFIT] = "<- a value that does not fit",
        [SEAM_EVENT_REMARK] = "   warning",
        [SEAM_EVENT_REFUSAL] = "   receipt: refused",
        [SEAM_EVENT_CLOSED] = "<- the connection closed",
        [SEAM_EVENT_ENDED] = "   the target ended",
    };
    switch (event->kind) {
    case SEAM_EVENT_CALL:
        seam_buffer_printf(out, "%s %s ", event->call->incoming ? "<-" : "->",
                           event->call->method->name);
        add_value(out, event->call->args);
        break;
    case SEAM_EVENT_REPLY:
        add_reply(out, event->call);
        break;
    case SEAM_EVENT_STEP:
        seam_buffer_add_text(out, "   ");
        seam_script_print_step(out, event->step);
        break;
    case SEAM_EVENT_RECEIPT:
        seam_buffer_printf(out, "   receipt: %s", event->method->name);
        seam_print_hops(out, event->found->reference);
        seam_buffer_add_char(out, ' ');
        add_value(out, event->value);
        break;
    case SEAM_EVENT_ASKED_TO_EXIT:
        break;
    default:
        seam_buffer_add_text(out, headings[event->kind]);
        seam_buffer_add_text(out, event->text.size ? ": " : "");
        seam_buffer_add(out, event->text);
    }
}
