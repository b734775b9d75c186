#pragma once

#include <optional>
#include <vector>

#include "edits.hpp"
#include "transport/netcode/token.hpp"

namespace ft::fuzz {

/// Knows what the two ends of a handshake know, and so can edit what is sealed and seal it again.
class Keyring {
public:
    explicit Keyring(const Key& server_secret) : server_secret_(server_secret) {}

    void learn(const ConnectToken& token) { token_ = transport::netcode::read_token(token); }
    void overhear(Bytes datagram) { heard_.emplace_back(datagram.begin(), datagram.end()); }
    [[nodiscard]] const std::vector<Blob>& heard() const { return heard_; }

    /// Nothing if the datagram is not sealed, or not with these keys.
    [[nodiscard]] std::optional<Blob> edit_inside(Bytes datagram, const Edit& edit);

private:
    void learn_from_desk();
    [[nodiscard]] std::optional<Blob> edit_packet(Bytes datagram, const Edit& edit) const;

    Key server_secret_;
    std::optional<Key> box_key_;
    std::optional<transport::netcode::Token> token_;
    std::vector<Blob> heard_;
};

/// As if the backend had sealed something else.
void edit_private_token(ConnectToken& token, const Key& backend_key, const Edit& edit);

}  // namespace ft::fuzz
