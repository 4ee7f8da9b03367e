@0xbda5f324607f7146;
# A parcel depot. Each connection has its own sites and parcels.

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("depot");

struct Position {
  latitude @0 :Float64;   # -90 to 90
  longitude @1 :Float64;  # -180 to 180
}

enum Climate {
  ambient @0;
  chilled @1;
}

struct Parcel {
  kilograms @0 :Float32;  # 0 to 30
  climate @1 :Climate;
  size :group {           # in centimetres
    length @2 :UInt8;
    width @3 :UInt8;
    height @4 :UInt8;
  }
  recipient :union {
    counter @5 :Void;
    locker @6 :UInt16;
    address @7 :Text;
  }
}

struct Whereabouts {
  union {
    atCounter @0 :Void;
    shelved @1 :Void;
    loaded @2 :Void;
    dispatched :group {
      waybill @3 :UInt64;
    }
  }
}

struct Stop {
  site @0 :UInt32;
  dwellMinutes @1 :Int16;  # not negative
}

interface Depot {
  openSite @0 (name :Text, position :Position) -> (site :Site, id :UInt32);
  findSite @1 (id :UInt32) -> (site :Site);
  accept @2 (parcel :Parcel) -> (id :UInt32);
  track @3 (parcel :UInt32) -> (whereabouts :Whereabouts, damaged :Bool, declared :Bool);
  quote @4 (parcel :UInt32, account :UInt32, promotion :Text) -> (cents :Int32, perHundred :Int32);
  # `perHundred` is how many such parcels 100.00 pays for.
  declare @5 (parcel :UInt32, customs :Text);  # `customs` is JSON
  planRoute @6 (stops :List(Stop)) -> (route :Route);
}

interface Site {
  describe @0 () -> (name :Text, position :Position, sorted :List(UInt32));
  # `sorted` counts the parcels that went down each chute.
  addShelf @1 (slots :UInt8, climate :Climate) -> (shelf :Shelf);
  newShipment @2 () -> (shipment :Shipment);
  issueLabels @3 () -> (first :UInt32, count :UInt32);  # a new roll replaces the last
  voidLabel @4 (number :UInt32);
  printLabel @5 (parcel :UInt32) -> (text :Text);
  scan @6 (parcels :List(UInt32), scanner :Scanner);
}

interface Shelf {
  put @0 (parcel :UInt32) -> (free :Int16);
  take @1 (parcel :UInt32);
  list @2 (offset :Int32, limit :UInt8) -> (parcels :List(UInt32));
  dismantle @3 ();  # only when empty
}

interface Route {
  dropStop @0 (index :UInt8);
  measure @1 () -> (kilometres :Float64, dwellMinutes :Int32);
}

interface Shipment {
  load @0 (parcel :UInt32);    # from a shelf
  unload @1 (parcel :UInt32);  # back to its shelf if that has room, or else to the counter
  seal @2 ();
  dispatch @3 (courier :Courier) -> (waybill :UInt64);
}

interface Scanner {
  read @0 (parcel :UInt32) -> (report :Text);
  # `report` is a JSON object, which may have "damaged" (a boolean) and "chute" (0 to 7).
}

interface Courier {
  collect @0 (parcels :List(UInt32)) -> (waybill :UInt64);
}
