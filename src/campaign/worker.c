#include "campaign/worker.h"

#include "campaign/failures.h"
#include "campaign/feedback.h"
#include "campaign/minimize.h"
#include "campaign/needs.h"
#include "campaign/progress.h"
#include "campaign/store.h"
#include "coverage/literals.h"
#include "lua/keys/node.h"
#include "os/clock.h"
#include "os/periodic.h"
#include "search/search.h"

enum { TRADE_EVERY = 1000000, LESSONS_EVERY = 1000000 };

typedef struct {
    seam_runner runner; /* first, so that its callbacks can find the rest */
    seam_session *session;
    seam_summary *summary;
    seam_worker_options job;
    seam_findings *findings;
    seam_search *search;
    seam_error *err;
    int64_t began, ends;
    int64_t credited; /* the time up to which the stages have been charged */
    seam_progress progress;
    seam_periodic trading, learning;
    seam_map seen; /* the paths in the corpus that this worker has written or played */

    seam_failure_handler handler;

    seam_arena play_arena;
    seam_result result;
} worker;

static void take_lessons(worker *w, bool urgent)
{
    if (!seam_periodic_begin(&w->learning, urgent))
        return;
    const seam_secrets *secrets = &seam_config_node(w->session->settings->file)->secrets;
    seam_arena arena = {0};
    for (size_t i = 0; i < w->summary->method_count; i++) {
        seam_lessons lessons = seam_search_lessons(w->search)[i];
        const char **masked = seam_arena_alloc(&arena, lessons.note_count, sizeof *masked);
        for (size_t k = 0; k < lessons.note_count; k++)
            masked[k] = seam_secrets_mask_text(secrets, &arena, lessons.notes[k]);
        lessons.notes = masked;
        seam_summary_learn(w->summary, &w->summary->methods[i], lessons);
    }
    seam_arena_free(&arena);
    seam_periodic_end(&w->learning);
}

static void update(worker *w, const char *activity)
{
    seam_summary *summary = w->summary;
    summary->seconds = (double)(seam_clock_now() - w->began) / 1e6;
    summary->edges = seam_search_edges(w->search);
    summary->corpus_size = seam_search_corpus_size(w->search);
    seam_summary_sample(summary,
                        (seam_sample){summary->seconds, summary->edges, summary->corpus_size});
    take_lessons(w, false);
    seam_terminal_status(w->findings->terminal, summary, activity);
    seam_progress_save(&w->progress, w->findings);
}

static void while_shrinking(void *context)
{
    update(context, "shrinking");
}

static bool is_over(const worker *w)
{
    const seam_optional runs = w->job.runs;
    return seam_findings_is_halted(w->findings) || seam_clock_now() >= w->ends ||
           (runs.given && w->summary->conversations >= runs.value);
}

/* Slow methods get half of the time, and one that has yet to answer does not get all that is left.
 */
static void share_out_time(const worker *w)
{
    seam_deadlines *deadlines = &w->session->deadlines;
    const int64_t now = seam_clock_now(), left = w->ends - now;
    deadlines->first =
        left >= deadlines->full ? deadlines->full : SEAM_MAX(deadlines->usual, left / 2);
    if (!w->job.runs.given)
        deadlines->slow_allowance = (now - w->began) / 2 - deadlines->slow_time;
}

static seam_play_options prepare_play(worker *w, bool compare)
{
    seam_play_options options = seam_session_search_options(w->session);
    options.lockstep = w->session->executor.lockstep;
    options.compare = compare;
    share_out_time(w);
    seam_arena_reset(&w->play_arena);
    return options;
}

/* What goes wrong after an interrupt is no trouble of Seam's. */
static bool succeeded(const worker *w, bool ok)
{
    if (!ok)
        w->findings->prover.broken = !*w->session->interrupted;
    return ok;
}

static bool was_played(const worker *w, bool ok)
{
    return succeeded(w, ok) && !w->result.play.transcript.interrupted;
}

