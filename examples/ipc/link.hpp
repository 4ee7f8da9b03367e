// One end of a connection that follows libmultiprocess's conventions for threads. There is only
// one real thread: a Thread is a queue, whose calls run one after another.
#pragma once

#include "mp/proxy.capnp.h"

#include <kj/function.h>

#include <memory>

namespace ipc
{

class Link final : public std::enable_shared_from_this<Link>, private kj::TaskSet::ErrorHandler
{
public:
    Link();

    mp::ThreadMap::Client threadMap();
    mp::Thread::Client newThread();
    void setPeerThreadMap(mp::ThreadMap::Client map);
    bool hasPeerThreadMap() const;

    // Runs `method(call)` when its turn comes on the Thread that the call's Context names. It may
    // return a promise. What it throws reaches the caller as "std::exception: " and the message.
    template <typename Call, typename Method> kj::Promise<void> post(Call call, Method method)
    {
        return enqueue(call.getParams().getContext(), [call, method = kj::mv(method)]() mutable {
            if constexpr (std::is_void_v<decltype(method(call))>) {
                method(call);
                return kj::Promise<void>(kj::READY_NOW);
            } else {
                return method(call);
            }
        });
    }

    // Fills the Context of a callback that is made during the call with Context `outer`.
    void nest(mp::Context::Reader outer, mp::Context::Builder inner);

    // Fills the Context of a callback that belongs to no call. Needs the peer's ThreadMap.
    void unprompted(mp::Context::Builder context);

    // Runs a task that no call waits for. It must not keep this link alive.
    void inBackground(kj::Promise<void> task);

    // Calls `destroy` on one of the peer's objects once `use` is over, as the library does when its
    // proxy goes out of scope. The outcome is that of `use`.
    template <typename Client>
    kj::Promise<void> thenDestroy(kj::Promise<void> use, Client object, mp::Context::Reader outer)
    {
        return finally(kj::mv(use), [this, object = kj::mv(object), outer]() mutable {
            auto request = object.destroyRequest();
            nest(outer, request.initContext());
            return request.send().ignoreResult();
        });
    }

    // Call when the connection is over.
    void end();
    kj::Promise<void> whenEnded();

private:
    explicit Link(kj::PromiseFulfillerPair<void> ending);
    kj::Promise<void> enqueue(mp::Context::Reader context, kj::Function<kj::Promise<void>()> work);
    static kj::Promise<void> finally(kj::Promise<void> use, kj::Function<kj::Promise<void>()> last);
    void taskFailed(kj::Exception &&exception) override;

    capnp::CapabilityServerSet<mp::Thread> threads;
    std::unique_ptr<mp::ThreadMap::Client> peerThreadMap;
    std::unique_ptr<mp::Thread::Client> peerThread; // for unprompted callbacks
    kj::Own<kj::PromiseFulfiller<void>> ender;
    kj::ForkedPromise<void> ended;
    kj::TaskSet background;
};

} // namespace ipc
