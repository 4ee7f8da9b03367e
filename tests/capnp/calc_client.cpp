// A client on the official library, for Seam to serve on descriptor 9. It exits with 0 if every
// reply is the one that test_official.c gives.
#include "calc.capnp.h"

#include <capnp/rpc-twoparty.h>
#include <kj/async-io.h>
#include <kj/debug.h>

namespace
{

// Counts its calls, so that their order shows.
class Counter final : public calc::Number::Server
{
    int64_t count = 0;

    kj::Promise<void> read(ReadContext context) override
    {
        context.getResults().setValue(++count);
        return kj::READY_NOW;
    }

public:
    virtual ~Counter() = default;
};

void pipelineAndDropTheFirstCall(calc::Calculator::Client &root, kj::WaitScope &scope)
{
    auto read = root.numberRequest().send().getNumber().readRequest().send();
    KJ_ASSERT(read.wait(scope).getValue() == 5);
}

void callOwnObjectThroughTheServer(calc::Calculator::Client &root, kj::WaitScope &scope)
{
    auto request = root.echoRequest();
    request.setNumber(kj::heap<Counter>());
    auto echo = request.send();
    auto number = echo.getNumber();
    auto early = number.readRequest().send();
    echo.wait(scope);
    auto late = number.readRequest().send();
    KJ_ASSERT(late.wait(scope).getValue() == 2);
    KJ_ASSERT(early.wait(scope).getValue() == 1);
}

void cancelAtOnce(calc::Calculator::Client &root)
{
    const auto dropped = root.tallyRequest().send();
}

} // namespace

int main()
{
    auto io = kj::setupAsyncIo();
    auto stream = io.lowLevelProvider->wrapSocketFd(9);
    capnp::TwoPartyClient client(*stream);
    auto root = client.bootstrap().castAs<calc::Calculator>();
    pipelineAndDropTheFirstCall(root, io.waitScope);
    callOwnObjectThroughTheServer(root, io.waitScope);
    cancelAtOnce(root);
    KJ_ASSERT(root.addRequest().send().wait(io.waitScope).getValue() == 5);
}
