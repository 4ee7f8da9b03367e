#include "bugs.hpp"

#include <cstdio>
#include <random>

namespace ipc
{
namespace
{

struct Row {
    Bug bug;
    const char *name;
    unsigned programs = InServer;
};

constexpr Row bugNames[] = {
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

    {Bug::ListenerThrows, "listener-throws"},
    {Bug::ListenerStalls, "listener-stalls"},
    {Bug::ListenerLate, "listener-late"},
    {Bug::SourceMalformed, "source-malformed"},
    {Bug::SourceReenters, "source-reenters"},
    {Bug::SourceDisconnects, "source-disconnects"},
    {Bug::RetryForever, "retry-forever"},
    {Bug::OverlappingWaits, "overlapping-waits"},
    {Bug::EarlyPipeline, "early-pipeline"},
    {Bug::CancelledWait, "cancelled-wait"},
    {Bug::LongFormLength, "long-form-length"},
    {Bug::SuperfluousWitness, "superfluous-witness"},
    {Bug::JsonNull, "json-null", InServer | InClient},
    {Bug::TruncatedLabel, "truncated-label"},
    {Bug::DroppedWitness, "dropped-witness"},
    {Bug::WrongSum, "wrong-sum"},
    {Bug::WrongError, "wrong-error", InServer | InClient},
    {Bug::EmptyAnnex, "empty-annex"},
    {Bug::JsonDepth, "json-depth"},
    {Bug::SaltedId, "salted-id"},
    {Bug::WitnessWeight, "witness-weight"},
    {Bug::StrayPrint, "stray-print"},
    {Bug::UnterminatedLabel, "unterminated-label"},

    {Bug::EmptyList, "empty-list", InClient},
    {Bug::NullLabel, "null-label", InClient},
    {Bug::InterruptThrows, "interrupt-throws", InClient},
    {Bug::BadEnum, "bad-enum", InClient},
    {Bug::ShortOutpoint, "short-outpoint", InClient},
    {Bug::DroppedLink, "dropped-link", InClient},
    {Bug::LongBackOff, "long-back-off", InClient},
    {Bug::NarrowSum, "narrow-sum", InClient},
};

uint64_t plantedBugs;

uint64_t bit(Bug bug)
{
    return uint64_t{1} << static_cast<unsigned>(bug);
}

Magic magicOf(uint64_t seed)
{
    // The wallet's ids are the stream of `seed` itself, and must not give these away.
    std::mt19937_64 random(~seed);
    Magic drawn{random(), std::string(12, '-')};
    for (char &letter : drawn.routeOption)
        letter = static_cast<char>('a' + random() % 26);
    return drawn;
}

Magic &currentMagic()
{
    static Magic current = magicOf(1);
    return current;
}

} // namespace

const Magic &magic()
{
    return currentMagic();
}

void drawMagic(uint64_t seed)
{
    currentMagic() = magicOf(seed);
}

bool planted(Bug bug)
{
    return (plantedBugs & bit(bug)) != 0;
}

bool plant(Program program, std::string_view name)
{
    for (const auto &row : bugNames) {
        if (name == row.name && (row.programs & program) != 0) {
            plantedBugs |= bit(row.bug);
            return true;
        }
    }
    return false;
}

void listBugs(Program program)
{
    for (const auto &row : bugNames) {
        if ((row.programs & program) != 0)
            std::puts(row.name);
    }
}

} // namespace ipc
