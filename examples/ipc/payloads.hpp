// What Data and Text fields carry, for both programs: decoding, encoding and receipts.
#pragma once

#include "json.hpp"
#include "tx.h"

#include <capnp/blob.h>

#include <array>
#include <memory>
#include <stdexcept>

namespace ipc
{

// The one way in which a payload is refused.
struct DecodeError : std::runtime_error {
    explicit DecodeError(const std::string &why) : std::runtime_error("cannot decode: " + why)
    {
    }
};

using Bytes = std::vector<uint8_t>;
using Transaction = std::shared_ptr<tx_transaction>;

struct OutPoint {
    std::array<uint8_t, 32> hash;
    uint32_t index;
};

Bytes encode(const OutPoint &outPoint);
Bytes encode(const tx_transaction &tx);

capnp::Data::Reader asData(const Bytes &bytes);
capnp::Text::Reader asText(const std::string &text);

// A field that has arrived. Each method decodes it and writes a receipt for the outcome, then gives
// the value or throws DecodeError. More than 256 KiB is refused.
struct Field {
    const char *method;
    const char *name;

    Bytes bytes(capnp::Data::Reader data) const;
    OutPoint outPoint(capnp::Data::Reader data) const;
    Transaction transaction(capnp::Data::Reader data, bool keepWitnesses = true) const;
    Json json(capnp::Text::Reader text) const;
    std::string text(capnp::Text::Reader text) const;
};

} // namespace ipc
