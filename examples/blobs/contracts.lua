-- What must hold of every call that reaches a method, whether or not a gate stands before it.
local ingress = require "ingress"

local BOUND = 100000
local REMEMBERED = 64

-- A long run would fill Lua's memory, so each table of the state starts again when it is full.
local function remember(state, name, key, value)
  local kept = state[name]
  if not kept or kept.count == REMEMBERED then kept = { count = 0, values = {} } end
  kept.count, kept.values[key], state[name] = kept.count + 1, value, kept
end

local function recall(state, name, key)
  return state[name] and state[name].values[key]
end

-- What an ingress function said. Only calls that it accepted get as far as these other errors.
local function verdict_of(reply)
  local passed = reply.ok or reply.error:find("^no such ") or reply.error:find("^lease ")
  return passed and "accepted" or reply.error
end

local function expect_verdict(state, name, input, reply, refusal)
  local verdict, before = verdict_of(reply), state[name]
  if before and seam.equal(before.input, input) then
    seam.expect(verdict == before.verdict, "the same input got", before.verdict, "and then", verdict)
  end
  state[name] = { input = input, verdict = verdict }
  seam.expect(verdict == (refusal or "accepted"), name, "must get:", refusal or "accepted",
    "- but got:", verdict)
end

local function hex(bytes)
  return (bytes:gsub(".", function(byte) return ("%02x"):format(byte:byte()) end))
end

local function put(args, reply, state)
  if not reply.ok or not utf8.len(args.data) then return end
  seam.expect(reply.result.size == #args.data, "the size is not that of the data")
  remember(state, "blobs", reply.result.hash, args.data)
end

local function fetch(args, reply, state)
  local ranges, refusal = ingress.ranges(args.ranges, BOUND)
  expect_verdict(state, "ranges", args.ranges, reply, refusal)
  if not reply.ok then return end

  local size, chunks = reply.result.size, reply.result.chunks
  local data = recall(state, "blobs", args.hash)
  if ranges == "whole" then ranges = { { offset = 0, len = size } } end
  seam.expect(#chunks == #ranges, #ranges, "ranges gave", #chunks, "chunks")
  for position, range in ipairs(ranges) do
    local chunk = chunks[position]
    seam.expect(chunk.offset == range.offset and chunk.len == range.len,
      "ranges must keep their values and order")
    if data then
      local part = range.offset < #data and data:sub(range.offset + 1, range.offset + range.len)
      seam.expect(chunk.hex == hex(part or ""), "a chunk is not that part of what was put")
    end
  end
end

local function use_token(args, reply, state, call)
  local token, refusal = ingress.token(args.token)
  expect_verdict(state, "token", args.token, reply, refusal)
  if refusal then return end

  if not reply.ok then
    seam.expect(reply.error == "no such pin: " .. token or reply.error == "lease must be a u64",
      "the token was read as another:", reply.error)
    return
  end
  seam.expect(not recall(state, "released", token), "a released token still works")
  if call.method == "release" then
    remember(state, "released", token, true)
  else
    seam.expect(reply.result.token == token, "another pin was renewed")
  end
end

-- Passes over a call whose parameters did not go out as `args` has them, or that was not JSON.
local function unless_bent(contract)
  return function(args, reply, state, call)
    local reshaped = args["@params"] ~= nil or (args["@form"] and call.validity ~= "valid")
    local unreadable = call.validity == "unknown" and reply.error == "Parse error"
    if not reshaped and not unreadable then contract(args, reply, state, call) end
  end
end

return {
  put = unless_bent(put),
  fetch = unless_bent(fetch),
  renew = unless_bent(use_token),
  release = unless_bent(use_token),
}
