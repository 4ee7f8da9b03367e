#include "bugs.hpp"

#include <cstdio>

namespace ipc
{
namespace
{

constexpr struct {
    Bug bug;
    const char *name;
} bugNames[] = {
    {Bug::MagicNumber, "magic-number"},
    {Bug::MagicString, "magic-string"},
    {Bug::SumOverflow, "sum-overflow"},
    {Bug::DoubleRedeem, "double-redeem"},
    {Bug::StaleBalance, "stale-balance"},
    {Bug::OrphanChild, "orphan-child"},
    {Bug::UseAfterClose, "use-after-close"},
    {Bug::EnumRange, "enum-range"},
    {Bug::UnionTag, "union-tag"},
    {Bug::LengthBoundary, "length-boundary"},
    {Bug::ForwardLoop, "forward-loop"},
    {Bug::Leak, "leak"},
    {Bug::UnboundedMemory, "unbounded-memory"},
    {Bug::Disconnect, "disconnect"},
};

uint64_t plantedBugs;

uint64_t bit(Bug bug)
{
    return uint64_t{1} << static_cast<unsigned>(bug);
}

} // namespace

bool planted(Bug bug)
{
    return (plantedBugs & bit(bug)) != 0;
}

bool plant(std::string_view name)
{
    for (const auto &row : bugNames) {
        if (name == row.name) {
            plantedBugs |= bit(row.bug);
            return true;
        }
    }
    return false;
}

void listBugs()
{
    for (const auto &row : bugNames)
        std::puts(row.name);
}

} // namespace ipc
