@0xd1c2b3a495867702;

struct Stamp { seconds @0 :Int64; }
interface Named { nickname @0 () -> (nickname :Text); }
interface Unused { idle @0 (); }
