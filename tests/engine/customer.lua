return { openrpc = "till.json", client = true, timeout = "1s" }
