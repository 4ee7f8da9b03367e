return {
  openrpc = "till.json",
  waits = { "wait" },
  timeout = "1s",
  contracts = {
    add = function(args, reply)
      seam.expect(not reply.ok or reply.result == args.amount, "the amount must come back")
    end,
    close = function(_, reply)
      seam.expect(reply.result ~= true, "nobody knows the password")
    end,
  },
}
