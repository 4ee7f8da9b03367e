# As much of libmultiprocess's schema as the example needs. The ids and ordinals are that library's,
# since they are what a peer sees.
@0xcc316e3f71a040fb;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("mp");

annotation exception(param) :Text;
# On a result field that is set, in a successful reply, when the method threw that C++ type.

interface ThreadMap @0xee5e37179ad9dc9d {
  makeThread @0 (name :Text) -> (result :Thread);
}

interface Thread @0x81c1e2600d0b56c5 {
  getName @0 () -> (result :Text);
}

struct Context @0x9c44e6645d0b22c6 {
  thread @0 :Thread;
  # The callee's, on which the method is to run.

  callbackThread @1 :Thread;
  # The caller's, for calls in the other direction while this one runs.
}
