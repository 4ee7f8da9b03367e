#include "search/search.h"

#include "search/avoid.h"
#include "search/hints.h"
#include "search/medley.h"
#include "search/mutate.h"
#include "search/novelty.h"
#include "search/sweep.h"

#include <stddef.h>
#include <stdlib.h>

enum {
    CALLS_IN_A_START = 100,
    QUEUE_WINDOW = 200,
    MOST_SEQUELS = 32,
    MOST_TRIMS = 24,
    MUTANTS_IN_A_TURN = 32,
    DEAREST_STUDIED = 40,
    CALLS_IN_A_CONNECTION = 2
};

/* The kinds of work share the calls in these proportions, while each has any to do. */
enum { WORK_QUICK_SWEEP, WORK_THOROUGH_SWEEP, WORK_HINTS, WORK_SEQUELS, WORK_MUTATE, WORK_KINDS };
static const unsigned shares[WORK_KINDS] = {24, 2, 4, 4, 4};

typedef enum { UNSWEPT, SWEPT_REFUSED, SWEPT } sweep_state;

typedef struct {
    const seam_entry **items;
    size_t count, next;
} entry_queue;

/* A call from the target whose answers are yet to be swept, in the entry that first caused it. */
typedef struct {
    const seam_entry *entry;
    seam_rule rule;
} callback_job;

struct seam_search {
    seam_search_options options;
    seam_runner *runner;
    seam_sweeper sweeper, sequeller;
    seam_hinter hinter;
    seam_rng rng;
    seam_arena arena;  /* as long as the search */
    seam_arena work;   /* for one piece of work */
    seam_arena triage; /* for one new entry */
    seam_catalog catalog;
    seam_corpus corpus;
    seam_novelty novelty;
    seam_avoider avoider;
    seam_medley medley;
    seam_medley_rank rank; /* of the variants that are being made */
    bool over;

    uint64_t calls;
    unsigned passed_over;     /* mutants avoided since the last one played */
    double spent[WORK_KINDS]; /* calls, divided by the share */
    size_t baselines_done;
    size_t first_swept;     /* among the callable methods */
    sweep_state *sweeps[2]; /* by pass and method index */
    size_t *progress_swept; /* by method index: as of its last sweep */
    bool raw_swept;
    seam_map extremes_done;
    const seam_entry *
        *callers; /* by method index: the simplest entry in which the target calls it */
    callback_job *callbacks;
    size_t callback_count, next_callback[2], next_conduct;
    entry_queue unhinted, unextended;
};

#define SEARCH_OF(pointer, member) \
    ((seam_search *)((char *)(pointer)-offsetof(seam_search, member)))

static seam_draft new_draft(seam_search *search, seam_rng *rng, const seam_entry *parent)
{
    return (seam_draft){
        .arena = &search->work,
        .rng = rng,
        .catalog = &search->catalog,
        .dictionary = search->options.dictionary,
        .corpus = &search->corpus,
        .manners = search->options.manners,
        .conversation = parent ? parent->conversation : (seam_conversation){0},
        .parent = parent,
    };
}

/* The step that was last under way. */
static const seam_step *culprit_of(const seam_transcript *transcript)
{
    for (size_t i = transcript->call_count; i-- > 0;)
        if (transcript->calls[i]->step)
            return transcript->calls[i]->step;
    return NULL;
}

static seam_trial try(seam_search *search, const seam_conversation *conversation, bool compare)
{
    const seam_trial trial =
        search->over ? (seam_trial){0} : search->runner->run(search->runner, conversation, compare);
    search->over = !trial.play;
    if (search->over)
        return trial;
    const seam_transcript *transcript = &trial.play->transcript;
    search->calls += trial.loss + (search->options.manners.client
                                       ? CALLS_IN_A_START
                                       : CALLS_IN_A_CONNECTION + transcript->call_count);
    seam_catalog_learn(&search->catalog, transcript);
    seam_avoider_learn(&search->avoider, transcript->arena, conversation,
                       trial.loss ? culprit_of(transcript) : NULL, trial.loss);
    return trial;
}

