/* Which method or callback is swept next, and from which conversation. */
#include "search/searcher.h"

seam_sweep_verdict seam_search_take_variant(seam_sweeper *sweeper, const seam_conversation *variant,
                                            const char *name)
{
    (void)name;
    seam_search *search = SEARCH_OF(sweeper, sweeper);
    if (search->options.manners.client && variant->count == 1) {
        seam_medley_add(&search->medley, variant, search->rank);
        return SEAM_SWEEP_ON;
    }
    const seam_play *play = seam_search_run(search, variant, false);
    if (play)
        seam_search_consider(search, variant, play);
    return search->over ? SEAM_SWEEP_STOP : play ? SEAM_SWEEP_ON : SEAM_SWEEP_COSTLY;
}

void seam_search_baseline(seam_search *search, const seam_method *method)
{
    seam_draft draft = seam_search_draft(search, NULL, NULL);
    if (!seam_sweep_baseline(&draft, method))
        return;
    seam_search_take_variant(&search->sweeper, &draft.conversation, NULL);
    seam_step plain = draft.conversation.steps[draft.position];
    for (size_t i = 0; i < SEAM_MAX(method->params->example_count, 1U); i++) {
        plain.args =
            i > 0 ? method->params->examples[i] : seam_shape_plain(draft.arena, method->params);
        draft.conversation =
            seam_conversation_replace(draft.arena, draft.conversation, draft.position, plain);
        if (i == 0 || !method->params->has_pins)
            seam_search_take_variant(&search->sweeper, &draft.conversation, NULL);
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
    seam_draft draft =
        seam_search_draft(search, NULL, recipes->count ? recipes->items[0].entry : NULL);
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
    const seam_draft draft = seam_search_draft(search, NULL, job.entry);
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
    const seam_trial trial = seam_search_try(search, &medley, false);
    if (trial.play)
        seam_medley_advance(&search->medley, &trial.play->transcript);
    if (trial.play && !trial.loss)
        seam_search_consider(search, &medley, trial.play);
    return true;
}

static bool do_conduct(seam_search *search)
{
    if (search->next_conduct == search->callback_count)
        return false;
    const callback_job job = search->callbacks[search->next_conduct++];
    const seam_draft draft = seam_search_draft(search, NULL, job.entry);
    search->rank = SEAM_MEDLEY_QUICK;
    if (job.entry == search->callers[job.rule.method->index])
        seam_sweep_conduct(&draft, job.rule, &search->sweeper);
    return true;
}

bool seam_search_quick_sweep(seam_search *search)
{
    /* A client's other answers go first, since bad conduct ends its run. */
    return (!search->options.manners.client && do_conduct(search)) ||
           do_sweep(search, SEAM_SWEEP_QUICK) || do_conduct(search) || do_medley(search);
}

bool seam_search_thorough_sweep(seam_search *search)
{
    if (search->raw_swept || search->options.manners.client)
        return do_sweep(search, SEAM_SWEEP_THOROUGH);
    const seam_draft draft = seam_search_draft(search, NULL, NULL);
    seam_sweep_raw(&draft, &search->sweeper);
    return search->raw_swept = true;
}
