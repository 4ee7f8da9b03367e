// Serves calc.capnp with the official library.
#include "listen.hpp"
#include "refuse.hpp"

#include "calc.capnp.h"

#include <capnp/message.h>

namespace calc
{
namespace
{

using ipc::require;

constexpr uint64_t maxCellWords = 8192;
constexpr uint32_t maxBytes = 1 << 20;
constexpr uint32_t maxPushed = 1 << 16;

class NumberServer final : public Number::Server
{
public:
    explicit NumberServer(int64_t value) : value(value)
    {
    }

protected:
    kj::Promise<void> name(NameContext context) override
    {
        context.getResults().setName("number");
        return kj::READY_NOW;
    }

    kj::Promise<void> read(ReadContext context) override
    {
        context.getResults().setValue(value);
        return kj::READY_NOW;
    }

private:
    int64_t value;
};

class TallyServer final : public Tally::Server
{
protected:
    kj::Promise<void> name(NameContext context) override
    {
        context.getResults().setName("tally");
        return kj::READY_NOW;
    }

    kj::Promise<void> read(ReadContext context) override
    {
        context.getResults().setValue(static_cast<int64_t>(sum));
        return kj::READY_NOW;
    }

    kj::Promise<void> push(PushContext context) override
    {
        const auto values = context.getParams().getValues();
        require(values.size() <= maxPushed, "too many values");
        for (const int64_t value : values)
            sum += static_cast<uint64_t>(value);
        return kj::READY_NOW;
    }

private:
    uint64_t sum = 0;
};

template <typename T> class CellServer final : public Cell<T>::Server
{
protected:
    kj::Promise<void> get(typename Cell<T>::Server::GetContext context) override
    {
        context.getResults().setContent(kept->getRoot<Params>().asReader().getContent());
        return kj::READY_NOW;
    }

    kj::Promise<void> set(typename Cell<T>::Server::SetContext context) override
    {
        const auto params = context.getParams();
        const capnp::MessageSize size = params.totalSize();
        require(size.wordCount <= maxCellWords, "the content is too large");
        require(size.capCount == 0, "a cell holds no capabilities");
        auto copy = kj::heap<capnp::MallocMessageBuilder>();
        copy->initRoot<Params>().setContent(params.getContent());
        kept = kj::mv(copy);
        return kj::READY_NOW;
    }

private:
    using Params = typename Cell<T>::SetParams;

    kj::Own<capnp::MallocMessageBuilder> kept = kj::heap<capnp::MallocMessageBuilder>();
};

// Resolves when the event loop falls idle, by which time the promise has gone out in a Return.
Number::Client later(kj::Promise<Number::Client> outcome)
{
    return kj::evalLast([] {}).then(
        [outcome = kj::mv(outcome)]() mutable { return kj::mv(outcome); });
}

capnp::Request<Operator::ApplyParams, Answer> application(Operator::Client function,
                                                          int64_t operand)
{
    auto request = function.applyRequest();
    request.setOperand(operand);
    return request;
}

class CalculatorServer final : public Calculator::Server
{
protected:
    kj::Promise<void> name(NameContext context) override
    {
        context.getResults().setName("calculator");
        return kj::READY_NOW;
    }

    kj::Promise<void> add(AddContext context) override
    {
        const auto params = context.getParams();
        int64_t sum = 0;
        require(!__builtin_add_overflow(params.getA(), params.getB(), &sum), "overflow");
        context.getResults().setValue(sum);
        return kj::READY_NOW;
    }

    kj::Promise<void> number(NumberContext context) override
    {
        context.getResults().setNumber(kj::heap<NumberServer>(context.getParams().getValue()));
        return kj::READY_NOW;
    }

    kj::Promise<void> echo(EchoContext context) override
    {
        context.getResults().setNumber(context.getParams().getNumber());
        return kj::READY_NOW;
    }

    kj::Promise<void> numberLater(NumberLaterContext context) override
    {
        Number::Client number = kj::heap<NumberServer>(context.getParams().getValue());
        context.getResults().setNumber(later(kj::mv(number)));
        return kj::READY_NOW;
    }

    kj::Promise<void> errorLater(ErrorLaterContext context) override
    {
        context.getResults().setNumber(later(KJ_EXCEPTION(FAILED, "no number after all")));
        return kj::READY_NOW;
    }

    kj::Promise<void> echoLater(EchoLaterContext context) override
    {
        context.getResults().setNumber(later(context.getParams().getNumber()));
        return kj::READY_NOW;
    }

    kj::Promise<void> negate(NegateContext context) override
    {
        auto reading = context.getParams().getNumber().readRequest().send();
        return reading.then([context](const capnp::Response<Answer> &answer) mutable {
            require(answer.getValue() != INT64_MIN, "overflow");
            context.getResults().setValue(-answer.getValue());
        });
    }

    kj::Promise<void> twice(TwiceContext context) override
    {
        auto function = context.getParams().getFunction();
        return application(function, context.getParams().getOperand())
            .send()
            .then([function](const capnp::Response<Answer> &once) mutable -> kj::Promise<int64_t> {
                return application(function, once.getValue())
                    .send()
                    .then([](const capnp::Response<Answer> &again) { return again.getValue(); });
            })
            .then([context](int64_t value) mutable { context.getResults().setValue(value); });
    }

    kj::Promise<void> tailAdd(TailAddContext context) override
    {
        auto request = thisCap().addRequest();
        request.setA(context.getParams().getA());
        request.setB(context.getParams().getB());
        return context.tailCall(kj::mv(request));
    }

    kj::Promise<void> tailApply(TailApplyContext context) override
    {
        const auto params = context.getParams();
        return context.tailCall(application(params.getFunction(), params.getOperand()));
    }

    kj::Promise<void> textCell(TextCellContext context) override
    {
        context.getResults().setCell(kj::heap<CellServer<capnp::Text>>());
        return kj::READY_NOW;
    }

    kj::Promise<void> pairCell(PairCellContext context) override
    {
        context.getResults().setCell(kj::heap<CellServer<Pair<capnp::Text, Answer>>>());
        return kj::READY_NOW;
    }

    kj::Promise<void> tally(TallyContext context) override
    {
        context.getResults().setTally(kj::heap<TallyServer>());
        return kj::READY_NOW;
    }

    kj::Promise<void> table(TableContext context) override
    {
        const auto params = context.getParams();
        auto products = context.getResults().initProducts(params.getRows());
        for (unsigned r = 0; r < products.size(); r++) {
            auto row = products.init(r, params.getColumns());
            for (unsigned c = 0; c < row.size(); c++)
                row.set(c, int64_t{r} * c);
        }
        return kj::READY_NOW;
    }

    kj::Promise<void> bytes(BytesContext context) override
    {
        const uint32_t count = context.getParams().getCount();
        require(count <= maxBytes, "too many bytes");
        auto results = context.getResults();
        // An orphan is placed with no room for a landing pad beside it.
        auto orphan = context.getResultsOrphanage().newOrphan<capnp::Data>(count);
        kj::byte next = 0;
        for (kj::byte &each : orphan.get())
            each = next++;
        results.adoptBytes(kj::mv(orphan));
        return kj::READY_NOW;
    }
};

void run(ipc::Arguments &arguments)
{
    ipc::Endpoint endpoint;
    while (!arguments.empty())
        endpoint.takeFrom(arguments);
    endpoint.serve([]() -> capnp::Capability::Client { return kj::heap<CalculatorServer>(); });
}

} // namespace
} // namespace calc

int main(int argc, char **argv)
{
    return ipc::runMain(argc, argv, "calc-server (PATH | --fd N | --port N | --stdio)", calc::run);
}
