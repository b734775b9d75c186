#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "foretick/core/bytes.hpp"

// Hidden values are made of tokens: 64 bits that can be recognised at any bit of a datagram, with
// no knowledge of the wire format.

namespace soak {

using Token = std::uint64_t;

class Mint {
public:
    Token next();
    /// A new one, over and over.
    std::vector<std::uint8_t> fill(std::size_t bytes);
    [[nodiscard]] std::uint32_t count() const { return made_; }

private:
    std::uint32_t made_ = 0;
};

/// The one that these start with, or zero.
Token token_in(const void* bytes, std::size_t size);

/// The tokens that one client has been entitled to so far.
class Clearance {
public:
    /// Ignores what is no token.
    void grant(Token token);
    [[nodiscard]] bool has(Token token) const;
    [[nodiscard]] std::optional<Token> find_leak(ft::Bytes datagram, const Mint& mint) const;

private:
    std::vector<bool> granted_;
};

/// Counts from 1, in the order of making.
std::uint32_t number_of(Token token);

}  // namespace soak
