// A server with one method, and failures that are hard to prove. It is built without coverage.
#include "listen.hpp"

#include "quirks.capnp.h"

#include <kj/debug.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace quirks
{
namespace
{

const char usage[] = "quirks-server QUIRK VALUE (PATH | --fd N | --port N | --stdio)\n"
                     "  refuses TEXT       refuses every call with that text\n"
                     "  dies-on WORD       aborts on that word\n"
                     "  dies-on-byte N     aborts on a word with a byte of N or more\n"
                     "  dies-at-visitor N  aborts when the Nth connection knocks\n"
                     "  dies-once FILE     aborts unless the file exists, and makes it\n"
                     "  hangs-once FILE    never answers, likewise";

struct Quirk {
    std::string name, value;
    int visitors = 0;
};

bool isFirstTime(const std::string &marker)
{
    return !std::ifstream(marker) && std::ofstream(marker);
}

class DoorServer final : public Door::Server
{
public:
    explicit DoorServer(Quirk &quirk) : quirk(quirk)
    {
    }

protected:
    kj::Promise<void> knock(KnockContext context) override
    {
        quirk.visitors += knocked ? 0 : 1;
        knocked = true;
        if (quirk.name == "refuses")
            return KJ_EXCEPTION(FAILED, quirk.value);
        if (quirk.name == "hangs-once" && isFirstTime(quirk.value))
            return kj::NEVER_DONE;
        if (diesOn(context.getParams().getWord()))
            std::abort();
        return kj::READY_NOW;
    }

private:
    bool diesOn(kj::StringPtr word) const
    {
        if (quirk.name == "dies-on")
            return word == quirk.value.c_str();
        if (quirk.name == "dies-on-byte")
            return std::any_of(word.begin(), word.end(), [this](unsigned char byte) {
                return byte >= std::stoi(quirk.value);
            });
        if (quirk.name == "dies-at-visitor")
            return quirk.visitors == std::stoi(quirk.value);
        return quirk.name == "dies-once" && isFirstTime(quirk.value);
    }

    Quirk &quirk;
    bool knocked = false;
};

void run(ipc::Arguments &arguments)
{
    Quirk quirk{arguments.takeValue(), arguments.takeValue()};
    ipc::Endpoint endpoint;
    endpoint.takeFrom(arguments);
    endpoint.serve([&]() -> capnp::Capability::Client { return kj::heap<DoorServer>(quirk); });
}

} // namespace
} // namespace quirks

int main(int argc, char **argv)
{
    return ipc::runMain(argc, argv, quirks::usage, quirks::run);
}
