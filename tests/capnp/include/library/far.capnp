@0xd1c2b3a495867703;

struct Money { cents @0 :UInt64; currency @1 :Text = "EUR"; }
interface Unused { rest @0 (); }
interface Bank { pay @0 Money; }
