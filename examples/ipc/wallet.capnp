# A wallet service. Accounts and vouchers outlive connections; the oldest make way for new ones.
@0xffa942d4127f3ccc;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("ipc");

enum Kind {
  checking @0;
  savings @1;
  business @2;
}

struct Settings {
  kind @0 :Kind;
  temporary @1 :Bool;
  # Close the account when this connection ends.

  limits :group {
    spend @2 :UInt64 = 1000000;
    # The most that one transfer, voucher or batch may take.

    history @3 :UInt8 = 32;
    # How many entries to keep for statements.
  }
}

struct Backup {
  format @0 :UInt64 = 2;
  name @1 :Text;
  key @2 :Data;
  spendLimit @3 :UInt64 = 1000000;
  scale @4 :UInt32;
  # Only in backups from before format 2, which counted in fractions of a unit.
}

struct Summary {
  id @0 :UInt64;
  name @1 :Text;
  kind @2 :Text;
  balance @3 :UInt64;
  imported @4 :Bool;
  options @5 :List(Option);

  struct Option {
    name @0 :Text;
    value @1 :Text;
  }
}

struct Payment {
  amount @0 :UInt64;
  union {
    cash @1 :Void;
    account @2 :UInt64;
    address @3 :Text;
  }
}

interface Wallet {
  openAccount @0 (name :Text, settings :Settings) -> (account :Account, id :UInt64);
  importAccount @1 (backup :Backup) -> (account :Account, id :UInt64);
  findAccount @2 (id :UInt64) -> (account :Account);
  listAccounts @3 (skip :UInt32, limit :UInt32 = 10) -> (accounts :List(Summary));
  # Newest first.
}

interface Account {
  summary @0 () -> Summary;
  deposit @1 (amount :UInt64, memo :Text) -> (balance :UInt64);
  transfer @2 (to :Account, amount :UInt64, memo :Text) -> (balance :UInt64);

  forwardTo @3 (to :Account);
  # Money that arrives from now on goes to that account. Null ends the forwarding.

  setOption @4 (name :Text, value :Text);
  # Options that the server does not know are kept for the client's own use.

  issueVoucher @5 (amount :UInt64) -> (token :Text);
  redeem @6 (token :Text) -> (amount :UInt64);
  beginBatch @7 () -> (batch :Batch);

  statement @8 (pages :UInt16 = 1) -> (statement :Statement);
  # `pages` is how much text the client would like from each `next`.

  close @9 () -> (paidOut :UInt64);
}

interface Batch {
  # Payments that leave an account together.

  add @0 (payments :List(Payment)) -> (total :UInt64);
  clear @1 ();
  commit @2 () -> (paid :UInt64, bounced :UInt64);
  # What cannot be delivered bounces back. A batch commits once.
}

interface Statement {
  next @0 () -> (text :Text, done :Bool);
}
