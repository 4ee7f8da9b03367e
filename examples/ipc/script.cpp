#include "script.hpp"

#include "bugs.hpp"
#include "link.hpp"
#include "payloads.hpp"

#include <kj/encoding.h>
#include <seam/receipt.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <thread>

namespace ipc
{
namespace
{

constexpr int32_t callbackArgument = 21, callbackResult = 42;
constexpr uint32_t maxBackOffMillis = 1;
constexpr const char *loadNames[] = {"idle", "busy", "full"};
constexpr const char *sampleJson = R"({"method":"ping","params":[18446744073709551615,"é",null]})";

// Segwit, with one input and one output.
Bytes sampleTransaction()
{
    const auto bytes = kj::decodeHex(
        kj::StringPtr("02000000000101"
                      "11111111111111111111111111111111111111111111111111111111111111110100000000"
                      "ffffffff01e803000000000000015102010102020300000000"));
    return {bytes.begin(), bytes.end()};
}

void expect(bool condition, const char *complaint)
{
    if (!condition)
        throw std::runtime_error(complaint);
}

// One of our objects, for the server to call.
template <typename Interface> class Hosted : public Interface::Server
{
public:
    explicit Hosted(std::shared_ptr<Link> link) : link(std::move(link))
    {
    }

protected:
    kj::Promise<void> destroy(typename Interface::Server::DestroyContext context) override
    {
        return link->post(context, [](auto) {});
    }

    std::shared_ptr<Link> link;
};

class CallbackServer final : public Hosted<Callback>
{
    using Hosted::Hosted;

    kj::Promise<void> call(CallContext context) override
    {
        return link->post(context, [](auto call) {
            seam_receipt_i64("Callback.call", "arg", call.getParams().getArg());
            expect(call.getParams().getArg() == callbackArgument, "not the argument that was sent");
            call.getResults().setResult(callbackResult);
        });
    }
};

class SourceServer final : public Hosted<Source>
{
    using Hosted::Hosted;

    kj::Promise<void> fetch(FetchContext context) override
    {
        return link->post(
            context, [](auto call) { call.getResults().setResult(asData(sampleTransaction())); });
    }
};

class ListenerServer final : public Hosted<Listener>
{
    using Hosted::Hosted;

    kj::Promise<void> ready(ReadyContext context) override
    {
        return link->post(context, [](auto) {});
    }

    kj::Promise<void> added(AddedContext context) override
    {
        return link->post(context, [](auto call) {
            Field{"Listener.added", "tx"}.transaction(call.getParams().getTx());
        });
    }
};

class Script
{
public:
    Script(Init::Client init, kj::WaitScope &scope) : init(kj::mv(init)), scope(scope)
    {
    }

    unsigned run()
    {
        static constexpr struct {
            const char *name;
            void (Script::*take)();
        } steps[] = {
            {"add", &Script::add},
            {"outpoint", &Script::outPoint},
            {"bytes", &Script::bytes},
            {"script", &Script::script},
            {"JSON", &Script::json},
            {"transaction", &Script::transaction},
            {"callback", &Script::callback},
            {"consume", &Script::consume},
            {"label", &Script::label},
            {"subscribe", &Script::subscribe},
            {"submit", &Script::submit},
            {"pull", &Script::pull},
            {"pool", &Script::pool},
            {"wait", &Script::wait},
            {"unsubscribe", &Script::unsubscribe},
        };
        attempt("open", &Script::open);
        const bool opened = node != nullptr;
        for (const auto &step : steps) {
            if (node)
                attempt(step.name, step.take);
        }
        // A lost connection takes the node with it.
        if (planted(Bug::DroppedLink) ? opened : node != nullptr)
            attempt("close", &Script::close);
        link->end();
        return complaints;
    }

private:
    void attempt(const char *name, void (Script::*step)())
    {
        // This makes a kj::Exception of a std::exception too.
        KJ_IF_MAYBE (error, kj::runCatchingExceptions([&] { (this->*step)(); })) {
            std::fprintf(stderr, "%s: %s\n", name, error->getDescription().cStr());
            complaints++;
            if (error->getType() == kj::Exception::Type::DISCONNECTED)
                node.reset();
        }
    }

    template <typename Request> auto start(Request &&request, mp::Thread::Client on)
    {
        auto context = request.initContext();
        context.setThread(kj::mv(on));
        context.setCallbackThread(callbackThread);
        return request.send();
    }

    template <typename Request> auto call(Request &&request)
    {
        return start(request, thread).wait(scope);
    }

    template <typename Request, typename Value> auto pass(Request &&request, Value argument)
    {
        request.setArg(argument);
        return call(request);
    }

    mp::Thread::Client makeThread(const char *name)
    {
        auto request = threadMap.makeThreadRequest();
        request.setName(name);
        return request.send().getResult();
    }

    // As in libmultiprocess, `construct` and the first call on a Thread are pipelined.
    // Thread.
    void open()
    {
        auto request = init.constructRequest();
        request.setThreadMap(link->threadMap());
        threadMap = request.send().wait(scope).getThreadMap();
        thread = makeThread("main");
        const auto reply = call(init.makeNodeRequest());
        expect(reply.hasResult(), "no node");
        node = std::make_unique<Node::Client>(reply.getResult());
    }

