#pragma once

#include <memory>
#include <optional>
#include <string>

#include "arena/hosting/guests.hpp"
#include "arena/hosting/host.hpp"

namespace arena {

/// What this process runs of a match: the server, players, or both.
class Session {
public:
    static ft::Result<Session> open(const ft::Game& game, const Options& options);

    /// Whether to go on. It fails if a player here loses its connection, or if nobody comes.
    ft::Result<bool> update(ft::Time now);

    /// Succeeds if the clients have the server's world, and otherwise names a difference.
    [[nodiscard]] ft::Result<> convergence() const;

    void close();

    [[nodiscard]] const std::string& address() const { return address_; }
    /// Null if it is in another process.
    [[nodiscard]] const ft::Server* server() const { return host_ ? &host_->server() : nullptr; }
    /// The server's, or else the first player's.
    [[nodiscard]] ft::World& world() const;
    /// There must be a player here.
    [[nodiscard]] Guest& first_guest() { return guests_->first(); }
    [[nodiscard]] Stage stage() const { return stage_of(world()); }
    [[nodiscard]] Tally tally() const { return guests_ ? guests_->tally() : host_->tally(); }

private:
    [[nodiscard]] bool settled() const;

    std::string address_;
    ft::Duration longest_delay_{};
    std::unique_ptr<Host> host_;
    std::optional<Guests> guests_;
    std::optional<Stage> last_stage_;
    ft::Time stage_began_;
};

}  // namespace arena
