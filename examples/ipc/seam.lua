-- The example server.
local common = require "common"
local reasons = common.reasons

-- With --after-destroy, Seam goes on calling a node that is gone.
local function is_gone(reply, state)
  return state.destroyed and reply.error == "std::exception: the object was destroyed"
end

-- A contract for a call that must succeed, with a result that `holds(arg, result)`.
local function round_trip(holds)
  return function(args, reply, state)
    if is_gone(reply, state) then return end
    if common.too_long(args.arg) then
      seam.expect(not reply.ok, "more than 256 KiB must be refused")
      return
    end
    seam.expect(reply.ok, "a valid argument was refused:", reply.error)
    holds(args.arg, reply.result.result)
  end
end

-- A raw contract. If an invalid payload is accepted, the accepted-invalid check says so.
local function refuses_cleanly(field, allowed)
  return function(args, reply, state, call)
    if call.validity ~= "invalid" or reply.ok then return end
    if common.too_long(args[field]) or is_gone(reply, state) then return end
    seam.expect(
      reply.kind == "failed"
        and common.is_one_of(reply.error, "std::exception: cannot decode: ", allowed),
      "the wrong kind of error:", reply.kind, reply.error)
  end
end

local function nothing() end

return {
  command = { "../../build/examples/ipc/ipc-server", "{socket}" },
  capnp = "ipc.capnp",
  root = "Init",
  payloads = common.payloads,
  waits = { "Node.waitNext" },
  must_succeed = { "Node.add", "Node.pass*", "Node.consume*", "Node.callCallback" },

  contracts = {
    ["Node.add"] = function(args, reply, state)
      if is_gone(reply, state) then return end
      seam.expect(reply.ok, "add was refused:", reply.error)
      seam.expect(reply.result.result == args.a + args.b, "the sum is wrong")
    end,

    ["Node.passOutPoint"] = round_trip(function(arg, result)
      local hash, index = string.unpack("<c32I4", arg)
      seam.expect(result == string.pack("<c32I4", hash, index ~ 0xffffffff),
        "the hash must be the same and the index inverted")
    end),

    ["Node.passVectorUint8"] = round_trip(function(arg, result)
      seam.expect(result == arg:reverse(), "the bytes must be reversed")
    end),

    ["Node.passScript"] = round_trip(function(arg, result)
      seam.expect(result == arg .. "\x61", "OP_NOP must be appended")
    end),

    ["Node.passUniValue"] = round_trip(function(arg, result)
      -- Only white space and escapes may be rewritten.
      if arg:find("[%s\\]") then
        seam.expect(seam.equal(seam.decode("json", result), (seam.decode("json", arg))),
          "the value must be the same")
      else
        seam.expect(result == arg, "the text must be the same")
      end
    end),

    ["Node.passTransaction"] = round_trip(function(arg, result)
      -- No transaction is the start of another, so this allows for trailing bytes and no more.
      seam.expect(seam.decode("bitcoin-tx", result) and result == arg:sub(1, #result),
        "the transaction must be the same")
    end),

    ["Node.consumeTransaction"] = round_trip(nothing),
    ["Node.consumeUniValue"] = round_trip(nothing),
  },

  raw_contracts = {
    ["Node.destroy"] = function(_, _, state) state.destroyed = true end,
    ["Node.passOutPoint"] = refuses_cleanly("arg", reasons.outpoint),
    ["Node.passUniValue"] = refuses_cleanly("arg", reasons.json),
    ["Node.passTransaction"] = refuses_cleanly("arg", reasons.transaction),
    ["Node.consumeTransaction"] = refuses_cleanly("arg", reasons.transaction),
    ["Node.consumeUniValue"] = refuses_cleanly("arg", reasons.json),
    ["Node.submit"] = refuses_cleanly("tx", reasons.transaction),
    ["Source.fetch"] = common.judges_result(reasons.transaction),

    -- The callback sees the argument, and the caller the callback's result. Calls may overlap, so
    -- this keeps every pair of the two.
    ["Callback.call"] = function(args, reply, state, call)
      if not reply.ok then return end
      local answer = call.validity == "valid" and (reply.result.result or 0) or "any"
      state[args.arg .. " gave " .. tostring(answer)] = true
    end,

    ["Node.callCallback"] = function(args, reply, state, call)
      if not reply.ok or call.validity ~= "valid" then return end
      local asked = tostring(args.arg or 0) .. " gave "
      seam.expect(state[asked .. reply.result.result] or state[asked .. "any"],
        "the callback never gave this result for this argument")
    end,
  },
}
