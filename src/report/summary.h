/* What a run did and found, as every report reads it. */
#ifndef SEAM_REPORT_SUMMARY_H
#define SEAM_REPORT_SUMMARY_H

#include "base/buffer.h"
#include "model/transcript.h"

enum { SEAM_SUMMARY_FORMAT = 1 };

typedef struct {
    const seam_method *method;
    bool in_scope; /* the run was meant to exercise it */
    uint64_t calls, accepted;
} seam_method_tally;

typedef struct {
    const char *check, *message, *cause;
    const char *path;         /* of its conversation */
    const char *conversation; /* as in that file */
    const char *replay;       /* the shell command that replays it */
    seam_bytes report;        /* the sanitizer's, or the like; may be empty */
    size_t steps;
    double found_after;
    bool flaky; /* it did not fail each time that it was replayed */
    uint64_t hits;
} seam_finding;

typedef struct {
    seam_arena arena;
    bool client; /* the target made the calls */
    uint64_t seed;
    double seconds;
    uint64_t conversations, calls;
    size_t edges, corpus_size;
    seam_method_tally *methods; /* by method index */
    size_t method_count;
    seam_finding **findings;
    size_t finding_count;
    const char **warnings;
    size_t warning_count;
    const char **leniencies; /* what the schema forbids and the target takes all the same */
    size_t leniency_count;
} seam_summary;

void seam_summary_init(seam_summary *summary, const seam_schema *schema);

/* Counts one conversation and its calls. */
void seam_summary_count(seam_summary *summary, const seam_transcript *transcript);

/* How many methods are in scope, and how many of those ever succeeded. */
size_t seam_summary_in_scope(const seam_summary *summary);
size_t seam_summary_succeeded(const seam_summary *summary);

#endif
