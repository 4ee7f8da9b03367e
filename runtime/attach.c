/* Finding Seam's shared memory. */
#include "runtime.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static const uint32_t never = 0;

seam_shared *seam_rt_shared;
int seam_rt_fd = -1;
const volatile uint32_t *seam_rt_tracing = &never;

static seam_shared *map_shared(int fd)
{
    /* A launcher may have closed the descriptor, and another file taken its number. */
    uint64_t magic;
    if (pread(fd, &magic, sizeof magic, 0) != sizeof magic || magic != SEAM_SHARED_MAGIC)
        return NULL;
    void *memory = mmap(NULL, sizeof(seam_shared), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

bool seam_rt_attach(void)
{
    static bool tried;
    if (tried)
        return seam_rt_shared != NULL;
    tried = true;
    const char *number = getenv(SEAM_SHARED_VARIABLE);
    if (!number)
        return false;
    const int saved_errno = errno;
    seam_rt_fd = (int)strtol(number, NULL, 10);
    seam_rt_shared = map_shared(seam_rt_fd);
    if (seam_rt_shared) {
        seam_rt_shared->pid = getpid();
        seam_rt_find_segments();
        seam_rt_await_comparison();
        seam_rt_catch_signals();
    }
    errno = saved_errno;
    return seam_rt_shared != NULL;
}

void seam_rt_note(uint32_t met)
{
    __atomic_fetch_or(&seam_rt_shared->met, met, __ATOMIC_RELAXED);
}

__attribute__((constructor(101))) static void attach_at_start(void)
{
    const int saved_errno = errno;
    if (seam_rt_attach())
        seam_rt_park();
    errno = saved_errno;
}
