#include "engine/harness.h"

#include "os/files.h"

#include <limits.h>
#include <unistd.h>

void seam_harness_config(seam_harness *harness, const char *path)
{
    harness->config = path ? seam_arena_copy(&harness->arena, seam_bytes_of(path)).data : NULL;
}

void seam_harness_function(seam_harness *harness,
                           void (*handle)(const char *request, size_t size, seam_reply *reply))
{
    harness->handle = handle;
}

void seam_harness_socket(seam_harness *harness, void (*run)(int socket))
{
    harness->run = run;
}

void seam_harness_reset(seam_harness *harness, void (*reset)(void))
{
    harness->reset = reset;
}

static const char *beside_executable(seam_arena *arena, const char *path)
{
    char self[PATH_MAX] = "";
    const char *end =
        readlink("/proc/self/exe", self, sizeof self - 1) > 0 ? strrchr(self, '/') : NULL;
    const char *slash = strrchr(path, '/');
    return end ? seam_arena_printf(arena, "%.*s/%s", (int)(end - self), self,
                                   slash ? slash + 1 : path)
               : path;
}

bool seam_harness_load(seam_harness *harness, seam_error *err)
{
    *harness = (seam_harness){0};
    seam_setup(harness);
    if (!harness->config)
        return SEAM_FAIL(err, "seam_setup must name a Lua file with seam_harness_config");
    if (!harness->handle == !harness->run)
        return SEAM_FAIL(
            err, "seam_setup must call either seam_harness_function or seam_harness_socket");
    const char *beside = beside_executable(&harness->arena, harness->config);
    if (seam_path_exists(beside))
        harness->config = beside;
    return seam_path_exists(harness->config) ||
           SEAM_FAIL(err, "cannot find the configuration: there is neither %s nor %s", beside,
                     harness->config);
}
