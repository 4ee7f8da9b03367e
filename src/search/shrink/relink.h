/* An id that the target made up is right only after exactly the same calls, so a conversation that
 * spells one out can hardly be shrunk. As a reference it survives. */
#ifndef SEAM_SEARCH_SHRINK_RELINK_H
#define SEAM_SEARCH_SHRINK_RELINK_H

#include "model/transcript.h"

/* The conversation with a reference to the result that first brought each value that it sends.
 * `transcript` is from playing it. Shares its steps if there is none. */
seam_conversation seam_relink(seam_arena *arena, const seam_conversation *conversation,
                              const seam_transcript *transcript);

#endif
