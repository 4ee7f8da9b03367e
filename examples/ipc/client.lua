-- The example client. Seam plays the server.
local common = require "common"
local reasons = common.reasons

-- The client reports on each of these results: a receipt if it took it, or else a refusal.
local function reports_on_result(allowed)
  local judge = common.judges_result(allowed)
  return function(args, reply, state, call)
    if reply.ok and call.validity == "invalid" then
      seam.expect(call.refusal or call.received, "a malformed result was not refused")
    end
    judge(args, reply, state, call)
  end
end

return {
  command = { "../../build/examples/ipc/ipc-client", "{socket}" },
  client = true,
  capnp = "ipc.capnp",
  root = "Init",
  payloads = common.payloads,
  waits = { "Node.waitNext" },

  raw_contracts = {
    ["Node.passOutPoint"] = reports_on_result(reasons.outpoint),
    ["Node.passUniValue"] = reports_on_result(reasons.json),
    ["Node.passTransaction"] = reports_on_result(reasons.transaction),
  },
}
