// The server's root object, which hands out the services.
#pragma once

#include "ledger.hpp"
#include "listen.hpp"

namespace ipc
{

// What the services keep from one connection to the next.
struct State {
    explicit State(uint64_t seed) : ids(seed), ledger(ids)
    {
    }

    Ids ids;
    Ledger ledger;
};

// For one connection. `state` must outlive it.
Root makeRoot(State &state);

} // namespace ipc
