// The books behind the wallet service. Nothing here knows about RPC. Whatever refuses throws a
// kj::Exception and changes nothing.
#pragma once

#include "ids.hpp"

#include <cstdint>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace ipc
{

struct Terms {
    const char *kind = nullptr;
    size_t batchSize = 0;
    uint64_t spendLimit = 0;
    size_t historySize = 0;
};

struct Entry {
    uint64_t number;
    int64_t change;
    std::string memo;
};

using Key = std::vector<uint8_t>;

// One account. Handles share it with the ledger, so it may outlive its closing.
struct Book : std::enable_shared_from_this<Book> {
    uint64_t id = 0;
    std::string name;
    Terms terms;
    uint64_t balance = 0;
    uint64_t entryCount = 0;
    std::unique_ptr<Key> key;
    std::unique_ptr<std::deque<Entry>> history; // null once closed
    std::map<std::string, std::string> options;
    std::weak_ptr<Book> forward;

    bool isOpen() const;
    void requireOpen() const;
    void requireFunds(uint64_t amount) const;
    bool hasRoomFor(uint64_t amount) const;

    // The account where money sent to this one ends up.
    Book &destination();
    void forwardTo(Book &target);
    void setOption(const std::string &option, const std::string &value);

    // The caller has checked that there is room, or that the funds are there.
    void credit(uint64_t amount, std::string memo);
    void debit(uint64_t amount, std::string memo);

private:
    void record(int64_t change, std::string memo);
};

class Ledger
{
public:
    explicit Ledger(Ids &ids);

    // Closes the oldest account when the ledger is full.
    std::shared_ptr<Book> open(std::string_view name, const Terms &terms);
    void close(uint64_t id);

    // Null if no open account has that id.
    std::shared_ptr<Book> find(uint64_t id) const;
    const std::list<std::shared_ptr<Book>> &newestFirst() const;

    // The oldest voucher expires when there are too many.
    std::string issueVoucher(Book &payer, uint64_t amount);
    uint64_t redeemVoucher(Book &payee, std::string_view token);

private:
    struct Voucher {
        std::string token;
        uint64_t amount;
    };

    Ids &ids;
    std::list<std::shared_ptr<Book>> books;
    std::unordered_map<uint64_t, decltype(books)::iterator> booksById;
    std::list<Voucher> vouchers;
    std::map<std::string, decltype(vouchers)::iterator, std::less<>> vouchersByToken;
};

// The memo as statements show it: one line of printable ASCII.
std::string cleanMemo(std::string_view memo);

} // namespace ipc
