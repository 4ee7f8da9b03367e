#include "target/npm.h"

#include "os/files.h"
#include "target/copy.h"

#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

const char *const *seam_npm_defaults(seam_arena *arena, const seam_command *command,
                                     const seam_sandbox *sandbox)
{
    const char **all = NULL;
    size_t count = 0;
    if (sandbox->rules >= 0) {
        SEAM_PUSH(arena, all, count,
                  seam_arena_printf(arena, "npm_config_logs_dir=%s", command->dir));
        SEAM_PUSH(arena, all, count, "npm_config_update_notifier=false");
    }
    /* Else npx keeps asking the registry about a package that it has. */
    if (sandbox->network.helper.pid != 0)
        SEAM_PUSH(arena, all, count, "npm_config_offline=true");
    SEAM_PUSH(arena, all, count, NULL);
    return all;
}

static bool names_npx(const seam_command *command)
{
    for (const char *const *word = command->words; *word; word++)
        if (strstr(*word, "npx"))
            return true;
    return false;
}

static const char *users_cache(seam_arena *arena)
{
    const char *chosen = getenv("npm_config_cache"), *home = getenv("HOME");
    chosen = chosen ? chosen : getenv("NPM_CONFIG_CACHE");
    return chosen ? chosen : seam_arena_printf(arena, "%s/.npm", home ? home : "");
}

/* Whether a package.json lists a word of the command, which may end in @VERSION. */
static bool lists_a_word(seam_arena *arena, const char *path, const seam_command *command)
{
    seam_bytes text;
    if (!seam_file_read(arena, path, &text, &(seam_error){0}))
        return false;
    for (const char *const *word = command->words; *word; word++) {
        const char *name = strchr(*word, '=') ? strchr(*word, '=') + 1 : *word;
        const int length = *name ? (int)strcspn(name + 1, "@") + 1 : 0;
        if (strstr(text.data, seam_arena_printf(arena, "\"%.*s\":", length, name)))
            return true;
    }
    return false;
}

/* A failure is left for npx to explain. */
static bool copy_part(seam_arena *arena, const char *cache, const char *mirror, const char *part)
{
    seam_error ignored;
    const char *copy = seam_arena_printf(arena, "%s/%s", mirror, part);
    return seam_folder_make(copy, &ignored) &&
           seam_folder_copy(seam_arena_printf(arena, "%s/%s", cache, part), copy, &ignored);
}

static bool copy_packages(seam_arena *arena, const char *cache, const char *mirror,
                          const seam_command *command)
{
    glob_t found;
    if (glob(seam_arena_printf(arena, "%s/_npx/*/package.json", cache), 0, NULL, &found) != 0)
        return false;
    bool copied = false;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char *path = found.gl_pathv[i];
        if (!lists_a_word(arena, path, command))
            continue;
        *strrchr(path, '/') = '\0';
        copied |= copy_part(arena, cache, mirror, path + strlen(cache) + 1);
    }
    globfree(&found);
    return copied;
}

const char *seam_npm_mirror_cache(seam_arena *arena, const seam_command *command,
                                  const seam_sandbox *sandbox)
{
    if (sandbox->rules < 0 || sandbox->network.helper.pid == 0 || !names_npx(command))
        return NULL;
    const char *cache = users_cache(arena);
    const char *mirror = seam_arena_printf(arena, "%s/npm", command->scratch);
    const bool made = *cache == '/' && copy_packages(arena, cache, mirror, command) &&
                      copy_part(arena, cache, mirror, "_cacache/index-v5") &&
                      symlink(seam_arena_printf(arena, "%s/_cacache/content-v2", cache),
                              seam_arena_printf(arena, "%s/_cacache/content-v2", mirror)) == 0;
    return made ? seam_arena_printf(arena, "npm_config_cache=%s", mirror) : NULL;
}
