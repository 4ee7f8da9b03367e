#include "cli/invocation.h"

#include "campaign/campaign.h"
#include "report/json.h"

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

static bool has_succeeded(const seam_summary *summary, const seam_method *method)
{
    for (size_t i = 0; i < summary->method_count; i++)
        if (summary->methods[i].in_scope && strcmp(summary->methods[i].name, method->name) == 0)
            return summary->methods[i].accepted > 0;
    return true;
}

/* A run that exercised nothing has shown nothing, and must not pass for a clean one. */
static int status_of(const seam_rig *rig, const seam_summary *summary, seam_error *err)
{
    if (summary->findings.count > 0)
        return SEAM_EXIT_FINDINGS;
    for (size_t i = 0; i < rig->schema->method_count; i++) {
        const seam_method *method = rig->schema->methods[i];
        if (method->must_succeed && !has_succeeded(summary, method)) {
            seam_error_set(err, "%s is listed under must_succeed, and never did", method->name);
            return SEAM_EXIT_TROUBLE;
        }
    }
    if (seam_summary_succeeded(summary) > 0)
        return SEAM_EXIT_CLEAN;
    if (*rig->interrupted || summary->conversations == 0)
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
    seam_summary summary = {0};
    const bool finished = seam_campaign_run(rig, &invocation->terminal, invocation->replay,
                                            choose_seed(rig->settings), &summary, err);
    if (finished || summary.conversations > 0) {
        seam_terminal_conclusion(&invocation->terminal, &summary);
        seam_invocation_print_summary(invocation, &summary);
    }
    const int status = finished ? status_of(rig, &summary, err) : SEAM_EXIT_TROUBLE;
    seam_summary_free(&summary);
    return status;
}
