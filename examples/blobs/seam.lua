-- The service behind its gate. Only valid calls reach the ingress, so those are what contracts see.
return {
  command = { "../../build/examples/blobs/blobs-server" },
  openrpc = "openrpc.json",
  must_succeed = { "put", "stat", "fetch", "pin", "renew", "release" },
  contracts = (require "contracts"),
}
