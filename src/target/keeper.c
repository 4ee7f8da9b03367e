#include "target/keeper.h"

#include "os/files.h"
#include "target/proc.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* Seam sends requests, a launch with its descriptors attached. The keeper first tells whether it
 * is ready, as an errno value. It answers a launch with the process id, and tells the status when
 * that run is over. */
typedef struct {
    enum { KILL, LAUNCH } verb;
    seam_launch launch;
} request;

typedef struct {
    const seam_command *command;
    const seam_network *network;
} charge;

enum { CHANNEL = SEAM_HELPER_CHANNEL };
_Static_assert(CHANNEL >= (int)SEAM_LINK_FD, "what the keeper receives must suit seam_spawn");

/* False when Seam has gone. */
static bool receive_request(request *into)
{
    int fds[SEAM_HELPER_MOST_FDS];
    const int count = seam_helper_receive(CHANNEL, into, sizeof *into, fds);
    for (int slot = 0, next = 0; next < count && slot < SEAM_SLOT_COUNT; slot++)
        if (into->launch.fds[slot] >= 0)
            into->launch.fds[slot] = fds[next++];
    return count >= 0;
}

/* Returns the status of `first`, which has not been reaped yet, so its group id is still ours. */
static int end_run(pid_t first)
{
    kill(-first, SIGKILL);
    int first_status = 0;
    for (;;) {
        /* Each death hands us the children of the dead, those that left the group among them. */
        seam_proc_text children;
        const char *rest = seam_proc_read(getpid(), getpid(), "children", &children);
        for (pid_t child; (child = seam_proc_next_child(&rest));)
            kill(child, SIGKILL);
        int status;
        pid_t dead = waitpid(-1, &status, __WALL);
        for (; dead > 0; dead = waitpid(-1, &status, __WALL | WNOHANG))
            if (dead == first)
                first_status = status;
        if (dead < 0)
            return first_status;
    }
}

/* Reaps the orphans that have died, but not `first`. */
static bool has_died(pid_t first)
{
    for (;;) {
        siginfo_t dead = {0};
        if (waitid(P_ALL, 0, &dead, WEXITED | WNOHANG | WNOWAIT | __WALL) != 0 || dead.si_pid == 0)
            return false;
        if (dead.si_pid == first)
            return true;
        waitpid(dead.si_pid, NULL, __WALL);
    }
}

/* Until `first` dies, or Seam asks for that or goes. */
static void await_end(pid_t first, int deaths)
{
    struct pollfd events[] = {{.fd = CHANNEL, .events = POLLIN}, {.fd = deaths, .events = POLLIN}};
    while (!has_died(first) && !events[0].revents) {
        poll(events, SEAM_COUNT(events), -1);
        struct signalfd_siginfo death;
        while (read(deaths, &death, sizeof death) > 0)
            continue;
    }
}

static void serve(const seam_command *command)
{
    sigset_t child_signal;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    const int deaths = signalfd(-1, &child_signal, SFD_CLOEXEC | SFD_NONBLOCK);
    for (request next; receive_request(&next);) {
        if (next.verb == KILL)
            continue; /* its arrival has ended the run already */
        const pid_t first = seam_spawn(command, &next.launch);
        for (size_t slot = 0; slot < SEAM_SLOT_COUNT; slot++)
            seam_fd_close(&next.launch.fds[slot]);
        seam_helper_tell(CHANNEL, first);
        if (first > 0) {
            await_end(first, deaths);
            seam_helper_tell(CHANNEL, end_run(first));
        }
    }
}

static void keep(const void *context)
{
    const charge *of = context;
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const bool joined = seam_network_join(of->network);
    seam_helper_tell(CHANNEL, joined ? 0 : errno);
    if (joined)
        serve(of->command);
    seam_folder_remove(of->command->scratch);
}

bool seam_keeper_open(seam_keeper *keeper, const seam_command *command, const seam_network *network,
                      seam_error *err)
{
    int children = seam_proc_open(getpid(), getpid(), "children");
    if (children < 0)
        return SEAM_FAIL(err, "cannot follow a target's processes: /proc/PID/task/TID/children: %s",
                         strerror(errno));
    seam_fd_close(&children);
    if (!seam_helper_start(keeper, "keeper", keep, &(charge){command, network}, err))
        return false;
    const int cause = seam_helper_hear(keeper->channel, EPIPE);
    return cause == 0 ||
           SEAM_FAIL(err, "cannot enter the private network: %s; --allow-net does without it",
                     strerror(cause));
}

pid_t seam_keeper_launch(const seam_keeper *keeper, const seam_launch *launch)
{
    int fds[SEAM_SLOT_COUNT];
    size_t count = 0;
    for (size_t slot = 0; slot < SEAM_SLOT_COUNT; slot++)
        if (launch->fds[slot] >= 0)
            fds[count++] = launch->fds[slot];
    const request next = {LAUNCH, *launch};
    if (!seam_helper_send(keeper->channel, &next, sizeof next, fds, count))
        return -errno;
    return seam_helper_hear(keeper->channel, -EPIPE);
}

void seam_keeper_kill(const seam_keeper *keeper)
{
    seam_helper_send(keeper->channel, &(request){.verb = KILL}, sizeof(request), NULL, 0);
}

int seam_keeper_collect(const seam_keeper *keeper)
{
    return seam_helper_hear(keeper->channel, W_EXITCODE(0, SIGKILL));
}

void seam_keeper_close(seam_keeper *keeper)
{
    seam_helper_close(keeper);
}