static seam_trial run(seam_runner *runner, const seam_conversation *conversation, bool compare)
{
    worker *w = (worker *)runner;
    seam_session *session = w->session;
    const int64_t began = seam_clock_now();
    /* A start may take all the time that was left. */
    if (!seam_session_is_warm(session) && !is_over(w))
        succeeded(w, seam_session_start(session, w->err));
    if (is_over(w))
        return (seam_trial){0};
    seam_play_options options = prepare_play(w, compare);
    if (seam_blockers_threaten(&w->findings->blockers, conversation))
        options.patience = SEAM_WAIT_BRIEF;
    if (!was_played(w, seam_session_play_next(session, &w->play_arena, conversation, options,
                                              &w->result, w->err)))
        return (seam_trial){0};
    const int64_t ended = seam_clock_now();
    const size_t found = w->summary->findings.count + w->summary->suspects.count;
    seam_denials_track(&w->handler.denials, &w->result.play.transcript);
    seam_needs_track(w->summary, session->settings, &w->result.play.transcript);
    seam_summary_count(w->summary, &w->result.play.transcript);
    update(w, NULL);
    const unsigned loss = seam_handle_failures(&w->handler, conversation, &w->result);
    const size_t now_found = w->summary->findings.count + w->summary->suspects.count;
    const seam_trial trial = {.play = &w->result.play,
                              .loss = loss,
                              .time = w->job.runs.given ? 0 : ended - began,
                              .findings = now_found - SEAM_MIN(found, now_found)};
    seam_summary_credit(w->summary,
                        (seam_stage_tally){.name = seam_search_origin(w->search),
                                           .calls = trial.play->transcript.call_count,
                                           .findings = trial.findings,
                                           .seconds = (double)(ended - w->credited) / 1e6});
    w->credited = ended;
    if (w->result.failures.count > 0) {
        update(w, NULL);
        w->credited = seam_clock_now();
    }
    return trial;
}

static void check_for_leaks(worker *w)
{
    static const seam_conversation nothing;
    if (seam_findings_is_halted(w->findings) || !seam_session_is_warm(w->session))
        return;
    const seam_play_options options = prepare_play(w, false);
    if (was_played(
            w, seam_session_check_leaks(w->session, &w->play_arena, options, &w->result, w->err)))
        seam_handle_failures(&w->handler, &nothing, &w->result);
}

static bool restart(seam_runner *runner, seam_restart_reason reason)
{
    worker *w = (worker *)runner;
    const seam_restart_answer answer = seam_session_request_fresh(w->session, reason);
    if (answer == SEAM_RESTART_AFTER_LEAK_CHECK)
        check_for_leaks(w);
    return answer != SEAM_RESTART_REFUSED;
}

static void keep(seam_runner *runner, const seam_conversation *conversation)
{
    worker *w = (worker *)runner;
    if (w->findings->prover.broken)
        return;
    const char *origin = seam_search_origin(w->search);
    seam_summary_credit(w->summary, (seam_stage_tally){.name = origin, .kept = 1});
    const char *path = seam_store_entry(&w->play_arena, w->session->settings->out,
                                        w->session->schema, conversation, origin, w->err);
    if (path)
        seam_store_see(&w->seen, path);
    w->findings->prover.broken = !path;
}

/* The search leaves out what a conversation expects, so a law in one is tested here. */
static void test_laws(worker *w, const seam_conversation *conversation)
{
    for (size_t i = 0; i < conversation->count; i++) {
        const seam_method *method = conversation->steps[i].method;
        if (method && !w->summary->methods[method->index].in_scope)
            return;
    }
    if (seam_conversation_states_law(conversation))
        run(&w->runner, conversation, false);
}

static void offer(worker *w, const char *path, seam_origin origin)
{
    seam_arena arena = {0};
    seam_conversation conversation;
    seam_error why;
    if (seam_session_read_conversation(w->session, &arena, path, &conversation, &why)) {
        test_laws(w, &conversation);
        seam_search_offer(w->search, &conversation, origin);
    } else if (origin != SEAM_ORIGIN_PEER) {
        seam_findings_remark(w->findings, "skipping %s", why.message);
    }
    seam_arena_free(&arena);
}

/* Plays what is in the corpus on disk and is new to this worker. */
static void trade(worker *w, seam_origin origin)
{
    if (!seam_periodic_begin(&w->trading, false) || is_over(w))
        return;
    seam_arena arena = {0};
    seam_paths paths = {0};
    w->findings->prover.broken =
        !seam_store_list_corpus(&arena, w->session->settings->out, &paths, w->err);
    seam_periodic_end(&w->trading);
    for (size_t i = 0; i < paths.count && !is_over(w); i++)
        if (seam_store_see(&w->seen, paths.items[i]))
            offer(w, paths.items[i], origin);
    seam_arena_free(&arena);
}

