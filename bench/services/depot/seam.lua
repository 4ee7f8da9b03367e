-- The parcel depot.
local function when_ok(holds)
  return function(args, reply)
    if reply.ok then holds(args, reply.result) end
  end
end

return {
  capnp = "depot.capnp",
  root = "Depot",
  payloads = {
    ["Depot.declare.customs"] = { format = "json", trailing_bytes = "refused", empty = "refused" },
    ["Scanner.read.report"] = "json",
  },

  contracts = {
    ["Depot.quote"] = when_ok(function(_, result)
      seam.expect(result.cents >= 0, "a price is never negative")
    end),
    ["Shelf.put"] = when_ok(function(_, result)
      seam.expect(result.free >= 0, "a shelf holds no more parcels than it has slots")
    end),
    ["Shelf.list"] = when_ok(function(args, result)
      seam.expect(#result.parcels <= args.limit, "a page is no longer than its limit")
    end),
    ["Route.measure"] = when_ok(function(_, result)
      seam.expect(result.kilometres >= 0 and result.dwellMinutes >= 0, "a total is never negative")
    end),
  },
}
