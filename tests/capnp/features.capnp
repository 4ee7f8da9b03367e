# Every feature of the schema language that reaches the wire.
@0xd1c2b3a495867701;

using Near = import "imported.capnp";
using Far = import "/library/far.capnp";

enum Colour { red @0; green @1; blue @2; }

struct Scalars {
  nothing @0 :Void;
  flag @1 :Bool;
  i8 @2 :Int8;
  i16 @3 :Int16;
  i32 @4 :Int32;
  i64 @5 :Int64;
  u8 @6 :UInt8;
  u16 @7 :UInt16;
  u32 @8 :UInt32;
  u64 @9 :UInt64;
  f32 @10 :Float32;
  f64 @11 :Float64;
  colour @12 :Colour;
  text @13 :Text;
  data @14 :Data;
}

struct Point { x @0 :Int32; y @1 :Int64; label @2 :Text = "here"; }

const answer :UInt16 = 42;

struct Defaults {
  flag @0 :Bool = true;
  i8 @1 :Int8 = -5;
  u16 @2 :UInt16 = .answer;
  i32 @3 :Int32 = -70000;
  u64 @4 :UInt64 = 18446744073709551615;
  f32 @5 :Float32 = 1.5;
  f64 @6 :Float64 = -inf;
  colour @7 :Colour = blue;
  text @8 :Text = "hello";
  data @9 :Data = 0x"00ff";
  point @10 :Point = (x = 1);
  list @11 :List(Int16) = [1, -2];
}

struct Lists {
  nothings @0 :List(Void);
  flags @1 :List(Bool);
  i8s @2 :List(Int8);
  u16s @3 :List(UInt16);
  f32s @4 :List(Float32);
  i64s @5 :List(Int64);
  colours @6 :List(Colour);
  texts @7 :List(Text);
  datas @8 :List(Data);
  points @9 :List(Point);
  empties @10 :List(Empty);
  nested @11 :List(List(List(UInt8)));
  grid @12 :List(List(Point));
  struct Empty {}
}

struct Unions {
  before @0 :UInt8;
  union {
    none @1 :Void;
    number @3 :Int32 = 7;
    text @2 :Text;
    pair :group {
      left @4 :Bool;
      right @5 :Point;
    }
  }
  named :union {
    small @6 :UInt8;
    inner :union {
      big @7 :UInt64;
      colour @8 :Colour;
    }
  }
  group :group {
    a @9 :Float64 = 2.5;
    b @10 :Data;
  }
}

struct Pair(First, Second) {
  first @0 :First;
  rest :group { second @1 :Second; }
  swapped @2 :Inner(Second);
  struct Inner(Third) { outer @0 :First; inner @1 :Third; }
}

struct Tree { value @0 :UInt8; next @1 :Tree; children @2 :List(Tree); }

# A default that leads back to a struct whose own defaults come later.
struct Folder { files @0 :List(File); name @1 :Text = "top"; }
struct File { home @0 :Folder = (); }
interface Disk { list @0 () -> Folder; }

struct Everything {
  scalars @0 :Scalars;
  defaults @1 :Defaults;
  lists @2 :Lists;
  unions @3 :List(Unions);
  pair @4 :Pair(Text, List(Point));
  pairs @5 :List(Pair(Data, Pair(Point, Text)));
  tree @6 :Tree;
  near @7 :Near.Stamp;
  far @8 :Far.Money;
}

struct Anything {
  pointer @0 :AnyPointer;
  struct @1 :AnyStruct;
  list @2 :AnyList;
  capability @3 :Capability;
}

# What an Anything can be read as.
struct Something {
  pointer @0 :Text;
  struct @1 :Point;
  list @2 :List(UInt64);
}

interface Box(T) {
  get @0 () -> (content :T);
  put @1 (content :T);
}

interface Named { name @0 () -> (name :Text); }
interface Left extends(Named) { left @0 (); }
interface Right extends(Named, Box(Data)) { right @0 (); }

interface Root extends(Left, Right) {
  everything @0 Everything -> Everything;
  anything @1 Anything -> Something;
  point @2 Point -> Tree;
  unions @3 Unions -> Defaults;
  lists @4 Lists -> Scalars;
  boxes @5 (text :Box(Text)) -> (again :Box(Text), point :Box(Point), unbound :Box);
  pick @6 [T] (content :T) -> (box :Box(T));
  write @7 (chunk :Data) -> stream;
  imports @8 (near :Near.Named, inner :Inner, many :List(Left));
  interface Inner { ping @0 (); }
}

# Instances without end.
interface Grow(T) {
  wrap @0 () -> (list :Grow(Box(T)), pair :Grow(Pair(T, T)), fork :Fork(T));
  struct Fork(U) { a @0 :Fork(Fork(U)); b @1 :Fork(Box(U)); }
}
interface Seed { plant @0 () -> (grow :Grow(Text)); }
