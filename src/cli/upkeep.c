/* `seam merge`, `seam status` and `seam report`: the commands that look after an output folder. */
#include "cli/invocation.h"

#include "campaign/reduce.h"
#include "campaign/roster.h"
#include "report/json.h"
#include "target/core.h"
#include "json/write.h"

int seam_command_merge(seam_invocation *invocation, seam_error *err)
{
    seam_reduction result;
    seam_share_core();
    if (!seam_rig_attach(&invocation->rig, err) ||
        !seam_reduce(&invocation->rig, &invocation->terminal, invocation->operands, &result, err))
        return SEAM_EXIT_TROUBLE;
    seam_terminal_result(
        &invocation->terminal, "seam: kept %zu of %zu conversation%s in %s/corpus, with %zu edges",
        result.kept, result.read, seam_plural(result.read), invocation->settings.out, result.edges);
    if (invocation->settings.json) {
        seam_json_object object = seam_json_object_new(&invocation->arena);
        seam_buffer json = {0};
        seam_json_put_count(&object, "conversations", result.read);
        seam_json_put_count(&object, "corpus", result.kept);
        seam_json_put_count(&object, "edges", result.edges);
        seam_json_write_pretty(&json, object.record);
        fputs(seam_buffer_finish(&json, &invocation->arena).data, stdout);
    }
    return SEAM_EXIT_CLEAN;
}

static int look_at_campaign(seam_invocation *invocation, bool publish, seam_error *err)
{
    const char *out =
        invocation->operands.count ? invocation->operands.items[0] : invocation->settings.out;
    seam_summary total = {0};
    bool ok = seam_roster_add_all(out, &total, err) &&
              (total.workers > 0 || SEAM_FAIL(err, "there is no campaign in %s", out));
    if (ok && publish) {
        seam_summary_free(&total);
        total = (seam_summary){0};
        ok = seam_roster_publish(out, &total, err);
    }
    if (ok) {
        seam_terminal_campaign(&invocation->terminal, &total, out);
        if (publish)
            seam_terminal_result(&invocation->terminal,
                                 "seam: wrote %s/report.html, junit.xml, findings.sarif and "
                                 "summary.json",
                                 out);
        seam_invocation_print_summary(invocation, &total);
    }
    const int status = total.findings.count > 0 ? SEAM_EXIT_FINDINGS : SEAM_EXIT_CLEAN;
    seam_summary_free(&total);
    return ok ? status : SEAM_EXIT_TROUBLE;
}

int seam_command_status(seam_invocation *invocation, seam_error *err)
{
    return look_at_campaign(invocation, false, err);
}

int seam_command_report(seam_invocation *invocation, seam_error *err)
{
    return look_at_campaign(invocation, true, err);
}
