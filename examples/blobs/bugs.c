#include "bugs.h"

#include <string.h>

const char *const bug_names[BUG_COUNT] = {
#define BUG(constant, name) name,
#include "bugs.def"
#undef BUG
};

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
