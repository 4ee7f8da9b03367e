-- What seam.lua (the server) and client.lua (the client) both say.
local common = {}

local transaction = { format = "bitcoin-tx", trailing_bytes = "accepted", empty = "refused" }
local outpoint = { format = "bitcoin-outpoint", trailing_bytes = "accepted", empty = "refused" }
local json = { format = "json", max_depth = 512, lax_utf8 = "refused", empty = "refused" }

common.payloads = {
  ["Node.passOutPoint.arg"] = outpoint,
  ["Node.passOutPoint.result"] = outpoint,
  ["Node.passUniValue.arg"] = json,
  ["Node.passUniValue.result"] = json,
  ["Node.passTransaction.arg"] = transaction,
  ["Node.passTransaction.result"] = transaction,
  ["Node.consumeTransaction.arg"] = transaction,
  ["Node.consumeUniValue.arg"] = json,
  ["Node.submit.tx"] = transaction,
  ["Source.fetch.result"] = transaction,
  ["Listener.added.tx"] = transaction,
}

-- The reasons for which each format may be refused.
common.reasons = {
  outpoint = { "end of data" },
  json = { "invalid JSON" },
  transaction = {
    "end of data", "non-canonical length", "size too large", "Superfluous witness record",
    "Unknown transaction optional data",
  },
}

-- Both programs refuse any field past this size, whatever it holds.
function common.too_long(bytes)
  return seam.type(bytes) == "string" and #bytes > 256 * 1024
end

function common.is_one_of(text, prefix, reasons)
  for _, reason in ipairs(reasons) do
    if text == prefix .. reason then return true end
  end
  return false
end

-- A raw contract for a payload that Seam sends as a result. Nothing comes back from a result, so it
-- is the target's receipt that shows whether it was refused, and how.
function common.judges_result(reasons)
  return function(_, reply, _, call)
    if not reply.ok or not call.refusal then return end
    seam.expect(call.refusal.kind == "decode", "the wrong kind of refusal:", call.refusal.kind)
    if seam.type(reply.result) ~= "record" or common.too_long(reply.result.result) then return end
    seam.expect(call.validity ~= "valid", "a valid result was refused:", call.refusal.text)
    if call.validity == "invalid" then
      seam.expect(common.is_one_of(call.refusal.text, "", reasons),
        "an unexpected reason:", call.refusal.text)
    end
  end
end

return common
