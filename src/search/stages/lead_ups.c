/* A call may have succeeded only thanks to what other conversations left behind, as an order needs
 * stock that it does not name. Nothing can be built on it after a restart, so the calls that it
 * needs are sought from a fresh start. */
#include "search/stages/stages.h"

enum { MOST_NEEDS = 3, MOST_TRIED = 48 };

typedef struct {
    const seam_method **items;
    size_t count, next;
} dependents;

static void hear(seam_core *core, void *state, const seam_notice *notice)
{
    dependents *waiting = state;
    if (notice->kind == SEAM_NOTICE_DEPENDENT)
        SEAM_PUSH(&core->arena, waiting->items, waiting->count,
                  notice->conversation->steps[notice->conversation->count - 1].method);
}

/* With no test for leftover state, since that may restart the target. NULL if it is refused. */
static const seam_play *play_accepted(seam_core *core, const seam_conversation *call)
{
    const seam_trial trial = seam_core_play_once(core, call, false);
    return trial.play && !trial.loss &&
                   seam_transcript_outcome_of(&trial.play->transcript,
                                              &call->steps[call->count - 1]) == SEAM_OUTCOME_OK
               ? trial.play
               : NULL;
}

/* Puts one method's recipe after another before `call`, until that is accepted. What each leaves
 * behind stays, so the last is needed, but may not be enough. Empty if none helps. */
static seam_conversation with_next_need(seam_core *core, seam_conversation call)
{
    for (size_t i = 0; i < SEAM_MIN(core->catalog.callable_count, (size_t)MOST_TRIED); i++) {
        const seam_method *method = core->catalog.callable[i];
        const seam_recipes *recipes = seam_corpus_recipes(&core->corpus, method);
        if (recipes->count == 0 || method->changes_nothing ||
            method == call.steps[call.count - 1].method ||
            recipes->items[0].place + call.count >= SEAM_LONGEST_LEAD_UP)
            continue;
        seam_draft draft = seam_core_draft(core, NULL, NULL);
        draft.conversation = seam_recipe_steps(&recipes->items[0]);
        draft.position = draft.conversation.count;
        if (seam_conversation_has_only_calls(&draft.conversation) &&
            seam_draft_borrow(&draft, &call, 0, call.count) &&
            play_accepted(core, &draft.conversation))
            return draft.conversation;
    }
    return (seam_conversation){0};
}

static bool finds_lead_up(seam_core *core, seam_conversation call)
{
    for (int needs = 0; call.count > 0 && seam_conversation_has_only_calls(&call) &&
                        seam_core_restart(core, SEAM_RESTART_EVIDENCE);
         needs++) {
        const seam_play *play = play_accepted(core, &call);
        if (play) {
            seam_core_adopt(core, &call, play);
            seam_corpus_set_recipe(&core->corpus, &core->work, call, needs > 0);
            seam_core_notify(core,
                             (seam_notice){.kind = SEAM_NOTICE_LEAD_UP, .conversation = &call});
            return true;
        }
        call = needs < MOST_NEEDS ? with_next_need(core, call) : (seam_conversation){0};
    }
    return false;
}

/* The call that worked may ask for something rare, where a typical one suits the others. */
static bool run_urgent(seam_core *core, void *state)
{
    dependents *waiting = state;
    if (waiting->next == waiting->count)
        return false;
    const seam_method *method = waiting->items[waiting->next++];
    const seam_recipes *recipes = seam_corpus_recipes(&core->corpus, method);
    seam_draft typical = seam_core_draft(core, NULL, NULL);
    if (!recipes->needs_lead_up && !finds_lead_up(core, seam_recipe_steps(&recipes->items[0])) &&
        seam_draft_invent_call(&typical, method))
        finds_lead_up(core, typical.conversation);
    return true;
}

const seam_stage seam_stage_lead_ups = {
    .name = "lead-ups",
    .size = sizeof(dependents),
    .hear = hear,
    .run_urgent = run_urgent,
};
