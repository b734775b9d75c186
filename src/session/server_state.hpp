#pragma once

#include <memory>
#include <optional>

#include "prediction/pose_history.hpp"
#include "session/edit_check.hpp"
#include "session/host_view.hpp"
#include "session/lobby.hpp"
#include "world/tick.hpp"
#include "world/witness.hpp"

namespace ft::detail {

class ServerState {
public:
    ServerState(std::unique_ptr<const Catalog> catalog, const ServerOptions& options);

    static ServerState& of(const Server& server) { return *server.state_; }

    void update(Time now);
    void stop();
    [[nodiscard]] View view();
    [[nodiscard]] bool running() const { return !stopping_; }
    [[nodiscard]] Time next_tick_time() const { return time_of(ticks_since_epoch_); }

    WorldState world;
    CommandSink commands{world};
    Samplers samplers;
    Replicator replicator;
    PoseHistory poses;
    LobbyHandlers handlers;
    std::unique_ptr<Lobby> lobby;  ///< Null without a link.

private:
    [[nodiscard]] Time time_of(std::int64_t ticks) const;
    void run_due_ticks(Time now);
    void run_tick();
    void tell_witness();
    [[nodiscard]] bool sends_on(Tick tick) const;
    const std::vector<Actor>& hosts_actors();
    void finish_stopping();
    void each_seat(const auto& visit) const {
        if (lobby) lobby->each_seat(visit);
    }

    double sends_per_tick_;
    TickHooks hooks_;
    HostView host_view_;
    std::optional<EditCheck> edit_check_;
    std::vector<Actor> hosts_actors_;
    Time now_;
    std::size_t played_for_host_ = 0;  // How far into the outbox, which may last several ticks.
    std::size_t held_back_ = 0;
    std::size_t witnessed_ = 0;  // The same.
    bool stopping_ = false;
    bool updating_ = false;
    std::optional<Time> epoch_;  // The time of tick zero of those counted below.
    std::int64_t ticks_since_epoch_ = 0;
    WitnessStand stand_{world};
};

}  // namespace ft::detail
