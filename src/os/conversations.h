/* Which files count as saved conversations. */
#ifndef SEAM_OS_CONVERSATIONS_H
#define SEAM_OS_CONVERSATIONS_H

#include "os/files.h"

/* Appends `path` or, for a folder, the files in and below it that end in .seam or have no
 * extension. */
bool seam_list_conversations(seam_arena *arena, const char *path, seam_paths *paths,
                             seam_error *err);

/* The same, but fails if a folder has none. */
bool seam_find_conversations(seam_arena *arena, const char *path, seam_paths *paths,
                             seam_error *err);

#endif
