// The example server's command line.
#include "bugs.hpp"
#include "init.hpp"
#include "listen.hpp"

namespace ipc
{
namespace
{

void run(Arguments &arguments)
{
    Endpoint endpoint;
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
        } else {
            endpoint.takeFrom(arguments);
        }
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
                        "\n       ipc-server --list-bugs",
                        ipc::run);
}
