#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>

#include "transport/handshake.hpp"
#include "transport/netcode/desk_message.hpp"
#include "transport/rate_limit.hpp"

namespace ft::transport::netcode {

/// Stands in for a backend, and hands out tokens on the game's own port. It keeps nothing and does
/// no public-key work for a client until that client has proved its address.
class Desk {
public:
    Desk(Port& port, const ListenOptions& options, const Environment& environment);

    Gate::Outcome read(const DeskMessage& message, const Address& from, std::uint64_t unix_seconds,
                       Time now);

    /// What seals the tokens of the client at `address`. It is new at each start, so no token
    /// survives a restart, and differs for each address, so a copied request is useless.
    [[nodiscard]] Key token_key(const Address& address) const;
    [[nodiscard]] const Key& public_key() const { return public_key_; }

private:
    Gate::Outcome offer(const Hello& hello, const Address& from, Time now);
    Gate::Outcome consider(const Application& application, const Address& from,
                           std::uint64_t unix_seconds, Time now);
    [[nodiscard]] Verdict judge(const Hello& hello) const;
    [[nodiscard]] Key cookie(const Hello& hello, const Address& from, Time when) const;
    [[nodiscard]] bool has_fresh_cookie(const Application& application, const Address& from,
                                        Time now) const;
    [[nodiscard]] Answer answer(Verdict verdict, const Key& box_key, const Address& from,
                                std::uint64_t unix_seconds) const;
    void remember(const Key& cookie, const Answer& answer);
    void send(const Address& to, const DeskMessage& message, Time now);

    Port* port_;
    Environment environment_;
    std::uint64_t protocol_id_;
    bool has_backend_;
    Key secret_key_;
    Key public_key_;
    Key cookie_secret_;
    Key token_secret_;
    std::optional<Key> password_digest_;
    RateLimit work_;
    RateLimit reserve_;
    RateLimit wrong_guesses_;

    // By cookie, so that an application repeated after loss costs neither work nor a guess.
    std::map<Key, Answer> answers_;
    std::deque<Key> answer_order_;
};

}  // namespace ft::transport::netcode
