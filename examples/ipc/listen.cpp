#include "listen.hpp"

#include <capnp/rpc-twoparty.h>
#include <kj/async-io.h>
#include <kj/async-unix.h>
#include <kj/debug.h>

#include <charconv>
#include <climits>
#include <csignal>
#include <cstdio>
#include <unistd.h>

namespace ipc
{
namespace
{

constexpr size_t maxConnections = 64;

// Standard input and output as one stream.
class StdioStream final : public kj::AsyncIoStream
{
public:
    explicit StdioStream(kj::LowLevelAsyncIoProvider &provider)
        : input(provider.wrapInputFd(STDIN_FILENO)), output(provider.wrapOutputFd(STDOUT_FILENO))
    {
    }

    kj::Promise<size_t> tryRead(void *buffer, size_t minBytes, size_t maxBytes) override
    {
        return input->tryRead(buffer, minBytes, maxBytes);
    }

    kj::Promise<void> write(const void *buffer, size_t size) override
    {
        return output->write(buffer, size);
    }

    kj::Promise<void> write(kj::ArrayPtr<const kj::ArrayPtr<const kj::byte>> pieces) override
    {
        return output->write(pieces);
    }

    kj::Promise<void> whenWriteDisconnected() override
    {
        return output->whenWriteDisconnected();
    }

    // The process ends with its one connection, and that closes the pipe.
    void shutdownWrite() override
    {
    }

private:
    kj::Own<kj::AsyncInputStream> input;
    kj::Own<kj::AsyncOutputStream> output;
};

struct Connection {
    Connection(kj::Own<kj::AsyncIoStream> peer, capnp::Capability::Client root)
        : stream(kj::mv(peer)), network(*stream, capnp::rpc::twoparty::Side::SERVER),
          rpc(capnp::makeRpcServer(network, kj::mv(root)))
    {
    }

    kj::Own<kj::AsyncIoStream> stream;
    capnp::TwoPartyVatNetwork network;
    capnp::RpcSystem<capnp::rpc::twoparty::VatId> rpc;
};

class Server final : private kj::TaskSet::ErrorHandler
{
public:
    explicit Server(RootFactory makeRoot) : makeRoot(kj::mv(makeRoot)), tasks(*this)
    {
    }

    kj::Promise<void> serveOne(kj::Own<kj::AsyncIoStream> peer)
    {
        Root root = makeRoot();
        auto connection = kj::heap<Connection>(kj::mv(peer), kj::mv(root.object));
        auto ended = connection->network.onDisconnect();
        connectionCount++;
        return ended.attach(kj::mv(connection), kj::defer(kj::mv(root.onEnd)),
                            kj::defer([this] { connectionCount--; }));
    }

    kj::Promise<void> serveAll(kj::Network &network, kj::StringPtr address)
    {
        return network.parseAddress(address).then([this](kj::Own<kj::NetworkAddress> parsed) {
            auto receiver = parsed->listen();
            auto accepting = acceptFrom(*receiver);
            return accepting.attach(kj::mv(receiver));
        });
    }

private:
    kj::Promise<void> acceptFrom(kj::ConnectionReceiver &receiver)
    {
        return receiver.accept().then([this, &receiver](kj::Own<kj::AsyncIoStream> peer) {
            if (connectionCount < maxConnections)
                tasks.add(serveOne(kj::mv(peer)));
            return acceptFrom(receiver);
        });
    }

    void taskFailed(kj::Exception &&exception) override
    {
        KJ_LOG(ERROR, exception);
    }

    RootFactory makeRoot;
    size_t connectionCount = 0;
    kj::TaskSet tasks;
};

} // namespace

Arguments::Arguments(int argc, char **argv) : next(argv + 1), end(argv + argc)
{
}

bool Arguments::empty() const
{
    return next >= end;
}

bool Arguments::take(std::string_view option)
{
    if (empty() || option != *next)
        return false;
    next++;
    return true;
}

const char *Arguments::takeValue()
{
    if (empty())
        throw UsageError(std::string(next[-1]) + " needs a value");
    return *next++;
}

uint64_t Arguments::takeNumber(uint64_t limit)
{
    const std::string option = next[-1];
    const std::string_view text = takeValue();
    uint64_t number = 0;
    const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc() || stop != text.end() || number > limit)
        throw UsageError(option + " needs a number from 0 to " + std::to_string(limit));
    return number;
}

void Endpoint::takeFrom(Arguments &arguments)
{
    const bool repeated = isSet();
    if (arguments.take("--stdio")) {
        stdio = true;
    } else if (arguments.take("--fd")) {
        descriptor = static_cast<int>(arguments.takeNumber(INT_MAX));
    } else if (arguments.take("--port")) {
        address = "127.0.0.1:" + std::to_string(arguments.takeNumber(UINT16_MAX));
    } else {
        const std::string path = arguments.takeValue();
        if (path[0] == '-')
            throw UsageError("unknown option " + path);
        address = "unix:" + path;
    }
    if (repeated)
        throw UsageError("give only one of PATH, --fd, --port and --stdio");
}

bool Endpoint::isSet() const
{
    return stdio || descriptor >= 0 || !address.empty();
}

void Endpoint::serve(RootFactory makeRoot) const
{
    if (!isSet())
        throw UsageError("say where to serve");
    kj::UnixEventPort::captureSignal(SIGTERM);
    auto io = kj::setupAsyncIo();
    // Last of all, let the calls that were pending run to their ends.
    KJ_DEFER(io.waitScope.poll());
    Server server(kj::mv(makeRoot));
    kj::Promise<void> serving = nullptr;
    if (stdio)
        serving = server.serveOne(kj::heap<StdioStream>(*io.lowLevelProvider));
    else if (descriptor >= 0)
        serving = server.serveOne(io.lowLevelProvider->wrapSocketFd(descriptor));
    else
        serving = server.serveAll(io.provider->getNetwork(), address.c_str());
    serving.exclusiveJoin(io.unixEventPort.onSignal(SIGTERM).ignoreResult()).wait(io.waitScope);
}

void Endpoint::connect(RootUser use) const
{
    if (!isSet())
        throw UsageError("say where to connect");
    auto io = kj::setupAsyncIo();
    KJ_DEFER(io.waitScope.poll());
    kj::Own<kj::AsyncIoStream> stream;
    if (stdio) {
        stream = kj::heap<StdioStream>(*io.lowLevelProvider);
    } else if (descriptor >= 0) {
        stream = io.lowLevelProvider->wrapSocketFd(descriptor);
    } else {
        auto parsed = io.provider->getNetwork().parseAddress(address.c_str()).wait(io.waitScope);
        stream = parsed->connect().wait(io.waitScope);
    }
    capnp::TwoPartyClient client(*stream);
    use(client.bootstrap(), io.waitScope);
}

int runMain(int argc, char **argv, const char *usage, void (*body)(Arguments &))
{
    try {
        Arguments arguments(argc, argv);
        body(arguments);
        return 0;
    } catch (const UsageError &error) {
        std::fprintf(stderr, "%s: %s\nusage: %s\n", argv[0], error.what(), usage);
        return 2;
    } catch (const kj::Exception &error) {
        std::fprintf(stderr, "%s: %s\n", argv[0], error.getDescription().cStr());
        return 1;
    }
}

} // namespace ipc
