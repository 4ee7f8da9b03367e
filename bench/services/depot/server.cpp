// The depot's command line.
#include "depot.hpp"
#include "listen.hpp"

#include <cstdio>

namespace
{

void run(ipc::Arguments &arguments)
{
    ipc::Endpoint endpoint;
    uint64_t seed = 1;
    bool printMagic = false;
    while (!arguments.empty()) {
        if (arguments.take("--list-bugs")) {
            depot::listBugs();
            return;
        }
        if (arguments.take("--bug")) {
            const std::string name = arguments.takeValue();
            if (!depot::plant(name))
                throw ipc::UsageError("no bug is called '" + name + "'; see --list-bugs");
        } else if (arguments.take("--seed")) {
            seed = arguments.takeNumber(UINT64_MAX);
        } else if (arguments.take("--print-magic")) {
            printMagic = true;
        } else {
            endpoint.takeFrom(arguments);
        }
    }
    const depot::Magic magic(seed);
    if (printMagic)
        std::printf("account=%u\npromotion=%s\n", magic.account, magic.promotion.c_str());
    else
        endpoint.serve([&] { return ipc::Root(depot::makeDepot(magic)); });
}

} // namespace

int main(int argc, char **argv)
{
    return ipc::runMain(argc, argv,
                        "depot-server [--bug NAME]... [--seed N] (PATH | --print-magic)\n"
                        "       depot-server --list-bugs",
                        run);
}
