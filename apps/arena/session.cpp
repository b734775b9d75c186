#include "session.hpp"

#include <fmt/format.h>

#include <utility>

namespace arena {
namespace {

constexpr std::chrono::seconds longest_wait_for_players{120};
constexpr std::chrono::seconds longest_settling{30};

}  // namespace

ft::Result<Session> Session::open(const Options& options) {
    Session session;
    if (!options.connect) {
        auto host = Host::open(options);
        if (!host) return tl::unexpected(host.error());
        session.host_ = std::move(*host);
    }
    session.address_ =
        options.connect ? *options.connect : session.host_->server().address().to_string();
    if (!options.listen) {
        auto guests = Guests::connect(session.address_, options);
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

/// A server alone stays until its clients have heard the result and gone.
bool Session::settled() const {
    return guests_ ? convergence().has_value() : host_->server().world().players().empty();
}

ft::Result<> Session::convergence() const {
    if (!guests_) return host_->agreement();
    if (!host_) return guests_->agreement();
    for (const ft::Client& client : guests_->clients()) {
        if (ft::Result<> same = ft::compare(host_->server(), client); !same) return same;
    }
    return guests_->agreement();
}

void Session::close() {
    if (!host_) guests_->leave();
}

Stage Session::stage() const {
    return stage_of(host_ ? host_->server().world() : guests_->clients().front().world());
}

}  // namespace arena
