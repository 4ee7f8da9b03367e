/* Switches for the planted bugs. All are off at first, and the service is then correct. */
#ifndef BLOBS_BUGS_H
#define BLOBS_BUGS_H

#include <stdbool.h>

typedef enum {
#define BUG(constant, name) constant,
#include "bugs.def"
#undef BUG
    BUG_COUNT
} bug;

extern const char *const bug_names[BUG_COUNT];

/* False if no bug has that name. */
bool plant(const char *name);
bool planted(bug which);

#endif
