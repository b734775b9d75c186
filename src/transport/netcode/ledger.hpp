#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>

#include "transport/netcode/token.hpp"

namespace ft::transport::netcode {

/// Makes each token work once. A second connection would count its sequences from zero under the
/// same keys, and so repeat nonces.
class Ledger {
public:
    static constexpr std::size_t default_capacity = 32768;

    enum class Claim : std::uint8_t { granted, taken, no_room };

    /// A token that has been shown and has no place yet.
    struct Pending {
        std::uint64_t client_id = 0;
        std::optional<Duration> timeout;
        Key client_to_server{};
        Key server_to_client{};
    };

    explicit Ledger(std::size_t capacity = default_capacity) : capacity_(capacity) {}

    /// Granted to the first address that shows the token, until it is spent. An address waits on
    /// only the last token that it showed.
    Claim claim(const SealedToken& sealed, const PrivateToken& token, const Address& from);
    [[nodiscard]] const Pending* pending(const Address& from) const;

    /// The token that `from` is waiting on now has a place, and admits nobody again.
    void spend(const Address& from);
    void forget_expired(std::uint64_t unix_seconds);

private:
    // The expiry and the tag. The tag covers the expiry, and the oldest token sorts first.
    using TokenId = std::pair<std::uint64_t, std::array<std::uint8_t, tag_size>>;

    struct Entry {
        Address address;
        bool spent = false;
    };
    struct Waiting {
        TokenId token;
        Pending pending;
    };

    std::size_t capacity_;
    std::map<TokenId, Entry> tokens_;
    std::map<Address, Waiting> waiting_;
};

}  // namespace ft::transport::netcode
