#include "ledger.hpp"

#include "bugs.hpp"
#include "refuse.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>

namespace ipc
{
namespace
{

constexpr uint64_t maxBalance = 1'000'000'000'000'000;
constexpr size_t maxBooks = 200;
constexpr size_t maxVouchers = 200;
constexpr size_t maxNameSize = 60;
constexpr size_t maxOptions = 12;
constexpr size_t memoBufferSize = 140;

// A route is BANK/BRANCH, and is kept with the branch in four digits.
std::string normalRoute(const char *route)
{
    const char *slash = std::strchr(route, '/');
    if (!planted(Bug::MagicString))
        require(slash != nullptr, "a route is BANK/BRANCH");
    const std::string branch = slash + 1;
    require(!branch.empty() && branch.size() <= 4, "a branch has one to four digits");
    return std::string(route, slash + 1) + std::string(4 - branch.size(), '0') + branch;
}

} // namespace

std::string cleanMemo(std::string_view memo)
{
    char line[memoBufferSize];
    const size_t longest = planted(Bug::LengthBoundary) ? sizeof line : sizeof line - 1;
    require(memo.size() <= longest, "the memo is too long");
    char *end = std::transform(memo.begin(), memo.end(), line,
                               [](char c) { return c >= ' ' && c <= '~' ? c : '?'; });
    *end = '\0';
    return line;
}

bool Book::isOpen() const
{
    return history != nullptr;
}

void Book::requireOpen() const
{
    require(isOpen(), "the account is closed");
}

void Book::requireFunds(uint64_t amount) const
{
    require(amount <= terms.spendLimit, "the amount is over the spending limit");
    require(amount <= balance, "insufficient funds");
}

bool Book::hasRoomFor(uint64_t amount) const
{
    return amount <= maxBalance - balance;
}

Book &Book::destination()
{
    Book *last = this;
    for (auto next = forward.lock(); next && next->isOpen(); next = next->forward.lock())
        last = next.get();
    return *last;
}

void Book::forwardTo(Book &target)
{
    auto hop = planted(Bug::ForwardLoop) ? target.forward.lock() : target.shared_from_this();
    for (; hop; hop = hop->forward.lock())
        require(hop.get() != this, "forwarding must not go round in a circle");
    forward = target.weak_from_this();
}

void Book::setOption(const std::string &option, const std::string &value)
{
    require(options.size() < maxOptions || options.count(option) != 0, "too many options");
    std::string kept = value;
    if (std::strcmp(option.c_str(), magic().routeOption.c_str()) == 0)
        kept = normalRoute(value.c_str());
    else if (std::strcmp(option.c_str(), "currency") == 0)
        require(value.size() == 3, "a currency has three letters");
    options[option] = std::move(kept);
}

void Book::credit(uint64_t amount, std::string memo)
{
    assert(hasRoomFor(amount));
    balance += amount;
    record(static_cast<int64_t>(amount), std::move(memo));
}

void Book::debit(uint64_t amount, std::string memo)
{
    assert(amount <= balance);
    balance -= amount;
    record(-static_cast<int64_t>(amount), std::move(memo));
}

void Book::record(int64_t change, std::string memo)
{
    history->push_back({entryCount++, change, std::move(memo)});
    if (history->size() > terms.historySize)
        history->pop_front();
}

Ledger::Ledger(Ids &ids) : ids(ids)
{
}

std::shared_ptr<Book> Ledger::open(std::string_view name, const Terms &terms)
{
    require(!name.empty(), "an account needs a name");
    require(name.size() <= maxNameSize, "the name is too long");
    if (books.size() == maxBooks)
        close(books.back()->id);

    auto book = std::make_shared<Book>();
    do
        book->id = ids.number();
    while (booksById.count(book->id) != 0);
    book->name = name;
    book->terms = terms;
    book->history = std::make_unique<std::deque<Entry>>();
    booksById[book->id] = books.insert(books.begin(), book);
    return book;
}

void Ledger::close(uint64_t id)
{
    const auto found = booksById.find(id);
    if (found == booksById.end())
        return;
    Book &book = **found->second;
    book.balance = 0;
    book.history.reset();
    book.forward.reset();
    books.erase(found->second);
    booksById.erase(found);
}

std::shared_ptr<Book> Ledger::find(uint64_t id) const
{
    const auto found = booksById.find(id);
    return found == booksById.end() ? nullptr : *found->second;
}

const std::list<std::shared_ptr<Book>> &Ledger::newestFirst() const
{
    return books;
}

std::string Ledger::issueVoucher(Book &payer, uint64_t amount)
{
    require(amount > 0, "the amount must be positive");
    payer.requireFunds(amount);
    if (vouchers.size() == maxVouchers) {
        vouchersByToken.erase(vouchers.front().token);
        vouchers.pop_front();
    }
    std::string token;
    do
        token = ids.token();
    while (vouchersByToken.count(token) != 0);
    payer.debit(amount, "voucher issued");
    vouchersByToken[token] = vouchers.insert(vouchers.end(), {token, amount});
    return token;
}

uint64_t Ledger::redeemVoucher(Book &payee, std::string_view token)
{
    const auto found = vouchersByToken.find(token);
    require(found != vouchersByToken.end(), "no such voucher");
    const uint64_t amount = found->second->amount;
    require(payee.hasRoomFor(amount), "the account is full");
    payee.credit(amount, "voucher redeemed");
    vouchers.erase(found->second);
    if (!planted(Bug::DoubleRedeem))
        vouchersByToken.erase(found);
    return amount;
}

} // namespace ipc
