#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "session/applicant.hpp"
#include "session/fingerprint.hpp"
#include "session/greeting.hpp"
#include "session/seat.hpp"

namespace ft::detail {

/// The game's functions for players who come and go. Any may be empty.
struct LobbyHandlers {
    std::function<void(JoinRequest)> admission;
    std::function<void(Player)> join;
    std::function<void(Player)> drop;
    std::function<void(Player)> rejoin;
    std::function<void(Player, const Disconnect&)> leave;
    std::function<void(const Address&, const Disconnect&)> refusal;
};

/// Turns connections into players and back: admission, kicks, drops and returns.
class Lobby final : private Listener::Events {
public:
    Lobby(WorldState& world, const LobbyHandlers& handlers, Replicator& replicator,
          std::unique_ptr<Listener> listener, const ServerOptions& options,
          bool identities_are_proved, Environment environment);

    /// Reads the network, then acts on the answers, kicks and deadlines that are due.
    void receive(Time now, Time next_tick);
    /// What it sends may wait for `flush`.
    void replicate();
    void flush();
    void kick(Player player, std::string reason);

    /// Tells every client that the server has stopped, and runs none of the game's code.
    void hang_up();
    /// As `hang_up`, and then every player leaves.
    void stop();

    void each_seat(const auto& visit) const {
        for (const Place& place : places_) {
            if (place.seat) visit(*place.seat);
        }
    }
    [[nodiscard]] Seat* seat_of(PlayerId player) const;
    [[nodiscard]] std::optional<JoinRequest> request_of(PlayerId player) const;
    [[nodiscard]] Listener& listener() const { return *listener_; }

    void keep_history(bool keep);
    /// Null unless one is kept.
    [[nodiscard]] const ServerHistory* history() const { return history_.get(); }

    Buffer join_data;  ///< For each welcome.
    /// For what hosts the game, such as a fleet. It hears first, and has no say in admission.
    LobbyHandlers watcher;
    std::string closed;  ///< Unless it is empty, new players are refused with this text.

private:
    /// A connection, from the transport's handshake on.
    struct Place {
        std::shared_ptr<Applicant> applicant;  // Until it is seated.
        bool greeted = false;
        bool mismatched = false;
        Time deadline;
        std::unique_ptr<Seat> seat;
    };

    /// A remote player, connected or not.
    struct Member {
        std::shared_ptr<Applicant> request;
        RejoinSecret secret{};
        bool kicked = false;
        std::optional<PeerIndex> place;
        Time expiry;  // While it has no place.
        Disconnect why{DisconnectReason::timed_out};
    };

    void connected(PeerIndex index, const Peer& peer) override;
    void received(PeerIndex index, const Packet& packet) override;
    void disconnected(PeerIndex index, const Disconnect& why) override;
    void refused(const Address& from, const Disconnect& why) override;

    void notify(auto LobbyHandlers::* event, const auto&... arguments) const;
    bool greet(PeerIndex index, Bytes message);
    [[nodiscard]] Player recognise(const Peer& peer,
                                   const std::optional<RejoinSecret>& secret) const;
    void decide(PeerIndex index);
    void admit(PeerIndex index);
    void seat(PeerIndex index, PlayerRecord& player);
    void settle_fates();
    void end_if_doomed(PeerIndex index);
    void end(PeerIndex index, const Disconnect& why);
    void remove_expired();
    void remove(PlayerId player, const Disconnect& why);

    WorldState& world_;
    const LobbyHandlers& handlers_;
    Replicator& replicator_;
    std::unique_ptr<Listener> listener_;
    ServerOptions options_;
    bool identities_are_proved_;
    Environment environment_;
    Fingerprint fingerprint_;
    std::uint32_t game_hash_;
    Time now_;
    Duration until_next_tick_{};
    std::unique_ptr<ServerHistory> history_;  // It outlives the seats.
    std::vector<Place> places_;
    std::map<PlayerId, Member> members_;
    std::vector<PlayerId> absent_;  // Oldest first.
};

}  // namespace ft::detail
