#include "os/conversations.h"

#include <errno.h>

/* A folder of findings holds these beside each conversation. */
static bool is_conversation(const char *path)
{
    const char *name = strrchr(path, '/') + 1, *extension = strrchr(name, '.');
    return !extension || strcmp(extension, ".seam") == 0;
}

bool seam_list_conversations(seam_arena *arena, const char *path, seam_paths *paths,
                             seam_error *err)
{
    if (!seam_path_exists(path))
        return SEAM_FAIL(err, "cannot read %s: %s", path, strerror(errno));
    if (!seam_path_is_folder(path)) {
        SEAM_PUSH(arena, paths->items, paths->count, path);
        return true;
    }
    seam_paths files = {0};
    if (!seam_folder_list(arena, path, &files, err))
        return false;
    for (size_t i = 0; i < files.count; i++)
        if (is_conversation(files.items[i]))
            SEAM_PUSH(arena, paths->items, paths->count, files.items[i]);
    return true;
}

bool seam_find_conversations(seam_arena *arena, const char *path, seam_paths *paths,
                             seam_error *err)
{
    const size_t before = paths->count;
    return seam_list_conversations(arena, path, paths, err) &&
           (paths->count > before || SEAM_FAIL(err, "%s holds no conversation (*.seam)", path));
}
