#include "keyring.hpp"

#include <algorithm>

#include "transport/netcode/desk_message.hpp"
#include "transport/netcode/packet.hpp"

namespace ft::fuzz {

using namespace transport;
using namespace transport::netcode;

namespace {

/// For an `Application` or an `Answer`.
template <class Boxed>
std::optional<Blob> edit_box(Boxed message, const Key& key, const Edit& edit) {
    DatagramBuffer buffer;
    const std::optional<Bytes> text = open_box(buffer, message.box, message.nonce, key);
    if (!text) return std::nullopt;
    Blob edited = edit.applied_to(*text);
    edited.resize(text->size());
    ByteWriter box(message.box);
    seal_box(box, edited, message.nonce, key);
    const Bytes datagram = write_desk_message(message, buffer);
    return Blob(datagram.begin(), datagram.end());
}

}  // namespace

std::optional<Blob> Keyring::edit_inside(Bytes datagram, const Edit& edit) {
    learn_from_desk();
    const std::optional<DeskMessage> message = read_desk_message(datagram);
    if (!message || !box_key_) return edit_packet(datagram, edit);
    if (const auto* answer = std::get_if<Answer>(&*message))
        return edit_box(*answer, *box_key_, edit);
    if (const auto* application = std::get_if<Application>(&*message))
        return edit_box(*application, *box_key_, edit);
    return std::nullopt;
}

void Keyring::learn_from_desk() {
    for (const Blob& datagram : heard_) {
        const std::optional<DeskMessage> message = read_desk_message(datagram);
        if (!message) continue;
        if (const auto* hello = std::get_if<Hello>(&*message); hello != nullptr && !box_key_)
            box_key_ = box_key(hello->client_key, server_secret_);
        const auto* answer = std::get_if<Answer>(&*message);
        Answer::Text text{};
        if (answer != nullptr && box_key_ && open_box(text, answer->box, answer->nonce, *box_key_))
            token_ = read_token(Bytes(text).subspan(sizeof(Verdict)));
    }
}

std::optional<Blob> Keyring::edit_packet(Bytes datagram, const Edit& edit) const {
    constexpr std::size_t longest_body = max_datagram_size - 1 - sizeof(std::uint64_t) - tag_size;
    const OrDrop<SealedPacket> packet = parse_packet(datagram);
    if (!packet || !token_) return std::nullopt;
    for (const Key& secret : {token_->terms.client_to_server, token_->terms.server_to_client}) {
        const PacketKey key{token_->sealed.protocol_id, secret};
        DatagramBuffer buffer;
        const OrDrop<Bytes> body = open_packet(*packet, key, buffer);
        if (!body) continue;
        DatagramBuffer text;
        const Blob edited = edit.applied_to(
            ByteWriter(text).number(packet->type).number(packet->sequence).bytes(*body).written());
        ByteReader in(edited);
        const auto type = static_cast<PacketType>(in.number<std::uint8_t>() % 16);
        const auto sequence = in.number<std::uint64_t>();
        const Bytes rest = in.rest().first(std::min(in.rest().size(), longest_body));
        const Bytes sealed = seal_packet(type, sequence, rest, key, buffer);
        return Blob(sealed.begin(), sealed.end());
    }
    return std::nullopt;
}

void edit_private_token(ConnectToken& token, const Key& backend_key, const Edit& edit) {
    std::optional<Token> parsed = read_token(token);
    if (!parsed) return;
    SealedToken& sealed = parsed->sealed;
    std::array<std::uint8_t, version.size() + 2 * sizeof(std::uint64_t)> associated{};
    const auto associate = [&] {
        ByteWriter out(associated);
        return out.bytes(version).number(sealed.protocol_id).number(sealed.expires).written();
    };
    Blob text(sealed.bytes.size() - tag_size);
    if (!open(text, sealed.bytes, associate(), sealed.nonce, backend_key)) return;

    DatagramBuffer whole;
    Blob edited = edit.applied_to(ByteWriter(whole).number(sealed.expires).bytes(text).written());
    edited.resize(sizeof sealed.expires + text.size());
    ByteReader in(edited);
    sealed.expires = in.number<std::uint64_t>();
    ByteWriter out(sealed.bytes);
    seal(out, in.rest(), associate(), sealed.nonce, backend_key);
    token = write_token(*parsed);
}

}  // namespace ft::fuzz
