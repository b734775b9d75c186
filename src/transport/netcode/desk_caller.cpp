#include "transport/netcode/desk_caller.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "transport/address_hash.hpp"
#include "transport/netcode/caller.hpp"
#include "transport/netcode/desk_message.hpp"

namespace ft::transport::netcode {
namespace {

class DeskCaller final : public Caller {
public:
    DeskCaller(Port& port, std::vector<Address> addresses, const ConnectOptions& options,
               const Environment& environment)
        : port_(&port),
          environment_(environment),
          addresses_(std::move(addresses)),
          password_(options.password),
          secret_key_(draw<Key>(environment)),
          hello_{options.protocol_id, public_half(secret_key_),
                 options.server_key.value_or(PublicKey{}).bytes} {}

    void ask(Time now) override {
        const DeskMessage message = applied_ ? DeskMessage(applied_->application) : hello_;
        const Bytes datagram = write_desk_message(message, port_->outgoing);
        for (const Address& to : addresses_) port_->link->send(to, datagram, now);
    }

    Outcome read(const Datagram& datagram) override {
        const std::optional<DeskMessage> message = read_desk_message(datagram.bytes);
        if (!message) return &DropStats::malformed;
        if (!may_be_server(datagram.from)) return &DropStats::unexpected;
        if (const auto* offer = std::get_if<Offer>(&*message)) return apply(*offer, datagram.from);
        const auto* answer = std::get_if<Answer>(&*message);
        if (answer == nullptr || !applied_) return &DropStats::unexpected;
        return take_token(*answer, applied_->box_key);
    }

    Outcome time_out() override {
        std::string detail = addresses_.front().to_string();
        if (applied_) detail += " gave no token; it may be busy, or limiting password guesses";
        return Disconnect{DisconnectReason::no_answer, std::move(detail)};
    }

private:
    struct Applied {
        Key server_key;
        Key box_key;
        Application application;
    };

    // A server that is bound to a wildcard may answer from another of its addresses. Only someone
    // who saw our hello can make a valid offer, since it repeats our key.
    [[nodiscard]] bool may_be_server(const Address& from) const {
        return std::ranges::any_of(addresses_, [&](const Address& each) {
            return applied_ ? each == from : each.port == from.port;
        });
    }

    Outcome apply(const Offer& offer, const Address& from) {
        if (offer.client_key != hello_.client_key) return &DropStats::unexpected;
        if (offer.verdict != Verdict::welcome) return Disconnect{reason_for(offer.verdict), ""};
        if (hello_.pinned_key != Key{} && offer.server_key != hello_.pinned_key) {
            return Disconnect{DisconnectReason::wrong_server_key, ""};
        }
        if (applied_ && applied_->server_key == offer.server_key) {
            applied_->application.cookie = offer.cookie;
            return Handled{};
        }

        const std::optional<Key> key = box_key(offer.server_key, secret_key_);
        if (!key) return &DropStats::unauthentic;
        Application application{hello_, offer.cookie, draw<Nonce>(environment_)};
        ByteWriter box(application.box);
        seal_box(box, password_digest(password_, offer.server_key), application.nonce, *key);

        // Only the first offer is progress, or a server could keep us dialling for ever.
        addresses_ = {from};
        if (std::exchange(applied_, Applied{offer.server_key, *key, application})) return Handled{};
        return Advanced{};
    }

    Outcome take_token(const Answer& answer, const Key& key) {
        Answer::Text text{};
        if (!open_box(text, answer.box, answer.nonce, key)) return &DropStats::unauthentic;
        ByteReader in(text);
        const auto verdict = in.number<Verdict>();
        if (verdict != Verdict::welcome) return Disconnect{reason_for(verdict), ""};

        std::optional<Token> token = read_token(in.rest());
        if (!token) return Disconnect{DisconnectReason::protocol_error, "its token is not valid"};
        token->terms.servers = addresses_;
        token->terms.timeout_seconds = 0;
        // The expiry is on the server's clock, and says nothing on ours.
        return Advanced{make_caller(*port_, std::move(*token), nullptr)};
    }

    Port* port_;
    Environment environment_;
    std::vector<Address> addresses_;
    std::string password_;
    Key secret_key_;
    Hello hello_;
    std::optional<Applied> applied_;
};

}  // namespace

std::unique_ptr<Caller> make_desk_caller(Port& port, std::vector<Address> addresses,
                                         const ConnectOptions& options,
                                         const Environment& environment) {
    return std::make_unique<DeskCaller>(port, std::move(addresses), options, environment);
}

}  // namespace ft::transport::netcode
