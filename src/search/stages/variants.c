#include "search/stages/variants.h"

enum { MOST_FILLED = 32 };

seam_sweep_verdict seam_play_variant(seam_core *core, const seam_conversation *variant,
                                     seam_triage how)
{
    const seam_play *play = seam_core_play(core, variant, false);
    if (play)
        seam_core_triage(core, variant, play, how);
    return core->over ? SEAM_SWEEP_STOP : play ? SEAM_SWEEP_ON : SEAM_SWEEP_COSTLY;
}

seam_sweep_verdict seam_play_unless_avoided(seam_core *core, const seam_conversation *variant,
                                            seam_triage how)
{
    return seam_core_avoids(core, variant) ? SEAM_SWEEP_ON : seam_play_variant(core, variant, how);
}

seam_attempt seam_try_variant(seam_core *core, const seam_conversation *variant)
{
    const seam_attempt attempt =
        seam_core_avoids(core, variant) ? (seam_attempt){0} : seam_core_attempt(core, variant);
    if (!attempt.play)
        return (seam_attempt){NULL, SEAM_OUTCOME_DROPPED};
    seam_core_triage(core, variant, attempt.play, SEAM_TRIAGE_AS_IS);
    return attempt;
}

static seam_sweep_verdict take_variant(void *core, const seam_conversation *variant,
                                       const char *name)
{
    (void)name;
    return seam_play_variant(core, variant, SEAM_TRIAGE_TRIM);
}

seam_sweeper seam_variant_sweeper(seam_core *core)
{
    return (seam_sweeper){take_variant, core};
}

static seam_sweep_verdict take_value(void *context, const seam_conversation *variant,
                                     const char *name)
{
    (void)name;
    seam_core *core = context;
    const seam_attempt attempt = seam_core_attempt(core, variant);
    if (!attempt.play)
        return core->over ? SEAM_SWEEP_STOP : SEAM_SWEEP_COSTLY;
    if (attempt.last == SEAM_OUTCOME_OK)
        seam_core_notify(core,
                         (seam_notice){.kind = SEAM_NOTICE_ODD_VALUE, .conversation = variant});
    seam_core_triage(core, variant, attempt.play, SEAM_TRIAGE_AS_IS);
    return SEAM_SWEEP_ON;
}

seam_sweeper seam_value_sweeper(seam_core *core)
{
    return (seam_sweeper){take_value, core};
}

seam_draft seam_fill_in(seam_core *core, seam_draft draft)
{
    for (size_t i = 0; i < MOST_FILLED && !core->over; i++) {
        const seam_sites sites =
            seam_sites_of(draft.arena, &draft.conversation.steps[draft.position], 1);
        if (i >= sites.count)
            break;
        const seam_site *site = &sites.items[i];
        if (site->value || !site->field || site->field->off_schema || site->field->in_union)
            continue;
        seam_draft fuller = draft;
        const seam_value *value = seam_draft_value(&fuller, site->shape, site->method, site->name);
        if (!seam_site_takes(site, value))
            continue;
        fuller.conversation =
            seam_conversation_replace(draft.arena, fuller.conversation, fuller.position,
                                      seam_sites_set(draft.arena, &sites, i, value));
        const seam_attempt attempt = seam_core_attempt(core, &fuller.conversation);
        if (attempt.play && attempt.last == SEAM_OUTCOME_OK) {
            seam_core_adopt(core, &fuller.conversation, attempt.play);
            draft = fuller;
        }
    }
    return draft;
}
