/* Messages on a stream: one a line, or each after a Content-Length header. */
#ifndef BLOBS_FRAMING_H
#define BLOBS_FRAMING_H

#include <stdio.h>

#include "service.h"

typedef enum { FRAMING_LINES, FRAMING_CONTENT_LENGTH } framing;

/* Answers until the peer leaves or a header makes no sense. A message of more than 4 MiB is passed
 * over, and answered as one that is not JSON. */
void framing_serve(service *s, framing kind, FILE *in, FILE *out);

#endif
