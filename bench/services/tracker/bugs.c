#include "bugs.h"

#include <string.h>

const char *const bug_names[BUG_COUNT] = {
#define BUG(constant, name) name,
#include "bugs.def"
#undef BUG
};

magic_values magic;
static bool switches[BUG_COUNT];

bool plant(const char *name)
{
    for (size_t i = 0; i < BUG_COUNT; i++)
        if (strcmp(name, bug_names[i]) == 0)
            return switches[i] = true;
    return false;
}

bool planted(bug which)
{
    return switches[which];
}

/* The high half of Knuth's 64-bit linear congruential generator. */
uint32_t draw(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

void draw_magic(uint64_t seed)
{
    magic.legacy_id = draw(&seed);
    for (size_t i = 0; i + 1 < sizeof magic.legacy_system; i++)
        magic.legacy_system[i] = (char)('a' + draw(&seed) % 26);
    magic.ids = seed;
}
