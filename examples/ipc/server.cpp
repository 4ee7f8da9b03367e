// The example server: its command line, and the root object that hands out the services.
#include "bugs.hpp"
#include "ledger.hpp"
#include "listen.hpp"
#include "wallet.hpp"

#include "ipc.capnp.h"

namespace ipc
{
namespace
{

// What the services keep from one connection to the next.
struct State {
    explicit State(uint64_t seed) : ids(seed), ledger(ids)
    {
    }

    Ids ids;
    Ledger ledger;
};

class InitServer final : public Init::Server
{
public:
    explicit InitServer(State &state) : walletSession(startWalletSession(state.ledger))
    {
    }

protected:
    kj::Promise<void> version(VersionContext context) override
    {
        auto results = context.getResults();
        results.setName("ipc-server");
        results.setMajor(1);
        results.setMinor(0);
        return kj::READY_NOW;
    }

    kj::Promise<void> wallet(WalletContext context) override
    {
        context.getResults().setWallet(makeWallet(walletSession));
        return kj::READY_NOW;
    }

private:
    std::shared_ptr<WalletSession> walletSession;
};

void run(Arguments &arguments)
{
    Endpoint endpoint;
    uint64_t seed = std::random_device()();
    while (!arguments.empty()) {
        if (arguments.take("--list-bugs")) {
            listBugs();
            return;
        }
        if (arguments.take("--bug")) {
            const std::string name = arguments.takeValue();
            if (!plant(name))
                throw UsageError("no bug is called '" + name + "'; see --list-bugs");
        } else if (arguments.take("--seed")) {
            seed = arguments.takeNumber(UINT64_MAX);
        } else {
            endpoint.takeFrom(arguments);
        }
    }
    State state(seed);
    endpoint.serve([&]() -> capnp::Capability::Client { return kj::heap<InitServer>(state); });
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
