#include "init.hpp"

#include "node.hpp"
#include "wallet.hpp"

#include "ipc.capnp.h"

namespace ipc
{
namespace
{

class InitServer final : public Init::Server
{
public:
    InitServer(State &state, std::shared_ptr<Link> link)
        : walletSession(startWalletSession(state.ledger)), link(std::move(link))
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

    kj::Promise<void> construct(ConstructContext context) override
    {
        if (context.getParams().hasThreadMap())
            link->setPeerThreadMap(context.getParams().getThreadMap());
        context.getResults().setThreadMap(link->threadMap());
        return kj::READY_NOW;
    }

    kj::Promise<void> makeNode(MakeNodeContext context) override
    {
        return link->post(context,
                          [this](auto call) { call.getResults().setResult(newNode(link)); });
    }

private:
    std::shared_ptr<WalletSession> walletSession;
    std::shared_ptr<Link> link;
};

} // namespace

Root makeRoot(State &state)
{
    auto link = std::make_shared<Link>();
    return {kj::heap<InitServer>(state, link), [link] { link->end(); }};
}

} // namespace ipc
