#include "feed.hpp"

#include "bugs.hpp"

#include <algorithm>
#include <utility>

namespace ipc
{

struct Subscriber {
    static constexpr size_t maxBacklog = 4;

    void acknowledge()
    {
        delivered = backlog[0];
        std::copy(backlog + 1, backlog + backlogSize--, backlog);
    }

    std::unique_ptr<Listener::Client> listener; // null once it has thrown
    uint64_t delivered = 0;
    size_t backlogSize = 0;
    uint64_t backlog[maxBacklog] = {}; // ids that the listener has been sent and has yet to take
};

namespace
{

constexpr size_t maxSubscribers = 8;

class SubscriptionServer final : public Subscription::Server
{
public:
    explicit SubscriptionServer(std::shared_ptr<Link> link) : link(std::move(link))
    {
    }

    std::weak_ptr<Subscriber> begin(Listener::Client listener)
    {
        if (!destroyed) {
            // Not make_shared, whose memory would last as long as any weak pointer.
            subscriber = std::make_unique<Subscriber>();
            subscriber->listener = std::make_unique<Listener::Client>(kj::mv(listener));
        }
        return subscriber;
    }

protected:
    kj::Promise<void> destroy(DestroyContext context) override
    {
        return link->post(context, [this](auto call) -> kj::Promise<void> {
            destroyed = true;
            const auto last = std::move(subscriber);
            if (!last || !last->listener)
                return kj::READY_NOW;
            return link->thenDestroy(kj::READY_NOW, *last->listener, call.getParams().getContext());
        });
    }

    kj::Promise<void> delivered(DeliveredContext context) override
    {
        if (destroyed)
            throw std::runtime_error("the object was destroyed");
        // A pipelined call can come before the subscription has begun.
        if (subscriber || planted(Bug::EarlyPipeline))
            context.getResults().setResult(subscriber->delivered);
        return kj::READY_NOW;
    }

private:
    std::shared_ptr<Link> link;
    std::shared_ptr<Subscriber> subscriber;
    bool destroyed = false;
};

} // namespace

Feed::Feed(std::shared_ptr<Link> link) : link(std::move(link))
{
}

kj::Promise<void> Feed::subscribe(SubscribeCall call)
{
    if (!link->hasPeerThreadMap())
        throw std::runtime_error("a listener needs a thread map");
    auto owned = kj::heap<SubscriptionServer>(link);
    SubscriptionServer &server = *owned;
    Subscription::Client subscription = kj::mv(owned);
    call.getResults().setResult(subscription);
    // So that the listener can use its subscription from inside `ready`.
    capnp::PipelineBuilder<Node::SubscribeResults> pipeline;
    pipeline.setResult(subscription);
    call.setPipeline(pipeline.build());

    auto listener = call.getParams().getListener();
    auto request = listener.readyRequest();
    link->nest(call.getParams().getContext(), request.initContext());
    return request.send()
        .ignoreResult()
        .then([this, &server, listener]() mutable {
            subscribers.remove_if([](const auto &subscriber) { return subscriber.expired(); });
            if (subscribers.size() == maxSubscribers)
                throw std::runtime_error("too many subscriptions");
            subscribers.push_back(server.begin(kj::mv(listener)));
        })
        .attach(kj::mv(subscription));
}

kj::Promise<Feed::News> Feed::wait()
{
    if (std::exchange(interruptNext, false))
        return News();
    if (planted(Bug::OverlappingWaits))
        waiters.clear();
    auto next = kj::newPromiseAndFulfiller<News>();
    // Only the continuation takes this off the list, so the call must not be cancellable.
    const auto place = waiters.insert(waiters.end(), next.fulfiller.get());
    return next.promise.exclusiveJoin(link->whenEnded().then([] { return News(); }))
        .then([this, place, owner = kj::mv(next.fulfiller)](News news) {
            waiters.erase(place);
            return news;
        });
}

void Feed::interrupt()
{
    interruptNext = std::none_of(waiters.begin(), waiters.end(),
                                 [](auto *waiter) { return waiter->isWaiting(); });
    wake(std::nullopt);
}

void Feed::announce(const tx_transaction &tx, uint64_t id)
{
    wake(id);
    const Bytes encoded = encode(tx);
    for (const auto &entry : subscribers) {
        if (const auto subscriber = entry.lock(); subscriber && link->hasPeerThreadMap())
            notify(subscriber, encoded, id);
    }
}

void Feed::notify(const std::shared_ptr<Subscriber> &subscriber, const Bytes &tx, uint64_t id)
{
    if (!subscriber->listener && !planted(Bug::ListenerThrows))
        return;
    if (subscriber->backlogSize == Subscriber::maxBacklog && !planted(Bug::ListenerStalls))
        return;
    subscriber->backlog[subscriber->backlogSize++] = id;
    auto request = subscriber->listener->addedRequest();
    link->unprompted(request.initContext());
    request.setTx(asData(tx));

    // The subscription may be gone by the time that the listener answers.
    const std::weak_ptr<Subscriber> weak = subscriber;
    link->inBackground(request.send().ignoreResult().then(
        [weak, raw = subscriber.get()] {
            if (!weak.expired() || planted(Bug::ListenerLate))
                raw->acknowledge();
        },
        [weak](kj::Exception &&) {
            if (const auto alive = weak.lock())
                alive->listener.reset();
        }));
}

void Feed::wake(News news)
{
    for (auto *waiter : waiters)
        waiter->fulfill(News(news));
}

} // namespace ipc
