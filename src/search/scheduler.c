#include "search/scheduler.h"

#include "search/bandit.h"
#include "search/stages/stages.h"

/* What a stage's prior is supposed to have cost, in microseconds. */
enum { PRIOR_COST = 20000 };

static const seam_schedule_row for_servers[] = {
    {&seam_stage_typical_calls, 0}, {&seam_stage_unique_fields, 0},  {&seam_stage_fewer_fields, 0},
    {&seam_stage_laws, 0},          {&seam_stage_probes, 128},       {&seam_stage_access, 32},
    {&seam_stage_examples, 64},     {&seam_stage_lead_ups, 0},       {&seam_stage_partings, 0},
    {&seam_stage_streams, 32},      {&seam_stage_sharp_sweep, 32},   {&seam_stage_callbacks, 32},
    {&seam_stage_operands, 24},     {&seam_stage_interludes, 16},    {&seam_stage_states, 16},
    {&seam_stage_ids, 8},           {&seam_stage_quick_sweep, 8},    {&seam_stage_orders, 16},
    {&seam_stage_neighbours, 8},    {&seam_stage_histories, 8},      {&seam_stage_limits, 8},
    {&seam_stage_words, 8},         {&seam_stage_tours, 8},          {&seam_stage_follow_ups, 4},
    {&seam_stage_combinations, 4},  {&seam_stage_connections, 4},    {&seam_stage_extremes, 2},
    {&seam_stage_mutate, 2},        {&seam_stage_thorough_sweep, 1},
};

static const seam_schedule_row for_clients[] = {
    {&seam_stage_unique_fields, 0},    {&seam_stage_quick_answers, 16}, {&seam_stage_operands, 4},
    {&seam_stage_thorough_answers, 2}, {&seam_stage_extremes, 2},       {&seam_stage_mutate, 2},
};

seam_schedule seam_schedule_for(seam_constraints constraints)
{
    return constraints.client ? (seam_schedule){for_clients, SEAM_COUNT(for_clients)}
                              : (seam_schedule){for_servers, SEAM_COUNT(for_servers)};
}

typedef struct {
    const seam_stage *stage;
    void *state;
    seam_arm prior, arm;
    double promise; /* for the turn in hand; 0 once it has been asked */
} slot;

struct seam_scheduler {
    seam_core *core;
    slot *slots, *end;
    bool begun;
};

static void tell_stages(void *context, const seam_notice *notice)
{
    const seam_scheduler *scheduler = context;
    for (const slot *s = scheduler->slots; s < scheduler->end; s++)
        if (s->stage->hear)
            s->stage->hear(scheduler->core, s->state, notice);
}

seam_scheduler *seam_scheduler_new(seam_core *core, seam_schedule schedule)
{
    seam_scheduler *scheduler = SEAM_NEW(&core->arena, seam_scheduler);
    slot *slots = seam_arena_alloc(&core->arena, schedule.count, sizeof *slots);
    *scheduler = (seam_scheduler){.core = core, .slots = slots, .end = slots};
    for (size_t i = 0; i < schedule.count; i++) {
        const seam_stage *stage = schedule.rows[i].stage;
        if (seam_search_names_have(core->options.off, stage->name))
            continue;
        slot *s = scheduler->end++;
        *s = (slot){.stage = stage,
                    .state = seam_arena_alloc(&core->arena, 1, stage->size),
                    .prior = {.yield = schedule.rows[i].prior, .cost = PRIOR_COST}};
        if (stage->init)
            stage->init(core, s->state);
    }
    core->listener = (seam_listener){tell_stages, scheduler};
    return scheduler;
}

bool seam_scheduler_begin(seam_scheduler *scheduler)
{
    bool any = false;
    for (const slot *s = scheduler->slots; s < scheduler->end && !scheduler->begun; s++) {
        if (s->stage->begin) {
            scheduler->core->origin = s->stage->name;
            s->stage->begin(scheduler->core, s->state);
            any = true;
        }
    }
    scheduler->begun = true;
    return any;
}

static slot *most_promising(const seam_scheduler *scheduler)
{
    slot *best = NULL;
    for (slot *s = scheduler->slots; s < scheduler->end; s++)
        if (s->stage->run && s->promise > (best ? best->promise : 0))
            best = s;
    return best;
}

/* Stages are asked in the order of their promise, until one plays. Each turn without yield lowers a
 * stage's promise, so while none yields they share the time in proportion to their priors. */
static bool run_most_promising(seam_scheduler *scheduler)
{
    seam_core *core = scheduler->core;
    const int64_t began = core->time;
    const double before = core->yield;
    for (slot *s = scheduler->slots; s < scheduler->end; s++)
        s->promise = seam_arm_promise(s->arm, s->prior, began);
    bool worked = false;
    for (slot *s; core->time == began && !core->over && (s = most_promising(scheduler));) {
        s->promise = 0;
        core->origin = s->stage->name;
        seam_arena_reset(&core->work);
        worked |= s->stage->run(core, s->state);
        seam_arm_credit(&s->arm, core->yield - before, began, core->time);
    }
    return worked;
}

bool seam_scheduler_advance(seam_scheduler *scheduler)
{
    seam_arena_reset(&scheduler->core->work);
    if (seam_scheduler_begin(scheduler))
        return true;
    for (const slot *s = scheduler->slots; s < scheduler->end; s++) {
        scheduler->core->origin = s->stage->name;
        if (s->stage->run_urgent && s->stage->run_urgent(scheduler->core, s->state))
            return true;
    }
    bool worked = run_most_promising(scheduler);
    for (const slot *s = scheduler->slots; s < scheduler->end && !worked; s++) {
        scheduler->core->origin = s->stage->name;
        worked = s->stage->run_idle && s->stage->run_idle(scheduler->core, s->state);
    }
    return worked;
}

void seam_scheduler_free(seam_scheduler *scheduler)
{
    for (const slot *s = scheduler->slots; s < scheduler->end; s++)
        if (s->stage->free)
            s->stage->free(s->state);
}
