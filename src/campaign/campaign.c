#include "campaign/campaign.h"

#include "campaign/store.h"
#include "os/clock.h"
#include "search/search.h"

#include <inttypes.h>

enum {
    /* State piles up in a target, and a finding that needs it must replay its whole history. So the
     * target is restarted after this many conversations, unless that would take much of the run. */
    CONVERSATIONS_IN_A_LIFE = 600,
    LIFE_TO_START_RATIO = 40,
    LARGEST_HISTORY = 24 << 20,
    LIVES_BETWEEN_LEAK_CHECKS = 16,
    /* What a failure costs, in ordinary conversations. Guesses, not timings, so that seeds repeat.
     */
    LOSS_OF_A_RESTART = 40,
    LOSS_OF_A_WAIT = 200,
    LOSS_OF_MEMORY = 1000,
    OVERTIME = 10000000,
    SAVE_EVERY = 5000000,
};

typedef struct {
    seam_runner runner; /* first, so that its callbacks can find the rest */
    seam_rig *rig;
    seam_summary *summary;
    seam_terminal *terminal;
    seam_findings findings;
    seam_search *search;
    seam_error *err;
    int64_t began, ends, next_save;
    bool *hangs; /* by method index: known to, so not waited for long */

    seam_arena play_arena;
    seam_result result;

    /* The target's life since its last start. */
    seam_arena history_arena;
    seam_conversation *history;
    size_t history_count;
    int64_t born;
    uint64_t full_lives;
} campaign;

static void update(campaign *c, const char *activity)
{
    const int64_t now = seam_clock_now();
    c->summary->seconds = (double)(now - c->began) / 1e6;
    c->summary->edges = seam_search_edges(c->search);
    c->summary->corpus_size = seam_search_corpus_size(c->search);
    seam_terminal_status(c->terminal, c->summary, activity);
    if (now >= c->next_save && !c->findings.prover.broken) {
        c->next_save = now + SAVE_EVERY;
        c->findings.prover.broken = !seam_store_summary(c->rig->settings->out, c->summary, c->err);
    }
}

static void while_shrinking(void *context)
{
    update(context, "shrinking");
}

static bool is_halted(const campaign *c)
{
    return c->findings.prover.broken || *c->rig->interrupted ||
           (c->rig->settings->first && c->summary->findings.count > 0);
}

static bool is_over(const campaign *c)
{
    const seam_optional runs = c->rig->settings->runs;
    return is_halted(c) || seam_clock_now() >= c->ends ||
           (runs.given && c->summary->conversations >= runs.value);
}

static bool start_life(campaign *c)
{
    seam_arena_reset(&c->history_arena);
    c->history_count = 0;
    if (!seam_rig_start(c->rig, c->err))
        return false;
    c->born = seam_clock_now();
    return true;
}

/* With --runs nothing depends on the clock, so that a seed repeats a run exactly. */
static bool is_last_of_life(const campaign *c)
{
    if (c->history_arena.used > LARGEST_HISTORY)
        return true;
    return c->history_count + 1 >= CONVERSATIONS_IN_A_LIFE &&
           (c->rig->settings->runs.given ||
            seam_clock_now() - c->born >= LIFE_TO_START_RATIO * c->rig->start_cost);
}

/* A leak checker takes its time, so it is asked often only at first. */
static bool is_leak_check_due(uint64_t life)
{
    return (life & (life - 1)) == 0 || life % LIVES_BETWEEN_LEAK_CHECKS == 0;
}

static unsigned loss_of(const seam_failure *failure)
{
    if (failure->at_exit)
        return 0;
    if (strcmp(failure->check, "hang") == 0)
        return LOSS_OF_A_WAIT;
    if (strcmp(failure->check, "memory") == 0)
        return LOSS_OF_MEMORY;
    return strcmp(failure->check, "crash") == 0 || strcmp(failure->check, "protocol") == 0
               ? LOSS_OF_A_RESTART
               : 0;
}

