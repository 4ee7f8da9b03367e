/* bare-client FILE COMMAND...: the least that a JSON-RPC client can do. Each line of FILE is the
 * number of lines to wait for, a space, and a request. Prints the CPU seconds that this program and
 * the server took over them, the server's start and exit left out. */
#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    pid_t pid;
    int to, from;
} server;

static server start(char **command)
{
    int input[2], output[2];
    if (pipe2(input, O_CLOEXEC) != 0 || pipe2(output, O_CLOEXEC) != 0)
        err(2, "pipe");
    server s = {.to = input[1], .from = output[0]};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    if (posix_spawn(&s.pid, command[0], &actions, NULL, command, environ) != 0)
        errx(2, "cannot run %s", command[0]);
    posix_spawn_file_actions_destroy(&actions);
    close(input[0]);
    close(output[1]);
    return s;
}

static void call(server s, const char *request, size_t size, long lines)
{
    static char reply[65536];
    if (write(s.to, request, size) != (ssize_t)size)
        err(2, "write");
    while (lines > 0) {
        const ssize_t got = read(s.from, reply, sizeof reply);
        if (got <= 0)
            errx(2, "the server has gone");
        for (const char *at = reply; (at = memchr(at, '\n', (size_t)(reply + got - at))); at++)
            lines--;
    }
}

static double cpu_seconds(pid_t pid)
{
    clockid_t clock;
    struct timespec time;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &time) != 0)
        errx(2, "cannot read a CPU clock");
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char **argv)
{
    static const char greeting[] = "{\"jsonrpc\":\"2.0\",\"id\":0,\"method\":\"none\"}\n";
    if (argc < 3)
        errx(2, "usage: bare-client FILE COMMAND...");
    struct stat file;
    const int fd = open(argv[1], O_RDONLY | O_CLOEXEC);
    if (fd < 0 || fstat(fd, &file) != 0)
        err(2, "%s", argv[1]);
    char *at = mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fd, 0);
    if (at == MAP_FAILED || at[file.st_size - 1] != '\n')
        errx(2, "%s: it must hold whole lines", argv[1]);

    const server s = start(argv + 2);
    call(s, greeting, sizeof greeting - 1, 1);
    const double before = cpu_seconds(0) + cpu_seconds(s.pid);
    for (const char *end = at + file.st_size; at < end;) {
        char *space;
        const long lines = strtol(at, &space, 10);
        at = (char *)rawmemchr(space, '\n') + 1;
        call(s, space + 1, (size_t)(at - space - 1), lines);
    }
    printf("%f\n", cpu_seconds(0) + cpu_seconds(s.pid) - before);
    close(s.to);
    waitpid(s.pid, NULL, 0);
    return 0;
}
