// The planted bugs. All are off until `--bug NAME` switches one on.
#pragma once

#include <cstdint>
#include <string_view>

namespace ipc
{

enum class Bug : uint8_t {
    MagicNumber,
    MagicString,
    SumOverflow,
    DoubleRedeem,
    StaleBalance,
    OrphanChild,
    UseAfterClose,
    EnumRange,
    UnionTag,
    LengthBoundary,
    ForwardLoop,
    Leak,
    UnboundedMemory,
    Disconnect,
};

bool planted(Bug bug);

// Returns false if no bug has that name.
bool plant(std::string_view name);

// Prints one name a line on stdout.
void listBugs();

} // namespace ipc
