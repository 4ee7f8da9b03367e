/* The checks on what a reply says. */
#include "check/checks.h"

#include "model/judge.h"

void seam_check_result_schema(seam_inspection *inspection)
{
    const seam_transcript *transcript = inspection->transcript;
    for (size_t i = 0; i < transcript->event_count; i++) {
        const seam_event *event = &transcript->events[i];
        /* A target may pass on a pointer of Seam's without ever reading it. */
        if (event->kind != SEAM_EVENT_MISFIT || seam_inspection_provoked(inspection, event))
            continue;
        seam_inspection_fail(inspection, event->call, seam_inspection_gist(inspection, event->text),
                             "the %s of %s do not fit the schema: %s",
                             event->call->incoming ? "arguments" : "results",
                             event->call->method->name, event->text.data);
    }
}

void seam_check_accepted_invalid(seam_inspection *inspection)
{
    const seam_transcript *transcript = inspection->transcript;
    for (size_t i = 0; i < transcript->call_count; i++) {
        const seam_call *call = transcript->calls[i];
        /* Some methods refuse inside a successful reply, and say so in a receipt. */
        if (call->incoming || call->outcome != SEAM_OUTCOME_OK || call->refused)
            continue;
        const seam_verdict verdict = seam_judge_sent(inspection->arena, call);
        if (verdict.validity == SEAM_INVALID)
            seam_inspection_fail(inspection, call, verdict.path,
                                 "%s succeeded, though %s is invalid: %s", call->method->name,
                                 *verdict.path ? verdict.path : "the request", verdict.why);
    }
    seam_check_decoded_invalid(inspection);
}
