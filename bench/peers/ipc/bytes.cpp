// The wallet for byte-level fuzzers: an input is what a client sends on one connection.
#include "bugs.hpp"
#include "init.hpp"
#include "wallet.hpp"

#include "ipc.capnp.h"

#include <capnp/rpc-twoparty.h>
#include <capnp/serialize.h>

#include <algorithm>
#include <cstdlib>
#include <err.h>
#include <sstream>

namespace
{

uint64_t seed = 1;

// Seam's recordings open as a libmultiprocess client does, and their later ids count on the objects
// that this gives. The wallet runs nothing on a thread.
class IdleThreads final : public mp::ThreadMap::Server
{
    class IdleThread final : public mp::Thread::Server
    {
    };

protected:
    kj::Promise<void> makeThread(MakeThreadContext context) override
    {
        context.getResults().setResult(kj::heap<IdleThread>());
        return kj::READY_NOW;
    }
};

// Seam's runs leave the node out too.
class WalletOnly final : public ipc::Init::Server
{
public:
    explicit WalletOnly(ipc::State &state) : session(ipc::startWalletSession(state.ledger))
    {
    }

protected:
    kj::Promise<void> wallet(WalletContext context) override
    {
        context.getResults().setWallet(ipc::makeWallet(session));
        return kj::READY_NOW;
    }

    kj::Promise<void> construct(ConstructContext context) override
    {
        context.getResults().setThreadMap(kj::heap<IdleThreads>());
        return kj::READY_NOW;
    }

private:
    std::shared_ptr<ipc::WalletSession> session;
};

// Gives no more than is asked for, and only once the server has nothing else to do.
class Recording final : public kj::AsyncIoStream
{
public:
    explicit Recording(kj::ArrayPtr<const kj::byte> bytes) : rest(bytes)
    {
    }

    kj::Promise<size_t> tryRead(void *buffer, size_t minBytes, size_t /*maxBytes*/) override
    {
        return kj::evalLast([this, buffer, minBytes] {
            const size_t count = kj::min(minBytes, rest.size());
            std::copy_n(rest.begin(), count, static_cast<kj::byte *>(buffer));
            rest = rest.slice(count, rest.size());
            return count;
        });
    }

    kj::Promise<void> write(const void * /*buffer*/, size_t /*size*/) override
    {
        return kj::READY_NOW;
    }

    kj::Promise<void> write(kj::ArrayPtr<const kj::ArrayPtr<const kj::byte>> /*pieces*/) override
    {
        return kj::READY_NOW;
    }

    kj::Promise<void> whenWriteDisconnected() override
    {
        return kj::NEVER_DONE;
    }

    void shutdownWrite() override
    {
    }

private:
    kj::ArrayPtr<const kj::byte> rest;
};

// Most inputs are refused, and a stack trace and a log line for each would take most of the time.
class Quiet final : public kj::ExceptionCallback
{
public:
    StackTraceMode stackTraceMode() override
    {
        return StackTraceMode::NONE;
    }

    void logMessage(kj::LogSeverity /*severity*/, const char * /*file*/, int /*line*/,
                    int /*depth*/, kj::String && /*text*/) override
    {
    }
};

// A message that is cut short does nothing but make the library allocate all that it announces.
kj::ArrayPtr<const capnp::word> wholeMessages(kj::ArrayPtr<const capnp::word> words)
{
    size_t end = 0;
    while (end < words.size()) {
        const size_t size = capnp::expectedSizeInWordsFromPrefix(words.slice(end, words.size()));
        if (size > words.size() - end)
            break;
        end += size;
    }
    return words.slice(0, end);
}

} // namespace

extern "C" int LLVMFuzzerInitialize(int * /*argc*/, char *** /*argv*/)
{
    const char *bugs = std::getenv("PLANTED_BUGS");
    std::istringstream names(bugs ? bugs : "");
    for (std::string name; std::getline(names, name, ',');) {
        if (!ipc::plant(ipc::InServer, name))
            errx(2, "PLANTED_BUGS: no bug is called '%s'", name.c_str());
    }
    if (const char *number = std::getenv("PLANTED_SEED"))
        seed = std::strtoull(number, nullptr, 10);
    ipc::drawMagic(seed);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    auto words = kj::heapArray<capnp::word>(size / sizeof(capnp::word));
    std::copy_n(data, words.asBytes().size(), words.asBytes().begin());

    const Quiet quiet;
    ipc::State state(seed);
    kj::EventLoop loop;
    kj::WaitScope scope(loop);
    Recording stream(wholeMessages(words).asBytes());
    {
        capnp::TwoPartyClient vat(stream, kj::heap<WalletOnly>(state),
                                  capnp::rpc::twoparty::Side::SERVER);
        scope.poll();
    }
    scope.poll();
    return 0;
}
