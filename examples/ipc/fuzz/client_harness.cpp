// The client, on one end of a socket pair.
#include "planted.hpp"
#include "script.hpp"

#include <capnp/rpc-twoparty.h>
#include <seam/harness.h>

static void converse(int socket)
{
    auto io = kj::setupAsyncIo();
    KJ_DEFER(io.waitScope.poll());
    auto stream = io.lowLevelProvider->wrapSocketFd(socket);
    capnp::TwoPartyClient vat(*stream);
    ipc::runScript(vat.bootstrap().castAs<ipc::Init>(), io.waitScope);
}

void seam_setup(seam_harness *harness)
{
    ipc::plantFromEnvironment(ipc::InClient);
    seam_harness_config(harness, CONFIG);
    seam_harness_socket(harness, converse);
}
