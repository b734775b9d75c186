#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "foretick/transport/security.hpp"
#include "transport/byte_cursor.hpp"

// All that Foretick uses of libsodium. Each `seal` appends the ciphertext and its tag to `out`.
// Each `open` gives the plaintext, inside `buffer`, or nothing if the bytes are not authentic or
// too many.
namespace ft::transport::netcode {

inline constexpr std::size_t tag_size = 16;
using Nonce = std::array<std::uint8_t, 24>;

/// May be called any number of times, from any thread.
[[nodiscard]] bool start_crypto();

/// ChaCha20-Poly1305 (IETF), whose nonce is a counter.
void seal(ByteWriter& out, Bytes plain, Bytes associated, std::uint64_t counter, const Key& key);
std::optional<Bytes> open(MutableBytes buffer, Bytes sealed, Bytes associated,
                          std::uint64_t counter, const Key& key);

/// XChaCha20-Poly1305, whose nonce is long enough to be random.
void seal(ByteWriter& out, Bytes plain, Bytes associated, const Nonce& nonce, const Key& key);
std::optional<Bytes> open(MutableBytes buffer, Bytes sealed, Bytes associated, const Nonce& nonce,
                          const Key& key);

/// Public-key boxes. `box_key` is the costly step, and gives nothing for a degenerate public key.
[[nodiscard]] Key public_half(const Key& secret_key);
[[nodiscard]] std::optional<Key> box_key(const Key& their_public_key, const Key& our_secret_key);
void seal_box(ByteWriter& out, Bytes plain, const Nonce& nonce, const Key& key);
std::optional<Bytes> open_box(MutableBytes buffer, Bytes sealed, const Nonce& nonce,
                              const Key& key);

/// Keyed BLAKE2b.
[[nodiscard]] Key keyed_hash(Bytes message, const Key& key);

/// Takes the same time wherever the two differ.
[[nodiscard]] bool same_secret(const Key& a, const Key& b);

}  // namespace ft::transport::netcode
