// Ids that a client cannot guess. The same seed gives the same ones.
#pragma once

#include <cinttypes>
#include <cstdio>
#include <random>
#include <string>

namespace ipc
{

class Ids
{
public:
    explicit Ids(uint64_t seed) : random(seed)
    {
    }

    uint64_t number()
    {
        return random();
    }

    std::string token()
    {
        char text[sizeof "v1-0123456789abcdef"];
        std::snprintf(text, sizeof text, "v1-%016" PRIx64, number());
        return text;
    }

private:
    std::mt19937_64 random;
};

} // namespace ipc
