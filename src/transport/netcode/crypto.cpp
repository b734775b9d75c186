#include "transport/netcode/crypto.hpp"

#include <sodium.h>

namespace ft::transport::netcode {
namespace {

static_assert(tag_size == crypto_aead_chacha20poly1305_ietf_ABYTES);
static_assert(tag_size == crypto_aead_xchacha20poly1305_ietf_ABYTES);
static_assert(tag_size == crypto_box_MACBYTES);
static_assert(sizeof(Nonce) == crypto_aead_xchacha20poly1305_ietf_NPUBBYTES);
static_assert(sizeof(Nonce) == crypto_box_NONCEBYTES);

auto nonce_of(std::uint64_t counter) {
    std::array<std::uint8_t, crypto_aead_chacha20poly1305_ietf_NPUBBYTES> nonce{};
    ByteWriter(nonce).number(std::uint32_t{0}).number(counter);
    return nonce;
}

template <class Decrypt>
std::optional<Bytes> open_with(MutableBytes buffer, Bytes sealed, Decrypt decrypt) {
    if (sealed.size() < tag_size || sealed.size() - tag_size > buffer.size()) return std::nullopt;
    if (decrypt() != 0) return std::nullopt;
    return buffer.first(sealed.size() - tag_size);
}

}  // namespace

bool start_crypto() { return sodium_init() >= 0; }

void seal(ByteWriter& out, Bytes plain, Bytes associated, std::uint64_t counter, const Key& key) {
    crypto_aead_chacha20poly1305_ietf_encrypt(
        out.reserve(plain.size() + tag_size).data(), nullptr, plain.data(), plain.size(),
        associated.data(), associated.size(), nullptr, nonce_of(counter).data(), key.data());
}

std::optional<Bytes> open(MutableBytes buffer, Bytes sealed, Bytes associated,
                          std::uint64_t counter, const Key& key) {
    return open_with(buffer, sealed, [&] {
        return crypto_aead_chacha20poly1305_ietf_decrypt(
            buffer.data(), nullptr, nullptr, sealed.data(), sealed.size(), associated.data(),
            associated.size(), nonce_of(counter).data(), key.data());
    });
}

void seal(ByteWriter& out, Bytes plain, Bytes associated, const Nonce& nonce, const Key& key) {
    crypto_aead_xchacha20poly1305_ietf_encrypt(
        out.reserve(plain.size() + tag_size).data(), nullptr, plain.data(), plain.size(),
        associated.data(), associated.size(), nullptr, nonce.data(), key.data());
}

std::optional<Bytes> open(MutableBytes buffer, Bytes sealed, Bytes associated, const Nonce& nonce,
                          const Key& key) {
    return open_with(buffer, sealed, [&] {
        return crypto_aead_xchacha20poly1305_ietf_decrypt(
            buffer.data(), nullptr, nullptr, sealed.data(), sealed.size(), associated.data(),
            associated.size(), nonce.data(), key.data());
    });
}

Key public_half(const Key& secret_key) {
    Key key{};
    crypto_scalarmult_base(key.data(), secret_key.data());
    return key;
}

std::optional<Key> box_key(const Key& their_public_key, const Key& our_secret_key) {
    Key key{};
    if (crypto_box_beforenm(key.data(), their_public_key.data(), our_secret_key.data()) != 0) {
        return std::nullopt;
    }
    return key;
}

void seal_box(ByteWriter& out, Bytes plain, const Nonce& nonce, const Key& key) {
    crypto_box_easy_afternm(out.reserve(plain.size() + tag_size).data(), plain.data(), plain.size(),
                            nonce.data(), key.data());
}

std::optional<Bytes> open_box(MutableBytes buffer, Bytes sealed, const Nonce& nonce,
                              const Key& key) {
    return open_with(buffer, sealed, [&] {
        return crypto_box_open_easy_afternm(buffer.data(), sealed.data(), sealed.size(),
                                            nonce.data(), key.data());
    });
}

Key keyed_hash(Bytes message, const Key& key) {
    Key hash{};
    crypto_generichash(hash.data(), hash.size(), message.data(), message.size(), key.data(),
                       key.size());
    return hash;
}

bool same_secret(const Key& a, const Key& b) { return crypto_verify_32(a.data(), b.data()) == 0; }

}  // namespace ft::transport::netcode