static unsigned deal_with_failures(campaign *c, const seam_conversation *conversation)
{
    seam_play *play = &c->result.play;
    const seam_bytes features = {(const char *)play->features.items,
                                 play->features.count * sizeof(uint32_t)};
    play->features.items = (const void *)seam_arena_copy(&c->play_arena, features).data;
    const int64_t last_moment =
        c->ends == INT64_MAX ? c->ends : c->ends + OVERTIME - 3 * OVERTIME / 10;
    unsigned loss = 0;
    for (size_t i = 0; i < c->result.failures.count && !is_halted(c); i++) {
        const seam_failure *failure = &c->result.failures.items[i];
        loss = SEAM_MAX(loss, loss_of(failure));
        if (!seam_findings_recognise(&c->findings, failure))
            seam_findings_examine(
                &c->findings,
                (seam_sighting){conversation, &c->result, failure, c->history, c->history_count},
                last_moment);
        if (strcmp(failure->check, "hang") == 0 && failure->call &&
            seam_map_find(&c->findings.known, seam_failure_key(failure)))
            c->hangs[failure->call->method->index] = true;
    }
    return loss;
}

static bool play(campaign *c, const seam_conversation *conversation, bool compare, bool then_exit)
{
    const seam_play_options options = {
        .timeout = (int64_t)c->rig->settings->timeout.value,
        .short_timeout = seam_short_timeout(c->rig),
        .hurried = c->hangs,
        .lockstep = c->rig->settings->runs.given && c->rig->settings->seed.given,
        .valid_only = c->rig->settings->valid_only,
        .compare = compare,
        .then_exit = then_exit,
    };
    seam_arena_reset(&c->play_arena);
    if (seam_rig_play(c->rig, &c->play_arena, conversation, options, &c->result, c->err))
        return !c->result.play.transcript.interrupted;
    c->findings.prover.broken = !*c->rig->interrupted;
    return false;
}

static seam_trial run(seam_runner *runner, const seam_conversation *conversation, bool compare)
{
    campaign *c = (campaign *)runner;
    seam_executor *executor = &c->rig->executor;
    if (!is_over(c) && !executor->running && !start_life(c))
        c->findings.prover.broken = !*c->rig->interrupted;
    const bool last = is_last_of_life(c);
    if (is_over(c) || !play(c, conversation, compare, last && is_leak_check_due(++c->full_lives)))
        return (seam_trial){0};
    seam_summary_count(c->summary, &c->result.play.transcript);
    update(c, NULL);
    for (size_t i = 0; i < c->result.failures.remark_count; i++)
        seam_findings_warn(&c->findings, &c->result.failures.remarks[i]);
    const unsigned loss = c->result.failures.count ? deal_with_failures(c, conversation) : 0;
    if (last)
        seam_executor_stop(executor);
    if (executor->running)
        SEAM_PUSH(&c->history_arena, c->history, c->history_count,
                  seam_conversation_clone(&c->history_arena, *conversation));
    /* A client is restarted for each conversation anyway. */
    return (seam_trial){&c->result.play, executor->client
                                             ? (loss + LOSS_OF_A_RESTART - 1) / LOSS_OF_A_RESTART
                                             : loss};
}

static void keep(seam_runner *runner, const seam_conversation *conversation)
{
    campaign *c = (campaign *)runner;
    if (!c->findings.prover.broken)
        c->findings.prover.broken =
            !seam_store_entry(c->rig->settings->out, c->rig->schema, conversation, c->err);
}

