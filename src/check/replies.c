/* The checks on what a reply says. */
#include "check/checks.h"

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