/* The search would copy a literal into a conversation, and save that. */
static void add_literals(seam_session *session)
{
    const seam_secrets *secrets = &seam_config_node(session->settings->file)->secrets;
    const seam_words command = session->settings->command;
    seam_arena arena = {0};
    const seam_values literals = seam_literals_of(&arena, command.items, command.count);
    for (size_t i = 0; i < literals.count; i++)
        if (literals.items[i]->kind != SEAM_VALUE_TEXT ||
            !seam_secrets_occur(secrets, literals.items[i]->bytes))
            seam_dictionary_add_literal(&session->dictionary, literals.items[i]);
    seam_arena_free(&arena);
}

static seam_search *new_search(worker *w)
{
    seam_session *session = w->session;
    const size_t number = w->job.worker->number;
    const seam_feedback feedback = session->executor.target->feedback(session->executor.target);
    if (!feedback.coverage)
        add_literals(session);
    const seam_search_options options = {
        .schema = session->schema,
        .constraints = seam_session_constraints(session),
        .seed = number > 0 ? seam_hash_mix(w->summary->seed, number) : w->summary->seed,
        .worker = number,
        .comparisons = feedback.comparisons,
        .checker = &session->checker,
        .dictionary = &session->dictionary,
        .off = w->job.off,
    };
    return seam_search_new(options, &w->runner);
}

static void search(worker *w)
{
    seam_session *session = w->session;
    w->search = new_search(w);
    w->findings->prover.learnt = seam_search_uniques(w->search);
    w->summary->running = 1;
    w->progress.reach = seam_feedback_record(w->summary, session);
    update(w, NULL);
    if (session->setup.count > 0)
        seam_search_offer(w->search, &session->setup, SEAM_ORIGIN_SAVED);
    trade(w, SEAM_ORIGIN_SAVED);
    for (size_t i = 0; i < w->job.seeds.count && !is_over(w); i++)
        offer(w, w->job.seeds.items[i], SEAM_ORIGIN_NEW);
    while (seam_search_advance(w->search))
        trade(w, SEAM_ORIGIN_PEER);
    check_for_leaks(w);
    take_lessons(w, true);
    update(w, NULL);
    seam_feedback_record(w->summary, session);
    w->findings->prover.learnt = NULL;
    seam_search_free(w->search);
}

bool seam_worker_run(seam_worker_options job)
{
    seam_prover *prover = &job.findings->prover;
    const seam_settings *settings = prover->session->settings;
    seam_summary *summary = job.findings->summary;
    worker w = {
        .runner = {.run = run, .restart = restart, .keep = keep},
        .session = prover->session,
        .summary = summary,
        .job = job,
        .findings = job.findings,
        .err = prover->err,
        .handler = {.findings = job.findings,
                    .denials = {.target = prover->session->executor.target, .summary = summary}},
        .progress = seam_progress_new(job.worker, job.publishes),
        .trading = {.period = TRADE_EVERY},
        .learning = {.period = LESSONS_EVERY},
    };
    const bool started =
        !seam_findings_is_halted(w.findings) && seam_session_start(w.session, w.err);
    prover->broken |= !started && !seam_findings_is_halted(w.findings);
    /* A count of runs is meant to be reached, so the default time does not cut it short. */
    const bool timed = settings->time.value > 0 && (settings->time.given || !settings->runs.given);
    summary->began = seam_clock_date();
    w.began = w.credited = seam_clock_now();
    w.ends = timed ? w.began + (int64_t)settings->time.value : INT64_MAX;
    seam_session_begin_series(w.session,
                              (seam_series){.timed = !job.runs.given, .finds_leaks = true});
    w.handler.run_time = w.ends - w.began;
    prover->ends = w.ends;
    seam_prover_set_alarm(prover);
    prover->tick = while_shrinking;
    prover->context = &w;
    if (started)
        search(&w);
    seam_clock_set_alarm(INT64_MAX);
    prover->tick = NULL;
    prover->context = NULL;
    summary->running = 0;
    seam_error later;
    prover->broken |=
        !seam_registry_save(settings->out, job.worker, summary, prover->broken ? &later : w.err);
    seam_map_free(&w.seen);
    seam_map_free(&w.handler.denials.presumed);
    seam_arena_free(&w.play_arena);
    return !prover->broken;
}