/* NULL if the target went down or the campaign is over. */
static const seam_play *run(seam_search *search, const seam_conversation *conversation,
                            bool compare)
{
    const seam_trial trial = try(search, conversation, compare);
    return trial.loss ? NULL : trial.play;
}

/* Rules that are there already would get in the way of those that the sweep adds. */
static size_t clutter_of(const seam_entry *entry)
{
    size_t clutter = entry->cost + (entry->malformed ? 100 : 0);
    for (size_t i = 0; i < entry->conversation.count; i++)
        clutter += entry->conversation.steps[i].kind == SEAM_STEP_CALL ? 1 : 20;
    return clutter;
}

static void queue_callbacks(seam_search *search, const seam_entry *entry,
                            const seam_transcript *transcript)
{
    for (size_t i = 0; i < transcript->call_count; i++) {
        const seam_method *method = transcript->calls[i]->method;
        const seam_entry **simplest = &search->callers[method->index];
        if (!transcript->calls[i]->incoming || method->skipped ||
            (*simplest && clutter_of(entry) + 10 > clutter_of(*simplest)))
            continue;
        *simplest = entry;
        SEAM_PUSH(&search->arena, search->callbacks, search->callback_count,
                  (callback_job){entry, {.method = method}});
    }
}

static void admit(seam_search *search, const seam_conversation *conversation, const seam_play *play,
                  seam_news news, seam_origin origin)
{
    const seam_news firsts = seam_novelty_novel_part(&search->novelty, &search->triage, news);
    seam_novelty_accept(&search->novelty, news);
    const seam_entry *entry =
        seam_corpus_add(&search->corpus, conversation, &play->transcript, firsts);
    if (!entry)
        return;
    queue_callbacks(search, entry, &play->transcript);
    if (news.novel)
        seam_catalog_discover(&search->catalog, &play->transcript);
    if (origin == SEAM_ORIGIN_NEW)
        search->runner->keep(search->runner, &entry->conversation);
    const bool too_dear =
        search->options.manners.client ? conversation->count > 2 : entry->cost > DEAREST_STUDIED;
    if (!news.novel || conversation->count == 0 || too_dear || origin == SEAM_ORIGIN_PEER)
        return;
    if (search->options.comparisons)
        SEAM_PUSH(&search->arena, search->unhinted.items, search->unhinted.count, entry);
    if (!entry->malformed)
        SEAM_PUSH(&search->arena, search->unextended.items, search->unextended.count, entry);
}

static bool still_shows(seam_search *search, const seam_conversation *conversation, seam_news news)
{
    const seam_play *play = run(search, conversation, false);
    return play &&
           seam_novelty_repeated(&search->novelty, &search->triage, news, play).count == news.count;
}

/* Drops the steps and repeats that the news does not depend on. */
static seam_conversation trim(seam_search *search, seam_conversation conversation, seam_news news)
{
    seam_arena *arena = &search->triage;
    int tries = MOST_TRIMS;
    for (size_t size = (conversation.count + 3) / 4; size > 0;
         size = size > 2 ? size / 2 : size - 1) {
        for (size_t end = conversation.count; end > 0 && tries > 0; end -= SEAM_MIN(size, end)) {
            const size_t start = end - SEAM_MIN(size, end);
            const seam_conversation shorter =
                seam_conversation_drop_range(arena, conversation, start, end);
            /* A step that all the later ones need will not go. */
            if (shorter.count == start && end < conversation.count && conversation.count < 8)
                continue;
            if (shorter.count > 0 && tries-- > 0 && still_shows(search, &shorter, news))
                conversation = shorter;
        }
    }
    for (size_t i = 0; i < conversation.count; i++) {
        for (seam_step step = conversation.steps[i]; step.times > 1;) {
            step.times = step.times > 4 ? step.times / 4 + 1 : 1;
            const seam_conversation fewer = seam_conversation_replace(arena, conversation, i, step);
            if (!still_shows(search, &fewer, news))
                break;
            conversation = fewer;
        }
    }
    return conversation;
}

