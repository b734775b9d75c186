#pragma once

#include <span>

#include "foretick/transport/link.hpp"
#include "foretick/transport/security.hpp"

// Each check names the first option that is out of range or cannot work. Passing one also means
// that libsodium is ready, if it will be needed.
namespace ft::transport {

Result<> check(const ListenOptions& options, const Link* link, const Environment& environment);
Result<> check(const ConnectOptions& options, std::span<const Address> addresses, const Link* link,
               const Environment& environment);
Result<> check(const TokenOptions& options, const Environment& environment);

}  // namespace ft::transport
