#include "cli/invocation.h"

#include "campaign/campaign.h"
#include "report/json.h"
#include "target/core.h"

#include <sys/random.h>

void seam_invocation_print_summary(const seam_invocation *invocation, const seam_summary *summary)
{
    if (!invocation->settings.json)
        return;
    seam_buffer json = {0};
    seam_report_summary_json(&json, summary);
    fwrite(json.data, 1, json.size, stdout);
    seam_buffer_free(&json);
}

static uint64_t choose_seed(const seam_settings *settings)
{
    /* Short enough to retype, and exact in any JSON reader. */
    uint32_t seed = 0;
    if (settings->seed.given || getrandom(&seed, sizeof seed, 0) < 0)
        return settings->seed.value;
    return seed;
}

/* A run that exercised nothing has shown nothing, and must not pass for a clean one. */
static int status_of(const seam_schema *schema, const seam_summary *summary, bool cut_short,
                     seam_error *err)
{
    if (summary->findings.count > 0)
        return SEAM_EXIT_FINDINGS;
    for (size_t i = 0; i < summary->method_count; i++) {
        const seam_method_tally *tally = &summary->methods[i];
        if (schema->methods[i]->must_succeed && tally->in_scope && tally->accepted == 0) {
            seam_error_set(err, "%s is listed under must_succeed, and never did", tally->name);
            return SEAM_EXIT_TROUBLE;
        }
    }
    if (seam_summary_succeeded(summary) > 0)
        return SEAM_EXIT_CLEAN;
    if (cut_short)
        seam_error_set(err, "stopped before any call had succeeded");
    else
        seam_error_set(err,
                       "no call ever succeeded, so nothing was tested. Is this the target's schema "
                       "and root? 'seam replay --trace' on the corpus shows its answers");
    return SEAM_EXIT_TROUBLE;
}

int seam_command_run(seam_invocation *invocation, seam_error *err)
{
    seam_rig *rig = &invocation->rig;
    seam_share_core();
    if (!seam_rig_attach(rig, err))
        return SEAM_EXIT_TROUBLE;
    seam_summary summary;
    seam_summary_init(&summary, rig->schema);
    summary.seed = choose_seed(rig->settings);
    const bool finished =
        seam_campaign_run(rig, &invocation->terminal, invocation->replay, &summary, err);
    if (finished || summary.conversations > 0) {
        seam_terminal_conclusion(&invocation->terminal, &summary);
        seam_invocation_print_summary(invocation, &summary);
    }
    const int status = finished ? status_of(rig->schema, &summary,
                                            *rig->interrupted || summary.conversations == 0, err)
                                : SEAM_EXIT_TROUBLE;
    seam_summary_free(&summary);
    return status;
}
