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
    };
    seam_target *target = seam_process_target(&options, err);
    seam_arena_free(&arena);
    return target;
}
