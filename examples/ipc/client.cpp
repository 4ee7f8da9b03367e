// The example client's command line.
#include "bugs.hpp"
#include "listen.hpp"
#include "refuse.hpp"
#include "script.hpp"

namespace ipc
{
namespace
{

void run(Arguments &arguments)
{
    Endpoint endpoint;
    while (!arguments.empty()) {
        if (arguments.take("--list-bugs")) {
            listBugs(InClient);
            return;
        }
        if (arguments.take("--bug")) {
            const std::string name = arguments.takeValue();
            if (!plant(InClient, name))
                throw UsageError("no bug is called '" + name + "'; see --list-bugs");
        } else {
            endpoint.takeFrom(arguments);
        }
    }
    unsigned complaints = 0;
    endpoint.connect([&](capnp::Capability::Client root, kj::WaitScope &scope) {
        complaints = runScript(root.castAs<Init>(), scope);
    });
    require(complaints == 0, "some replies were bad");
}

} // namespace
} // namespace ipc

int main(int argc, char **argv)
{
    return ipc::runMain(argc, argv,
                        "ipc-client [--bug NAME]... (PATH | --fd N | --port N | --stdio)"
                        "\n       ipc-client --list-bugs",
                        ipc::run);
}
