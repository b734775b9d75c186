#include "arena/hosting/session.hpp"

#include <fmt/format.h>

#include <utility>

namespace arena {
namespace {

constexpr std::chrono::seconds longest_wait_for_players{120};
constexpr std::chrono::seconds longest_settling{30};

/// A server on every interface is reached from here over loopback.
std::string way_to(const ft::Address& bound) {
    const std::string text = bound.to_string();
    const bool everywhere = text.starts_with("[::]:") || text.starts_with("0.0.0.0:");
    return everywhere ? fmt::format("127.0.0.1:{}", bound.port) : text;
}

}  // namespace

ft::Result<Session> Session::open(const ft::Game& game, const Options& options) {
    Session session;
    if (!options.connect) {
        auto host = Host::open(game, options);
        if (!host) return tl::unexpected(host.error());
        session.host_ = std::move(*host);
    }
    session.address_ =
        options.connect ? *options.connect : session.host_->server().address().to_string();
    session.longest_delay_ = options.faults.latency + options.faults.jitter;
    if (options.players_here() > 0) {
        const std::string address =
            options.connect ? *options.connect : way_to(session.host_->server().address());
        auto guests = Guests::connect(game, address, options);
        if (!guests) return tl::unexpected(guests.error());
        session.guests_ = std::move(*guests);
    }
    return session;
}

ft::Result<bool> Session::update(ft::Time now) {
    if (host_) host_->update(now);
    if (const ft::Result<> connected = guests_ ? guests_->update(now) : ft::Result<>{}; !connected)
        return tl::unexpected(connected.error());

    if (std::exchange(last_stage_, stage()) != stage()) stage_began_ = now;
    if (stage() == Stage::waiting && now - stage_began_ > longest_wait_for_players) {
        return ft::failure(
            ft::ErrorCode::disconnected,
            fmt::format("no player came within {} seconds", longest_wait_for_players.count()));
    }
    return stage() != Stage::over || (!settled() && now - stage_began_ < longest_settling);
}

/// A server stays until the clients of other processes have heard the result and gone.
bool Session::settled() const {
    const std::size_t here = guests_ ? guests_->all().size() : 0;
    if (host_ && host_->server().world().players().size() > here) return false;
    return !guests_ || convergence().has_value();
}

ft::Result<> Session::convergence() const {
    if (!guests_) return host_->agreement();
    if (!host_) return guests_->agreement();
    for (const auto& [client, link] : guests_->all()) {
        if (ft::Result<> same = ft::compare(host_->server(), client); !same) return same;
    }
    return guests_->agreement();
}

void Session::close() {
    if (!host_) guests_->leave(longest_delay_);
}

ft::World& Session::world() const {
    return host_ ? host_->server().world() : guests_->all().front().client.world();
}

}  // namespace arena
