#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>

#include "platform/fleet/bulletin.hpp"
#include "platform/fleet/http.hpp"
#include "platform/fleet/repeater.hpp"

namespace ft::fleet {

/// Speaks to Agones's sidecar. The game's thread only says what it wants; three threads, for the
/// pings, the watch and the requests, keep at it until the sidecar agrees.
class Sidecar {
public:
    enum class Goal : std::uint8_t { none, ready, allocated };

    /// With `needs_addresses`, the news brings the public ones.
    Sidecar(const FleetOptions& options, bool needs_addresses, Log& log);
    /// Sends `/shutdown`, after everything else.
    ~Sidecar();

    /// Health pings go on for this long, or until the next call.
    void vouch_for(Duration time);
    void want(Goal goal);
    void set_players(std::int64_t count);
    [[nodiscard]] std::optional<News> take_news() { return bulletin_.take_news(); }
    /// Whether the last health ping was answered.
    [[nodiscard]] bool reachable() const { return reachable_; }

private:
    Duration ping();
    Duration watch();
    Duration request();
    [[nodiscard]] std::optional<std::string> read_state();
    [[nodiscard]] bool find_addresses();
    [[nodiscard]] bool short_of_goal() const;
    void pursue_goal();
    void send_players();
    void shut_down();

    const FleetOptions& options_;
    const bool needs_addresses_;
    const Duration retry_;
    Log& log_;
    Bulletin bulletin_{log_};

    std::atomic<Time> vouched_until_;
    std::atomic<Goal> goal_ = Goal::none;
    std::atomic<std::int64_t> players_ = 0;
    std::atomic<bool> reachable_ = false;
    std::atomic<bool> watching_ = false;
    std::atomic<bool> may_have_restarted_ = false;

    // For the thread that pings.
    HttpClient ping_client_;
    Trouble unreachable_{log_, "agones_unreachable"};
    Trouble hung_{log_, "health_withheld"};

    HttpClient watch_client_;

    // For the thread that requests.
    HttpClient client_;
    std::optional<Location> located_;
    std::string last_request_;
    Time repeat_after_;
    std::optional<std::int64_t> sent_players_;
    Trouble unread_{log_, "agones_unread"};
    Trouble no_address_{log_, "no_public_address"};
    Trouble refused_request_{log_, "agones_request_failed"};
    Trouble refused_count_{log_, "agones_counter_refused"};

    std::optional<Repeater> requests_;
    std::optional<Repeater> watcher_;
    std::optional<Repeater> pinger_;
};

}  // namespace ft::fleet
