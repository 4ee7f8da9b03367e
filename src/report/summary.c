#include "report/summary.h"

void seam_summary_init(seam_summary *summary, const seam_schema *schema)
{
    *summary = (seam_summary){.method_count = schema->method_count};
    summary->methods =
        seam_arena_alloc(&summary->arena, schema->method_count, sizeof *summary->methods);
    for (size_t i = 0; i < schema->method_count; i++)
        summary->methods[i].method = schema->methods[i];
}

void seam_summary_count(seam_summary *summary, const seam_transcript *transcript)
{
    summary->conversations++;
    summary->calls += transcript->call_count;
    for (size_t i = 0; i < transcript->call_count; i++) {
        const seam_call *call = transcript->calls[i];
        seam_method_tally *tally = &summary->methods[call->method->index];
        tally->calls++;
        /* A method that is only ever notified has no other way to succeed. */
        const bool delivered = call->outcome == SEAM_OUTCOME_TOLD && call->args &&
                               !seam_record_is_bent(call->method->params, call->args);
        tally->accepted +=
            (call->outcome == SEAM_OUTCOME_OK || delivered) && call->incoming == summary->client;
    }
}

size_t seam_summary_in_scope(const seam_summary *summary)
{
    size_t count = 0;
    for (size_t i = 0; i < summary->method_count; i++)
        count += summary->methods[i].in_scope;
    return count;
}

size_t seam_summary_succeeded(const seam_summary *summary)
{
    size_t count = 0;
    for (size_t i = 0; i < summary->method_count; i++)
        count += summary->methods[i].in_scope && summary->methods[i].accepted > 0;
    return count;
}
