#include "cli/stamped.h"

#include "base/buffer.h"
#include "os/files.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

static seam_bytes stamp(seam_arena *arena, const char *path, seam_bytes body)
{
    seam_buffer whole = {0};
    const uint64_t hash = seam_hash_bytes(body, seam_hash_bytes(seam_bytes_of(basename(path)), 0));
    seam_buffer_add(&whole, body);
    seam_buffer_printf(&whole, SEAM_STAMP_LEAD "%016" PRIx64 "\n", hash);
    return seam_buffer_finish(&whole, arena);
}

/* A checkout may have given a text file CRLF or a byte-order mark, which is no edit. */
static seam_bytes cleaned(seam_arena *arena, seam_bytes text)
{
    seam_buffer clean = {0};
    for (text = seam_bytes_skip_bom(text); text.size > 0;) {
        seam_buffer_add(&clean, seam_bytes_take_line(&text));
        seam_buffer_add_char(&clean, '\n');
    }
    return seam_buffer_finish(&clean, arena);
}

static bool is_stamped(seam_arena *arena, const char *path, seam_bytes whole)
{
    return whole.size >= SEAM_STAMP_SIZE &&
           seam_bytes_equal(
               whole, stamp(arena, path, seam_bytes_slice(whole, 0, whole.size - SEAM_STAMP_SIZE)));
}

/* False for a file of the user's, as one that cannot be read is taken to be. */
static bool read_own(seam_arena *arena, const char *path, seam_bytes *whole)
{
    seam_error ignored;
    return seam_file_read(arena, path, whole, &ignored) &&
           (is_stamped(arena, path, *whole) ||
            is_stamped(arena, path, *whole = cleaned(arena, *whole)));
}

bool seam_stamped_write(const char *path, seam_bytes body, bool *kept, seam_error *err)
{
    seam_arena arena = {0};
    seam_bytes old = {0};
    const seam_bytes whole = stamp(&arena, path, body);
    *kept = seam_path_exists(path) && !read_own(&arena, path, &old);
    const bool ok = *kept || seam_bytes_equal(old, whole) || seam_file_write(path, whole, err);
    seam_arena_free(&arena);
    return ok;
}

bool seam_stamped_remove(const char *path, seam_error *err)
{
    seam_arena arena = {0};
    seam_bytes old;
    const bool ok = !read_own(&arena, path, &old) || unlink(path) == 0 ||
                    SEAM_FAIL(err, "cannot remove %s: %s", path, strerror(errno));
    seam_arena_free(&arena);
    return ok;
}