/* Each rule that led to new code becomes an entry by itself. */
static void consider_passages(seam_search *search, const seam_conversation *conversation,
                              const seam_play *play)
{
    seam_arena *arena = &search->triage;
    for (size_t i = 0; i < play->passage_count; i++) {
        const seam_passage *passage = &play->passages[i];
        if (!passage->rule)
            continue;
        seam_arena_reset(arena);
        const seam_conversation alone = {passage->rule, 1, conversation->last_label};
        const seam_play part = {.transcript = {.arena = arena}, .features = passage->features};
        const seam_news news = seam_novelty_of(&search->novelty, arena, &part);
        if (news.count > 0 && seam_conversation_in_order(arena, &alone))
            admit(search, &alone, play, news, SEAM_ORIGIN_NEW);
    }
}

/* New code must be reached a second time to be trimmed, or chance would decide what is dropped. If
 * it is not, it may be what only the first such call does, and is kept as it is. New hit counts
 * come too often to be worth any play, and a client is too dear to run again. */
static void consider(seam_search *search, const seam_conversation *conversation,
                     const seam_play *play)
{
    seam_arena *arena = &search->triage;
    consider_passages(search, conversation, play);
    seam_arena_reset(arena);
    seam_news news = seam_novelty_of(&search->novelty, arena, play);
    seam_conversation kept = *conversation;
    if (news.novel && !search->options.manners.client &&
        (play = run(search, conversation, false))) {
        const seam_news steady = seam_novelty_repeated(
            &search->novelty, arena, seam_novelty_novel_part(&search->novelty, arena, news), play);
        if (steady.count > 0) {
            kept = trim(search, kept, steady);
            if ((play = run(search, &kept, false)))
                news = seam_novelty_of(&search->novelty, arena, play);
        }
    }
    if (!play)
        seam_novelty_accept(&search->novelty, news);
    else if (news.count > 0)
        admit(search, &kept, play, news, SEAM_ORIGIN_NEW);
}

static seam_sweep_verdict take_variant(seam_sweeper *sweeper, const seam_conversation *variant,
                                       const char *name)
{
    (void)name;
    seam_search *search = SEARCH_OF(sweeper, sweeper);
    if (search->options.manners.client && variant->count == 1) {
        seam_medley_add(&search->medley, variant, search->rank);
        return SEAM_SWEEP_ON;
    }
    const seam_play *play = run(search, variant, false);
    if (play)
        consider(search, variant, play);
    return search->over ? SEAM_SWEEP_STOP : play ? SEAM_SWEEP_ON : SEAM_SWEEP_COSTLY;
}

static bool play_hint(seam_hinter *hinter, const seam_conversation *conversation, seam_arena *arena,
                      seam_trace *trace)
{
    seam_search *search = SEARCH_OF(hinter, hinter);
    if (seam_avoider_objects(&search->avoider, &search->triage, &search->rng, conversation))
        return false;
    const seam_play *play = run(search, conversation, trace != NULL);
    if (!play)
        return false;
    if (trace)
        *trace = seam_trace_of(arena, play);
    consider(search, conversation, play);
    return true;
}

static void play_baseline(seam_search *search, const seam_method *method)
{
    seam_draft draft = new_draft(search, NULL, NULL);
    if (!seam_sweep_baseline(&draft, method))
        return;
    take_variant(&search->sweeper, &draft.conversation, NULL);
    seam_step plain = draft.conversation.steps[draft.position];
    for (size_t i = 0; i < SEAM_MAX(method->params->example_count, 1U); i++) {
        plain.args =
            i > 0 ? method->params->examples[i] : seam_shape_plain(draft.arena, method->params);
        draft.conversation =
            seam_conversation_replace(draft.arena, draft.conversation, draft.position, plain);
        if (i == 0 || !method->params->has_pins)
            take_variant(&search->sweeper, &draft.conversation, NULL);
    }
}

static size_t progress_of(const seam_search *search)
{
    return search->catalog.discoveries + search->corpus.recipes.count;
}

