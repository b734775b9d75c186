#include "platform/fleet/monitor.hpp"

#include <algorithm>

#include "session/lobby.hpp"

namespace ft::fleet {
namespace {

constexpr Duration between_readings = std::chrono::milliseconds(500);

LogField id_of(Player player) { return {"player", static_cast<std::int64_t>(player.id())}; }
LogField reason_of(const Disconnect& why) { return {"reason", std::string(to_string(why.reason))}; }

void count(Figures::ByReason& counts, const Disconnect& why) {
    if (const auto index = static_cast<std::size_t>(why.reason); index < counts.size())
        ++counts[index];
}

}  // namespace

Monitor::Monitor(Server& server, detail::LobbyHandlers& handlers, Log& log)
    : server_(server), log_(log) {
    handlers.join = [this](Player player) {
        ++figures.players;
        ++figures.joins;
        note_connection(player, "player_joined");
    };
    handlers.rejoin = [this](Player player) { note_connection(player, "player_rejoined"); };
    handlers.drop = [this](Player player) {
        last_read_.erase(player.id());
        log_.add(LogLevel::info, "player_dropped", {id_of(player)});
    };
    handlers.leave = [this](Player player, const Disconnect& why) {
        --figures.players;
        count(figures.leaves, why);
        last_read_.erase(player.id());
        log_.add(LogLevel::info, "player_left",
                 {id_of(player), reason_of(why), {"detail", why.detail}});
    };
    handlers.refusal = [this](const Address& from, const Disconnect& why) {
        count(figures.refusals, why);
        log_.add(LogLevel::warning, "client_refused",
                 {{"address", from.to_string()}, reason_of(why), {"detail", why.detail}});
    };
    server.world().on_problem([&log](const Error& problem) {
        log.add(LogLevel::warning, "problem", {{"message", problem.message}});
    });
}

void Monitor::note_connection(Player player, std::string_view event) {
    last_read_[player.id()] = {};
    const Peer peer = server_.request_of(player)->peer();
    // As text, because many readers of JSON round a number of 64 bits.
    const LogField client{"client_id", std::to_string(peer.identity)};
    log_.add(LogLevel::info, event, {id_of(player), client, {"address", peer.address.to_string()}});
}

void Monitor::update(Time now) {
    const Tick before = server_.world().tick();
    const Time started = std::chrono::steady_clock::now();
    server_.update(now);
    if (const std::int64_t ticks = server_.world().tick() - before; ticks > 0)
        figures.ticks.add(std::chrono::steady_clock::now() - started, ticks);
    figures.drops = server_.drops();
    if (now < next_reading_) return;
    next_reading_ = now + between_readings;
    read_connections();
}

void Monitor::read_connections() {
    for (auto& [id, before] : last_read_) {
        const PlayerStats stats = server_.stats(server_.world().find(id));
        figures.add_traffic(before, stats);
        if (stats.connection.round_trip > Duration{})
            figures.round_trips.add(stats.connection.round_trip);
        before = stats;
    }
}

void Monitor::publish() {
    if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) published_ = figures;
}

std::string Monitor::metrics() const {
    std::unique_lock lock(mutex_);
    const Figures copy = published_;
    lock.unlock();
    return copy.to_text();
}

}  // namespace ft::fleet
