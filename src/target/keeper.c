#include "target/keeper.h"

#include "os/files.h"
#include "target/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Seam sends requests, a launch with its descriptors attached. The keeper answers a launch with one
 * int, the process id, and sends one more, the status, when that run is over. */
typedef struct {
    enum { KILL, LAUNCH } verb;
    seam_launch launch;
} request;

typedef union {
    struct cmsghdr header;
    char room[CMSG_SPACE(SEAM_SLOT_COUNT * sizeof(int))];
} attachment;

/* In the keeper. With every number up to this one taken, what it receives suits seam_spawn. */
enum { CHANNEL = SEAM_LINK_FD };

static void answer(int value)
{
    send(CHANNEL, &value, sizeof value, MSG_NOSIGNAL);
}

/* False when Seam has gone. */
static bool receive_request(request *into)
{
    attachment attached = {.room = {0}};
    struct iovec body = {into, sizeof *into};
    struct msghdr message = {.msg_iov = &body,
                             .msg_iovlen = 1,
                             .msg_control = &attached,
                             .msg_controllen = sizeof attached};
    if (recvmsg(CHANNEL, &message, MSG_CMSG_CLOEXEC) != sizeof *into)
        return false;
    const unsigned char *next = CMSG_DATA(&attached.header);
    for (size_t slot = 0; into->verb == LAUNCH && slot < SEAM_SLOT_COUNT; slot++) {
        if (into->launch.fds[slot] < 0)
            continue;
        memcpy(&into->launch.fds[slot], next, sizeof(int));
        next += sizeof(int);
    }
    return true;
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
        answer(first);
        if (first > 0) {
            await_end(first, deaths);
            answer(end_run(first));
        }
    }
}

/* Leaves Seam's signals, process group, name and files, so that what ends Seam spares the keeper
 * and nobody waits for a pipe that it holds. */
static void detach(int channel)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    signal(SIGCHLD, SIG_DFL);
    setpgid(0, 0);
    prctl(PR_SET_NAME, "keeper");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    dup2(channel, CHANNEL);
    fcntl(CHANNEL, F_SETFD, FD_CLOEXEC);
    const int nothing = open("/dev/null", O_RDWR);
    for (int fd = 0; fd < CHANNEL; fd++)
        dup2(nothing, fd);
    closefrom(CHANNEL + 1);
}

bool seam_keeper_open(seam_keeper *keeper, const seam_command *command, seam_error *err)
{
    int children = seam_proc_open(getpid(), getpid(), "children");
    if (children < 0)
        return SEAM_FAIL(err, "cannot follow a target's processes: /proc/PID/task/TID/children: %s",
                         strerror(errno));
    seam_fd_close(&children);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return SEAM_FAIL(err, "cannot make a socket: %s", strerror(errno));
    const pid_t pid = fork();
    if (pid == 0) {
        detach(ends[1]);
        serve(command);
        seam_folder_remove(command->scratch);
        _exit(0);
    }
    if (pid < 0) {
        seam_error_set(err, "cannot start a process: %s", strerror(errno));
        seam_fd_close(&ends[0]);
    }
    close(ends[1]);
    *keeper = (seam_keeper){pid, ends[0]};
    return pid > 0;
}

static int await_answer(const seam_keeper *keeper, int if_gone)
{
    int value;
    const ssize_t got = TEMP_FAILURE_RETRY(recv(keeper->channel, &value, sizeof value, 0));
    return got == sizeof value ? value : if_gone;
}

pid_t seam_keeper_launch(const seam_keeper *keeper, const seam_launch *launch)
{
    attachment attached = {.room = {0}};
    size_t size = 0;
    for (size_t slot = 0; slot < SEAM_SLOT_COUNT; slot++) {
        if (launch->fds[slot] < 0)
            continue;
        memcpy(CMSG_DATA(&attached.header) + size, &launch->fds[slot], sizeof(int));
        size += sizeof(int);
    }
    attached.header.cmsg_len = CMSG_LEN(size);
    attached.header.cmsg_level = SOL_SOCKET;
    attached.header.cmsg_type = SCM_RIGHTS;
    request next = {LAUNCH, *launch};
    struct iovec body = {&next, sizeof next};
    const struct msghdr message = {.msg_iov = &body,
                                   .msg_iovlen = 1,
                                   .msg_control = &attached,
                                   .msg_controllen = CMSG_SPACE(size)};
    if (sendmsg(keeper->channel, &message, MSG_NOSIGNAL) < 0)
        return -errno;
    return await_answer(keeper, -EPIPE);
}

void seam_keeper_kill(const seam_keeper *keeper)
{
    send(keeper->channel, &(request){.verb = KILL}, sizeof(request), MSG_NOSIGNAL);
}

int seam_keeper_collect(const seam_keeper *keeper)
{
    return await_answer(keeper, W_EXITCODE(0, SIGKILL));
}

void seam_keeper_close(seam_keeper *keeper)
{
    shutdown(keeper->channel, SHUT_WR); /* a fork of Seam's may hold a copy */
    TEMP_FAILURE_RETRY(waitpid(keeper->pid, NULL, 0));
    seam_fd_close(&keeper->channel);
}
