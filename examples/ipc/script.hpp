// What the example client does: a fixed series of calls to the node service.
#pragma once

#include "ipc.capnp.h"

namespace ipc
{

// Prints each reply that is bad on stderr, and goes on while it can. Returns how many there were.
unsigned runScript(Init::Client init, kj::WaitScope &scope);

} // namespace ipc