static void resume(campaign *c)
{
    seam_arena listing = {0}, entry = {0};
    seam_paths paths = {0};
    c->findings.prover.broken =
        !seam_store_list_corpus(&listing, c->rig->settings->out, &paths, c->err);
    if (paths.count > 0)
        seam_terminal_note(c->terminal, "seam: resuming with %zu saved conversation%s", paths.count,
                           seam_plural(paths.count));
    for (size_t i = 0; i < paths.count && !is_over(c); i++) {
        seam_conversation conversation;
        seam_error why;
        if (seam_rig_read_conversation(c->rig, &entry, paths.items[i], &conversation, &why))
            seam_search_offer(c->search, &conversation);
        else
            seam_terminal_note(c->terminal, "seam: warning: skipping %s", why.message);
        seam_arena_reset(&entry);
    }
    seam_arena_free(&entry);
    seam_arena_free(&listing);
}

static void announce(campaign *c, seam_feedback feedback)
{
    const size_t methods = seam_summary_in_scope(c->summary);
    seam_terminal_note(c->terminal, "seam: %zu method%s, seed %" PRIu64 ", output in %s", methods,
                       seam_plural(methods), c->summary->seed, c->rig->settings->out);
    if (feedback.coverage)
        seam_terminal_note(c->terminal, "seam: feedback: coverage (%s), %skinds of reply",
                           feedback.coverage, feedback.comparisons ? "comparisons, " : "");
    else
        seam_terminal_note(c->terminal, "seam: feedback: kinds of reply only, no coverage");
    if (feedback.advice)
        seam_terminal_note(c->terminal, "seam: note: %s", feedback.advice);
}

static bool mark_scope(seam_summary *summary, const seam_rig *rig, seam_error *err)
{
    seam_catalog catalog;
    seam_catalog_init(&catalog, rig->schema, (seam_manners){.valid_only = true});
    summary->client = rig->settings->client;
    for (size_t i = 0; i < catalog.callable_count; i++)
        summary->methods[catalog.callable[i]->index].in_scope = true;
    seam_catalog_free(&catalog);
    return seam_summary_in_scope(summary) > 0 ||
           SEAM_FAIL(err, "there is no method to call; 'seam list' says why");
}

static void search(campaign *c)
{
    static const seam_conversation nothing;
    seam_rig *rig = c->rig;
    const seam_feedback feedback = rig->executor.target->feedback(rig->executor.target);
    announce(c, feedback);
    c->search = seam_search_new((seam_search_options){.schema = rig->schema,
                                                      .manners = seam_rig_manners(rig),
                                                      .seed = c->summary->seed,
                                                      .comparisons = feedback.comparisons,
                                                      .dictionary = &rig->dictionary},
                                &c->runner);
    if (rig->setup.count > 0)
        seam_search_offer(c->search, &rig->setup);
    resume(c);
    while (seam_search_advance(c->search))
        continue;
    if (!is_halted(c) && rig->executor.running && play(c, &nothing, false, true))
        deal_with_failures(c, &nothing);
    c->next_save = 0;
    update(c, NULL);
    seam_search_free(c->search);
}

bool seam_campaign_run(seam_rig *rig, seam_terminal *terminal, seam_replay_command command,
                       seam_summary *summary, seam_error *err)
{
    const seam_settings *settings = rig->settings;
    campaign c = {
        .runner = {run, keep},
        .rig = rig,
        .summary = summary,
        .terminal = terminal,
        .findings = {.prover = {.rig = rig, .tick = while_shrinking, .context = &c, .err = err},
                     .summary = summary,
                     .terminal = terminal,
                     .command = command},
        .err = err,
        .hangs = seam_arena_alloc(&summary->arena, rig->schema->method_count, sizeof(bool)),
    };
    const bool started =
        mark_scope(summary, rig, err) && start_life(&c) && seam_store_open(settings->out, err);
    /* A count of runs is meant to be reached, so the default time does not cut it short. */
    const bool timed = settings->time.value > 0 && (settings->time.given || !settings->runs.given);
    c.began = seam_clock_now();
    c.ends = timed ? c.began + (int64_t)settings->time.value : INT64_MAX;
    if (started)
        search(&c);
    seam_findings_free(&c.findings);
    seam_arena_free(&c.play_arena);
    seam_arena_free(&c.history_arena);
    return started && !c.findings.prover.broken;
}
