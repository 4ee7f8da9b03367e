# A correct peer that uses the parts of Cap'n Proto RPC that examples/ipc does not.
@0xfdf8dc19d867f295;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("calc");

struct Answer {
  value @0 :Int64;
}

struct Pair(First, Second) {
  first @0 :First;
  second @1 :Second;
}

interface Named {
  name @0 () -> (name :Text);
}

interface Number extends(Named) {
  read @0 () -> Answer;
}

interface Operator {
  # The server only calls these; it hosts none.

  apply @0 (operand :Int64) -> Answer;
}

interface Cell(T) {
  get @0 () -> (content :T);
  set @1 (content :T);
  # Refuses content over 64 KiB, or with capabilities in it.
}

interface Tally extends(Number) {
  push @0 (values :List(Int64)) -> stream;
  # Adds to what `read` gives. The sum wraps.
}

interface Calculator extends(Named) {
  add @0 (a :Int64, b :Int64) -> Answer;
  # Refuses a sum that does not fit.

  number @1 (value :Int64) -> (number :Number);
  echo @2 (number :Number) -> (number :Number);
  # Returns the capability that it was given.

  numberLater @3 (value :Int64) -> (number :Number);
  errorLater @4 () -> (number :Number);
  echoLater @5 (number :Number) -> (number :Number);
  # These three return a promise and resolve it just after: to a new object, to the error
  # "no number after all", and to the capability that was given.

  negate @6 (number :Number) -> Answer;
  twice @7 (function :Operator, operand :Int64) -> Answer;
  # These two call their argument: `read` once, and `apply` on its own result.

  tailAdd @8 (a :Int64, b :Int64) -> Answer;
  tailApply @9 (function :Operator, operand :Int64) -> Answer;
  # Tail calls: to the calculator's own `add`, and to the argument.

  textCell @10 () -> (cell :Cell(Text));
  pairCell @11 () -> (cell :Cell(Pair(Text, Answer)));
  tally @12 () -> (tally :Tally);

  table @13 (rows :UInt8 = 60, columns :UInt8 = 60) -> (products :List(List(Int64)));
  # products[r][c] is r * c. The default takes several segments, joined by far pointers.

  bytes @14 (count :UInt32 = 65536) -> (bytes :Data);
  # bytes[i] is i modulo 256, up to 1 MiB. The default fills a segment of its own, so it is
  # reached through a double-far pointer.
}
