#pragma once

#include <memory>
#include <vector>

#include "transport/handshake.hpp"

// Connections on a link that is already secure. Nobody can forge a datagram there, so the only
// danger is a stale one from an earlier connection between the same two addresses.
//
// The client knocks with a random attempt number. The server offers a ticket, which changes with
// each admission from that address, and admits the knock that brings it back. A stale knock has an
// old ticket, and draws only an offer to an attempt that no longer exists. Packets then start with
// one byte that is derived from the ticket; every other datagram names the attempt in full.
namespace ft::transport::plain {

std::unique_ptr<Gate> make_gate(Port& port, const ListenOptions& options,
                                const Environment& environment);

std::unique_ptr<Caller> make_caller(Port& port, std::vector<Address> addresses,
                                    const ConnectOptions& options, const Environment& environment);

}  // namespace ft::transport::plain
