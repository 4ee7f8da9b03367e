// The node service: the Node of node.capnp.
#pragma once

#include "link.hpp"

#include "node.capnp.h"

namespace ipc
{

Node::Client newNode(const std::shared_ptr<Link> &link);

} // namespace ipc
