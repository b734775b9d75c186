#pragma once

// A dedicated server as one process of a fleet. It needs the target foretick::fleet.

#include <chrono>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "foretick/session/server.hpp"

namespace ft {

/// Either way, an event is one line.
enum class LogFormat : std::uint8_t { text, json };
enum class LogLevel : std::uint8_t { info, warning, error };

/// One detail of a line in the log. Any text is safe: it is escaped, and cut to 1,024 bytes.
struct LogField {
    std::string_view name;
    std::variant<std::string, std::int64_t> value;
};

/// Every duration here is at most 24 hours.
struct FleetOptions {
    /// As for `listen`.
    std::string address = ":7777";

    /// The sidecar's HTTP port on 127.0.0.1. With none, the server runs without Agones.
    std::optional<std::uint16_t> agones_port{};
    /// Which of the GameServer's ports is the game's, if it has several.
    std::string port_name = "game";
    /// The GameServer's counter of players. Empty reports none.
    std::string counter = "players";
    /// Between health pings, unless half the GameServer's period is less. At least 1 ms.
    Duration health_interval = std::chrono::seconds(2);
    /// Health pings stop while there has been no update for this long. At least 1 ms.
    Duration hang_timeout = std::chrono::seconds(5);
    /// The same before the first update, and after the server has stopped. At least 1 ms.
    Duration load_timeout = std::chrono::minutes(5);

    /// How long a drain waits for players to leave. Keep it 5 s under the pod's grace period.
    Duration drain_timeout = std::chrono::seconds(25);
    /// Once allocated or joined, the server stops when it has been empty for this long. Zero is
    /// never.
    Duration idle_timeout{};

    /// Where `/metrics` is served: `host:port`, or `:port` for every interface. Empty is nowhere.
    std::string metrics_address = "127.0.0.1:9464";

    LogFormat log_format = LogFormat::text;
    /// Takes each line, without its end, on the log's own thread. By default, standard output.
    std::function<void(std::string_view)> write_log{};

    /// Under Agones, leave `listen.public_addresses` empty to have them from the sidecar.
    ServerOptions server{};
};

/// Changes `defaults` by the environment and then by the flags, up to any `--`. It reads the key
/// file and looks up public addresses. On `--help` it lists the settings and ends the program.
[[nodiscard]] Result<FleetOptions> read_fleet_options(int argc, const char* const* argv,
                                                      FleetOptions defaults = {});

/// The GameServer's metadata when it was allocated, the matchmaker's included.
struct Allocation {
    std::map<std::string, std::string> labels;
    std::map<std::string, std::string> annotations;
};

/// A `Server` that reports to Agones, serves metrics, keeps a log and can drain. Threads of its own
/// do the waiting, so no member blocks but `create` and the destructor. Use it from one thread.
class FleetServer {
public:
    /// Binds the ports and starts the health pings. Load the level between this and the first
    /// update. It has the process ignore SIGPIPE.
    [[nodiscard]] static Result<FleetServer> create(const Game& game, const FleetOptions& options);

    FleetServer(FleetServer&& other) noexcept;
    FleetServer& operator=(FleetServer&& other) noexcept;
    /// Asks Agones to delete this server, and waits up to 3 s for its answer. So save results
    /// first.
    ~FleetServer();

    /// All its handlers are yours to set. Call `FleetServer::update` in place of its own, and its
    /// `stop` when the match is over.
    [[nodiscard]] Server& server() const;

    /// Updates the server. The first call tells Agones that it is ready. False once it has stopped.
    bool update(Time now);

    /// Runs within an update, once for each allocation. Players may join before it does.
    void on_allocated(std::function<void(const Allocation&)> allocated);
    /// Has Agones allocate this server once it is ready, for a game without a matchmaker.
    void allocate();

    /// From now on, refuses new players. The server stops when the last has left, or after
    /// `drain_timeout`. It also drains when Agones gives the server up.
    void drain();
    /// Runs once, in the first update of a drain.
    void on_drain(std::function<void()> draining);

    /// Adds a line to the log. This alone may be called from any thread.
    void log(LogLevel level, std::string_view event,
             std::initializer_list<LogField> fields = {}) const;

    /// Empty if metrics are off.
    [[nodiscard]] Address metrics_address() const;

private:
    struct State;
    explicit FleetServer(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

/// The ready loop, until the server stops. SIGTERM or SIGINT drains it, and a second one stops it.
/// SIGTERM stays ignored afterwards, since Agones sends one to a server that is already ending.
void run(FleetServer& fleet);

}  // namespace ft
