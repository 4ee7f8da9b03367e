#include "node.hpp"

#include "bugs.hpp"
#include "feed.hpp"
#include "pool.hpp"

#include <seam/receipt.h>

#include <algorithm>

namespace ipc
{
namespace
{

constexpr uint8_t opNop = 0x61;
constexpr size_t maxPulls = 8;

bool isDisconnect(const kj::Exception &error)
{
    return error.getType() == kj::Exception::Type::DISCONNECTED;
}

class NodeServer final : public Node::Server
{
public:
    explicit NodeServer(const std::shared_ptr<Link> &link) : link(link), feed(link)
    {
    }

    // As in libmultiprocess, a method runs to its end even if its caller has lost interest.
    DispatchCallResult
    dispatchCall(uint64_t interfaceId, uint16_t methodId,
                 capnp::CallContext<capnp::AnyPointer, capnp::AnyPointer> call) override
    {
        auto result = Node::Server::dispatchCall(interfaceId, methodId, call);
#if CAPNP_VERSION_MAJOR >= 1
        result.allowCancellation = planted(Bug::CancelledWait);
#else
        if (planted(Bug::CancelledWait))
            call.allowCancellation();
#endif
        return result;
    }

private:
    template <typename Call, typename Method> kj::Promise<void> post(Call context, Method method)
    {
        return link->post(context, [this, method](Call call) {
            if (destroyed)
                throw std::runtime_error("the object was destroyed");
            return method(call.getParams(), call.getResults());
        });
    }

protected:
    kj::Promise<void> destroy(DestroyContext context) override
    {
        return post(context, [this](auto, auto) {
            destroyed = true;
            feed.interrupt();
        });
    }

    kj::Promise<void> add(AddContext context) override
    {
        return post(context, [](auto params, auto results) {
            seam_receipt_i64("Node.add", "a", params.getA());
            seam_receipt_i64("Node.add", "b", params.getB());
            const int64_t sum = int64_t{params.getA()} + params.getB();
            results.setResult(planted(Bug::WrongSum) ? static_cast<int32_t>(sum) : sum);
        });
    }

    kj::Promise<void> passOutPoint(PassOutPointContext context) override
    {
        return post(context, [](auto params, auto results) {
            OutPoint outPoint = Field{"Node.passOutPoint", "arg"}.outPoint(params.getArg());
            outPoint.index = ~outPoint.index;
            results.setResult(asData(encode(outPoint)));
        });
    }

    kj::Promise<void> passVectorUint8(PassVectorUint8Context context) override
    {
        return post(context, [](auto params, auto results) {
            Bytes bytes = Field{"Node.passVectorUint8", "arg"}.bytes(params.getArg());
            std::reverse(bytes.begin(), bytes.end());
            results.setResult(asData(bytes));
        });
    }

    kj::Promise<void> passScript(PassScriptContext context) override
    {
        return post(context, [](auto params, auto results) {
            Bytes script = Field{"Node.passScript", "arg"}.bytes(params.getArg());
            script.push_back(opNop);
            results.setResult(asData(script));
        });
    }

    kj::Promise<void> passUniValue(PassUniValueContext context) override
    {
        return post(context, [](auto params, auto results) {
            const Json json = Field{"Node.passUniValue", "arg"}.json(params.getArg());
            results.setResult(asText(json.write()));
        });
    }

    kj::Promise<void> passTransaction(PassTransactionContext context) override
    {
        return post(context, [](auto params, auto results) {
            const auto tx = Field{"Node.passTransaction", "arg"}.transaction(params.getArg());
            results.setResult(asData(encode(*tx)));
        });
    }

    kj::Promise<void> callCallback(CallCallbackContext context) override
    {
        return post(context, [this](auto params, auto results) {
            seam_receipt_i64("Node.callCallback", "arg", params.getArg());
            return link->thenDestroy(askCallback(params, results), params.getCallback(),
                                     params.getContext());
        });
    }

    kj::Promise<void> consumeTransaction(ConsumeTransactionContext context) override
    {
        return post(context, [](auto params, auto) {
            const bool keepWitnesses = !planted(Bug::DroppedWitness);
            Field{"Node.consumeTransaction", "arg"}.transaction(params.getArg(), keepWitnesses);
        });
    }

    kj::Promise<void> consumeUniValue(ConsumeUniValueContext context) override
    {
        return post(context, [](auto params, auto) {
            Field{"Node.consumeUniValue", "arg"}.json(params.getArg());
        });
    }

    kj::Promise<void> setLabel(SetLabelContext context) override
    {
        return post(context, [this](auto params, auto) {
            if (params.getHasLabel())
                label = Field{"Node.setLabel", "label"}.text(params.getLabel());
            else
                label.reset();
        });
    }

