/* What all stages of the search share: the catalog, the corpus, what has been seen, and the runner.
 * Every play goes through it (core.c), and it decides what the corpus keeps (triage.c). It knows no
 * stage, and tells of what happens through notices. */
#ifndef SEAM_SEARCH_CORE_H
#define SEAM_SEARCH_CORE_H

#include "search/avoid.h"
#include "search/goals/goals.h"
#include "search/leftovers.h"
#include "search/search.h"
#include "search/unique.h"

/* Longer conversations are not built on to get a method to succeed. */
enum { SEAM_LONGEST_LEAD_UP = 16 };

typedef enum {
    SEAM_NOTICE_PLAY,          /* `conversation` has been played, and gave `transcript` */
    SEAM_NOTICE_ENTRY,         /* the corpus has gained `entry`, whose play gave `transcript` */
    SEAM_NOTICE_FIRST_SUCCESS, /* `conversation` ends with the first success of a method */
    SEAM_NOTICE_LEAD_UP,       /* it has the steps that a dependent call needs, and that call */
    SEAM_NOTICE_CLEARED,       /* it ends with a call that was refused until a restart */
    SEAM_NOTICE_DEPENDENT,     /* it ends with a call that once worked, but not after a restart */
    SEAM_NOTICE_ODD_VALUE,     /* `conversation` ends with a call that took an odd value */
    SEAM_NOTICE_RULE,          /* `conversation` is one rule, to be played with others */
} seam_notice_kind;

/* Only `entry` outlives the notice. */
typedef struct {
    seam_notice_kind kind;
    const seam_conversation *conversation;
    const seam_transcript *transcript;
    const seam_entry *entry;
    bool promising; /* an entry that shows something new, is cheap, and is not from a peer */
    unsigned rank;  /* of the rule: the lower, the sooner */
} seam_notice;

typedef struct {
    void (*hear)(void *context, const seam_notice *notice);
    void *context;
} seam_listener;

/* How far a method has been got to work. */
typedef struct {
    bool was_called;
    bool has_succeeded;
    bool has_had_effect; /* it has succeeded with more than empty lists */
} seam_method_record;

struct seam_core {
    seam_search_options options;
    seam_rng rng;
    seam_arena arena; /* as long as the search */
    seam_arena work;  /* for one piece of work */
    seam_catalog catalog;
    seam_corpus corpus;
    seam_novelty novelty;
    seam_method_record *methods; /* by index */
    seam_lessons *lessons;       /* likewise */

    seam_uniques uniques;
    seam_goals goals;
    bool was_traced;    /* the last play recorded its comparisons */
    uint64_t calls;     /* the cost of all plays and restarts so far */
    int64_t time;       /* the same in microseconds, or as guessed from the calls */
    double yield;       /* all that plays have brought, where an entry with new code counts 1 */
    const char *origin; /* the name of the stage or mutator that is at work */
    bool over;

    /* The rest is not for stages. */
    seam_runner *runner;
    seam_listener listener; /* must be set before anything is played */
    seam_avoider avoider;
    seam_leftovers leftovers;
    unsigned untraced; /* plays since the last that recorded its comparisons */
    seam_arena play_arena, triage_arena;
    seam_map unsteady; /* by edge or kind of reply: how often it did not come a second time */
    bool afresh;       /* the next play is the first after a restart, so no value is taken */
};

void seam_core_init(seam_core *core, seam_search_options options, seam_runner *runner);
void seam_core_free(seam_core *core);
void seam_core_notify(seam_core *core, seam_notice notice);

/* The callable methods in this worker's order. Each worker starts at another one. */
const seam_method *seam_core_method(const seam_core *core, size_t turn);

/* A draft in `work`. `rng` and `parent` may be NULL. */
seam_draft seam_core_draft(seam_core *core, seam_rng *rng, const seam_entry *parent);

/* Asks that the next play start afresh. False if the runner declines. */
bool seam_core_restart(seam_core *core, seam_restart_reason reason);

/* Whether to pass over a conversation that is likely to repeat a known failure. */
bool seam_core_avoids(seam_core *core, const seam_conversation *conversation);

/* Plays it once, with its unique fields renewed. The calls point to the steps as given. */
seam_trial seam_core_play_once(seam_core *core, const seam_conversation *conversation,
                               bool compare);

/* The same for one that the corpus will not get. It is sent as it is, and its successes do not
 * count, since other stages could not build on them. */
seam_trial seam_core_play_apart(seam_core *core, const seam_conversation *conversation);

/* As seam_core_play_once, but once more after a test for leftover state. NULL if the target went
 * down or the campaign is over. */
const seam_play *seam_core_play(seam_core *core, const seam_conversation *conversation,
                                bool compare);

typedef struct {
    const seam_play *play; /* as from seam_core_play */
    seam_outcome last;     /* of the last step, even if the target went down after it */
} seam_attempt;

/* Plays a conversation that ends with a call, to see whether that call succeeds. */
seam_attempt seam_core_attempt(seam_core *core, const seam_conversation *conversation);

/* triage.c */

typedef enum {
    SEAM_TRIAGE_TRIM,   /* plays it again, to drop the steps that are not needed */
    SEAM_TRIAGE_RANDOM, /* the same from a fresh start, since it may lean on leftover state */
    SEAM_TRIAGE_AS_IS,  /* it has no step to spare */
    SEAM_TRIAGE_HINT,   /* as it is, and marked as guessed */
} seam_triage;

/* Takes the conversation into the corpus if its play shows anything new. */
void seam_core_triage(seam_core *core, const seam_conversation *conversation, const seam_play *play,
                      seam_triage how);

/* Takes it into the corpus, whatever it shows. */
void seam_core_adopt(seam_core *core, const seam_conversation *conversation, const seam_play *play);

/* Plays a saved conversation, and takes it as it is if it shows anything new. */
void seam_core_offer(seam_core *core, const seam_conversation *conversation, seam_origin origin);

#endif
