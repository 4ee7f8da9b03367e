-- The service with its gate off. Every call reaches the ingress, and only the contracts judge it.
return {
  command = { "../../build/examples/blobs/blobs-server", "--no-gate" },
  openrpc = "openrpc.json",
  schema_enforced = false,
  must_succeed = { "put", "stat", "fetch", "pin", "renew", "release" },
  raw_contracts = (require "contracts"),
}
