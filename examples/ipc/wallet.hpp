// The wallet service: the objects of wallet.capnp, over a ledger.
#pragma once

#include "wallet.capnp.h"

#include <memory>

namespace ipc
{

class Ledger;

// What one connection has of the service. The connection's objects share it, and it ends with them.
class WalletSession;

// `ledger` must outlive the session.
std::shared_ptr<WalletSession> startWalletSession(Ledger &ledger);

Wallet::Client makeWallet(std::shared_ptr<WalletSession> session);

} // namespace ipc
