/* The search decides what to play next: a scheduler (scheduler.h) gives turns to stages (stage.h),
 * which play through a shared core (core.h). It knows no protocol, judges nothing and does no I/O.
 */
#ifndef SEAM_SEARCH_SEARCH_H
#define SEAM_SEARCH_SEARCH_H

#include "base/error.h"
#include "check/check.h"
#include "exec/executor.h"
#include "search/generate/draft.h"
#include "search/unique.h"

typedef struct {
    const seam_play *play; /* valid until the next run; NULL when the campaign is over */
    /* Not 0 if the play brought the target down: what that costs, in ordinary conversations. */
    unsigned loss;
    int64_t time;    /* that it took, in microseconds; 0 in a run that a seed must repeat */
    size_t findings; /* and suspects, that no earlier play had shown */
} seam_trial;

/* Why the search wants a fresh start. */
typedef enum {
    SEAM_RESTART_LEFTOVER_STATE, /* a call that used to succeed is refused */
    SEAM_RESTART_TAKEN_VALUE,    /* a value that the target takes only once is to be sent again */
    SEAM_RESTART_SAVED_CORPUS,   /* it should not meet what the first calls left behind */
    SEAM_RESTART_EVIDENCE,       /* the verdict of a law rests on it */
    SEAM_RESTART_TRIAGE,         /* to see a random conversation alone; this one only helps */
} seam_restart_reason;

typedef struct seam_runner seam_runner;

/* The campaign, as the search sees it. */
struct seam_runner {
    seam_trial (*run)(seam_runner *runner, const seam_conversation *conversation, bool compare);
    /* Has the next play start afresh. False if that is too dear just now. May be NULL. */
    bool (*restart)(seam_runner *runner, seam_restart_reason reason);
    void (*keep)(seam_runner *runner, const seam_conversation *conversation);
};

/* Of stages and mutators. */
typedef struct {
    const char **items;
    size_t count;
} seam_search_names;

/* Reads names with commas between them. Fails on one that no stage or mutator has. */
bool seam_search_names_read(seam_arena *arena, const char *list, seam_search_names *names,
                            seam_error *err);
bool seam_search_names_have(seam_search_names names, const char *name);

typedef struct {
    const seam_schema *schema;
    seam_constraints constraints;
    uint64_t seed;
    size_t worker;               /* each starts the sweep at another method */
    bool comparisons;            /* the target records them */
    bool stepwise;               /* of its own code alone */
    const seam_checker *checker; /* borrowed; with NULL, no law is tried */
    seam_dictionary *dictionary; /* borrowed; the search adds to it */
    seam_search_names off;       /* borrowed; these get no turn */
} seam_search_options;

typedef struct seam_search seam_search;

seam_search *seam_search_new(seam_search_options options, seam_runner *runner);

typedef enum {
    SEAM_ORIGIN_NEW,   /* so it is handed to the runner to keep */
    SEAM_ORIGIN_SAVED, /* by an earlier run */
    SEAM_ORIGIN_PEER,  /* saved by another worker, which studies it too */
} seam_origin;

/* Plays a saved conversation and takes it into the corpus, less its `expect` lines, if it shows
 * anything new. An earlier run's corpus waits until each method has had a typical call. */
void seam_search_offer(seam_search *search, const seam_conversation *conversation,
                       seam_origin origin);

/* Does one piece of work, of one play or many. False once the campaign is over, or if all
 * stages that have work are off. */
bool seam_search_advance(seam_search *search);

/* By method index. Lives as long as the search, and grows with it. */
const seam_lessons *seam_search_lessons(const seam_search *search);

/* The name of the stage or mutator that made what is being played or kept. It is a literal. */
const char *seam_search_origin(const seam_search *search);

/* Lives as long as the search. */
const seam_uniques *seam_search_uniques(const seam_search *search);

size_t seam_search_edges(const seam_search *search);
size_t seam_search_corpus_size(const seam_search *search);
void seam_search_free(seam_search *search);

#endif
