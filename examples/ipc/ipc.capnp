# The root of the example server. Each service has a schema file of its own and one method here.
@0xd901d342c53c6de5;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("ipc");

using Proxy = import "mp/proxy.capnp";
using import "node.capnp".Node;
using import "wallet.capnp".Wallet;

interface Init {
  version @0 () -> (name :Text, major :UInt16, minor :UInt16);
  wallet @1 () -> (wallet :Wallet);
  construct @2 (threadMap :Proxy.ThreadMap) -> (threadMap :Proxy.ThreadMap);
  makeNode @3 (context :Proxy.Context) -> (result :Node);
}
