#pragma once

#include <memory>
#include <optional>
#include <string>

#include "guests.hpp"
#include "host.hpp"

namespace arena {

/// What this process runs of a match: the server, the bots, or both.
class Session {
public:
    static ft::Result<Session> open(const Options& options);

    /// Whether to go on. It fails if a bot loses its connection, or if nobody comes.
    ft::Result<bool> update(ft::Time now);

    /// Succeeds if the clients have the server's world, and otherwise names a difference.
    [[nodiscard]] ft::Result<> convergence() const;

    void close();

    [[nodiscard]] const std::string& address() const { return address_; }
    [[nodiscard]] Stage stage() const;
    [[nodiscard]] Tally tally() const { return guests_ ? guests_->tally() : host_->tally(); }

private:
    [[nodiscard]] bool settled() const;

    std::string address_;
    std::unique_ptr<Host> host_;
    std::optional<Guests> guests_;
    std::optional<Stage> last_stage_;
    ft::Time stage_began_;
};

}  // namespace arena
