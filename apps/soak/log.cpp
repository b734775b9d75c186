#include "log.hpp"

namespace soak {

std::string_view name(Check check) {
    constexpr std::array names{"one_tick",      "convergence", "silence",  "group",
                               "notifications", "references",  "secrets",  "calls",
                               "reliable",      "inputs",      "commands", "keys",
                               "spawns",        "overlays",    "costs",    "cues",
                               "precision",     "connection",  "problems", "memory"};
    static_assert(names.size() == static_cast<std::size_t>(Check::memory) + 1);
    return names[static_cast<std::size_t>(check)];
}

std::string_view name(Path path) {
    constexpr std::array names{"correction",
                               "lead_past_history",
                               "clock_set_back",
                               "input_missing",
                               "press_late",
                               "command_late",
                               "command_too_late",
                               "command_rejected",
                               "command_base_rejected",
                               "key_ended_by_disconnect",
                               "event_cancelled",
                               "event_mispredicted",
                               "overlay_shown",
                               "record_in_parts",
                               "group_in_parts",
                               "group_over_limit",
                               "large_field",
                               "concealment",
                               "instigator_hidden",
                               "reference_resolved",
                               "handover",
                               "level_change",
                               "rejoin",
                               "replaced",
                               "timeout",
                               "restart",
                               "corrupt_dropped",
                               "duplicate_dropped",
                               "queue_overflow",
                               "tick_wrap",
                               "sequence_wrap",
                               "command_ordinal_wrap"};
    static_assert(names.size() == path_count);
    return names[static_cast<std::size_t>(path)];
}

std::string name(ft::ActorId actor) { return fmt::format("{}.{}", actor.index, actor.generation); }

void Log::add_failure(Check check, fmt::string_view text, fmt::format_args values) {
    if (failure) return;
    failure = {check, fmt::format("at {:.3f} s, tick {}: {}", ft::to_seconds(now), tick.number,
                                  fmt::vformat(text, values))};
}

void Log::print(fmt::string_view text, fmt::format_args values) const {
    if (!failure)
        fmt::print("{:7.3f} {} {}\n", ft::to_seconds(now), tick.number, fmt::vformat(text, values));
}

}  // namespace soak
