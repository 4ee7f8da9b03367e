// An engine owns the command line, so PLANTED_BUG=NAME stands in for `--bug NAME`.
#pragma once

#include "bugs.hpp"

#include <cstdlib>
#include <err.h>

namespace ipc
{

inline void plantFromEnvironment(Program program)
{
    const char *name = std::getenv("PLANTED_BUG");
    if (name && !plant(program, name))
        errx(2, "PLANTED_BUG: no bug is called '%s'", name);
}

} // namespace ipc
