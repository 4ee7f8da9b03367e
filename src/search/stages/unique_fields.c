/* Sees whether a method's first success can be repeated, and if not, which fields have to be new
 * each time. */
#include "search/stages/stages.h"

#include "search/generate/dates.h"

/* A gRPC request mostly wraps a whole record, and has its id after that. */
enum { MOST_SITES_TRIED = 12, MOST_SITES_OF_A_MESSAGE = 63 };

/* Each ends with the first success of a method, or with a later call that took a restart. */
typedef struct {
    seam_conversation *items;
    size_t count, next;
} successes;

static void hear(seam_core *core, void *state, const seam_notice *notice)
{
    successes *waiting = state;
    if (notice->kind == SEAM_NOTICE_FIRST_SUCCESS || notice->kind == SEAM_NOTICE_CLEARED)
        SEAM_PUSH(&core->arena, waiting->items, waiting->count,
                  seam_conversation_clone(&core->arena, *notice->conversation));
}

/* A play that brings the target down says nothing of the call. */
static seam_outcome play_last(seam_core *core, const seam_conversation *conversation)
{
    const seam_attempt attempt = seam_core_attempt(core, conversation);
    return attempt.play ? attempt.last : SEAM_OUTCOME_DROPPED;
}

/* Plays it with new values at the sites whose bits are set. */
static seam_outcome play_renewed(seam_core *core, seam_conversation conversation, uint64_t chosen)
{
    seam_arena *arena = &core->work;
    const size_t place = conversation.count - 1;
    bool changed = false;
    for (size_t i = 0; chosen >> i != 0; i++) {
        const seam_sites sites = seam_sites_of(arena, &conversation.steps[place], 1);
        const seam_value *value = chosen >> i & 1 && i < sites.count
                                      ? seam_uniques_draw(&core->uniques, arena, &sites.items[i])
                                      : NULL;
        if (seam_is_date(value))
            conversation = seam_dates_move(arena, conversation, sites.items[i].value,
                                           seam_uniques_draw_weeks(&core->uniques));
        else if (value)
            conversation = seam_conversation_replace(arena, conversation, place,
                                                     seam_sites_set(arena, &sites, i, value));
        changed |= value != NULL;
    }
    return changed ? play_last(core, &conversation) : SEAM_OUTCOME_ERROR;
}

/* The last call was accepted once and is refused now. Finds the fields that this depends on. */
static void find_unique_fields(seam_core *core, seam_conversation first_success)
{
    const seam_sites sites =
        seam_sites_of(&core->work, &first_success.steps[first_success.count - 1], 1);
    const size_t count =
        SEAM_MIN(sites.count, core->catalog.schema->hides_formats ? (size_t)MOST_SITES_OF_A_MESSAGE
                                                                  : MOST_SITES_TRIED);
    uint64_t needed = 0, texts = 0;
    for (size_t i = 0; i < count && !needed; i++) {
        const seam_value *value = sites.items[i].value;
        texts |= (uint64_t)(value && seam_value_is_string(value)) << i;
        needed = (uint64_t)(play_renewed(core, first_success, UINT64_C(1) << i) == SEAM_OUTCOME_OK)
                 << i;
    }
    if (!needed && play_renewed(core, first_success, texts) == SEAM_OUTCOME_OK) {
        needed = texts;
        for (size_t i = 0; i < count; i++)
            if (needed >> i & 1 &&
                play_renewed(core, first_success, needed & ~(UINT64_C(1) << i)) == SEAM_OUTCOME_OK)
                needed &= ~(UINT64_C(1) << i);
    }
    for (size_t i = 0; i < count; i++)
        if (needed >> i & 1)
            seam_uniques_add(&core->uniques, &sites.items[i]);
}

/* The last call with each text that it leaves out, such as an address that no two users share. */
static seam_conversation with_optional_texts(seam_core *core, seam_conversation conversation)
{
    seam_draft draft = seam_core_draft(core, NULL, NULL);
    const size_t place = conversation.count - 1;
    seam_sites sites = seam_sites_of(draft.arena, &conversation.steps[place], 1);
    draft.sealed = true;
    for (size_t i = 0; i < SEAM_MIN(sites.count, (size_t)MOST_SITES_TRIED); i++) {
        const seam_site *site = &sites.items[i];
        if (site->value || !site->field || site->field->off_schema || site->field->in_union)
            continue;
        const seam_need need = seam_need_of(&core->catalog, site->shape, site->method, site->name);
        const seam_value *text =
            need.shape->kind == SEAM_SHAPE_TEXT && !need.id_like
                ? seam_draft_value(&draft, need.shape, site->method, site->name)
                : NULL;
        if (!text || !seam_site_takes(site, text))
            continue;
        conversation = seam_conversation_replace(draft.arena, conversation, place,
                                                 seam_sites_set(draft.arena, &sites, i, text));
        sites = seam_sites_of(draft.arena, &conversation.steps[place], 1);
    }
    return conversation;
}

static void try_optional_texts(seam_core *core, seam_conversation first_success)
{
    if (!seam_catalog_gives_id(&core->catalog, &first_success.steps[first_success.count - 1]))
        return;
    const seam_conversation full = with_optional_texts(core, first_success);
    if (full.steps != first_success.steps && play_last(core, &full) == SEAM_OUTCOME_OK &&
        play_last(core, &full) == SEAM_OUTCOME_ERROR)
        find_unique_fields(core, full);
}

static bool run_urgent(seam_core *core, void *state)
{
    successes *waiting = state;
    if (waiting->next == waiting->count)
        return false;
    const seam_conversation first_success = waiting->items[waiting->next++];
    /* The target may have been restarted since, so one more success proves nothing. */
    seam_outcome again = play_last(core, &first_success);
    again = again == SEAM_OUTCOME_OK ? play_last(core, &first_success) : again;
    if (again == SEAM_OUTCOME_ERROR)
        find_unique_fields(core, first_success);
    try_optional_texts(core, first_success);
    const seam_method *method = first_success.steps[first_success.count - 1].method;
    const seam_play *play = seam_corpus_has_recipe(&core->corpus, method)
                                ? NULL
                                : seam_core_play(core, &first_success, false);
    if (play)
        seam_core_adopt(core, &first_success, play);
    return true;
}

const seam_stage seam_stage_unique_fields = {
    .name = "unique-fields",
    .size = sizeof(successes),
    .hear = hear,
    .run_urgent = run_urgent,
};
