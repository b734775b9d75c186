#include "secrets.hpp"

#include <algorithm>

#include "foretick/core/random.hpp"

namespace soak {
namespace {

// From the lowest bit up: a mark, the number, and a hash of the number.
constexpr Token mark = 0xb5'9c'e3;
constexpr unsigned mark_bits = 24;
constexpr unsigned number_bits = 20;

Token token_for(std::uint32_t number) {
    return mark | Token{number} << mark_bits |
           ft::Random(number).next() << (mark_bits + number_bits);
}

bool is_token(Token bits) {
    return bits % (1U << mark_bits) == mark && bits == token_for(number_of(bits));
}

}  // namespace

std::uint32_t number_of(Token token) { return (token >> mark_bits) % (1U << number_bits); }

Token Mint::next() { return token_for(++made_); }

std::vector<std::uint8_t> Mint::fill(std::size_t bytes) {
    // Most of a token would now and then be completed by whatever follows it.
    const Token token = bytes < sizeof(Token) ? ~next() : next();
    std::vector<std::uint8_t> filled(bytes);
    for (std::size_t i = 0; i < bytes; ++i)
        filled[i] = static_cast<std::uint8_t>(token >> (i % sizeof token * 8));
    return filled;
}

Token token_in(const void* bytes, std::size_t size) {
    Token token = 0;
    for (std::size_t i = 0; size >= sizeof token && i < sizeof token; ++i)
        token |= Token{static_cast<const std::uint8_t*>(bytes)[i]} << (8 * i);
    return token;
}

void Clearance::grant(Token token) {
    if (!is_token(token)) return;
    granted_.resize(std::max<std::size_t>(granted_.size(), number_of(token) + 1));
    granted_[number_of(token)] = true;
}

bool Clearance::has(Token token) const {
    return number_of(token) < granted_.size() && granted_[number_of(token)];
}

std::optional<Token> Clearance::find_leak(ft::Bytes datagram, const Mint& mint) const {
    Token window = 0;
    for (const Token byte : datagram) {
        for (unsigned shift = 1; shift <= 8; ++shift) {
            const Token bits = window >> shift | byte << (64 - shift);
            if (is_token(bits) && number_of(bits) <= mint.count() && !has(bits)) return bits;
        }
        window = window >> 8 | byte << 56;
    }
    return std::nullopt;
}

}  // namespace soak
