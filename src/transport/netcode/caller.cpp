#include "transport/netcode/caller.hpp"

#include <utility>

#include "transport/goodbye.hpp"
#include "transport/netcode/packet.hpp"

namespace ft::transport::netcode {
namespace {

class NetcodeCaller final : public Caller {
public:
    NetcodeCaller(Port& port, Token token, UnixClock clock)
        : port_(&port),
          token_(std::move(token)),
          clock_(std::move(clock)),
          framing_(sending(), receiving(), {}) {}

    void ask(Time now) override {
        DatagramBuffer& buffer = port_->outgoing;
        const Bytes datagram = challenge_
                                   ? framing_.seal_next(PacketType::response, *challenge_, buffer)
                                   : write_request(token_.sealed, buffer);
        port_->link->send(server(), datagram, now);
    }

    Outcome read(const Datagram& datagram) override {
        if (datagram.from != server()) return &DropStats::unexpected;
        const OrDrop<SealedPacket> packet = parse_packet(datagram.bytes);
        if (!packet) return packet.error();
        if (packet->type >= PacketType::keep_alive) return read_admission(datagram.bytes);

        const OrDrop<Bytes> body = open_packet(*packet, receiving(), port_->incoming);
        if (!body) return body.error();
        if (packet->type == PacketType::denied) {
            return try_next_server({DisconnectReason::server_full, ""});
        }
        if (packet->type != PacketType::challenge || challenge_) return &DropStats::unexpected;
        challenge_ = ByteReader(*body).array<Challenge>();
        return Advanced{};
    }

    // Expiry is judged only after a failure, since this machine's clock may be wrong.
    Outcome time_out() override {
        if (clock_ && clock_() >= token_.sealed.expires) {
            return try_next_server({DisconnectReason::token_expired, ""});
        }
        return try_next_server({DisconnectReason::no_answer,
                                server().to_string() + " is absent or refuses the token"});
    }

    std::optional<Route> abandon() override {
        if (!challenge_) return std::nullopt;
        return route();
    }

private:
    Outcome read_admission(Bytes datagram) {
        if (!challenge_) return &DropStats::unexpected;
        const OrDrop<Frame> frame = framing_.unwrap(datagram, port_->incoming);
        if (!frame) return frame.error();
        if (frame->kind == Frame::Kind::keep_alive) return route();
        if (frame->kind != Frame::Kind::goodbye) return &DropStats::unexpected;
        challenge_.reset();
        return read_goodbye(frame->body, DisconnectReason::kicked);
    }

    Outcome try_next_server(Disconnect otherwise) {
        if (server_index_ + 1 == token_.terms.servers.size()) return otherwise;
        ++server_index_;
        challenge_.reset();
        // The key stays the same, so the sequence must carry on.
        framing_ = SealedFraming(sending(), receiving(), {}, framing_.next_sequence());
        return Advanced{};
    }

    [[nodiscard]] Route route() const {
        return {.peer = {.address = server()},
                .framing = std::make_unique<SealedFraming>(framing_),
                .timeout = token_.terms.timeout()};
    }

    [[nodiscard]] const Address& server() const { return token_.terms.servers[server_index_]; }
    [[nodiscard]] PacketKey sending() const {
        return {token_.sealed.protocol_id, token_.terms.client_to_server};
    }
    [[nodiscard]] PacketKey receiving() const {
        return {token_.sealed.protocol_id, token_.terms.server_to_client};
    }

    Port* port_;
    Token token_;
    UnixClock clock_;
    SealedFraming framing_;
    std::size_t server_index_ = 0;
    std::optional<Challenge> challenge_;
};

}  // namespace

std::unique_ptr<Caller> make_caller(Port& port, Token token, UnixClock clock) {
    return std::make_unique<NetcodeCaller>(port, std::move(token), std::move(clock));
}

}  // namespace ft::transport::netcode
