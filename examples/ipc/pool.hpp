// A node's transactions. Nothing here knows about RPC.
#pragma once

#include "payloads.hpp"

namespace ipc
{

// A well-formed transaction that the pool does not want.
struct Rejected : std::runtime_error {
    using std::runtime_error::runtime_error;
};

class Pool
{
public:
    // Returns the transaction's id, which depends on nothing else, or throws Rejected.
    uint64_t admit(const tx_transaction &tx);

    bool isFull() const;
    const std::vector<uint32_t> &weights() const;

private:
    std::vector<uint32_t> admitted;
};

} // namespace ipc
