#include "platform/fleet/sidecar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace ft::fleet {
namespace {

using namespace std::chrono_literals;

constexpr Duration request_timeout = 1s;
constexpr Duration longest_retry = 250ms;
constexpr Duration shutdown_patience = 2s;  // And the timeout of a last attempt.
// The watch is silent while nothing changes, and a sidecar keeps each one that it ever served.
constexpr Duration watch_timeout = 24h;

Time now() { return std::chrono::steady_clock::now(); }

std::string cause_of(const Reply& reply) {
    return reply.status == 0 ? reply.body : fmt::format("{} {}", reply.status, reply.body);
}

/// A 500 is the sidecar's verdict, and would only come again.
bool is_worth_repeating(const Reply& reply) { return reply.status == 0 || reply.status > 501; }

bool is_starting(const std::string& state) {
    return state == "PortAllocation" || state == "Creating" || state == "Starting" ||
           state == "Scheduled";
}

}  // namespace

Sidecar::Sidecar(const FleetOptions& options, bool needs_addresses, Log& log)
    : options_(options),
      needs_addresses_(needs_addresses),
      retry_(std::min(options.health_interval, longest_retry)),
      log_(log),
      vouched_until_(now() + options.load_timeout),
      ping_client_(*options.agones_port, request_timeout),
      watch_client_(*options.agones_port, watch_timeout),
      client_(*options.agones_port, request_timeout) {
    requests_.emplace([this] { return request(); }, [this] { client_.interrupt(); });
    watcher_.emplace([this] { return watch(); }, [this] { watch_client_.interrupt(); });
    pinger_.emplace([this] { return ping(); }, [this] { ping_client_.interrupt(); });
}

Sidecar::~Sidecar() {
    watcher_.reset();  // First, since it wakes the next.
    requests_.reset();
    pinger_.reset();
    shut_down();
}

void Sidecar::vouch_for(Duration time) { vouched_until_ = now() + time; }

void Sidecar::want(Goal goal) {
    if (goal_.exchange(goal) != goal) requests_->wake();
}

void Sidecar::set_players(std::int64_t count) {
    if (players_.exchange(count) != count) requests_->wake();
}

Duration Sidecar::ping() {
    if (now() > vouched_until_.load()) {
        hung_.report("the game has stopped updating");
        return retry_;
    }
    hung_.clear();
    const Reply reply = ping_client_.send("POST", "/health", "{}");
    const bool was_reachable = reachable_.exchange(reply.status == 200);
    if (reply.status != 200) {
        unreachable_.report(cause_of(reply));
        return retry_;
    }
    unreachable_.clear();
    if (!was_reachable) log_.add(LogLevel::info, "agones_reached");
    const std::int64_t period = bulletin_.latest()->health_period_seconds;
    // Until the GameServer has been read, assume the shortest period that it can have.
    return std::min<Duration>(options_.health_interval,
                              std::clamp<std::int64_t>(period, 1, 86'400) * 500ms);
}

Duration Sidecar::watch() {
    watch_client_.stream("/watch/gameserver", [this](std::string_view line) {
        std::optional<GameServer> seen = GameServer::parse(line);
        if (!seen) return;
        if (!watching_.exchange(true)) may_have_restarted_ = true;
        bulletin_.post(std::move(*seen));
        requests_->wake();
    });
    watching_ = false;
    return retry_;
}

Duration Sidecar::request() {
    if (!watching_ && !read_state()) return retry_;
    if (find_addresses() && short_of_goal()) pursue_goal();
    send_players();
    return retry_;
}

/// It also stands in for the watch while there is none.
std::optional<std::string> Sidecar::read_state() {
    const std::shared_ptr<const GameServer> known = bulletin_.latest();
    const Reply reply = client_.send("GET", "/gameserver");
    std::optional<GameServer> seen = GameServer::parse(reply.body);
    if (!seen) {
        if (reachable_) unread_.report(reply.status == 200 ? "no GameServer" : cause_of(reply));
        return std::nullopt;
    }
    unread_.clear();
    if (!watching_) bulletin_.post_after(known, *seen);
    return seen->state;
}

/// False if no token could be admitted, so that no match should be sent here.
bool Sidecar::find_addresses() {
    const std::shared_ptr<const GameServer> seen = bulletin_.latest();
    if (!needs_addresses_ || located_ == seen->location) return true;
    Result<std::vector<Address>> addresses = seen->location.addresses(options_.port_name);
    if (!addresses) {
        no_address_.report(addresses.error().message);
        return false;
    }
    no_address_.clear();
    located_ = seen->location;
    if (!addresses->empty()) bulletin_.post(std::move(*addresses));
    return true;
}

bool Sidecar::short_of_goal() const {
    const Goal goal = goal_;
    return (goal != Goal::none && !bulletin_.was_ready()) ||
           (goal == Goal::allocated && !bulletin_.was_allocated());
}

/// A 200 only means queued, and a later request replaces a waiting one. So this takes one step at
/// a time, and repeats it only if the state has stood still for a while.
void Sidecar::pursue_goal() {
    // Ready would return a server to the pool in mid-match, so it only ever follows a fresh read.
    const std::string state = read_state().value_or("");
    if (!short_of_goal()) return;
    std::string path;
    if (is_starting(state) && !bulletin_.was_ready()) path = "/ready";
    if ((state == "Ready" || state == "Reserved") && goal_ == Goal::allocated) path = "/allocate";
    if (path.empty() || (path == last_request_ && now() < repeat_after_)) return;
    const Reply reply = client_.send("POST", path, "{}");
    if (reply.status != 200) refused_request_.report(fmt::format("{}: {}", path, cause_of(reply)));
    last_request_ = path;
    repeat_after_ = now() + 2 * options_.health_interval;
}

void Sidecar::send_players() {
    // A sidecar stores counts a little later, so one that died may have taken the last with it.
    if (may_have_restarted_.exchange(false)) sent_players_.reset();
    const std::int64_t count = players_;
    if (options_.counter.empty() || count == sent_players_) return;
    const Reply reply = client_.send("PATCH", fmt::format("/v1beta1/counters/{}", options_.counter),
                                     fmt::format(R"({{"count":"{}","capacity":"{}"}})", count,
                                                 options_.server.listen.max_clients));
    sent_players_ = is_worth_repeating(reply) ? std::nullopt : std::optional(count);
    if (reply.status == 200) {
        refused_count_.clear();
    } else if (reply.status != 0) {
        refused_count_.report(cause_of(reply));
    }
}

void Sidecar::shut_down() {
    const Time deadline = now() + shutdown_patience;
    Reply reply = client_.send("POST", "/shutdown", "{}");
    while (is_worth_repeating(reply) && now() + retry_ < deadline) {
        std::this_thread::sleep_for(retry_);
        reply = client_.send("POST", "/shutdown", "{}");
    }
    if (reply.status == 200) return log_.add(LogLevel::info, "agones_shutdown");
    refused_request_.report(fmt::format("/shutdown: {}", cause_of(reply)));
}

}  // namespace ft::fleet
