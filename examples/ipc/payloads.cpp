#include "payloads.hpp"

#include "bugs.hpp"

#include <seam/receipt.h>

#include <algorithm>

namespace ipc
{
namespace
{

constexpr size_t maxPayload = size_t{256} * 1024;
constexpr size_t outPointSize = 36;

[[noreturn]] void refuse(const Field &field, const char *why)
{
    seam_receipt_refusal(field.method, "decode", why);
    throw DecodeError(why);
}

void requireSmall(const Field &field, size_t size)
{
    if (size > maxPayload)
        refuse(field, "more than 256 KiB");
}

void report(const Field &field, const Bytes &bytes)
{
    seam_receipt_bytes(field.method, field.name, bytes.data(), bytes.size());
}

void report(const Field &field, const std::string &text)
{
    seam_receipt_text(field.method, field.name, text.data(), text.size());
}

} // namespace

Bytes encode(const OutPoint &outPoint)
{
    Bytes bytes(outPoint.hash.begin(), outPoint.hash.end());
    for (int shift = 0; shift < 32; shift += 8)
        bytes.push_back(static_cast<uint8_t>(outPoint.index >> shift));
    return bytes;
}

Bytes encode(const tx_transaction &tx)
{
    Bytes bytes(tx_encode(&tx, true, nullptr));
    tx_encode(&tx, true, bytes.data());
    return bytes;
}

capnp::Data::Reader asData(const Bytes &bytes)
{
    // The library hands even an empty one to memcpy, which must not get a null pointer.
    static const uint8_t none = 0;
    return {bytes.empty() ? &none : bytes.data(), bytes.size()};
}

capnp::Text::Reader asText(const std::string &text)
{
    return {text.c_str(), text.size()};
}

Bytes Field::bytes(capnp::Data::Reader data) const
{
    requireSmall(*this, data.size());
    Bytes bytes(data.begin(), data.end());
    report(*this, bytes);
    return bytes;
}

OutPoint Field::outPoint(capnp::Data::Reader data) const
{
    requireSmall(*this, data.size());
    const Bytes bytes(data.begin(), data.end());
    if (planted(Bug::ShortOutpoint) ? bytes.empty() : bytes.size() < outPointSize)
        refuse(*this, tx_status_text(TX_END_OF_DATA));
    OutPoint outPoint = {};
    std::copy_n(bytes.begin(), outPoint.hash.size(), outPoint.hash.begin());
    for (size_t i = outPointSize; i > outPoint.hash.size(); i--)
        outPoint.index = outPoint.index << 8 | bytes[i - 1];
    report(*this, encode(outPoint));
    return outPoint;
}

Transaction Field::transaction(capnp::Data::Reader data, bool keepWitnesses) const
{
    requireSmall(*this, data.size());
    const tx_laxness lax = {planted(Bug::LongFormLength), planted(Bug::SuperfluousWitness)};
    tx_status status = TX_OK;
    tx_transaction *decoded = tx_decode(data.begin(), data.size(), lax, &status);
    if (status == TX_TOO_LARGE && planted(Bug::WrongError)) {
        seam_receipt_refusal(method, "resource", "out of memory");
        throw std::bad_alloc();
    }
    if (decoded == nullptr)
        refuse(*this, tx_status_text(status));
    Transaction tx(decoded, tx_free);
    if (!keepWitnesses)
        tx_strip_witnesses(tx.get());
    report(*this, encode(*tx));
    return tx;
}

Json Field::json(capnp::Text::Reader text) const
{
    requireSmall(*this, text.size());
    auto parsed = Json::parse({text.cStr(), text.size()});
    if (!parsed && !planted(Bug::JsonNull))
        refuse(*this, "invalid JSON");
    Json json = std::move(parsed).value_or(Json());
    report(*this, json.write());
    return json;
}

std::string Field::text(capnp::Text::Reader text) const
{
    requireSmall(*this, text.size());
    const size_t size =
        planted(Bug::TruncatedLabel) ? static_cast<uint8_t>(text.size()) : text.size();
    std::string copy(text.cStr(), size);
    report(*this, copy);
    return copy;
}

} // namespace ipc
