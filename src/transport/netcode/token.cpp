#include "transport/netcode/token.hpp"

#include <algorithm>
#include <utility>

#include "transport/address_hash.hpp"

namespace ft::transport::netcode {
namespace {

constexpr std::uint32_t max_servers = 32;
constexpr std::uint8_t request_prefix = 0;
constexpr std::size_t ipv4_size = 4;

enum class AddressType : std::uint8_t { ipv4 = 1, ipv6 = 2 };

using PrivateTokenText = std::array<std::uint8_t, sizeof(SealedToken::bytes) - tag_size>;
using ChallengeText =
    std::array<std::uint8_t, sizeof(Challenge) - sizeof(std::uint64_t) - tag_size>;
using AddressBytes = decltype(Address::bytes);

// netcode writes an IPv6 address as eight little-endian groups, and `Address` is in network order.
AddressBytes swap_pairs(AddressBytes bytes) {
    for (std::size_t i = 0; i < bytes.size(); i += 2) std::swap(bytes[i], bytes[i + 1]);
    return bytes;
}

void write_address(ByteWriter& out, const Address& address) {
    if (address.family == Address::Family::ipv6) {
        out.number(AddressType::ipv6).bytes(swap_pairs(address.bytes));
    } else {
        out.number(AddressType::ipv4).bytes(Bytes(address.bytes).first(ipv4_size));
    }
    out.number(address.port);
}

std::optional<Address> read_address(ByteReader& in) {
    Address address;
    switch (in.number<AddressType>()) {
        case AddressType::ipv4:
            address.family = Address::Family::ipv4;
            std::ranges::copy(in.take(ipv4_size), address.bytes.begin());
            break;
        case AddressType::ipv6:
            address.family = Address::Family::ipv6;
            address.bytes = swap_pairs(in.array<AddressBytes>());
            break;
        default: return std::nullopt;
    }
    address.port = in.number<std::uint16_t>();
    return address;
}

void write_terms(ByteWriter& out, const Terms& terms) {
    out.number(terms.timeout_seconds).number(static_cast<std::uint32_t>(terms.servers.size()));
    for (const Address& server : terms.servers) write_address(out, server);
    out.bytes(terms.client_to_server).bytes(terms.server_to_client);
}

std::optional<Terms> read_terms(ByteReader& in) {
    Terms terms{.timeout_seconds = in.number<std::int32_t>()};
    const auto count = in.number<std::uint32_t>();
    if (count == 0 || count > max_servers) return std::nullopt;
    while (terms.servers.size() < count) {
        const std::optional<Address> server = read_address(in);
        if (!server) return std::nullopt;
        terms.servers.push_back(*server);
    }
    terms.client_to_server = in.array<Key>();
    terms.server_to_client = in.array<Key>();
    if (!in.ok()) return std::nullopt;
    return terms;
}

// A connect token and a request both end their headers with these.
void write_sealed(ByteWriter& out, const SealedToken& sealed) {
    out.number(sealed.expires).bytes(sealed.nonce).bytes(sealed.bytes);
}

SealedToken read_sealed(ByteReader& in, std::uint64_t protocol_id) {
    return {.protocol_id = protocol_id,
            .expires = in.number<std::uint64_t>(),
            .nonce = in.array<Nonce>(),
            .bytes = in.array<decltype(SealedToken::bytes)>()};
}

bool read_version(ByteReader& in) { return std::ranges::equal(in.take(version.size()), version); }

auto associated_data(const SealedToken& sealed) {
    std::array<std::uint8_t, version.size() + 2 * sizeof(std::uint64_t)> data{};
    ByteWriter(data).bytes(version).number(sealed.protocol_id).number(sealed.expires);
    return data;
}

}  // namespace

std::optional<Duration> Terms::timeout() const {
    if (timeout_seconds == 0) return std::nullopt;
    if (timeout_seconds < 0) return Duration::max();
    return std::chrono::seconds(timeout_seconds);
}

Token issue_token(const Key& key, const TokenOptions& options, std::uint64_t unix_seconds,
                  const Environment& environment) {
    Token token{
        .created = unix_seconds,
        .sealed = {.protocol_id = options.protocol_id,
                   .expires = unix_seconds + static_cast<std::uint64_t>(options.lifetime.count()),
                   .nonce = draw<Nonce>(environment)},
        .terms = {.timeout_seconds = static_cast<std::int32_t>(options.timeout.count()),
                  .servers = {options.server},
                  .client_to_server = draw<Key>(environment),
                  .server_to_client = draw<Key>(environment)},
    };
    seal_token(token.sealed, {{options.client_id, options.user_data}, token.terms}, key);
    return token;
}

void seal_token(SealedToken& into, const PrivateToken& token, const Key& key) {
    PrivateTokenText text{};
    ByteWriter plain(text);
    plain.number(token.holder.client_id);
    write_terms(plain, token.terms);
    plain.bytes(token.holder.user_data);

    ByteWriter out(into.bytes);
    seal(out, text, associated_data(into), into.nonce, key);
}

std::optional<PrivateToken> open_token(const SealedToken& sealed, const Key& key) {
    PrivateTokenText text{};
    if (!open(text, sealed.bytes, associated_data(sealed), sealed.nonce, key)) return std::nullopt;
    ByteReader in(text);
    const auto client_id = in.number<std::uint64_t>();
    std::optional<Terms> terms = read_terms(in);
    if (!terms) return std::nullopt;
    return PrivateToken{{client_id, in.array<TokenData>()}, std::move(*terms)};
}

ConnectToken write_token(const Token& token) {
    ConnectToken bytes{};
    ByteWriter out(bytes);
    out.bytes(version).number(token.sealed.protocol_id).number(token.created);
    write_sealed(out, token.sealed);
    write_terms(out, token.terms);
    return bytes;
}

std::optional<Token> read_token(Bytes bytes) {
    ByteReader in(bytes);
    if (!read_version(in)) return std::nullopt;
    const auto protocol_id = in.number<std::uint64_t>();
    const auto created = in.number<std::uint64_t>();
    const SealedToken sealed = read_sealed(in, protocol_id);
    std::optional<Terms> terms = read_terms(in);
    if (!terms || created > sealed.expires) return std::nullopt;
    return Token{created, sealed, std::move(*terms)};
}

Bytes write_request(const SealedToken& sealed, MutableBytes buffer) {
    ByteWriter out(buffer);
    out.number(request_prefix).bytes(version).number(sealed.protocol_id);
    write_sealed(out, sealed);
    return out.written();
}

std::optional<SealedToken> read_request(Bytes datagram) {
    ByteReader in(datagram);
    if (datagram.size() != request_size || in.number<std::uint8_t>() != request_prefix ||
        !read_version(in)) {
        return std::nullopt;
    }
    return read_sealed(in, in.number<std::uint64_t>());
}

Challenge seal_challenge(const Holder& holder, std::uint64_t counter, const Key& key) {
    ChallengeText text{};
    ByteWriter(text).number(holder.client_id).bytes(holder.user_data);
    Challenge challenge{};
    ByteWriter out(challenge);
    seal(out.number(counter), text, {}, counter, key);
    return challenge;
}

std::optional<Holder> open_challenge(Bytes challenge, const Key& key) {
    ByteReader in(challenge);
    const auto counter = in.number<std::uint64_t>();
    ChallengeText text{};
    if (!open(text, in.rest(), {}, counter, key)) return std::nullopt;
    ByteReader plain(text);
    return Holder{.client_id = plain.number<std::uint64_t>(),
                  .user_data = plain.array<TokenData>()};
}

}  // namespace ft::transport::netcode
