# What the driver's tests talk about.
@0xd1c2b3a495867704;

interface Service @0x8000000000000001 {
  add @0 (a :UInt64) -> (sum :UInt64);
  pass @1 (service :Service) -> (service :Service);
  deep @2 () -> (padding :Text, holder :Holder);
  cells @3 (text :Cell(Text), data :Cell(Data));
  name @4 (name :Text) -> (name :Text);
}

struct Holder {
  label @0 :Text;
  group :group { service @1 :Service; }
  union { either @2 :Service; or @3 :Text; }
}

interface Cell @0x8000000000000002 (T) { set @0 (content :T); }
interface Unreached @0x8000000000000003 { wipe @0 (); }

# The tests write and read RPC messages by the official schema, not by the driver's own offsets.
interface Wire { send @0 import "/capnp/rpc.capnp".Message; }
