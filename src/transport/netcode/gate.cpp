#include "transport/netcode/gate.hpp"

#include <algorithm>
#include <utility>

#include "transport/address_hash.hpp"
#include "transport/netcode/desk.hpp"
#include "transport/netcode/ledger.hpp"
#include "transport/netcode/packet.hpp"

namespace ft::transport::netcode {
namespace {

using enum DisconnectReason;

constexpr Refusal already_connected{bad_token, "its client id is already connected"};

class NetcodeGate final : public Gate {
public:
    NetcodeGate(Port& port, ListenOptions options, Environment environment)
        : port_(&port),
          options_(std::move(options)),
          environment_(std::move(environment)),
          desk_(port, options_, environment_),
          challenge_key_(draw<Key>(environment_)),
          started_(environment_.unix_seconds()),
          unix_seconds_(started_) {
        if (options_.public_addresses.empty()) options_.public_addresses = {port.link->address()};
    }

    Outcome read(const Datagram& datagram, const Roster& roster, Time now) override {
        // A clock that stepped back would revive tokens that the ledger has forgotten.
        unix_seconds_ = std::max(unix_seconds_, environment_.unix_seconds());
        ledger_.forget_expired(unix_seconds_);

        if (const auto message = read_desk_message(datagram.bytes)) {
            return desk_.read(*message, datagram.from, unix_seconds_, now);
        }
        if (const auto request = read_request(datagram.bytes)) {
            return answer_request(*request, datagram.from, roster, now);
        }
        const OrDrop<SealedPacket> packet = parse_packet(datagram.bytes);
        if (!packet) return packet.error();
        return answer_response(*packet, datagram.from, roster, now);
    }

    [[nodiscard]] Key public_key() const override { return desk_.public_key(); }

    void set_public_addresses(const std::vector<Address>& addresses) override {
        options_.public_addresses = addresses;
    }

private:
    Outcome answer_request(const SealedToken& sealed, const Address& from, const Roster& roster,
                           Time now) {
        if (sealed.protocol_id != options_.protocol_id) {
            return Refusal{different_game, "the token has another protocol id"};
        }
        if (sealed.expires <= unix_seconds_) return Refusal{token_expired, ""};
        const auto token = open_token(
            sealed, options_.backend_key ? *options_.backend_key : desk_.token_key(from));
        if (!token) return Refusal{bad_token, "it does not open with this server's key"};
        if (const auto refusal = check_backend_rules(sealed, token->terms)) return *refusal;
        if (roster.is_taken(token->holder.client_id)) return already_connected;

        switch (ledger_.claim(sealed, *token, from)) {
            case Ledger::Claim::taken: return Refusal{bad_token, "it has been used"};
            case Ledger::Claim::no_room: return Refusal{server_full, "too many recent tokens"};
            case Ledger::Claim::granted: break;
        }
        const Key& key = token->terms.server_to_client;
        if (!roster.place_for(from)) return deny(from, key, now);
        const Challenge challenge = seal_challenge(token->holder, challenges_++, challenge_key_);
        reply(from, PacketType::challenge, challenge, key, now);
        return Handled{};
    }

    // The desk's tokens need none of these, since its key is this server's alone and dies with it.
    [[nodiscard]] std::optional<Refusal> check_backend_rules(const SealedToken& sealed,
                                                             const Terms& terms) const {
        if (!options_.backend_key) return std::nullopt;
        if (std::ranges::find_first_of(terms.servers, options_.public_addresses) ==
            terms.servers.end()) {
            return Refusal{bad_token, "it does not list this server's address"};
        }
        const auto lifetime = static_cast<std::uint64_t>(options_.max_token_lifetime.count());
        if (sealed.expires - started_ < lifetime) {
            return Refusal{bad_token, "it could be from before this server started"};
        }
        // Such a token would slip past the rule above after the next restart.
        if (sealed.expires - unix_seconds_ > lifetime) {
            return Refusal{bad_token, "it has longer to live than max_token_lifetime"};
        }
        return std::nullopt;
    }

    Outcome answer_response(const SealedPacket& packet, const Address& from, const Roster& roster,
                            Time now) {
        const Ledger::Pending* pending = ledger_.pending(from);
        if (packet.type != PacketType::response || pending == nullptr) {
            return &DropStats::unexpected;
        }
        const PacketKey receiving{options_.protocol_id, pending->client_to_server};
        const PacketKey sending{options_.protocol_id, pending->server_to_client};
        const OrDrop<Bytes> challenge = open_packet(packet, receiving, port_->incoming);
        if (!challenge) return challenge.error();
        const std::optional<Holder> holder = open_challenge(*challenge, challenge_key_);
        if (!holder || holder->client_id != pending->client_id) return &DropStats::unauthentic;
        if (roster.is_taken(holder->client_id)) return already_connected;

        const std::optional<std::uint32_t> index = roster.place_for(from);
        if (!index) return deny(from, sending.key, now);
        const SealedFraming::Place place{*index, options_.max_clients};
        Route route{.peer = {from, holder->client_id, holder->user_data},
                    .framing = std::make_unique<SealedFraming>(sending, receiving, place),
                    .timeout = pending->timeout};
        ledger_.spend(from);
        return route;
    }

    Refusal deny(const Address& to, const Key& key, Time now) {
        reply(to, PacketType::denied, {}, key, now);
        return {server_full, ""};
    }

    void reply(const Address& to, PacketType type, Bytes body, const Key& key, Time now) {
        const PacketKey sending{options_.protocol_id, key};
        port_->link->send(to, seal_packet(type, sequence_++, body, sending, port_->outgoing), now);
    }

    Port* port_;
    ListenOptions options_;
    Environment environment_;
    Desk desk_;
    Ledger ledger_;
    Key challenge_key_;
    std::uint64_t challenges_ = 0;
    std::uint64_t sequence_ = first_handshake_sequence;
    std::uint64_t started_;
    std::uint64_t unix_seconds_;
};

}  // namespace

std::unique_ptr<Gate> make_gate(Port& port, const ListenOptions& options, Environment environment) {
    return std::make_unique<NetcodeGate>(port, options, std::move(environment));
}

}  // namespace ft::transport::netcode
