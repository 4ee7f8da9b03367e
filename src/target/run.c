#include "target/run.h"

#include "os/clock.h"
#include "target/copy.h"
#include "target/proc.h"

#include <errno.h>

static bool launch_through_keeper(seam_run *run, seam_launch launch, int coverage_fd,
                                  seam_error *err)
{
    launch.fds[SEAM_SLOT_COVERAGE] = coverage_fd;
    launch.fds[SEAM_SLOT_RULES] = run->sandbox.rules;
    if (launch.fds[SEAM_SLOT_STDOUT] < 0)
        launch.fds[SEAM_SLOT_STDOUT] = launch.fds[SEAM_SLOT_STDERR];
    const pid_t first = seam_keeper_launch(&run->keeper, &launch);
    const char *program = run->command.words[0];
    if (first == -ENOENT && !strchr(program, '/'))
        return SEAM_FAIL(err,
                         "cannot run %s: not found on PATH; for a file in this folder, use ./%s",
                         program, program);
    if (first < 0)
        return SEAM_FAIL(err, "cannot run %s: %s", program,
                         first == -EACCES ? "it is not an executable file" : strerror(-first));
    seam_watch_begin(&run->watch, run->keeper.pid, first);
    return true;
}

bool seam_run_launch(seam_run *run, int coverage_fd, seam_error *err)
{
    run->exit = (seam_exit){.client = run->options.client};
    run->has_read = false;
    run->launched_at = run->memory_checked_at = seam_clock_now();
    seam_launch launch = {0};
    for (size_t slot = 0; slot < SEAM_SLOT_COUNT; slot++)
        launch.fds[slot] = -1;
    run->running = seam_command_clear_scratch(&run->command, err) &&
                   (!run->options.prepared ||
                    seam_folder_copy(run->options.prepared, run->command.dir, err)) &&
                   seam_link_prepare(&run->link, &launch, err) &&
                   seam_output_open(&run->output, &launch.fds[SEAM_SLOT_STDERR], err) &&
                   seam_receipt_file_open(&run->receipts, &launch.fds[SEAM_SLOT_RECEIPTS], err) &&
                   launch_through_keeper(run, launch, coverage_fd, err);
    for (size_t slot = 0; slot < SEAM_SLOT_COUNT; slot++)
        seam_fd_close(&launch.fds[slot]);
    return run->running;
}

void seam_run_collect(seam_run *run)
{
    run->exit.status = seam_keeper_collect(&run->keeper);
    run->exit.over = true;
    run->running = false;
    seam_watch_end(&run->watch);
    seam_output_finish(&run->output);
}

void seam_run_kill(seam_run *run)
{
    if (!run->running)
        return;
    run->exit.killed = true;
    seam_keeper_kill(&run->keeper);
    seam_run_collect(run);
}

void seam_run_check_memory(seam_run *run)
{
    run->memory_checked_at = seam_clock_now();
    const uint64_t limit = run->options.max_rss;
    if (limit == 0 || !run->running || seam_watch_peak_memory(&run->watch) <= limit)
        return;
    run->exit.passed_limit = limit;
    seam_run_kill(run);
}
