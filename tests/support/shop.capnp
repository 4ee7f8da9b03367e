# The schema of the unit tests. support/shop.c plays the server.
@0xc4d1f6a0b2e39a57;

enum Colour {
  red @0;
  green @1;
  null @2;
}

enum Fault {
  none @0;
  crash @1;
  exit @2;
  leak @3;
  bloat @4;
  hang @5;
  hangUp @6;
  violate @7;
  misfit @8;
}

struct Tree {
  child @0 :Tree;
  leaves @1 :List(Tree);
}

struct Order {
  note @0 :Text;
  blob @1 :Data;
  counts @2 :List(UInt16);
  small @3 :Int8;
  large @4 :UInt64;
  weight @5 :Float32;
  gift @6 :Bool;
  colour @7 :Colour;
  tree @8 :Tree;
  anything @9 :AnyPointer;
  grid @10 :List(List(Text));
  payment :union {
    cash @11 :Void;
    card @12 :Text;
    cart @13 :Cart;
  }
}

interface Shop {
  ping @0 ();
  open @1 (name :Text) -> (cart :Cart, id :UInt64, receipt :Text);
  # Refuses the name "no". Ids count up from 1001.

  find @2 (id :UInt64) -> (cart :Cart);
  place @3 (order :Order) -> (order :Order);
  # Returns what it was given.

  watch @4 (listener :Listener, times :UInt8 = 1) -> (sum :UInt64);
  # Calls `changed` that often, one at a time, and adds up the answers.

  fail @5 (how :Fault);
}

interface Cart {
  add @0 (count :UInt32) -> (total :UInt64);
  close @1 ();
}

interface Listener {
  changed @0 (serial :UInt32) -> (ack :UInt32);
}
