// How news of a transaction gets out: to subscribed listeners, and to calls that wait for it.
#pragma once

#include "link.hpp"
#include "payloads.hpp"

#include "node.capnp.h"

#include <list>

namespace ipc
{

struct Subscriber;

// Must outlive the promises that it gives.
class Feed
{
public:
    using SubscribeCall = capnp::CallContext<Node::SubscribeParams, Node::SubscribeResults>;
    using News = std::optional<uint64_t>; // an id, or nothing if the wait was interrupted

    explicit Feed(std::shared_ptr<Link> link);

    kj::Promise<void> subscribe(SubscribeCall call);
    kj::Promise<News> wait();
    void interrupt();
    void announce(const tx_transaction &tx, uint64_t id);

private:
    void notify(const std::shared_ptr<Subscriber> &subscriber, const Bytes &tx, uint64_t id);
    void wake(News news);

    std::shared_ptr<Link> link;
    std::list<std::weak_ptr<Subscriber>> subscribers;
    std::list<kj::PromiseFulfiller<News> *> waiters;
    bool interruptNext = false;
};

} // namespace ipc
