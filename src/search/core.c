#include "search/core.h"

enum { CALLS_IN_A_START = 100, CALLS_IN_A_RESTART = 30, CALLS_IN_A_CONNECTION = 2 };
enum { YIELD_OF_A_FIRST_SUCCESS = 1, YIELD_OF_A_FINDING = 4 };
static const double YIELD_OF_AN_OUTCOME = 0.25; /* a new or nearer one, in the user's own code */
enum { TIME_OF_A_CALL = 500, FRUITLESS_FOR_A_SKIP = 64, MOST_UNTRACED = 63 };

void seam_core_init(seam_core *core, seam_search_options options, seam_runner *runner)
{
    *core = (seam_core){
        .options = options,
        .rng = {options.seed},
        .uniques = {.draws = seam_hash_mix(0, options.seed)},
        .origin = "corpus",
        .runner = runner,
    };
    core->methods =
        seam_arena_alloc(&core->arena, options.schema->method_count, sizeof *core->methods);
    core->lessons =
        seam_arena_alloc(&core->arena, options.schema->method_count, sizeof *core->lessons);
    seam_catalog_init(&core->catalog, options.schema, options.constraints);
}

void seam_core_free(seam_core *core)
{
    seam_map_free(&core->unsteady);
    seam_leftovers_free(&core->leftovers);
    seam_goals_free(&core->goals);
    seam_uniques_free(&core->uniques);
    seam_avoider_free(&core->avoider);
    seam_novelty_free(&core->novelty);
    seam_corpus_free(&core->corpus);
    seam_catalog_free(&core->catalog);
    seam_arena_free(&core->play_arena);
    seam_arena_free(&core->triage_arena);
    seam_arena_free(&core->work);
    seam_arena_free(&core->arena);
}

void seam_core_notify(seam_core *core, seam_notice notice)
{
    core->listener.hear(core->listener.context, &notice);
}

const seam_method *seam_core_method(const seam_core *core, size_t turn)
{
    const size_t count = core->catalog.callable_count;
    /* 0, then halfway, then the quarters: far apart however many workers there turn out to be. */
    for (size_t bits = core->options.worker, part = 2; bits > 0; bits /= 2, part *= 2)
        turn += bits % 2 * count / part;
    return core->catalog.callable[turn % count];
}

seam_draft seam_core_draft(seam_core *core, seam_rng *rng, const seam_entry *parent)
{
    return (seam_draft){
        .arena = &core->work,
        .rng = rng,
        .catalog = &core->catalog,
        .dictionary = core->options.dictionary,
        .corpus = &core->corpus,
        .constraints = core->options.constraints,
        .conversation = parent ? parent->conversation : (seam_conversation){0},
        .parent = parent,
    };
}

bool seam_core_restart(seam_core *core, seam_restart_reason reason)
{
    seam_runner *runner = core->runner;
    core->afresh = runner->restart && runner->restart(runner, reason);
    core->calls += core->afresh ? CALLS_IN_A_RESTART : 0;
    /* A target may take no date that lies far ahead. */
    core->uniques.moves = core->afresh ? 0 : core->uniques.moves;
    return core->afresh;
}

bool seam_core_avoids(seam_core *core, const seam_conversation *conversation)
{
    return seam_avoider_objects(&core->avoider, &core->work, &core->rng, conversation);
}

/* A call whose lists are all empty is often accepted because it asks for nothing. */
static bool is_hollow(const seam_call *call)
{
    const seam_shape *params = call->method->params;
    bool takes_lists = false;
    for (size_t i = 0; i < params->field_count; i++) {
        const seam_field *field = &params->fields[i];
        if (field->shape->kind != SEAM_SHAPE_LIST || field->off_schema || field->pinned)
            continue;
        const seam_value *list = seam_value_get(call->args, field->name.data);
        if (list && list->kind == SEAM_VALUE_LIST && list->count > 0)
            return false;
        takes_lists = true;
    }
    return takes_lists;
}

static void note_successes(seam_core *core, const seam_conversation *conversation,
                           const seam_transcript *transcript)
{
    for (size_t i = 0; i < transcript->call_count; i++) {
        const seam_call *call = transcript->calls[i];
        if (call->incoming || !call->step || call->step->kind != SEAM_STEP_CALL)
            continue;
        seam_method_record *record = &core->methods[call->method->index];
        record->was_called = true;
        if (call->outcome != SEAM_OUTCOME_OK)
            continue;
        seam_uniques_learn(&core->uniques, transcript->arena, call->step);
        record->has_had_effect = record->has_had_effect || !is_hollow(call);
        seam_conversation lead_up = *conversation;
        lead_up.count = (size_t)(call->step - conversation->steps) + 1;
        if (record->has_succeeded || lead_up.count > SEAM_LONGEST_LEAD_UP)
            continue;
        record->has_succeeded = true;
        core->yield += YIELD_OF_A_FIRST_SUCCESS;
        seam_core_notify(
            core, (seam_notice){.kind = SEAM_NOTICE_FIRST_SUCCESS, .conversation = &lead_up});
    }
}

