#pragma once

#include <fmt/format.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "foretick/core/ids.hpp"
#include "foretick/core/time.hpp"

namespace soak {

/// docs/soak.md says what each one requires.
enum class Check : std::uint8_t {
    one_tick,
    convergence,
    silence,
    group,
    notifications,
    references,
    secrets,
    calls,
    reliable,
    inputs,
    commands,
    keys,
    spawns,
    overlays,
    costs,
    cues,
    precision,
    connection,
    problems,
    memory,
};

/// What seldom happens, and so must be seen to.
enum class Path : std::uint8_t {
    correction,
    lead_past_history,
    clock_set_back,
    input_missing,
    press_late,
    command_late,
    command_too_late,
    command_rejected,
    command_base_rejected,
    key_ended_by_disconnect,
    event_cancelled,
    event_mispredicted,
    overlay_shown,
    record_in_parts,
    group_in_parts,
    group_over_limit,
    large_field,
    concealment,
    instigator_hidden,
    reference_resolved,
    handover,
    level_change,
    rejoin,
    replaced,
    timeout,
    restart,
    corrupt_dropped,
    duplicate_dropped,
    queue_overflow,
    tick_wrap,
    sequence_wrap,
    command_ordinal_wrap,
};
inline constexpr std::size_t path_count = static_cast<std::size_t>(Path::command_ordinal_wrap) + 1;

std::string_view name(Check check);
std::string_view name(Path path);
std::string name(ft::ActorId actor);

struct Failure {
    Check check;
    std::string message;
};

/// What one seed has come to.
struct Log {
    /// Only the first counts.
    template <class... Values>
    void fail(Check check, fmt::format_string<const Values&...> text, const Values&... values) {
        add_failure(check, text, fmt::make_format_args(values...));
    }

    template <class... Values>
    void note(fmt::format_string<const Values&...> text, const Values&... values) const {
        if (tracing) print(text, fmt::make_format_args(values...));
    }

    void reach(Path path, std::uint64_t times = 1) {
        reached[static_cast<std::size_t>(path)] += times;
    }

    bool tracing = false;
    ft::Duration now{};
    ft::Tick tick;  ///< The server's.

    std::optional<Failure> failure;
    std::array<std::uint64_t, path_count> reached{};
    ft::Duration played{};   ///< Before the network healed.
    ft::Duration clients{};  ///< The sum of the times for which each was playing.
    ft::Duration healing{};
    std::uint64_t digest = 0;  ///< Of every datagram.

private:
    void add_failure(Check check, fmt::string_view text, fmt::format_args values);
    void print(fmt::string_view text, fmt::format_args values) const;
};

}  // namespace soak
