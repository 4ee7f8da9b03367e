// The server, on one end of a socket pair.
#include "init.hpp"
#include "planted.hpp"

#include <capnp/rpc-twoparty.h>
#include <seam/harness.h>

static std::unique_ptr<ipc::State> state;

static void serve(int socket)
{
    auto io = kj::setupAsyncIo();
    // Last of all, let the calls that were pending run to their ends.
    KJ_DEFER(io.waitScope.poll());
    ipc::Root root = ipc::makeRoot(*state);
    KJ_DEFER(root.onEnd());
    auto stream = io.lowLevelProvider->wrapSocketFd(socket);
    capnp::TwoPartyClient vat(*stream, kj::mv(root.object), capnp::rpc::twoparty::Side::SERVER);
    vat.onDisconnect().wait(io.waitScope);
}

void seam_setup(seam_harness *harness)
{
    ipc::plantFromEnvironment(ipc::InServer);
    seam_harness_config(harness, CONFIG);
    seam_harness_socket(harness, serve);
    seam_harness_reset(harness, [] { state = std::make_unique<ipc::State>(1); });
}
