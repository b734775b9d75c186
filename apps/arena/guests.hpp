#pragma once

#include <string>
#include <vector>

#include "game.hpp"
#include "options.hpp"
#include "tally.hpp"

namespace arena {

/// The bots' side of one match. Each is a client with its own socket, faults and connection.
class Guests {
public:
    static ft::Result<Guests> connect(const std::string& address, const Options& options);

    /// Fails once a connection has been refused or has ended.
    ft::Result<> update(ft::Time now);

    /// Whether every bot has passed the audit.
    [[nodiscard]] ft::Result<> agreement() const;
    [[nodiscard]] Tally tally() const;
    [[nodiscard]] const std::vector<ft::Client>& clients() const { return clients_; }

    /// Stays until the server can be expected to have heard the goodbyes.
    void leave();

private:
    ft::Duration longest_delay_{};
    std::vector<ft::Client> clients_;
    ft::Time next_submission_;
};

}  // namespace arena
