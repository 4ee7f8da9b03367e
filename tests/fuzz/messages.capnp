# What the capnp-message harness reads.
@0xd1c2b3a495867705;

using Features = import "../capnp/features.capnp";

interface Messages {
  everything @0 Features.Everything;
  lists @1 Features.Lists;
  unions @2 Features.Unions;
  anything @3 Features.Anything;
}
