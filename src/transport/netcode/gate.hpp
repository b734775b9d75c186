#pragma once

#include <memory>

#include "transport/handshake.hpp"

namespace ft::transport::netcode {

/// The server's half of netcode's handshake, with a token desk on the same port.
std::unique_ptr<Gate> make_gate(Port& port, const ListenOptions& options, Environment environment);

}  // namespace ft::transport::netcode
