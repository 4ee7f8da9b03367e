#include "wallet.hpp"

#include "bugs.hpp"
#include "ledger.hpp"
#include "refuse.hpp"

#include <kj/debug.h>

#include <algorithm>
#include <cassert>
#include <iterator>

namespace ipc
{

class WalletSession
{
public:
    explicit WalletSession(Ledger &ledger) : ledger(ledger)
    {
    }

    ~WalletSession()
    {
        if (planted(Bug::Disconnect)) {
            for (const uint64_t id : temporaries)
                closeAccount(id);
        }
        while (!temporaries.empty())
            closeAccount(temporaries.front());
    }

    void closeAccount(uint64_t id)
    {
        temporaries.remove(id);
        ledger.close(id);
    }

    Ledger &ledger;
    capnp::CapabilityServerSet<Account> accounts;
    std::list<uint64_t> temporaries;
    size_t objectCount = 0;
};

namespace
{

constexpr size_t maxObjects = 1000;
constexpr size_t maxTemporaries = 20;
constexpr size_t maxListed = 50;
constexpr size_t maxKeySize = 64;
constexpr size_t maxOptionSize = 100;
constexpr size_t maxAddressSize = 90;
constexpr size_t pageSize = 8192;
constexpr size_t maxPages = 4;
constexpr uint64_t currentFormat = 2;

// Indexed by Kind.
constexpr struct {
    const char *name;
    size_t batchSize;
} kinds[] = {{"checking", 20}, {"savings", 5}, {"business", 100}};

std::string_view view(capnp::Text::Reader text)
{
    return {text.cStr(), text.size()};
}

capnp::Text::Reader text(const std::string &string)
{
    return {string.c_str(), string.size()};
}

Terms termsFrom(Settings::Reader settings)
{
    const auto kind = static_cast<size_t>(settings.getKind());
    if (!planted(Bug::EnumRange))
        require(kind < std::size(kinds), "unknown kind of account");
    const auto limits = settings.getLimits();
    return {kinds[kind].name, kinds[kind].batchSize, limits.getSpend(), limits.getHistory()};
}

uint64_t spendLimitFrom(Backup::Reader backup)
{
    if (backup.getFormat() == magic().legacyFormat) {
        const uint32_t scale = backup.getScale();
        if (!planted(Bug::MagicNumber))
            require(scale != 0, "the backup has no scale");
        return backup.getSpendLimit() / scale; // NOLINT(clang-analyzer-core.DivideZero): planted
    }
    require(backup.getFormat() == currentFormat, "unknown backup format");
    return backup.getSpendLimit();
}

void summarise(const Book &book, Summary::Builder summary)
{
    summary.setId(book.id);
    summary.setName(text(book.name));
    summary.setKind(book.terms.kind);
    summary.setBalance(book.balance);
    summary.setImported(book.key != nullptr);
    auto options = summary.initOptions(static_cast<unsigned>(book.options.size()));
    unsigned index = 0;
    for (const auto &[name, value] : book.options) {
        auto option = options[index++];
        option.setName(text(name));
        option.setValue(text(value));
    }
}

// Every object holds one, which limits how many a client can have at once.
class Lease
{
public:
    explicit Lease(std::shared_ptr<WalletSession> owner) : session(std::move(owner))
    {
        require(session->objectCount < maxObjects, "too many open objects");
        session->objectCount++;
    }

    Lease(const Lease &other) : Lease(other.session)
    {
    }

    Lease &operator=(const Lease &) = delete;

    ~Lease()
    {
        session->objectCount--;
    }

