# Each of libmultiprocess's conventions.
@0xe2a47c61b8d3f590;

using Proxy = import "/library/proxy.capnp";

interface Workshop {
  open @0 (context :Proxy.Context, watcher :Watcher) -> (result :Tool);
  swap @1 (threadMap :Proxy.ThreadMap) -> (threadMap :Proxy.ThreadMap);
  destroy @2 (context :Proxy.Context) -> ();
  wait @3 (context :Proxy.Context) -> ();
  measure @4 (context :Proxy.Context, limit :UInt32 = 9, hasLimit :Bool, wantLog :Bool,
              hasTea :Bool)
          -> (result :Size, hasResult :Bool, log :Text, error :Text $Proxy.exception("Error"),
              refusal :Size $Proxy.exception("Refusal"));
}

interface Tool {
  destroy @0 (context :Proxy.Context) -> ();
  use @1 (context :Proxy.Context) -> (result :Tool);
  wait @2 (context :Proxy.Context) -> ();
  interruptWait @3 () -> ();
  interruptLater @4 (context :Proxy.Context) -> ();
}

interface Watcher {
  destroy @0 (context :Proxy.Context) -> ();
  notify @1 (context :Proxy.Context, text :Text) -> (result :Size, colour :Colour);
}

enum Colour {
  red @0;
}

struct Size {
  width @0 :UInt32;
  hasWidth @1 :Bool;
  name @2 :Text;
}

interface Guarded {
  construct @0 (threadMap :Proxy.ThreadMap, token :Text) -> (threadMap :Proxy.ThreadMap);
  use @1 (context :Proxy.Context) -> ();
}

# What service.capnp's is, for the test that acts at random.
interface Service {
  construct @0 (threadMap :Proxy.ThreadMap) -> (threadMap :Proxy.ThreadMap);
  pass @1 (context :Proxy.Context, service :Service) -> (service :Service);
  wait @2 (context :Proxy.Context) -> ();
  interrupt @3 () -> ();
  destroy @4 (context :Proxy.Context) -> ();
}
