#include "link.hpp"

#include <kj/debug.h>

#include <stdexcept>

namespace ipc
{
namespace
{

class ThreadServer final : public mp::Thread::Server
{
public:
    kj::Promise<void> run(kj::Function<kj::Promise<void>()> work)
    {
        auto done = kj::newPromiseAndFulfiller<void>();
        auto turn = kj::mv(idle);
        idle = kj::mv(done.promise);
        return turn.then(kj::mv(work)).attach(kj::defer([next = kj::mv(done.fulfiller)]() mutable {
            next->fulfill();
        }));
    }

protected:
    kj::Promise<void> getName(GetNameContext context) override
    {
        context.getResults().setResult("ipc");
        return kj::READY_NOW;
    }

private:
    kj::Promise<void> idle = kj::READY_NOW;
};

class ThreadMapServer final : public mp::ThreadMap::Server
{
public:
    explicit ThreadMapServer(std::shared_ptr<Link> link) : link(std::move(link))
    {
    }

protected:
    kj::Promise<void> makeThread(MakeThreadContext context) override
    {
        context.getResults().setResult(link->newThread());
        return kj::READY_NOW;
    }

private:
    std::shared_ptr<Link> link;
};

} // namespace

Link::Link() : Link(kj::newPromiseAndFulfiller<void>())
{
}

Link::Link(kj::PromiseFulfillerPair<void> ending)
    : ender(kj::mv(ending.fulfiller)), ended(ending.promise.fork()), background(*this)
{
}

mp::ThreadMap::Client Link::threadMap()
{
    return kj::heap<ThreadMapServer>(shared_from_this());
}

mp::Thread::Client Link::newThread()
{
    return threads.add(kj::heap<ThreadServer>());
}

void Link::setPeerThreadMap(mp::ThreadMap::Client map)
{
    if (!ender->isWaiting())
        return;
    peerThreadMap = std::make_unique<mp::ThreadMap::Client>(kj::mv(map));
    peerThread.reset();
}

bool Link::hasPeerThreadMap() const
{
    return peerThreadMap != nullptr;
}

kj::Promise<void> Link::enqueue(mp::Context::Reader context, kj::Function<kj::Promise<void>()> work)
{
    if (!context.hasThread())
        throw std::runtime_error("no thread specified and no pool configured");
    auto handle = kj::heap(context.getThread());
    auto lookup = threads.getLocalServer(*handle);
    return lookup
        .then([work = kj::mv(work)](kj::Maybe<mp::Thread::Server &> &&found) mutable {
            KJ_IF_MAYBE (thread, found)
                return static_cast<ThreadServer *>(thread)->run(kj::mv(work));
            throw std::runtime_error("invalid thread handle");
        })
        .attach(kj::mv(handle));
}

void Link::nest(mp::Context::Reader outer, mp::Context::Builder inner)
{
    if (outer.hasCallbackThread())
        inner.setThread(outer.getCallbackThread());
    // The outer call's queue is held up until the callback returns, so nested calls get their own.
    inner.setCallbackThread(newThread());
}

void Link::unprompted(mp::Context::Builder context)
{
    if (!peerThread) {
        auto request = peerThreadMap->makeThreadRequest();
        request.setName("notifications");
        auto made = request.send();
        peerThread = std::make_unique<mp::Thread::Client>(made.getResult());
        inBackground(made.ignoreResult().catch_([](kj::Exception &&) {}));
    }
    context.setThread(*peerThread);
    context.setCallbackThread(newThread());
}

void Link::inBackground(kj::Promise<void> task)
{
    background.add(kj::mv(task));
}

kj::Promise<void> Link::finally(kj::Promise<void> use, kj::Function<kj::Promise<void>()> last)
{
    auto outcome = use.fork();
    const auto ignore = [](kj::Exception &&) {};
    auto finished = outcome.addBranch().catch_(ignore).then(kj::mv(last)).catch_(ignore);
    return finished.then([outcome = kj::mv(outcome)]() mutable { return outcome.addBranch(); });
}

void Link::end()
{
    // The peer may have passed our own ThreadMap back, which would keep this link alive.
    peerThreadMap.reset();
    peerThread.reset();
    ender->fulfill();
}

kj::Promise<void> Link::whenEnded()
{
    return ended.addBranch();
}

void Link::taskFailed(kj::Exception &&exception)
{
    KJ_LOG(ERROR, exception);
}

} // namespace ipc