    WalletSession *operator->() const
    {
        return session.get();
    }

private:
    std::shared_ptr<WalletSession> session;
};

class BatchServer final : public Batch::Server
{
public:
    BatchServer(const Lease &parent, std::shared_ptr<Book> payer)
        : session(parent), payer(std::move(payer))
    {
    }

protected:
    kj::Promise<void> add(AddContext context) override
    {
        requireUsable();
        const auto payments = context.getParams().getPayments();
        require(payments.size() <= payer->terms.batchSize - orders.size(), "the batch is full");
        std::vector<Order> added;
        uint64_t sum = total;
        for (const auto payment : payments) {
            added.push_back(orderFrom(payment));
            require(payment.getAmount() > 0, "the amount must be positive");
            if (!planted(Bug::SumOverflow))
                require(payment.getAmount() <= UINT64_MAX - sum, "insufficient funds");
            sum += payment.getAmount();
        }
        payer->requireFunds(sum);
        orders.insert(orders.end(), added.begin(), added.end());
        total = sum;
        context.getResults().setTotal(total);
        return kj::READY_NOW;
    }

    kj::Promise<void> clear(ClearContext) override
    {
        requireUsable();
        orders.clear();
        total = 0;
        return kj::READY_NOW;
    }

    kj::Promise<void> commit(CommitContext context) override
    {
        requireUsable();
        require(!orders.empty(), "the batch is empty");
        // The account may have been spent from since `add` looked.
        if (!planted(Bug::StaleBalance))
            payer->requireFunds(total);
        payer->debit(total, "batch to " + orders.front().payee);
        committed = true;

        uint64_t undelivered = total;
        for (const Order &order : orders) {
            assert(order.amount <= undelivered);
            if (deliver(order))
                undelivered -= order.amount;
        }
        if (undelivered > 0)
            payer->credit(undelivered, "bounced");
        context.getResults().setPaid(total - undelivered);
        context.getResults().setBounced(undelivered);
        return kj::READY_NOW;
    }

private:
    struct Order {
        uint64_t amount;
        std::string payee;
        std::shared_ptr<Book> book; // null if the money leaves the ledger
    };

    void requireUsable() const
    {
        payer->requireOpen();
        require(!committed, "the batch is already committed");
    }

    Order orderFrom(Payment::Reader payment) const
    {
        const char *payee = nullptr;
        std::shared_ptr<Book> book;
        switch (payment.which()) {
        case Payment::CASH:
            payee = "cash";
            break;
        case Payment::ACCOUNT:
            book = session->ledger.find(payment.getAccount());
            require(book != nullptr, "no such account");
            payee = book->name.c_str();
            break;
        case Payment::ADDRESS: {
            const auto address = payment.getAddress();
            require(address.size() > 0 && address.size() <= maxAddressSize, "bad address");
            payee = address.cStr();
            break;
        }
        }
        if (!planted(Bug::UnionTag))
            require(payee != nullptr, "unknown kind of payee");
        return {payment.getAmount(), cleanMemo(payee), book};
    }

    bool deliver(const Order &order) const
    {
        if (!order.book)
            return true;
        Book &payee = order.book->destination();
        if (!payee.isOpen() || !payee.hasRoomFor(order.amount))
            return false;
        payee.credit(order.amount, "batch");
        return true;
    }

    Lease session;
    std::shared_ptr<Book> payer;
    std::vector<Order> orders;
    uint64_t total = 0;
    bool committed = false;
};

class StatementServer final : public Statement::Server
{
public:
    // `book` belongs to the account's object, which `account` keeps alive.
    StatementServer(const Lease &parent, Account::Client account, const std::shared_ptr<Book> &book,
                    size_t pages)
        : session(parent), account(kj::mv(account)), book(book), spool(pages * pageSize)
    {
    }

protected:
    kj::Promise<void> next(NextContext context) override
    {
        book->requireOpen();
        size_t used = 0;
        bool done = true;
        for (const Entry &entry : *book->history) {
            if (entry.number < position)
                continue;
            const std::string line = std::to_string(entry.change) + '\t' + entry.memo + '\n';
            done = line.size() < spool.size() - used;
            if (!done)
                break;
            used += line.copy(&spool[used], line.size());
            position = entry.number + 1;
        }
        spool[used] = '\0';
        context.getResults().setText(capnp::Text::Reader(spool.data(), used));
        context.getResults().setDone(done);
        return kj::READY_NOW;
    }

private:
    Lease session;
    Account::Client account;
    const std::shared_ptr<Book> &book;
    std::vector<char> spool;
    uint64_t position = 0;
};

class AccountServer final : public Account::Server
{
public:
    AccountServer(const Lease &parent, std::shared_ptr<Book> book)
        : session(parent), book(std::move(book))
    {
    }

protected:
    kj::Promise<void> summary(SummaryContext context) override
    {
        book->requireOpen();
        summarise(*book, context.getResults());
        return kj::READY_NOW;
    }

