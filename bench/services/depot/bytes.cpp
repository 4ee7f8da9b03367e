// A libFuzzer harness. An input is the bytes that a client sends on one connection.
#include "depot.hpp"

#include <capnp/rpc-twoparty.h>
#include <capnp/serialize.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>

namespace
{

using Segments = kj::ArrayPtr<const kj::ArrayPtr<const capnp::word>>;
using Incoming = kj::Maybe<capnp::MessageReaderAndFds>;

// Hands the server a message only when told to, and drops what the server writes.
class Feed final : public capnp::MessageStream
{
public:
    // False if the server has stopped reading.
    bool deliver(Incoming message)
    {
        if (reader.get() == nullptr || !reader->isWaiting())
            return false;
        reader->fulfill(kj::mv(message));
        return true;
    }

private:
    kj::Promise<Incoming> tryReadMessage(kj::ArrayPtr<kj::AutoCloseFd>, capnp::ReaderOptions,
                                         kj::ArrayPtr<capnp::word>) override
    {
        auto next = kj::newPromiseAndFulfiller<Incoming>();
        reader = kj::mv(next.fulfiller);
        return kj::mv(next.promise);
    }

    kj::Promise<void> writeMessage(kj::ArrayPtr<const int>, Segments) override
    {
        return kj::READY_NOW;
    }

    kj::Promise<void> writeMessages(kj::ArrayPtr<Segments>) override
    {
        return kj::READY_NOW;
    }

    kj::Maybe<int> getSendBufferSize() override
    {
        return nullptr;
    }

    kj::Promise<void> end() override
    {
        return kj::READY_NOW;
    }

    kj::Own<kj::PromiseFulfiller<Incoming>> reader;
};

// Most inputs end in an exception, so its log line and stack trace would be most of the work.
class Quiet final : public kj::ExceptionCallback
{
    void logMessage(kj::LogSeverity, const char *, int, int, kj::String &&) override
    {
    }

    StackTraceMode stackTraceMode() override
    {
        return StackTraceMode::NONE;
    }
};

depot::Magic readEnvironment()
{
    const char *bugs = std::getenv("PLANTED_BUGS");
    std::istringstream names(bugs != nullptr ? bugs : "");
    for (std::string name; std::getline(names, name, ',');) {
        if (!depot::plant(name)) {
            std::fprintf(stderr, "PLANTED_BUGS: no bug is called '%s'\n", name.c_str());
            std::exit(2);
        }
    }
    const char *seed = std::getenv("PLANTED_SEED");
    return depot::Magic(seed != nullptr ? std::strtoull(seed, nullptr, 10) : 1);
}

// Takes the first message off `rest`. Null if no whole one is left.
Incoming takeMessage(kj::ArrayPtr<const capnp::word> &rest)
{
    constexpr uint32_t maxSegments = 512; // as the library's own stream reader has it
    if (rest.size() == 0)
        return nullptr;
    uint32_t lastSegment = 0;
    std::memcpy(&lastSegment, rest.begin(), sizeof lastSegment);
    if (lastSegment >= maxSegments)
        return nullptr;
    const size_t size = capnp::expectedSizeInWordsFromPrefix(rest);
    if (size > rest.size())
        return nullptr;
    auto message = kj::heap<capnp::FlatArrayMessageReader>(rest.slice(0, size));
    rest = rest.slice(size, rest.size());
    return capnp::MessageReaderAndFds{kj::mv(message), nullptr};
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const depot::Magic magic = readEnvironment();
    if (size < sizeof(capnp::word))
        return 0;
    auto words = kj::heapArray<capnp::word>(size / sizeof(capnp::word));
    std::memcpy(words.asBytes().begin(), data, words.asBytes().size());

    const Quiet quiet;
    kj::EventLoop loop;
    kj::WaitScope scope(loop);
    Feed feed;
    capnp::TwoPartyVatNetwork network(feed, capnp::rpc::twoparty::Side::SERVER);
    const auto rpc = capnp::makeRpcServer(network, depot::makeDepot(magic));
    kj::ArrayPtr<const capnp::word> rest = words;
    for (bool more = true; more;) {
        scope.poll();
        Incoming message = takeMessage(rest);
        const bool isEnd = message == nullptr;
        more = feed.deliver(kj::mv(message)) && !isEnd;
    }
    scope.poll();
    return 0;
}
