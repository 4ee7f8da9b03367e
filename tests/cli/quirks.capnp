@0xe7b0a3c95d1f4826;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("quirks");

interface Door {
  knock @0 (word :Text);
}
