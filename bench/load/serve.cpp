#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "../clock.hpp"
#include "../server/battle.hpp"
#include "load.hpp"

namespace {

using namespace std::chrono_literals;

constexpr ft::Duration time_to_fill = 60s;
constexpr unsigned spare_places = 16;  // A replacement may arrive before the goodbye is read.

/// Zero on a system without /proc.
double resident_mb() {
    double pages = 0;
    double resident = 0;
    std::ifstream("/proc/self/statm") >> pages >> resident;
    return resident * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

class Meter {
public:
    Meter(ft::Server& server, const LoadOptions& options)
        : server_(server),
          options_(options),
          battle_(server, {1000, options.side, 5, 10}),
          // Written now, so that the measurement itself adds nothing to the memory later.
          tick_ms_(static_cast<std::size_t>(options.seconds) * tick_rate, -1) {
        server.on_admission([this](ft::JoinRequest request) {
            figures_.joins += figures_.filled ? 1 : 0;
            request.admit();
        });
        server.on_leave([this](ft::Player /*player*/, const ft::Disconnect& why) {
            using enum ft::DisconnectReason;
            if (why.reason == left || why.reason == server_stopped) return;
            fmt::print(stderr, "load: the server dropped a player: {}\n", why.message());
            ++figures_.dropped;
        });
    }

    /// False when the run is over.
    bool update(ft::Time now) {
        if (now >= server_.next_tick_time()) battle_.simulate();
        const ft::Tick before = server_.world().tick();
        server_.update(now);
        const std::int64_t ticks = server_.world().tick() - before;
        if (ticks == 0) return true;

        // All since the last tick counts: the reads in between, and the loop's own sleeps.
        const double cpu = cpu_ms();
        const double spent = cpu - std::exchange(cpu_before_, cpu);
        if (figures_.filled) return record(now - began_, ticks, spent);
        figures_.filled = server_.world().players().size() >= options_.clients;
        if (figures_.filled) began_ = now;
        return now - began_ < time_to_fill;
    }

    ServerFigures finish() {
        tick_ms_.resize(static_cast<std::size_t>(figures_.ticks));
        if (tick_ms_.empty()) return figures_;
        std::ranges::sort(tick_ms_);
        figures_.tick_ms_median = tick_ms_[tick_ms_.size() / 2];
        figures_.tick_ms_p99 = tick_ms_[tick_ms_.size() * 99 / 100];
        figures_.tick_ms_max = tick_ms_.back();
        figures_.mean_players /= static_cast<double>(figures_.ticks);
        return figures_;
    }

private:
    bool record(ft::Duration elapsed, std::int64_t ticks, double spent_ms) {
        const auto players = static_cast<double>(server_.world().players().size());
        // Ticks that catch up after a stall run in one update, and share its time.
        for (std::int64_t i = 0; i < ticks && figures_.ticks < std::ssize(tick_ms_); ++i) {
            tick_ms_[static_cast<std::size_t>(figures_.ticks++)] =
                spent_ms / static_cast<double>(ticks);
            figures_.mean_players += players;
        }
        const std::int64_t second = elapsed / 1s;
        if (std::exchange(second_, second) == second) return true;
        const double memory = resident_mb();
        if (second >= options_.warm_up && figures_.warm_mb == 0) figures_.warm_mb = memory;
        if (second >= options_.warm_up) figures_.peak_mb = std::max(figures_.peak_mb, memory);
        if (second % 15 == 0)
            fmt::print(stderr, "load: {} s, {} players, {:.2f} MB\n", second, players, memory);
        return second < options_.seconds;
    }

    ft::Server& server_;
    LoadOptions options_;
    Battle battle_;
    std::vector<double> tick_ms_;
    ServerFigures figures_;
    ft::Time began_ = std::chrono::steady_clock::now();
    std::int64_t second_ = -1;
    double cpu_before_ = 0;
};

}  // namespace

ft::Result<ServerFigures> serve(std::unique_ptr<ft::Link> link, const LoadOptions& options) {
    if (resident_mb() == 0)
        return ft::failure(ft::ErrorCode::system, "cannot measure memory without /proc");
    ft::ServerOptions settings;
    settings.listen.max_clients = options.clients + spare_places;
    return ft::Server::create(battle_game(), std::move(link), settings, ft::system_environment())
        .map([&](ft::Server server) {
            Meter meter(server, options);
            ft::run_loop([&](ft::Time now) { return meter.update(now); });
            server.stop();
            return meter.finish();
        });
}
