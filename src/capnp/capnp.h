/* Cap'n Proto: schemas as shapes, and level 1 RPC as a driver (docs/capnp.md). */
#ifndef SEAM_CAPNP_CAPNP_H
#define SEAM_CAPNP_CAPNP_H

#include "exec/driver.h"

/* Compiles `file` with the `capnp` program. `root` names the bootstrap interface. The schema lives
 * in `arena`. NULL on failure. */
seam_schema *seam_capnp_load(seam_arena *arena, const char *file, const char *root,
                             const char *const *import_paths, size_t import_count, seam_error *err);

/* A driver that borrows `schema`. When `serving`, Seam plays the server: Bootstrap is answered with
 * a hosted object of the root interface, and `begin` returns the null value. */
seam_driver *seam_capnp_driver(const seam_schema *schema, bool serving);

#endif
