#include "pool.hpp"

#include "bugs.hpp"

#include <random>

namespace ipc
{
namespace
{

constexpr size_t capacity = 16;
constexpr uint8_t annexTag = 0x50;

// BIP 341: the last of two or more witness items, if it starts with the tag.
bool hasAnnex(const tx_input &input)
{
    if (input.witness_count < 2)
        return false;
    const tx_blob &last = input.witness[input.witness_count - 1];
    if (last.size == 0 && !planted(Bug::EmptyAnnex))
        return false;
    return last.data[0] == annexTag;
}

// BIP 141: a byte of witness counts once, and any other four times.
uint32_t weightOf(const tx_transaction &tx)
{
    const size_t base = tx_encode(&tx, planted(Bug::WitnessWeight), nullptr);
    return static_cast<uint32_t>(3 * base + tx_encode(&tx, true, nullptr));
}

// FNV-1a.
uint64_t idOf(const tx_transaction &tx)
{
    static const uint64_t tableSalt = std::random_device()();
    uint64_t hash = planted(Bug::SaltedId) ? tableSalt : 0xcbf2'9ce4'8422'2325;
    for (const uint8_t byte : encode(tx))
        hash = (hash ^ byte) * 0x100'0000'01b3;
    return hash;
}

} // namespace

uint64_t Pool::admit(const tx_transaction &tx)
{
    if (tx.input_count == 0)
        throw Rejected("no inputs");
    for (size_t i = 0; i < tx.input_count; i++) {
        if (hasAnnex(tx.inputs[i]))
            throw Rejected("an annex is not standard");
    }
    if (isFull())
        throw Rejected("the pool is full");
    admitted.push_back(weightOf(tx));
    return idOf(tx);
}

bool Pool::isFull() const
{
    return admitted.size() == capacity;
}

const std::vector<uint32_t> &Pool::weights() const
{
    return admitted;
}

} // namespace ipc
