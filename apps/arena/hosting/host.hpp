#pragma once

#include <map>
#include <memory>

#include "arena/game/game.hpp"
#include "arena/hosting/tally.hpp"
#include "arena/options.hpp"

namespace arena {

/// The server's side of one match, which starts once the players are there.
class Host {
public:
    static ft::Result<std::unique_ptr<Host>> open(const ft::Game& game, const Options& options);

    Host(ft::Server server, const Options& options);
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;

    void update(ft::Time now);

    /// Whether everybody who was there at the end of the match has passed the audit.
    [[nodiscard]] ft::Result<> agreement() const;
    [[nodiscard]] Tally tally() const;
    [[nodiscard]] const ft::Server& server() const { return server_; }

private:
    struct Entrant {
        ft::Actor audit;
        ft::PlayerStats stats;
        bool passed = false;
    };

    void welcome(ft::Player player);
    void see_off(ft::Player player);

    ft::Server server_;
    Options options_;
    std::map<ft::PlayerId, Entrant> entrants_;
};

}  // namespace arena
