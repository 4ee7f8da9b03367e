/* A transcript as lines: for `seam replay --trace`, and as the arrows of a sequence diagram. */
#ifndef SEAM_REPORT_TRACE_H
#define SEAM_REPORT_TRACE_H

#include "report/summary.h"

/* Appends the event's line, without a newline: "->" for what Seam sent, "<-" for what came. Appends
 * nothing for an event that is not worth a line. */
void seam_report_event(seam_buffer *out, const seam_event *event);

/* Hides what must not be saved. */
typedef const char *seam_censor(const void *context, seam_arena *arena, const char *text);

/* The start and the end of a long transcript, or all of a short one. They live in `arena`. */
seam_arrow *seam_report_arrows(seam_arena *arena, const seam_transcript *transcript,
                               seam_censor *censor, const void *context, size_t *count);

#endif