    void add()
    {
        auto request = node->addRequest();
        request.setA(1'000'000);
        request.setB(-7);
        int64_t sum = call(request).getResult();
        if (planted(Bug::NarrowSum))
            sum = static_cast<int32_t>(sum);
        seam_receipt_i64("Node.add", "result", sum);
        expect(sum == 999'993, "wrong sum");
    }

    void outPoint()
    {
        const OutPoint sent = {{1, 2, 3}, 5};
        const auto reply = pass(node->passOutPointRequest(), asData(encode(sent)));
        const OutPoint got = Field{"Node.passOutPoint", "result"}.outPoint(reply.getResult());
        expect(got.hash == sent.hash && got.index == ~sent.index, "wrong outpoint");
    }

    void bytes()
    {
        const auto reply = pass(node->passVectorUint8Request(), asData({1, 2, 0}));
        const Bytes got = Field{"Node.passVectorUint8", "result"}.bytes(reply.getResult());
        expect(got == Bytes{0, 2, 1}, "not reversed");
    }

    void script()
    {
        const auto reply = pass(node->passScriptRequest(), asData({0x51}));
        const Bytes got = Field{"Node.passScript", "result"}.bytes(reply.getResult());
        expect(got == Bytes{0x51, 0x61}, "no OP_NOP at the end");
    }

    void json()
    {
        const auto reply = pass(node->passUniValueRequest(), sampleJson);
        const Json got = Field{"Node.passUniValue", "result"}.json(reply.getResult());
        expect(got.write() == sampleJson, "another value");
    }

    void transaction()
    {
        const auto reply = pass(node->passTransactionRequest(), asData(sampleTransaction()));
        const auto got = Field{"Node.passTransaction", "result"}.transaction(reply.getResult());
        expect(encode(*got) == sampleTransaction(), "another transaction");
    }

    void callback()
    {
        auto request = node->callCallbackRequest();
        request.setCallback(kj::heap<CallbackServer>(link));
        const int32_t got = pass(request, callbackArgument).getResult();
        seam_receipt_i64("Node.callCallback", "result", got);
        expect(got == callbackResult, "not the callback's result");
    }

    void consume()
    {
        pass(node->consumeTransactionRequest(), asData(sampleTransaction()));
        pass(node->consumeUniValueRequest(), sampleJson);
    }

    void label()
    {
        auto request = node->setLabelRequest();
        request.setLabel("example");
        request.setHasLabel(true);
        call(request);
        const auto reply = call(node->getLabelRequest());
        expect(reply.getHasResult(), "no label");
        // `hasResult` may be set over a null pointer.
        std::unique_ptr<std::string> got;
        if (reply.hasResult() || !planted(Bug::NullLabel))
            got = std::make_unique<std::string>(
                Field{"Node.getLabel", "result"}.text(reply.getResult()));
        expect(*got == "example", "another label");
    }

    void subscribe()
    {
        auto request = node->subscribeRequest();
        request.setListener(kj::heap<ListenerServer>(link));
        const auto reply = call(request);
        expect(reply.hasResult(), "no subscription");
        subscription = std::make_unique<Subscription::Client>(reply.getResult());
    }

    void submit()
    {
        auto request = node->submitRequest();
        request.setTx(asData(sampleTransaction()));
        const auto reply = call(request);
        expect(!reply.hasError(), reply.getError().getReason().cStr());
        submitted = reply.getResult();
        seam_receipt_u64("Node.submit", "result", submitted);
    }

    void pull()
    {
        auto request = node->pullRequest();
        request.setSource(kj::heap<SourceServer>(link));
        const uint64_t id = call(request).getResult();
        seam_receipt_u64("Node.pull", "result", id);
        expect(id == submitted, "two ids for one transaction");
    }

    void pool()
    {
        const auto reply = call(node->getPoolRequest());
        uint32_t millis = reply.getResult().getBackOffMillis();
        if (!planted(Bug::LongBackOff))
            millis = std::min(millis, maxBackOffMillis);
        std::this_thread::sleep_for(std::chrono::milliseconds(millis));

        const auto load = static_cast<size_t>(reply.getResult().getLoad());
        if (!planted(Bug::BadEnum))
            expect(load < std::size(loadNames), "unknown load");
        expect(std::strcmp(loadNames[load], "idle") != 0, "the pool is idle");

        const auto list = reply.getResult().getWeights();
        expect(list.size() <= 1000, "too many weights");
        std::vector<uint32_t> weights;
        for (const uint32_t weight : list)
            weights.push_back(weight);
        if (!planted(Bug::EmptyList))
            expect(!weights.empty(), "no weights");
        seam_receipt_u64("Node.getPool", "result.weights[0]", weights.front());
        expect(weights.size() == 2 && weights.front() == weights.back(), "wrong weights");
    }

    void wait()
    {
        auto waiting = start(node->waitNextRequest(), makeThread("waiter"));
        const auto interrupt = [this] { node->interruptWaitRequest().send().wait(scope); };
        if (planted(Bug::InterruptThrows))
            [&]() noexcept { interrupt(); }(); // as from a destructor
        else
            interrupt();
        expect(!waiting.wait(scope).getHasResult(), "a result despite the interrupt");
    }

    void unsubscribe()
    {
        if (!subscription)
            return;
        subscription->deliveredRequest().send().wait(scope);
        call(subscription->destroyRequest());
    }

    void close()
    {
        call(node->destroyRequest());
    }

    Init::Client init;
    kj::WaitScope &scope;
    std::shared_ptr<Link> link = std::make_shared<Link>();
    mp::Thread::Client callbackThread = link->newThread();
    mp::ThreadMap::Client threadMap = nullptr;
    mp::Thread::Client thread = nullptr;
    std::unique_ptr<Node::Client> node; // null until it is open, and once the connection is lost
    std::unique_ptr<Subscription::Client> subscription;
    uint64_t submitted = 0;
    unsigned complaints = 0;
};

} // namespace

unsigned runScript(Init::Client init, kj::WaitScope &scope)
{
    return Script(kj::mv(init), scope).run();
}

} // namespace ipc
