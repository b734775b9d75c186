#include "platform/fleet/check.hpp"

#include <fmt/format.h>

#include <array>

#include "platform/host_port.hpp"

namespace ft::fleet {
namespace {

using namespace std::chrono_literals;

struct TimeRule {
    std::string_view name;
    Duration FleetOptions::* value;
    std::chrono::milliseconds least;
};

constexpr std::array<TimeRule, 5> time_rules{{
    {"health_interval", &FleetOptions::health_interval, 1ms},
    {"hang_timeout", &FleetOptions::hang_timeout, 1ms},
    {"load_timeout", &FleetOptions::load_timeout, 1ms},
    {"drain_timeout", &FleetOptions::drain_timeout, 0ms},
    {"idle_timeout", &FleetOptions::idle_timeout, 0ms},
}};

/// The sidecar may start after us, and would then find its port taken.
bool takes_a_port_of_the_sidecar(const FleetOptions& options) {
    const Result<HostPort> metrics = HostPort::parse(options.metrics_address);
    if (!options.agones_port || !metrics) return false;
    return metrics->port == *options.agones_port || metrics->port == 9357 || metrics->port == 8080;
}

/// It becomes part of a URL.
bool is_counter_name(std::string_view name) {
    return name.find_first_not_of(
               "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.") ==
           std::string_view::npos;
}

}  // namespace

Result<> check(const FleetOptions& options) {
    const auto wrong = [](std::string message) {
        return failure(ErrorCode::bad_argument, std::move(message));
    };
    for (const TimeRule& rule : time_rules) {
        if (options.*rule.value >= rule.least && options.*rule.value <= 24h) continue;
        return wrong(
            fmt::format("{} must be from {} ms to 24 hours", rule.name, rule.least.count()));
    }
    if (options.agones_port == 0) return wrong("agones_port must not be 0");
    if (!is_counter_name(options.counter))
        return wrong("counter must have only letters, digits, '_', '-' and '.'");
    if (takes_a_port_of_the_sidecar(options)) {
        return wrong(fmt::format("cannot serve metrics on {:?}: Agones's sidecar needs that port",
                                 options.metrics_address));
    }
    return {};
}

}  // namespace ft::fleet
