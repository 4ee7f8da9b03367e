// The example server's command line.
#include "bugs.hpp"
#include "init.hpp"
#include "listen.hpp"

#include <cinttypes>
#include <cstdio>

namespace ipc
{
namespace
{

void run(Arguments &arguments)
{
    Endpoint endpoint;
    bool printMagic = false;
    uint64_t seed = std::random_device()();
    while (!arguments.empty()) {
        if (arguments.take("--list-bugs")) {
            listBugs(InServer);
            return;
        }
        if (arguments.take("--bug")) {
            const std::string name = arguments.takeValue();
            if (!plant(InServer, name))
                throw UsageError("no bug is called '" + name + "'; see --list-bugs");
        } else if (arguments.take("--seed")) {
            seed = arguments.takeNumber(UINT64_MAX);
            drawMagic(seed);
        } else if (arguments.take("--print-magic")) {
            printMagic = true;
        } else {
            endpoint.takeFrom(arguments);
        }
    }
    if (printMagic) {
        std::printf("legacy-format=%" PRIu64 "\nroute-option=%s\n", magic().legacyFormat,
                    magic().routeOption.c_str());
        return;
    }
    State state(seed);
    endpoint.serve([&] { return makeRoot(state); });
}

} // namespace
} // namespace ipc

int main(int argc, char **argv)
{
    return ipc::runMain(argc, argv,
                        "ipc-server [--bug NAME]... [--seed N] (PATH | --fd N | --port N | --stdio)"
                        "\n       ipc-server [--seed N] --print-magic"
                        "\n       ipc-server --list-bugs",
                        ipc::run);
}
