#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "foretick/core/random.hpp"
#include "foretick/transport/security.hpp"

namespace ft::transport {

/// A number or an array of bytes, straight from the entropy source.
template <class T>
[[nodiscard]] T draw(const Environment& environment) {
    std::array<std::uint8_t, sizeof(T)> bytes{};
    environment.entropy(bytes);
    return std::bit_cast<T>(bytes);
}

/// Quick enough for every packet. The seed is secret, so that peers cannot choose to collide.
class AddressHash {
public:
    explicit AddressHash(const Environment& environment)
        : seed_(draw<std::uint64_t>(environment)) {}

    std::size_t operator()(const Address& address) const {
        const auto words = std::bit_cast<std::array<std::uint64_t, 2>>(address.bytes);
        return static_cast<std::size_t>(mix(mix(mix(seed_ ^ words[0]) ^ words[1]) ^ address.port));
    }

private:
    static std::uint64_t mix(std::uint64_t value) { return Random(value).next(); }

    std::uint64_t seed_;
};

}  // namespace ft::transport
