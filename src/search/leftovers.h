/* Leftover state: earlier conversations can leave a target refusing what it would accept after a
 * fresh start, because a table is full or a mode is set. A refusal is suspected of that, ever more
 * rarely while the suspicion proves wrong, and tested by playing a call that is known to work. */
#ifndef SEAM_SEARCH_LEFTOVERS_H
#define SEAM_SEARCH_LEFTOVERS_H

#include "base/buffer.h"
#include "model/transcript.h"

typedef struct seam_core seam_core;

/* A zeroed one has seen no refusal. */
typedef struct {
    seam_map sightings; /* by refusal, since it last proved to be leftover state */
    uint64_t vain_tests;
    seam_buffer gist;
    bool testing;
    seam_map notices; /* by method and kind: how many have been given */
} seam_leftovers;

/* The same for refusals of one method for one reason. */
uint64_t seam_refusal_key(seam_core *core, const seam_call *call);

/* Asks for a restart if a refusal in the transcript turns out to come of leftover state. True if
 * anything was played, after which the transcript is gone. */
bool seam_leftovers_test(seam_core *core, const seam_transcript *transcript);
void seam_leftovers_free(seam_leftovers *leftovers);

#endif
