#pragma once

#include <memory>

#include "transport/handshake.hpp"
#include "transport/netcode/token.hpp"

namespace ft::transport::netcode {

using UnixClock = decltype(Environment::unix_seconds);

/// The client's half of netcode's handshake. It tries the token's servers in turn. `clock`, if
/// there is one, tells an expired token from an absent server.
std::unique_ptr<Caller> make_caller(Port& port, Token token, UnixClock clock);

}  // namespace ft::transport::netcode
