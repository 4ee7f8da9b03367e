/* The two or three values of each field that break the most, and those that it is compared with. */
#include "search/stages/stages.h"

#include "search/goals/solve.h"
#include "search/stages/method_queue.h"
#include "search/stages/variants.h"

static void init(seam_core *core, void *waiting)
{
    seam_method_queue_init(waiting, core);
}

/* Each method's own comparisons are studied, whether or not its call is the last of an entry. */
static bool run(seam_core *core, void *waiting)
{
    seam_draft best;
    if (!seam_method_queue_take_working(waiting, core, &best))
        return false;
    const seam_draft draft = seam_fill_in(core, best);
    seam_sweep_sharpest(&draft, seam_value_sweeper(core));
    seam_sweep_cycles(&draft, seam_value_sweeper(core));
    seam_sweep_masks(&draft, seam_value_sweeper(core));
    seam_sweep_calendar(&draft, seam_value_sweeper(core));
    if (core->options.comparisons && !core->options.stepwise)
        seam_goals_solve(core, draft.conversation);
    return true;
}

const seam_stage seam_stage_sharp_sweep = {
    .name = "sharp-sweep",
    .size = sizeof(seam_method_queue),
    .init = init,
    .run = run,
};