/* The step that was last under way. */
static const seam_step *culprit_of(const seam_transcript *transcript)
{
    for (size_t i = transcript->call_count; i-- > 0;)
        if (transcript->calls[i]->step)
            return transcript->calls[i]->step;
    return NULL;
}

/* Any play may bring a comparison of the user's own code nearer, but tracing slows it down. So the
 * longer that has brought nothing, the fewer are traced. */
static bool is_worth_tracing(const seam_core *core)
{
    return core->options.stepwise &&
           core->untraced >=
               SEAM_MIN(core->goals.fruitless / FRUITLESS_FOR_A_SKIP, MOST_UNTRACED + 0U);
}

static seam_trial play(seam_core *core, const seam_conversation *conversation, bool renews,
                       bool compare)
{
    seam_arena_reset(&core->play_arena);
    const seam_conversation renewed =
        renews ? seam_uniques_renew(&core->uniques, &core->play_arena, *conversation)
               : *conversation;
    core->afresh = false;
    compare = core->was_traced = compare || is_worth_tracing(core);
    core->untraced = compare ? 0 : core->untraced + 1;
    const seam_trial trial =
        core->over ? (seam_trial){0} : core->runner->run(core->runner, &renewed, compare);
    core->over = !trial.play;
    if (core->over)
        return trial;
    const seam_transcript *transcript = &trial.play->transcript;
    for (size_t i = 0; i < transcript->call_count; i++)
        if (transcript->calls[i]->step)
            transcript->calls[i]->step =
                conversation->steps + (transcript->calls[i]->step - renewed.steps);
    core->options.constraints.side_by_side = trial.play->connection_limit > 1;
    core->options.stepwise |= trial.play->stepwise;
    core->options.comparisons |= trial.play->stepwise;
    /* The first play cannot know to trace, but the ids that it leaves must not pass for words. */
    if ((compare || (core->options.stepwise && core->calls == 0)) && !trial.loss) {
        seam_goals_learn(&core->goals, conversation, trial.play);
        core->yield +=
            core->options.stepwise && core->goals.fruitless == 0 ? YIELD_OF_AN_OUTCOME : 0;
    }
    core->calls += trial.loss + (core->options.constraints.client
                                     ? CALLS_IN_A_START
                                     : CALLS_IN_A_CONNECTION + transcript->call_count);
    /* The wait for a new hang is not held against the stage that found it. */
    core->time += trial.time && !trial.findings
                      ? trial.time
                      : TIME_OF_A_CALL * (int64_t)(1 + transcript->call_count + trial.loss);
    core->yield += (double)(YIELD_OF_A_FINDING * trial.findings);
    seam_catalog_learn(&core->catalog, transcript);
    seam_avoider_learn(&core->avoider, transcript->arena, conversation,
                       trial.loss ? culprit_of(transcript) : NULL, trial.loss);
    return trial;
}

seam_trial seam_core_play_once(seam_core *core, const seam_conversation *conversation, bool compare)
{
    const seam_trial trial = play(core, conversation, !core->afresh, compare);
    if (trial.play)
        note_successes(core, conversation, &trial.play->transcript);
    if (trial.play && !trial.loss)
        seam_core_notify(core, (seam_notice){.kind = SEAM_NOTICE_PLAY,
                                             .conversation = conversation,
                                             .transcript = &trial.play->transcript});
    return trial;
}

seam_trial seam_core_play_apart(seam_core *core, const seam_conversation *conversation)
{
    return play(core, conversation, false, false);
}

/* A client starts afresh for each play, so it has no leftover state. */
static seam_trial play_past_leftovers(seam_core *core, const seam_conversation *conversation,
                                      bool compare)
{
    const seam_trial trial = seam_core_play_once(core, conversation, compare);
    if (trial.play && !trial.loss && !core->options.constraints.client &&
        seam_leftovers_test(core, &trial.play->transcript))
        return seam_core_play_once(core, conversation, compare);
    return trial;
}

const seam_play *seam_core_play(seam_core *core, const seam_conversation *conversation,
                                bool compare)
{
    const seam_trial trial = play_past_leftovers(core, conversation, compare);
    return trial.loss ? NULL : trial.play;
}

seam_attempt seam_core_attempt(seam_core *core, const seam_conversation *conversation)
{
    const seam_trial trial = play_past_leftovers(core, conversation, false);
    if (!trial.play)
        return (seam_attempt){NULL, SEAM_OUTCOME_DROPPED};
    const seam_step *last = &conversation->steps[conversation->count - 1];
    return (seam_attempt){trial.loss ? NULL : trial.play,
                          seam_transcript_outcome_of(&trial.play->transcript, last)};
}
