#pragma once

#include <optional>

#include "foretick/session/server.hpp"
#include "prediction/remote_control.hpp"
#include "replication/replicator.hpp"
#include "replication/server_calls.hpp"
#include "session/server_history.hpp"
#include "transport/listener.hpp"

namespace ft::detail {

/// A connection that is playing: all that the server keeps for it, in every layer.
class Seat final : public Outlet {
public:
    /// `now` is the server's clock, which it keeps reading.
    Seat(Listener& listener, PeerIndex index, const Time& now, Replicator& replicator,
         PlayerRecord& player, Duration command_lateness);
    Seat(const Seat&) = delete;
    Seat& operator=(const Seat&) = delete;
    ~Seat() override;

    /// Takes a packet's payload, and the messages that came with it.
    void receive(Bytes payload, Duration until_next_tick);

    /// Must come between reading packets and writing the next ones. It changes nothing outside the
    /// seat, so seats may do it at the same time.
    void settle_fates();
    /// Tells the world what the client is now known to have.
    void confirm();

    /// From now on, `send_side_effects` tells the client what was done under its keys in a tick.
    void list_side_effects();
    void send_side_effects();

    /// Why the connection must end, once the server is free to end it.
    std::optional<Disconnect> doom;
    std::unique_ptr<SeatHistory> history;  ///< Null unless one is kept.

    [[nodiscard]] PlayerRecord& player() const { return viewer_.player(); }
    [[nodiscard]] const Viewer& viewer() const { return viewer_; }
    [[nodiscard]] const Connection& connection() const { return connection_; }
    [[nodiscard]] RemoteControl& control() { return control_; }
    [[nodiscard]] ServerCalls& calls() { return calls_; }
    [[nodiscard]] PlayerStats stats() const;

    std::size_t allowance() override { return connection_.allowance(now_); }
    std::optional<Sent> send(Bytes payload) override;
    void send_message(Channel channel, Bytes message) override;
    [[nodiscard]] std::size_t backlog() const override { return connection_.reliable_backlog(); }

private:
    [[nodiscard]] std::uint32_t hash_group() const;

    Listener& listener_;
    PeerIndex index_;
    Connection& connection_;
    const Time& now_;
    Replicator& replicator_;
    Viewer& viewer_;
    RemoteControl control_;
    ServerCalls calls_;
    SideEffectRecorder* side_effects_ = nullptr;
};

}  // namespace ft::detail
