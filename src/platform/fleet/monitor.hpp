#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <string>

#include "platform/fleet/figures.hpp"
#include "platform/fleet/log.hpp"

namespace ft::detail {
struct LobbyHandlers;
}

namespace ft::fleet {

/// Logs and counts what happens on a server.
class Monitor {
public:
    /// Fills in `handlers`, which must not be called once this is gone.
    Monitor(Server& server, detail::LobbyHandlers& handlers, Log& log);

    /// Updates the server, and takes its measure.
    void update(Time now);
    /// Has `metrics` give the present figures, unless it is reading the last ones just now.
    void publish();
    /// For any thread.
    [[nodiscard]] std::string metrics() const;

    Figures figures;

private:
    void note_connection(Player player, std::string_view event);
    void read_connections();

    Server& server_;
    Log& log_;
    std::map<PlayerId, PlayerStats> last_read_;  // Of each player who is connected.
    Time next_reading_;
    mutable std::mutex mutex_;
    Figures published_;
};

}  // namespace ft::fleet
