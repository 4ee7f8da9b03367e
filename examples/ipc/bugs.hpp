// The planted bugs. All are off until `--bug NAME` switches one on.
#pragma once

#include <cstdint>
#include <string>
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

    ListenerThrows,
    ListenerStalls,
    ListenerLate,
    SourceMalformed,
    SourceReenters,
    SourceDisconnects,
    RetryForever,
    OverlappingWaits,
    EarlyPipeline,
    CancelledWait,
    LongFormLength,
    SuperfluousWitness,
    JsonNull,
    TruncatedLabel,
    DroppedWitness,
    WrongSum,
    WrongError,
    EmptyAnnex,
    JsonDepth,
    SaltedId,
    WitnessWeight,
    StrayPrint,
    UnterminatedLabel,

    EmptyList,
    NullLabel,
    InterruptThrows,
    BadEnum,
    ShortOutpoint,
    DroppedLink,
    LongBackOff,
    NarrowSum,
};

enum Program : uint8_t { InServer = 1, InClient = 2 };

bool planted(Bug bug);

// Returns false if the program has no bug of that name.
bool plant(Program program, std::string_view name);

// Prints one name a line on stdout.
void listBugs(Program program);

// Values that are in no schema, so that a client can only learn them from the server's comparisons.
struct Magic {
    uint64_t legacyFormat;
    std::string routeOption;
};

// Those of seed 1, until others are drawn.
const Magic &magic();
void drawMagic(uint64_t seed);

} // namespace ipc
