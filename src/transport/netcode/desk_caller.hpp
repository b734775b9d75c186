#pragma once

#include <memory>
#include <vector>

#include "transport/handshake.hpp"

namespace ft::transport::netcode {

/// Gets a token from the desk of the first address to answer, then hands over to netcode's caller.
std::unique_ptr<Caller> make_desk_caller(Port& port, std::vector<Address> addresses,
                                         const ConnectOptions& options,
                                         const Environment& environment);

}  // namespace ft::transport::netcode
