/* Putting text from elsewhere into XML and HTML, so that it stays text. */
#ifndef SEAM_REPORT_MARKUP_H
#define SEAM_REPORT_MARKUP_H

#include "base/buffer.h"

/* Fit for an element's content or a quoted attribute. What is unprintable is spelled as \xNN. */
void seam_markup_add(seam_buffer *out, seam_bytes text);

/* `text` as above, between markup of the caller's own. */
void seam_markup_wrap(seam_buffer *out, const char *before, const char *text, const char *after);

#endif
