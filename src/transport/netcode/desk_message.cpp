#include "transport/netcode/desk_message.hpp"

#include <vector>

#include "transport/handshake.hpp"

namespace ft::transport::netcode {
namespace {

// No netcode packet starts with one of these, as they would mean a sequence of no bytes.
enum class Prefix : std::uint8_t { hello = 0x0a, offer, application, answer };

constexpr std::size_t offer_size = sizeof(Prefix) + sizeof(Verdict) + 3 * sizeof(Key);
constexpr std::size_t answer_size = sizeof(Prefix) + sizeof(Nonce) + sizeof(Answer::box);
static_assert(answer_size <= max_datagram_size);

void write_hello(ByteWriter& out, const Hello& hello) {
    out.number(hello.protocol_id).bytes(hello.client_key).bytes(hello.pinned_key);
}

Hello read_hello(ByteReader& in) {
    return {in.number<std::uint64_t>(), in.array<Key>(), in.array<Key>()};
}

}  // namespace

DisconnectReason reason_for(Verdict verdict) {
    switch (verdict) {
        case Verdict::different_game: return DisconnectReason::different_game;
        case Verdict::token_required: return DisconnectReason::token_required;
        case Verdict::wrong_server_key: return DisconnectReason::wrong_server_key;
        case Verdict::wrong_password: return DisconnectReason::wrong_password;
        case Verdict::welcome: break;
    }
    return DisconnectReason::protocol_error;
}

Bytes write_desk_message(const DeskMessage& message, MutableBytes buffer) {
    ByteWriter out(buffer);
    std::visit(Match{
                   [&](const Hello& hello) {
                       write_hello(out.number(Prefix::hello), hello);
                       out.pad_to(offer_size);
                   },
                   [&](const Offer& offer) {
                       out.number(Prefix::offer).number(offer.verdict);
                       out.bytes(offer.client_key).bytes(offer.server_key).bytes(offer.cookie);
                   },
                   [&](const Application& application) {
                       write_hello(out.number(Prefix::application), application.hello);
                       out.bytes(application.cookie).bytes(application.nonce);
                       out.bytes(application.box).pad_to(answer_size);
                   },
                   [&](const Answer& answer) {
                       out.number(Prefix::answer).bytes(answer.nonce).bytes(answer.box);
                   },
               },
               message);
    return out.written();
}

std::optional<DeskMessage> read_desk_message(Bytes datagram) {
    ByteReader in(datagram);
    const auto prefix = in.number<Prefix>();
    const auto is = [&](Prefix wanted, std::size_t size) {
        return prefix == wanted && datagram.size() == size;
    };
    if (is(Prefix::hello, offer_size)) return read_hello(in);
    if (is(Prefix::offer, offer_size)) {
        return Offer{in.number<Verdict>(), in.array<Key>(), in.array<Key>(), in.array<Key>()};
    }
    if (is(Prefix::application, answer_size)) {
        return Application{read_hello(in), in.array<Key>(), in.array<Nonce>(),
                           in.array<decltype(Application::box)>()};
    }
    if (is(Prefix::answer, answer_size)) {
        return Answer{in.array<Nonce>(), in.array<decltype(Answer::box)>()};
    }
    return std::nullopt;
}

Key password_digest(std::string_view password, const Key& server_key) {
    return keyed_hash(std::vector<std::uint8_t>(password.begin(), password.end()), server_key);
}

}  // namespace ft::transport::netcode
