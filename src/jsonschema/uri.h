/* URI references, by RFC 3986. Results live in the arena and a NUL follows each. */
#ifndef SEAM_JSONSCHEMA_URI_H
#define SEAM_JSONSCHEMA_URI_H

#include "base/arena.h"

/* `reference` made absolute against `base`, without its fragment. */
seam_bytes seam_uri_resolve(seam_arena *arena, seam_bytes base, seam_bytes reference);

/* What follows the '#', decoded; empty when there is none. */
seam_bytes seam_uri_fragment(seam_arena *arena, seam_bytes reference);
seam_bytes seam_uri_decode(seam_arena *arena, seam_bytes text);

/* The file: URI of an absolute path. */
seam_bytes seam_uri_of_path(seam_arena *arena, const char *path);

/* The path that a file: URI names on this machine, or NULL for any other URI. */
const char *seam_uri_path(seam_arena *arena, seam_bytes uri);

#endif
