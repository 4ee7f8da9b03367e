/* Locks on files. A lock lasts until the last copy of its descriptor is closed, so it ends with its
 * process however that ends. They work between machines on a file system that has fcntl locks. */
#ifndef SEAM_OS_LOCK_H
#define SEAM_OS_LOCK_H

#include "base/error.h"

/* Makes the file if need be, and waits for its lock. Returns a descriptor, or -1. */
int seam_lock_take(const char *path, seam_error *err);

/* By any process, this one included. */
bool seam_lock_is_held(const char *path);

#endif