    kj::Promise<void> deposit(DepositContext context) override
    {
        if (!planted(Bug::UseAfterClose))
            book->requireOpen();
        const auto params = context.getParams();
        require(params.getAmount() > 0, "the amount must be positive");
        std::string memo = cleanMemo(view(params.getMemo()));
        Book &payee = book->destination();
        require(payee.hasRoomFor(params.getAmount()), "the account is full");
        payee.credit(params.getAmount(), std::move(memo));
        context.getResults().setBalance(book->balance);
        return kj::READY_NOW;
    }

    kj::Promise<void> transfer(TransferContext context) override
    {
        return bookOf(context.getParams().getTo())
            .then([this, context](const std::shared_ptr<Book> &to) mutable {
                const auto params = context.getParams();
                pay(*to, params.getAmount(), cleanMemo(view(params.getMemo())));
                context.getResults().setBalance(book->balance);
            });
    }

    kj::Promise<void> forwardTo(ForwardToContext context) override
    {
        if (!context.getParams().hasTo()) {
            book->requireOpen();
            book->forward.reset();
            return kj::READY_NOW;
        }
        return bookOf(context.getParams().getTo()).then([this](const std::shared_ptr<Book> &to) {
            book->requireOpen();
            to->requireOpen();
            book->forwardTo(*to);
        });
    }

    kj::Promise<void> setOption(SetOptionContext context) override
    {
        book->requireOpen();
        const auto name = view(context.getParams().getName());
        const auto value = view(context.getParams().getValue());
        require(!name.empty(), "an option needs a name");
        require(name.size() + value.size() <= maxOptionSize, "the option is too long");
        book->setOption(std::string(name), std::string(value));
        return kj::READY_NOW;
    }

    kj::Promise<void> issueVoucher(IssueVoucherContext context) override
    {
        book->requireOpen();
        const uint64_t amount = context.getParams().getAmount();
        context.getResults().setToken(text(session->ledger.issueVoucher(*book, amount)));
        return kj::READY_NOW;
    }

    kj::Promise<void> redeem(RedeemContext context) override
    {
        book->requireOpen();
        const auto token = view(context.getParams().getToken());
        context.getResults().setAmount(session->ledger.redeemVoucher(*book, token));
        return kj::READY_NOW;
    }

    kj::Promise<void> beginBatch(BeginBatchContext context) override
    {
        book->requireOpen();
        context.getResults().setBatch(kj::heap<BatchServer>(session, book));
        return kj::READY_NOW;
    }

    kj::Promise<void> statement(StatementContext context) override
    {
        book->requireOpen();
        size_t pages = context.getParams().getPages();
        require(pages > 0, "a statement needs a page");
        if (!planted(Bug::UnboundedMemory))
            pages = std::min(pages, maxPages);
        Account::Client self = planted(Bug::OrphanChild) ? Account::Client(nullptr) : thisCap();
        context.getResults().setStatement(
            kj::heap<StatementServer>(session, kj::mv(self), book, pages));
        return kj::READY_NOW;
    }

