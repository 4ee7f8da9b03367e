// How the services turn a call down.
#pragma once

#include <kj/exception.h>

namespace ipc
{

// Unlike KJ_REQUIRE, this tells the client the reason alone, with no source text or values.
inline void require(bool condition, const char *reason)
{
    if (!condition)
        kj::throwFatalException(
            kj::Exception(kj::Exception::Type::FAILED, __FILE__, __LINE__, kj::heapString(reason)));
}

} // namespace ipc
