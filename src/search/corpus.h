/* The corpus: conversations that reached something new, and which of them to mutate next. */
#ifndef SEAM_SEARCH_CORPUS_H
#define SEAM_SEARCH_CORPUS_H

#include "base/rng.h"
#include "search/novelty.h"

typedef struct {
    seam_conversation conversation;
    size_t number;       /* its place in the corpus */
    const bool *refused; /* by label: that call did not succeed */
    seam_news firsts;    /* some of the edges and kinds of reply that it was first to reach */
    bool guessed;        /* a hint led to it */
    bool called_back;    /* the target made a call in it */
    uint32_t cost;       /* of playing it, in calls or the like */
    uint32_t picks;
    bool malformed; /* it holds a call that no typed peer would make */
} seam_entry;

/* A call that the target accepted, in the conversation that led up to it. */
typedef struct {
    const seam_entry *entry;
    size_t place;
} seam_recipe;

/* The steps up to and with the call. */
seam_conversation seam_recipe_steps(const seam_recipe *recipe);

enum { SEAM_MOST_RECIPES = 24 };

typedef struct {
    seam_recipe items[SEAM_MOST_RECIPES]; /* the first is the best: full, with a short lead-up */
    size_t count;
    size_t offered;
    bool needs_lead_up; /* only the first is known to work from a fresh start, with all its steps */
} seam_recipes;

/* A zeroed corpus is empty. */
typedef struct {
    seam_arena arena;
    seam_entry **entries;
    size_t count;
    seam_map hashes;  /* the entries by theirs */
    seam_map recipes; /* by method index */
} seam_corpus;

/* Keeps a copy of the conversation. `transcript` is from playing it. NULL if it is there already.
 */
seam_entry *seam_corpus_add(seam_corpus *corpus, const seam_conversation *conversation,
                            const seam_transcript *transcript, seam_news firsts);

/* Whether more steps may come to anything: a refused call has mostly changed nothing. */
bool seam_entry_is_open_ended(const seam_entry *entry);

/* The corpus must not be empty. */
seam_entry *seam_corpus_pick(seam_corpus *corpus, const seam_novelty *novelty, seam_rng *rng);

/* How much an entry deserves work: the more, the more rarely its code has run since. */
double seam_entry_claim(const seam_entry *entry, const seam_novelty *novelty);
const seam_recipes *seam_corpus_recipes(const seam_corpus *corpus, const seam_method *method);

/* Makes an entry's conversation the best recipe of its last method, which must have one. */
void seam_corpus_set_recipe(seam_corpus *corpus, seam_arena *scratch, seam_conversation call,
                            bool needs_lead_up);

/* Whether it holds a call of the method that the target accepted. */
bool seam_corpus_has_recipe(const seam_corpus *corpus, const seam_method *method);
void seam_corpus_free(seam_corpus *corpus);

#endif
