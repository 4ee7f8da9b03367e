# A node that keeps a small pool of transactions, in the conventions of libmultiprocess.
# seam.lua says which fields carry which payloads.
@0xdb6f66ae0250af5c;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("ipc");

using Proxy = import "mp/proxy.capnp";

interface Node {
  destroy @0 (context :Proxy.Context) -> ();

  # Round trips.
  add @1 (context :Proxy.Context, a :Int32, b :Int32) -> (result :Int64);
  passOutPoint @2 (context :Proxy.Context, arg :Data) -> (result :Data);  # index inverted
  passVectorUint8 @3 (context :Proxy.Context, arg :Data) -> (result :Data);  # reversed
  passScript @4 (context :Proxy.Context, arg :Data) -> (result :Data);  # OP_NOP appended
  passUniValue @5 (context :Proxy.Context, arg :Text) -> (result :Text);  # JSON
  passTransaction @6 (context :Proxy.Context, arg :Data) -> (result :Data);
  callCallback @7 (context :Proxy.Context, callback :Callback, arg :Int32) -> (result :Int32);

  # Only a receipt can show what these made of their argument.
  consumeTransaction @8 (context :Proxy.Context, arg :Data) -> ();
  consumeUniValue @9 (context :Proxy.Context, arg :Text) -> ();

  setLabel @10 (context :Proxy.Context, label :Text, hasLabel :Bool) -> ();
  getLabel @11 (context :Proxy.Context) -> (result :Text, hasResult :Bool);

  # The pool. Each node has its own.
  submit @12 (context :Proxy.Context, tx :Data)
      -> (error :Rejection $Proxy.exception("ipc::Rejected"), result :UInt64);  # its id
  pull @13 (context :Proxy.Context, source :Source) -> (result :UInt64);  # submits what it fetches
  clear @14 (context :Proxy.Context) -> ();
  getPool @15 (context :Proxy.Context) -> (result :PoolInfo);
  subscribe @16 (context :Proxy.Context, listener :Listener) -> (result :Subscription);

  waitNext @17 (context :Proxy.Context) -> (result :UInt64, hasResult :Bool);
  # Waits, for ever if need be, for the id of the next transaction. No result if interrupted.

  interruptWait @18 () -> ();
  # Ends every wait or, if there is none, the next one.
}

struct Rejection {
  reason @0 :Text;
}

struct PoolInfo {
  load @0 :Load;
  weights @1 :List(UInt32);
  backOffMillis @2 :UInt32;  # how long the client should pause before its next call

  enum Load {
    idle @0;
    busy @1;
    full @2;
  }
}

interface Callback {
  destroy @0 (context :Proxy.Context) -> ();
  call @1 (context :Proxy.Context, arg :Int32) -> (result :Int32);
}

interface Source {
  destroy @0 (context :Proxy.Context) -> ();
  fetch @1 (context :Proxy.Context) -> (result :Data);  # a transaction
}

interface Listener {
  destroy @0 (context :Proxy.Context) -> ();

  ready @1 (context :Proxy.Context) -> ();
  # The subscription begins once this has returned.

  added @2 (context :Proxy.Context, tx :Data) -> ();
  # Comes from a thread of the server's own. A listener that throws hears no more, and one that
  # falls behind misses some.
}

interface Subscription {
  destroy @0 (context :Proxy.Context) -> ();
  delivered @1 () -> (result :UInt64);  # the id of the last transaction that the listener took
}
