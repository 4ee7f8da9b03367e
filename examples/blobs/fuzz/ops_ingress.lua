-- ops_ingress: each verdict must be the one that ingress.lua computes, and must come twice.
local ingress = require "ingress"

local function ranges_verdict(input, bound)
  local field
  if seam.type(input) == "record" then field = input.ranges end
  local ranges, refusal = ingress.ranges(field, bound)
  if ranges == "whole" then return "accepted whole" end
  if not ranges then return refusal end
  local words = { "accepted" }
  for position, range in ipairs(ranges) do words[position + 1] = range.offset .. "+" .. range.len end
  return table.concat(words, " ")
end

local function token_verdict(input)
  local token, refusal = ingress.token(input)
  return refusal or "accepted " .. token
end

-- `inputs(args)` gives what the two functions were handed, and true if the first is in doubt.
local function verdicts_on(inputs)
  return function(args, reply, _, call)
    if not reply.ok then
      seam.expect(call.validity ~= "valid", "a valid case was not tried:", reply.error)
      return
    end
    local ranges, token, ranges_again, token_again = table.unpack(reply.result)
    seam.expect(ranges == ranges_again, "the same ranges got", ranges, "and then", ranges_again)
    seam.expect(token == token_again, "the same token got", token, "and then", token_again)

    -- The parameters did not go out as `args` has them.
    if args["@params"] ~= nil or args["@form"] then return end

    local for_ranges, for_token, in_doubt = inputs(args)
    local bound = args.bound or 0
    if seam.u64.is(bound) and not in_doubt then
      local expected = ranges_verdict(for_ranges, bound)
      seam.expect(ranges == expected, "ranges must get:", expected, "- but got:", ranges)
    end
    local expected = token_verdict(for_token)
    seam.expect(token == expected, "token must get:", expected, "- but got:", token)
  end
end

-- Readers differ on these, but the service's keeps the spelling of a number and the last of a name.
local settled = { ["a number is beyond a double"] = true, ["an object repeats a name"] = true }

-- What is not JSON holds no ranges.
local function unparsed(bytes)
  local value, why, validity, readable = seam.decode("json", bytes)
  if validity ~= "unknown" then return value, bytes end
  return readable, bytes, not settled[why]
end

local function from_hex(digits)
  return seam.decode("hex", digits:lower())
end

local of_fields = verdicts_on(function(args) return args, args.token end)

return {
  command = { "../../../build/examples/blobs/fuzz/ops_ingress-server", "--no-gate" },
  openrpc = "ops_ingress.json",
  schema_enforced = false,
  payloads = { ["text.text"] = "json", ["bytes.hex"] = "hex" },
  raw_contracts = {
    ranges = of_fields,
    one_range = of_fields,
    any_items = of_fields,
    any_ranges = of_fields,
    token = of_fields,
    any_input = verdicts_on(function(args) return args.input, args.input end),
    text = verdicts_on(function(args) return unparsed(args.text) end),
    bytes = verdicts_on(function(args) return unparsed(from_hex(args.hex)) end),
  },
}
