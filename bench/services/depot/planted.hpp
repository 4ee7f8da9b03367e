// Which bugs are on, and the values that are drawn from the seed. Set these before serving.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace depot
{

enum class Bug {
    DismantledShelf,
    FreePostage,
    LabelPastRoll,
    HundredthCopy,
    UnknownChute,
    DoubleDispatch,
    NegativeOffset,
    NanWeight,
    EmptyRoute,
    OverfullShelf,
    TrailingCustoms,
    RepeatedScan,
};

// False if no bug has that name.
bool plant(std::string_view name);
bool planted(Bug bug);
void listBugs();

// SplitMix64, which costs nothing to start for each connection.
struct Random {
    uint64_t state;
    uint64_t next();
};

struct Magic {
    explicit Magic(uint64_t seed);

    uint32_t account;      // the depot's own account
    std::string promotion; // the six letters that waive its postage
    Random ids;            // each connection starts from a copy
};

} // namespace depot
