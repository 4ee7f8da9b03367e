/* Code that works on an object counts on what happened to it before. So other calls on the same
 * objects are put among the steps that reached that code, and after them. */
#include "search/stages/stages.h"

#include "search/generate/mutate.h"
#include "search/goals/slice.h"
#include "search/stages/variants.h"

enum { LONGEST_BASE = 12, DEEPEST_WEIGHED = 6 };

typedef struct {
    struct base {
        const seam_entry *entry;
        unsigned picks;
    } * items;
    size_t count;
} bases;

static void hear(seam_core *core, void *state, const seam_notice *notice)
{
    bases *all = state;
    const seam_entry *entry = notice->entry;
    if (!core->options.stepwise || !notice->promising || entry->malformed ||
        !seam_news_has_edges(entry->firsts) || entry->conversation.count > LONGEST_BASE ||
        !seam_conversation_has_only_calls(&entry->conversation))
        return;
    const seam_step *last = &entry->conversation.steps[entry->conversation.count - 1];
    if (seam_value_refers(last->args))
        SEAM_PUSH(&core->arena, all->items, all->count, (struct base){entry, 0});
}

/* The more steps it took to reach some code, the less likely other stages are to vary them. */
static double claim_of(const struct base *base)
{
    const double depth = (double)SEAM_MIN(base->entry->conversation.count, (size_t)DEEPEST_WEIGHED);
    return depth * depth / (base->picks + 0.5) / (seam_entry_is_open_ended(base->entry) ? 1 : 4);
}

static bool run(seam_core *core, void *state)
{
    const bases *all = state;
    if (all->count == 0)
        return false;
    struct base *base = all->items;
    for (struct base *other = base; other < all->items + all->count; other++)
        base = claim_of(other) > claim_of(base) ? other : base;
    base->picks++;
    seam_draft draft = seam_core_draft(core, &core->rng, base->entry);
    const size_t last = draft.conversation.count - 1;
    draft.position = last - (seam_draft_chance(&draft, 65) ? 0 : seam_draft_below(&draft, last));
    /* One call may be what lets another through, so a second round tries the other order. */
    const unsigned percent = 30 + (unsigned)seam_draft_below(&draft, 60);
    for (size_t rounds = 1 + seam_draft_below(&draft, 2); rounds > 0; rounds--)
        seam_mutate_interlude(&draft, percent, false);
    draft.position = draft.conversation.count;
    if (seam_draft_chance(&draft, 60))
        seam_mutate_interlude(&draft, 80, seam_draft_chance(&draft, 50));
    if (draft.conversation.count > last + 1)
        seam_play_unless_avoided(core, &draft.conversation, SEAM_TRIAGE_TRIM);
    return true;
}

const seam_stage seam_stage_interludes = {
    .name = "interludes",
    .size = sizeof(bases),
    .hear = hear,
    .run = run,
};
