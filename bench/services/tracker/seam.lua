-- What the summaries in openrpc.json promise and its schemas cannot say.
local function echoes(given, ticket)
  for _, name in ipairs { "title", "priority", "estimate", "status" } do
    seam.expect(given[name] == nil or given[name] == ticket[name], name, "is not what was given")
  end
end

local function sets_ticket(args, reply)
  if reply.ok then echoes(args.set or args, reply.result) end
end

return {
  openrpc = "openrpc.json",
  waits = { "ticket.watch" },
  contracts = {
    ["ticket.create"] = sets_ticket,
    ["ticket.import"] = sets_ticket,
    ["ticket.update"] = sets_ticket,
    ["ticket.transition"] = sets_ticket,
    ["ticket.get"] = function(args, reply)
      seam.expect(not reply.ok or reply.result.ticket.key == args.ticket, "another ticket came back")
    end,
    ["ticket.query"] = function(args, reply)
      if not reply.ok then return end
      local where, tickets = args.where or {}, reply.result.tickets
      seam.expect(#tickets <= (args.limit or 10), "a page is longer than its limit")
      for _, ticket in ipairs(tickets) do
        seam.expect(ticket.status == (where.status or ticket.status), "a ticket has another status")
        seam.expect(ticket.estimate >= (where.minEstimate or 0), "a ticket's estimate is too low")
      end
    end,
  },
}