/* Varying a call that is refused shows little, so it is swept again once one is accepted. */
static void sweep_method(seam_search *search, const seam_method *method, seam_sweep_pass pass)
{
    const seam_recipes *recipes = seam_corpus_recipes(&search->corpus, method);
    seam_draft draft = new_draft(search, NULL, recipes->count ? recipes->items[0].entry : NULL);
    search->sweeps[pass][method->index] =
        recipes->count || method->off_schema ? SWEPT : SWEPT_REFUSED;
    search->progress_swept[method->index] = progress_of(search);
    if (recipes->count > 0) {
        draft.position = recipes->items[0].place;
        draft.conversation.count = draft.position + 1;
    } else if (!seam_sweep_baseline(&draft, method)) {
        return;
    }
    seam_sweep(&draft, pass, &search->sweeper);
    /* Each method's own comparisons are studied, whether or not its call is the last of an entry.
     */
    if (pass == SEAM_SWEEP_QUICK && search->options.comparisons && !method->off_schema)
        seam_hints_study(&search->hinter, &draft);
}

/* Methods that have never worked come first, since a call that goes before them is often all that
 * they lack. They get another turn, last, when ids have come to light or more methods work. */
static const seam_method *next_to_sweep(const seam_search *search, seam_sweep_pass pass)
{
    const seam_method *next = NULL;
    int best_rank = 0;
    for (size_t i = 0; i < search->catalog.callable_count; i++) {
        const seam_method *method =
            search->catalog.callable[(search->first_swept + i) % search->catalog.callable_count];
        const sweep_state state = search->sweeps[pass][method->index];
        const bool quick = pass == SEAM_SWEEP_QUICK;
        int rank = 0;
        if (state != SWEPT && seam_corpus_recipes(&search->corpus, method)->count > 0)
            rank = 3;
        else if (state == UNSWEPT)
            rank = quick && !method->off_schema ? 4 : 2;
        else if (state == SWEPT_REFUSED && quick)
            rank = 4 * progress_of(search) > 5 * search->progress_swept[method->index];
        next = rank > best_rank ? method : next;
        best_rank = SEAM_MAX(rank, best_rank);
    }
    return next;
}

static bool do_sweep(seam_search *search, seam_sweep_pass pass)
{
    const seam_method *method = search->options.manners.client ? NULL : next_to_sweep(search, pass);
    if (method) {
        sweep_method(search, method, pass);
        return true;
    }
    if (search->next_callback[pass] == search->callback_count)
        return false;
    const callback_job job = search->callbacks[search->next_callback[pass]++];
    const seam_draft draft = new_draft(search, NULL, job.entry);
    search->rank = pass == SEAM_SWEEP_QUICK ? SEAM_MEDLEY_QUICK : SEAM_MEDLEY_THOROUGH;
    if (job.entry == search->callers[job.rule.method->index])
        seam_sweep_callback(&draft, job.rule, pass, &search->sweeper);
    return true;
}

static bool do_medley(seam_search *search)
{
    const seam_conversation medley = seam_medley_next(&search->medley, &search->work);
    if (medley.count == 0)
        return false;
    const seam_trial trial = try(search, &medley, false);
    if (trial.play)
        seam_medley_advance(&search->medley, &trial.play->transcript);
    if (trial.play && !trial.loss)
        consider(search, &medley, trial.play);
    return true;
}

static bool do_conduct(seam_search *search)
{
    if (search->next_conduct == search->callback_count)
        return false;
    const callback_job job = search->callbacks[search->next_conduct++];
    const seam_draft draft = new_draft(search, NULL, job.entry);
    search->rank = SEAM_MEDLEY_QUICK;
    if (job.entry == search->callers[job.rule.method->index])
        seam_sweep_conduct(&draft, job.rule, &search->sweeper);
    return true;
}

static bool do_quick_sweep(seam_search *search)
{
    /* A client's other answers go first, since bad conduct ends its run. */
    return (!search->options.manners.client && do_conduct(search)) ||
           do_sweep(search, SEAM_SWEEP_QUICK) || do_conduct(search) || do_medley(search);
}

