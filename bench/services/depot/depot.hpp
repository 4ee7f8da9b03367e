#pragma once

#include "planted.hpp"

#include <capnp/capability.h>

namespace depot
{

// The root of one connection, with an empty depot behind it. `magic` must outlive it.
capnp::Capability::Client makeDepot(const Magic &magic);

} // namespace depot
