# The root of the example server. Each service has a schema file of its own and one method here.
@0xd901d342c53c6de5;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("ipc");

using import "wallet.capnp".Wallet;

interface Init {
  version @0 () -> (name :Text, major :UInt16, minor :UInt16);
  wallet @1 () -> (wallet :Wallet);
}