static bool do_thorough_sweep(seam_search *search)
{
    if (search->raw_swept || search->options.manners.client)
        return do_sweep(search, SEAM_SWEEP_THOROUGH);
    const seam_draft draft = new_draft(search, NULL, NULL);
    seam_sweep_raw(&draft, &search->sweeper);
    return search->raw_swept = true;
}

/* The entry with the best claim, among the oldest and the newest. */
static const seam_entry *dequeue(const seam_search *search, entry_queue *queue)
{
    size_t best = queue->next;
    double best_claim = 0;
    for (size_t i = queue->next; i < queue->count; i++) {
        if (i == queue->next + QUEUE_WINDOW)
            i = SEAM_MAX(i, queue->count - QUEUE_WINDOW);
        const double claim = seam_entry_claim(queue->items[i], &search->novelty);
        best = claim > best_claim ? i : best;
        best_claim = SEAM_MAX(claim, best_claim);
    }
    if (best == queue->count)
        return NULL;
    const seam_entry *entry = queue->items[best];
    queue->items[best] = queue->items[queue->next++];
    return entry;
}

static bool do_hints(seam_search *search)
{
    const seam_entry *entry = dequeue(search, &search->unhinted);
    if (entry) {
        const seam_draft draft = new_draft(search, NULL, entry);
        seam_hints_study(&search->hinter, &draft);
    }
    return entry != NULL;
}

static seam_sweep_verdict take_sequel(seam_sweeper *sweeper, const seam_conversation *variant,
                                      const char *name)
{
    seam_search *search = SEARCH_OF(sweeper, sequeller);
    if (seam_avoider_objects(&search->avoider, &search->triage, &search->rng, variant))
        return SEAM_SWEEP_ON;
    return take_variant(&search->sweeper, variant, name);
}

static bool do_sequels(seam_search *search)
{
    const seam_entry *entry = dequeue(search, &search->unextended);
    if (!entry)
        return false;
    const seam_catalog *catalog = &search->catalog;
    const seam_method *methods[MOST_SEQUELS];
    size_t count = 0, seen = 0;
    for (size_t i = 0; i < catalog->callable_count; i++) {
        if (catalog->callable[i]->off_schema)
            continue;
        const size_t slot = ++seen <= MOST_SEQUELS ? count++ : seam_rng_below(&search->rng, seen);
        if (slot < MOST_SEQUELS)
            methods[slot] = catalog->callable[i];
    }
    const seam_draft draft = new_draft(search, NULL, entry);
    const seam_step *last = &entry->conversation.steps[entry->conversation.count - 1];
    search->rank = SEAM_MEDLEY_SEQUEL;
    seam_sweep_extremes(&draft, &search->extremes_done, &search->sequeller);
    /* A refused call has mostly changed nothing. */
    if (!search->options.manners.client && !entry->refused[last->label])
        seam_sweep_sequels(&draft, methods, count, &search->sequeller);
    return true;
}

static void play_mutant(seam_search *search)
{
    seam_rng *rng = &search->rng;
    const bool client = search->options.manners.client;
    const bool afresh = search->corpus.count == 0 || (!client && seam_rng_one_in(rng, 40));
    seam_entry *parent = afresh ? NULL : seam_corpus_pick(&search->corpus, &search->novelty, rng);
    seam_draft draft = new_draft(search, rng, parent);
    const bool walks = !client && (afresh || seam_rng_one_in(rng, 16));
    if (walks)
        seam_mutate_walk(&draft);
    if (!walks || seam_rng_one_in(rng, 2))
        seam_mutate(&draft);
    /* However much is avoided, some plays go ahead, so that a limit on runs is always reached. */
    if (search->passed_over++ < MUTANTS_IN_A_TURN * 8U &&
        seam_avoider_objects(&search->avoider, draft.arena, rng, &draft.conversation))
        return;
    search->passed_over = 0;
    const seam_play *play = run(search, &draft.conversation, false);
    if (play)
        consider(search, &draft.conversation, play);
}

