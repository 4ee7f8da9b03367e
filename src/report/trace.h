/* A transcript as lines: `seam replay --trace`. */
#ifndef SEAM_REPORT_TRACE_H
#define SEAM_REPORT_TRACE_H

#include "base/buffer.h"
#include "model/transcript.h"

/* Appends the event's line, without a newline: "->" for what Seam sent, "<-" for what came. Appends
 * nothing for an event that is not worth a line. */
void seam_report_event(seam_buffer *out, const seam_event *event);

#endif
