#include "planted.hpp"

#include <cstdio>
#include <iterator>

namespace depot
{
namespace
{

// In the order of Bug.
constexpr const char *names[] = {
    "dismantled-shelf", "free-postage",    "label-past-roll",  "hundredth-copy",
    "unknown-chute",    "double-dispatch", "negative-offset",  "nan-weight",
    "empty-route",      "overfull-shelf",  "trailing-customs", "repeated-scan",
};

bool isOn[std::size(names)];

} // namespace

bool plant(std::string_view name)
{
    for (size_t i = 0; i < std::size(names); i++) {
        if (name == names[i]) {
            isOn[i] = true;
            return true;
        }
    }
    return false;
}

bool planted(Bug bug)
{
    return isOn[static_cast<size_t>(bug)];
}

void listBugs()
{
    for (const char *name : names)
        std::puts(name);
}

uint64_t Random::next()
{
    uint64_t bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

Magic::Magic(uint64_t seed) : ids{seed}
{
    account = static_cast<uint32_t>(ids.next());
    while (promotion.size() < 6)
        promotion += static_cast<char>('a' + ids.next() % 26);
}

} // namespace depot
