// The yardstick for Seam's speed: the official client, making one call at a time to ipc-server.
// Like a fuzzer it holds short conversations, each on a new connection. It prints one JSON line.
#include "listen.hpp"

#include "ipc.capnp.h"

#include <capnp/rpc-twoparty.h>
#include <kj/async-io.h>

#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <random>

namespace ipc
{
namespace
{

struct Totals {
    uint64_t calls = 0;
    uint64_t refused = 0;
    uint64_t conversations = 0;
};

class Conversation
{
public:
    Conversation(Init::Client root, kj::WaitScope &scope, Totals &totals)
        : scope(scope), totals(totals), wallet(call(root.walletRequest()).getWallet()),
          account(open())
    {
    }

    // Each makes one call that the server accepts, or one that it refuses.
    void accepted(uint64_t choice)
    {
        using Step = void (Conversation::*)();
        static constexpr Step steps[] = {
            &Conversation::reopen,    &Conversation::deposit,   &Conversation::summary,
            &Conversation::setOption, &Conversation::voucher,   &Conversation::batch,
            &Conversation::find,      &Conversation::statement, &Conversation::list,
        };
        (this->*steps[choice % std::size(steps)])();
    }

    void refused(uint64_t choice)
    {
        switch (choice % 5) {
        case 0:
            return refusedCall(wallet.openAccountRequest());
        case 1:
            return refusedCall(wallet.findAccountRequest());
        case 2:
            return refusedCall(account.depositRequest());
        case 3:
            return refusedCall(account.redeemRequest());
        default:
            auto request = account.transferRequest();
            request.setTo(account);
            return refusedCall(kj::mv(request));
        }
    }

private:
    template <typename Params, typename Results>
    capnp::Response<Results> call(capnp::Request<Params, Results> &&request)
    {
        totals.calls++;
        return request.send().wait(scope);
    }

    // Takes the refusal in a handler: a C++ throw on this side would flatter Seam.
    template <typename Params, typename Results>
    void refusedCall(capnp::Request<Params, Results> &&request)
    {
        totals.calls++;
        totals.refused += request.send()
                              .then([](capnp::Response<Results> &&) { return 0U; },
                                    [](kj::Exception &&) { return 1U; })
                              .wait(scope);
    }

    Account::Client open()
    {
        auto request = wallet.openAccountRequest();
        request.setName("savings for a rainy day");
        auto opened = call(kj::mv(request));
        id = opened.getId();
        balance = 0;
        return opened.getAccount();
    }

    void reopen()
    {
        account = open();
    }

    void deposit()
    {
        auto request = account.depositRequest();
        request.setAmount(100);
        request.setMemo("wages");
        balance = call(kj::mv(request)).getBalance();
    }

    void summary()
    {
        call(account.summaryRequest());
    }

    void setOption()
    {
        auto request = account.setOptionRequest();
        request.setName("colour");
        request.setValue("green");
        call(kj::mv(request));
    }

    void voucher()
    {
        if (balance == 0)
            return deposit();
        auto request = account.issueVoucherRequest();
        request.setAmount(1);
        call(kj::mv(request));
        balance--;
    }

    void batch()
    {
        call(account.beginBatchRequest());
    }

    void find()
    {
        auto request = wallet.findAccountRequest();
        request.setId(id);
        account = call(kj::mv(request)).getAccount();
    }

    void statement()
    {
        call(account.statementRequest());
    }

    void list()
    {
        call(wallet.listAccountsRequest());
    }

    kj::WaitScope &scope;
    Totals &totals;
    uint64_t id = 0;
    uint64_t balance = 0;
    Wallet::Client wallet;
    Account::Client account;
};

struct Options {
    std::string path;
    uint64_t seconds = 10;
    uint64_t refusedPercent = 30;
    uint64_t callsPerConnection = 10;
};

Options optionsFrom(Arguments &arguments)
{
    Options options;
    while (!arguments.empty()) {
        if (arguments.take("--seconds"))
            options.seconds = arguments.takeNumber(3600);
        else if (arguments.take("--refused-percent"))
            options.refusedPercent = arguments.takeNumber(100);
        else if (arguments.take("--calls-per-connection"))
            options.callsPerConnection = arguments.takeNumber(1'000'000);
        else if (options.path.empty())
            options.path = arguments.takeValue();
        else
            throw UsageError(std::string("unexpected ") + arguments.takeValue());
    }
    if (options.path.empty())
        throw UsageError("give the server's socket");
    return options;
}

void run(Arguments &arguments)
{
    const Options options = optionsFrom(arguments);
    auto io = kj::setupAsyncIo();
    auto address =
        io.provider->getNetwork().parseAddress(("unix:" + options.path).c_str()).wait(io.waitScope);
    std::mt19937_64 random(1);
    Totals totals;

    const auto start = std::chrono::steady_clock::now();
    std::chrono::duration<double> elapsed{};
    do {
        const uint64_t lastCall = totals.calls + options.callsPerConnection;
        auto stream = address->connect().wait(io.waitScope);
        capnp::TwoPartyClient client(*stream);
        Conversation conversation(client.bootstrap().castAs<Init>(), io.waitScope, totals);
        while (totals.calls < lastCall) {
            if (totals.refused * 100 < totals.calls * options.refusedPercent)
                conversation.refused(random());
            else
                conversation.accepted(random());
        }
        totals.conversations++;
        elapsed = std::chrono::steady_clock::now() - start;
    } while (elapsed < std::chrono::seconds(options.seconds));

    std::printf("{\"seconds\": %.3f, \"conversations\": %" PRIu64 ", \"calls\": %" PRIu64
                ", \"refused\": %" PRIu64 "}\n",
                elapsed.count(), totals.conversations, totals.calls, totals.refused);
}

} // namespace
} // namespace ipc

int main(int argc, char **argv)
{
    return ipc::runMain(
        argc, argv,
        "official-client [--seconds N] [--refused-percent N] [--calls-per-connection N] PATH",
        ipc::run);
}
