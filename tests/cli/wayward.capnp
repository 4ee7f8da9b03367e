@0xe7b0a3c95d1f4831;

struct Node {
  children @0 :List(Node);
}

interface Listener @0xe7b0a3c95d1f4832 {
  hear @0 (text :Text);
  see @1 (nodes :List(Node));
}

interface Tree {
  ping @0 ();
  grow @1 () -> (node :Node);
  watch @2 (listener :Listener);
}
