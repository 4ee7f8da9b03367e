#include "os/tool.h"

#include <errno.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static seam_bytes contents_of(seam_arena *arena, int fd)
{
    const off_t end = lseek(fd, 0, SEEK_END);
    const size_t size = end > 0 ? (size_t)end : 0;
    char *data = seam_arena_alloc(arena, size + 1, 1);
    const ssize_t got = pread(fd, data, size, 0);
    return (seam_bytes){data, got > 0 ? (size_t)got : 0};
}

/* Returns an errno value, or 0. */
static int spawn_and_wait(const char *const *argv, const int streams[3], int *status)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    pid_t pid;
    const int failure = posix_spawnp(&pid, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        return failure;
    return TEMP_FAILURE_RETRY(waitpid(pid, status, 0)) < 0 ? errno : 0;
}

bool seam_tool_run(seam_arena *arena, const char *const *argv, seam_bytes input,
                   seam_tool_result *result, seam_error *err)
{
    /* Files in memory, unlike pipes, need nobody to drain them. */
    int streams[3];
    int failure = 0;
    for (int i = 0; i < 3; i++) {
        streams[i] = memfd_create("seam-tool", MFD_CLOEXEC);
        if (streams[i] < 0)
            failure = errno;
    }
    if (!failure && input.size > 0 && pwrite(streams[0], input.data, input.size, 0) < 0)
        failure = errno;
    int status = 0;
    if (!failure)
        failure = spawn_and_wait(argv, streams, &status);
    if (!failure)
        *result = (seam_tool_result){.succeeded = status == 0,
                                     .out = contents_of(arena, streams[1]),
                                     .diagnostics = contents_of(arena, streams[2])};
    for (int i = 0; i < 3; i++)
        close(streams[i]);
    return !failure || SEAM_FAIL(err, "cannot run %s: %s", argv[0], strerror(failure));
}