    kj::Promise<void> getLabel(GetLabelContext context) override
    {
        return post(context, [this](auto, Node::GetLabelResults::Builder results) {
            if (!label)
                return;
            results.setHasResult(true);
            if (planted(Bug::UnterminatedLabel)) {
                auto pointers = capnp::AnyStruct::Builder(kj::cp(results)).getPointerSection();
                pointers[0].setAs<capnp::Data>(asText(*label).asBytes());
            } else {
                results.setResult(asText(*label));
            }
        });
    }

    kj::Promise<void> submit(SubmitContext context) override
    {
        return post(context, [this](auto params, auto results) {
            const auto tx = Field{"Node.submit", "tx"}.transaction(params.getTx());
            try {
                results.setResult(admit(*pool, *tx));
            } catch (const Rejected &rejected) {
                results.initError().setReason(rejected.what());
            }
        });
    }

    kj::Promise<void> pull(PullContext context) override
    {
        return post(context, [this](auto params, auto results) {
            return link->thenDestroy(pullFrom(params, results), params.getSource(),
                                     params.getContext());
        });
    }

    kj::Promise<void> clear(ClearContext context) override
    {
        return post(context, [this](auto, auto) {
            if (planted(Bug::StrayPrint)) {
                std::printf("clearing %zu transactions\n", pool->weights().size());
                std::fflush(stdout);
            }
            pool = std::make_unique<Pool>();
        });
    }

    kj::Promise<void> getPool(GetPoolContext context) override
    {
        return post(context, [this](auto, auto results) {
            using Load = PoolInfo::Load;
            const auto &weights = pool->weights();
            auto info = results.initResult();
            info.setLoad(weights.empty() ? Load::IDLE : pool->isFull() ? Load::FULL : Load::BUSY);
            info.setBackOffMillis(pool->isFull() ? 1 : 0);
            info.setWeights(kj::arrayPtr(weights.data(), weights.size()));
        });
    }

    kj::Promise<void> subscribe(SubscribeContext context) override
    {
        return post(context, [this, context](auto, auto) { return feed.subscribe(context); });
    }

    kj::Promise<void> waitNext(WaitNextContext context) override
    {
        return post(context, [this](auto, auto results) {
            return feed.wait().then([results](Feed::News news) mutable {
                results.setHasResult(news.has_value());
                results.setResult(news.value_or(0));
            });
        });
    }

    kj::Promise<void> interruptWait(InterruptWaitContext) override
    {
        feed.interrupt();
        return kj::READY_NOW;
    }

private:
    uint64_t admit(Pool &into, const tx_transaction &tx)
    {
        const uint64_t id = into.admit(tx);
        feed.announce(tx, id);
        return id;
    }

    kj::Promise<void> askCallback(Node::CallCallbackParams::Reader params,
                                  Node::CallCallbackResults::Builder results)
    {
        auto request = params.getCallback().callRequest();
        link->nest(params.getContext(), request.initContext());
        request.setArg(params.getArg());
        return request.send().then(
            [results](Callback::CallResults::Reader reply) mutable -> kj::Promise<void> {
                seam_receipt_i64("Callback.call", "result", reply.getResult());
                results.setResult(reply.getResult());
                return kj::READY_NOW;
            },
            [this, params, results](kj::Exception &&error) -> kj::Promise<void> {
                if (isDisconnect(error) && planted(Bug::RetryForever))
                    return askCallback(params, results);
                return kj::mv(error);
            });
    }

    kj::Promise<void> pullFrom(Node::PullParams::Reader params, Node::PullResults::Builder results)
    {
        if (sources.size() == maxPulls)
            throw std::runtime_error("too many pulls at once");
        auto request = params.getSource().fetchRequest();
        link->nest(params.getContext(), request.initContext());
        const auto source = sources.insert(sources.end(), params.getSource());
        return request.send()
            .then(
                [this, results, before = pool.get()](Source::FetchResults::Reader reply) mutable {
                    const Transaction tx = fetched(reply);
                    // The pool may have been replaced while the source had its say.
                    results.setResult(admit(planted(Bug::SourceReenters) ? *before : *pool, *tx));
                },
                [this](kj::Exception &&error) {
                    if (isDisconnect(error) && planted(Bug::SourceDisconnects))
                        sources.clear();
                    kj::throwFatalException(kj::mv(error));
                })
            .attach(kj::defer([this, source] { sources.erase(source); }));
    }

    static Transaction fetched(Source::FetchResults::Reader reply)
    {
        try {
            return Field{"Source.fetch", "result"}.transaction(reply.getResult());
        } catch (const DecodeError &) {
            if (planted(Bug::SourceMalformed))
                return nullptr;
            throw;
        }
    }

    std::shared_ptr<Link> link;
    Feed feed;
    std::unique_ptr<Pool> pool = std::make_unique<Pool>();
    std::list<Source::Client> sources; // of the pulls under way
    std::optional<std::string> label;
    bool destroyed = false;
};

} // namespace

Node::Client newNode(const std::shared_ptr<Link> &link)
{
    return kj::heap<NodeServer>(link);
}

} // namespace ipc
