#pragma once

#include <string>
#include <vector>

#include "arena/game/game.hpp"
#include "arena/hosting/tally.hpp"
#include "arena/options.hpp"

namespace arena {

/// A client with its own socket and connection.
struct Guest {
    ft::Client client;
    ft::FaultyLink* link;  ///< The client owns it.
};

/// The players in this process: first the one at the window, if there is one, and then the bots.
class Guests {
public:
    static ft::Result<Guests> connect(const ft::Game& game, const std::string& address,
                                      const Options& options);

    /// Fails once a connection has been refused or has ended.
    ft::Result<> update(ft::Time now);

    /// Whether each has passed the audit.
    [[nodiscard]] ft::Result<> agreement() const;
    [[nodiscard]] Tally tally() const;
    [[nodiscard]] const std::vector<Guest>& all() const { return guests_; }
    [[nodiscard]] Guest& first() { return guests_.front(); }

    /// Stays until the server can be expected to have heard the goodbyes.
    void leave(ft::Duration longest_delay);

private:
    std::vector<Guest> guests_;
    ft::Time next_submission_;
};

}  // namespace arena
