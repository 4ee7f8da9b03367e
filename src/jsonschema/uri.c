#include "jsonschema/uri.h"

#include "base/buffer.h"

/* Each part keeps its delimiter, so one that is absent is empty. */
typedef struct {
    seam_bytes scheme, authority, path, query;
} parts;

static size_t find_any(seam_bytes text, size_t from, const char *stops)
{
    while (from < text.size && !(text.data[from] && strchr(stops, text.data[from])))
        from++;
    return from;
}

static seam_bytes take(seam_bytes *rest, size_t size)
{
    const seam_bytes taken = seam_bytes_slice(*rest, 0, size);
    *rest = seam_bytes_slice(*rest, size, rest->size);
    return taken;
}

static parts split(seam_bytes rest)
{
    parts uri = {0};
    const size_t colon = find_any(rest, 0, ":/?#");
    if (colon > 0 && colon < rest.size && rest.data[colon] == ':')
        uri.scheme = take(&rest, colon + 1);
    if (seam_bytes_starts_with(rest, "//"))
        uri.authority = take(&rest, find_any(rest, 2, "/?#"));
    uri.path = take(&rest, find_any(rest, 0, "?#"));
    uri.query = take(&rest, find_any(rest, 0, "#"));
    return uri;
}

static void add_without_dots(seam_buffer *out, seam_bytes path)
{
    const size_t start = out->size;
    while (path.size > 0) {
        const seam_bytes segment = take(&path, find_any(path, 1, "/"));
        const bool up = seam_bytes_is(segment, "/..");
        while (up && out->size > start && out->data[--out->size] != '/')
            continue;
        if (!up && !seam_bytes_is(segment, "/."))
            seam_buffer_add(out, segment);
        else if (path.size == 0)
            seam_buffer_add_char(out, '/');
    }
}

static void add_merged_path(seam_buffer *out, const parts *base, seam_bytes relative)
{
    seam_buffer merged = {0};
    seam_bytes folder = base->authority.size && !base->path.size ? seam_bytes_of("/") : base->path;
    while (folder.size > 0 && folder.data[folder.size - 1] != '/')
        folder.size--;
    seam_buffer_add(&merged, folder);
    seam_buffer_add(&merged, relative);
    add_without_dots(out, seam_buffer_bytes(&merged));
    seam_buffer_free(&merged);
}

seam_bytes seam_uri_resolve(seam_arena *arena, seam_bytes base, seam_bytes reference)
{
    const parts from = split(base), to = split(reference);
    const bool elsewhere = to.scheme.size > 0 || to.authority.size > 0;
    seam_buffer out = {0};
    seam_buffer_add(&out, to.scheme.size ? to.scheme : from.scheme);
    seam_buffer_add(&out, elsewhere ? to.authority : from.authority);
    if (elsewhere || seam_bytes_starts_with(to.path, "/"))
        add_without_dots(&out, to.path);
    else if (to.path.size > 0)
        add_merged_path(&out, &from, to.path);
    else
        seam_buffer_add(&out, from.path);
    seam_buffer_add(&out, elsewhere || to.path.size || to.query.size ? to.query : from.query);
    return seam_buffer_finish(&out, arena);
}

seam_bytes seam_uri_decode(seam_arena *arena, seam_bytes text)
{
    char *out = seam_arena_alloc(arena, text.size + 1, 1);
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++) {
        const char *at = text.data + i;
        if (*at == '%' && i + 2 < text.size && seam_hex_digit(at[1]) >= 0 &&
            seam_hex_digit(at[2]) >= 0) {
            out[size++] = (char)(seam_hex_digit(at[1]) * 16 + seam_hex_digit(at[2]));
            i += 2;
        } else {
            out[size++] = *at;
        }
    }
    return (seam_bytes){out, size};
}

seam_bytes seam_uri_fragment(seam_arena *arena, seam_bytes reference)
{
    take(&reference, SEAM_MIN(find_any(reference, 0, "#") + 1, reference.size));
    return seam_uri_decode(arena, reference);
}

seam_bytes seam_uri_of_path(seam_arena *arena, const char *path)
{
    seam_buffer out = {0};
    seam_buffer_add_text(&out, "file://");
    for (; *path; path++)
        seam_buffer_printf(&out, strchr("%?#", *path) ? "%%%02X" : "%c", *path);
    return seam_buffer_finish(&out, arena);
}

const char *seam_uri_path(seam_arena *arena, seam_bytes uri)
{
    const parts file = split(uri);
    const bool local = seam_bytes_is(file.scheme, "file:") && file.authority.size <= strlen("//");
    return local ? seam_uri_decode(arena, file.path).data : NULL;
}
