#include "target/environment.h"

#include "base/buffer.h"

#include <stdlib.h>
#include <unistd.h>

enum { ASAN = 1, LSAN = 2, MSAN = 4, TSAN = 8, UBSAN = 16, EVERY = 31 };

static const char *const variables[] = {"ASAN_OPTIONS", "LSAN_OPTIONS", "MSAN_OPTIONS",
                                        "TSAN_OPTIONS", "UBSAN_OPTIONS"};

static const struct option {
    unsigned sanitizers;
    enum { DEFAULT, REQUIRED } force;
    const char *name, *value;
    const char *unless; /* a default also gives way when the user sets this other option */
} options[] = {
    /* Seam symbolizes afterwards, and only what is new. TSan's bare frames lack the module's path,
     * and suppressions match on names. */
    {EVERY & ~TSAN, DEFAULT, "symbolize", "0", "suppressions"},
    {EVERY, DEFAULT, "handle_abort", "1", NULL},
    {EVERY, DEFAULT, "handle_sigill", "1", NULL},
    {EVERY, DEFAULT, "allocator_may_return_null", "1", NULL},
    {ASAN, DEFAULT, "quarantine_size_mb", "16", NULL},
    {ASAN, DEFAULT, "malloc_context_size", "16", NULL},
    {ASAN, DEFAULT, "print_legend", "0", NULL},
    {UBSAN, DEFAULT, "print_stacktrace", "1", NULL},
    {EVERY & ~LSAN, REQUIRED, "halt_on_error", "1", NULL},
    {EVERY, REQUIRED, "log_path", "stderr", NULL},
    {EVERY, REQUIRED, "color", "never", NULL},
    {EVERY, REQUIRED, "stack_trace_format", "DEFAULT", NULL},
};

/* In any of the variables: ASan reads LSan's and UBSan's after its own, and the last word wins. */
static bool user_sets(const char *name)
{
    for (size_t i = 0; name && i < SEAM_COUNT(variables); i++) {
        const char *text = getenv(variables[i]);
        for (const char *at = text; at && (at = strstr(at, name)); at++)
            if ((at == text || strchr(":, \t\n", at[-1])) && at[strlen(name)] == '=')
                return true;
    }
    return false;
}

static const char *sanitizer_setting(seam_arena *arena, size_t sanitizer)
{
    const char *own = getenv(variables[sanitizer]);
    seam_buffer out = {0};
    seam_buffer_printf(&out, "%s=%s", variables[sanitizer], own ? own : "");
    for (const struct option *option = options; option < options + SEAM_COUNT(options); option++)
        if ((option->sanitizers >> sanitizer & 1) &&
            (option->force == REQUIRED || !(user_sets(option->name) || user_sets(option->unless))))
            seam_buffer_printf(&out, ":%s=%s", option->name, option->value);
    return seam_buffer_finish(&out, arena).data;
}

static bool is_among(const char *setting, const char *const *settings, size_t count)
{
    const size_t length = strcspn(setting, "=") + 1;
    for (size_t i = 0; i < count; i++)
        if (strncmp(setting, settings[i], length) == 0)
            return true;
    return false;
}

const char *const *seam_environment_build(seam_arena *arena, const char *const *settings,
                                          const char *const *defaults)
{
    const char **all = NULL;
    size_t count = 0;
    for (; *settings; settings++)
        SEAM_PUSH(arena, all, count, *settings);
    for (size_t i = 0; i < SEAM_COUNT(variables); i++)
        SEAM_PUSH(arena, all, count, sanitizer_setting(arena, i));
    const size_t ours = count;
    for (char **inherited = environ; *inherited; inherited++)
        if (!is_among(*inherited, all, ours))
            SEAM_PUSH(arena, all, count, *inherited);
    for (; *defaults; defaults++)
        if (!is_among(*defaults, all, count))
            SEAM_PUSH(arena, all, count, *defaults);
    SEAM_PUSH(arena, all, count, NULL);
    return all;
}