static bool do_mutate(seam_search *search)
{
    for (int i = 0; i < MUTANTS_IN_A_TURN && !search->over; i++) {
        seam_arena_reset(&search->work);
        play_mutant(search);
    }
    return true;
}

static void do_next_work(seam_search *search)
{
    static bool (*const works[WORK_KINDS])(seam_search * search) = {
        do_quick_sweep, do_thorough_sweep, do_hints, do_sequels, do_mutate};
    size_t due = 0;
    for (size_t kind = 1; kind < WORK_KINDS; kind++)
        if (search->spent[kind] < search->spent[due])
            due = kind;
    const uint64_t before = search->calls;
    if (works[due](search))
        search->spent[due] += (double)(search->calls - before + 1) / shares[due];
    else
        search->spent[due] = search->spent[WORK_MUTATE] + 1;
}

bool seam_search_advance(seam_search *search)
{
    static const seam_conversation empty;
    seam_arena_reset(&search->work);
    if (search->options.manners.client && search->baselines_done++ == 0)
        take_variant(&search->sweeper, &empty, NULL);
    else if (!search->options.manners.client &&
             search->baselines_done < search->catalog.callable_count)
        play_baseline(search, search->catalog.callable[search->baselines_done++]);
    else
        do_next_work(search);
    return !search->over;
}

static bool calls_skipped(const seam_search *search, const seam_conversation *conversation)
{
    for (size_t i = 0; i < conversation->count; i++) {
        const seam_method *method = conversation->steps[i].method;
        if (method && !search->catalog.facts[method->index].callable)
            return true;
    }
    return false;
}

void seam_search_offer(seam_search *search, const seam_conversation *conversation,
                       seam_origin origin)
{
    seam_arena_reset(&search->work);
    seam_arena_reset(&search->triage);
    const seam_conversation seed =
        seam_conversation_without_expectations(&search->work, *conversation);
    const seam_play *play = calls_skipped(search, &seed) ? NULL : run(search, &seed, false);
    const seam_news news =
        play ? seam_novelty_of(&search->novelty, &search->triage, play) : (seam_news){0};
    if (news.count > 0)
        admit(search, &seed, play, news, origin);
}

seam_search *seam_search_new(seam_search_options options, seam_runner *runner)
{
    seam_search *search = seam_resize(NULL, 1, sizeof *search);
    *search = (seam_search){
        .options = options,
        .runner = runner,
        .sweeper = {take_variant},
        .sequeller = {take_sequel},
        .hinter = {.play = play_hint, .dictionary = options.dictionary},
        .rng = {options.seed},
    };
    const size_t method_count = options.schema->method_count;
    for (size_t pass = 0; pass < SEAM_COUNT(search->sweeps); pass++)
        search->sweeps[pass] = seam_arena_alloc(&search->arena, method_count, sizeof(sweep_state));
    search->progress_swept = seam_arena_alloc(&search->arena, method_count, sizeof(size_t));
    search->callers = seam_arena_alloc(&search->arena, method_count, sizeof *search->callers);
    seam_catalog_init(&search->catalog, options.schema, options.manners);
    /* 0, then halfway, then the quarters: far apart however many workers there turn out to be. */
    for (size_t bits = options.worker, part = 2; bits > 0; bits /= 2, part *= 2)
        search->first_swept += bits % 2 * search->catalog.callable_count / part;
    return search;
}

size_t seam_search_edges(const seam_search *search)
{
    return search->novelty.edge_count;
}

size_t seam_search_corpus_size(const seam_search *search)
{
    return search->corpus.count;
}

void seam_search_free(seam_search *search)
{
    seam_map_free(&search->hinter.tried);
    seam_map_free(&search->extremes_done);
    seam_medley_free(&search->medley);
    seam_avoider_free(&search->avoider);
    seam_novelty_free(&search->novelty);
    seam_corpus_free(&search->corpus);
    seam_catalog_free(&search->catalog);
    seam_arena_free(&search->triage);
    seam_arena_free(&search->work);
    seam_arena_free(&search->arena);
    free(search);
}
