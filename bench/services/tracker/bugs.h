/* Switches for the planted bugs, and the values that come from the seed. All bugs are off at first,
 * and the service is then correct. */
#ifndef TRACKER_BUGS_H
#define TRACKER_BUGS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
#define BUG(constant, name) constant,
#include "bugs.def"
#undef BUG
    BUG_COUNT
} bug;

typedef struct {
    uint32_t legacy_id;
    char legacy_system[7];
    uint64_t ids; /* where a fresh service starts to draw its ids */
} magic_values;

extern const char *const bug_names[BUG_COUNT];
extern magic_values magic;

/* False if no bug has that name. */
bool plant(const char *name);
bool planted(bug which);

void draw_magic(uint64_t seed);
uint32_t draw(uint64_t *state);

#endif