    kj::Promise<void> close(CloseContext context) override
    {
        book->requireOpen();
        context.getResults().setPaidOut(book->balance);
        session->closeAccount(book->id);
        return kj::READY_NOW;
    }

private:
    // A promise for one of our own results settles without I/O. One that is still open when the
    // event loop falls idle depends on the client, who could keep the call waiting for ever.
    kj::Promise<std::shared_ptr<Book>> bookOf(Account::Client account)
    {
        using Found = kj::Maybe<Account::Server &>;
        auto held = kj::heap(kj::mv(account));
        auto local = session->accounts.getLocalServer(*held);
        return local.exclusiveJoin(kj::evalLast([] { return Found(); }))
            .then([](Found &&found) {
                require(found != nullptr, "not an account of this wallet");
                return kj::downcast<AccountServer>(KJ_ASSERT_NONNULL(found)).book;
            })
            .attach(kj::mv(held));
    }

    void pay(Book &to, uint64_t amount, const std::string &memo)
    {
        book->requireOpen();
        to.requireOpen();
        require(amount > 0, "the amount must be positive");
        require(&to != book.get(), "an account cannot pay itself");
        book->requireFunds(amount);
        Book &payee = to.destination();
        require(payee.hasRoomFor(amount), "the account is full");
        book->debit(amount, memo);
        payee.credit(amount, memo);
    }

    Lease session;
    std::shared_ptr<Book> book;
};

class WalletServer final : public Wallet::Server
{
public:
    explicit WalletServer(std::shared_ptr<WalletSession> session) : session(std::move(session))
    {
    }

protected:
    kj::Promise<void> openAccount(OpenAccountContext context) override
    {
        const auto params = context.getParams();
        const auto settings = params.getSettings();
        if (settings.getTemporary())
            require(session->temporaries.size() < maxTemporaries, "too many temporary accounts");
        const auto book = session->ledger.open(view(params.getName()), termsFrom(settings));
        if (settings.getTemporary())
            session->temporaries.push_back(book->id);
        context.getResults().setAccount(handleFor(book));
        context.getResults().setId(book->id);
        return kj::READY_NOW;
    }

    kj::Promise<void> importAccount(ImportAccountContext context) override
    {
        const auto backup = context.getParams().getBackup();
        Terms terms = termsFrom(Settings::Reader());
        terms.spendLimit = spendLimitFrom(backup);
        const auto bytes = backup.getKey();
        require(bytes.size() > 0 && bytes.size() <= maxKeySize, "a key has 1 to 64 bytes");

        auto key = std::make_unique<Key>(bytes.begin(), bytes.end());
        // Opening can be refused, so the key must have an owner until it has succeeded.
        Key *unowned = planted(Bug::Leak) ? key.release() : nullptr;
        const auto book = session->ledger.open(view(backup.getName()), terms);
        book->key.reset(unowned != nullptr ? unowned : key.release());
        context.getResults().setAccount(handleFor(book));
        context.getResults().setId(book->id);
        return kj::READY_NOW;
    }

    kj::Promise<void> findAccount(FindAccountContext context) override
    {
        const auto book = session->ledger.find(context.getParams().getId());
        require(book != nullptr, "no such account");
        context.getResults().setAccount(handleFor(book));
        return kj::READY_NOW;
    }

    kj::Promise<void> listAccounts(ListAccountsContext context) override
    {
        const auto params = context.getParams();
        const auto &books = session->ledger.newestFirst();
        const size_t skip = std::min<size_t>(params.getSkip(), books.size());
        const size_t count = std::min<size_t>({params.getLimit(), maxListed, books.size() - skip});
        auto book = std::next(books.begin(), static_cast<ptrdiff_t>(skip));
        for (auto summary : context.getResults().initAccounts(static_cast<unsigned>(count)))
            summarise(**book++, summary);
        return kj::READY_NOW;
    }

private:
    Account::Client handleFor(const std::shared_ptr<Book> &book)
    {
        return session->accounts.add(kj::heap<AccountServer>(session, book));
    }

    Lease session;
};

} // namespace

std::shared_ptr<WalletSession> startWalletSession(Ledger &ledger)
{
    return std::make_shared<WalletSession>(ledger);
}

Wallet::Client makeWallet(std::shared_ptr<WalletSession> session)
{
    return kj::heap<WalletServer>(std::move(session));
}

} // namespace ipc
