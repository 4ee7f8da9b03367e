#include "config/launch.h"

#include "target/process.h"

/* The same words, ending with NULL. */
static const char *const *terminated(seam_arena *arena, const seam_words *words)
{
    const char **list = seam_arena_alloc(arena, words->count + 1, sizeof *list);
    for (size_t i = 0; i < words->count; i++)
        list[i] = words->items[i];
    return list;
}

static seam_sandbox_options sandbox_of(const seam_settings *settings)
{
    return (seam_sandbox_options){.off = settings->no_sandbox,
                                  .allow_net = settings->allow_net,
                                  .writable = settings->allow_write.items,
                                  .writable_count = settings->allow_write.count};
}

seam_sandbox_gaps seam_launch_gaps(const seam_settings *settings)
{
    const seam_sandbox_options sandbox = sandbox_of(settings);
    return seam_sandbox_find_gaps(&sandbox);
}

seam_target *seam_launch_target(const seam_settings *settings, const seam_words *command,
                                const volatile sig_atomic_t *interrupted, seam_error *err)
{
    seam_arena arena = {0};
    const seam_process_options options = {
        .command = terminated(&arena, command),
        .client = settings->client,
        .start_timeout = (int64_t)settings->start_timeout.value,
        .max_rss = settings->max_rss.value,
        .interrupted = interrupted,
        .sandbox = sandbox_of(settings),
        .http = {.path = settings->framing && strcmp(settings->framing, "http") == 0 ? "/" : NULL},
    };
    seam_target *target = seam_process_target(&options, err);
    seam_arena_free(&arena);
    return target;
}
