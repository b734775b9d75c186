#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foretick/abilities/name.hpp"
#include "foretick/core/time.hpp"

// Runs a scenario file on the `TestBed`. Link `foretick::data`.

namespace ft {

class Game;

inline constexpr Duration max_scenario_length = std::chrono::hours(2);
inline constexpr Duration max_scenario_round_trip = std::chrono::seconds(2);
inline constexpr std::size_t max_scenario_actors = 1000;
inline constexpr std::size_t max_scenario_players = 64;

/// Something that one machine did or showed.
struct TimelineEntry {
    Duration at{};       ///< Since time zero, on the timeline that the machines share.
    std::string view{};  ///< "server", or the player whose client it was.
    std::string actor{};
    /// One of: do, refused, predicted, confirmed, rejected, corrected, started, ended, cue,
    /// montage, attribute, effect, tag.
    std::string_view kind{};
    std::string text{};
};

/// An attribute as one machine shows it from this moment on.
struct AttributeSample {
    Duration at{};
    std::string_view view{};  ///< As in a `TimelineEntry`. The names last for the call.
    std::string_view actor{};
    std::string_view attribute{};
    double value = 0;
};

/// Something that went between a client and the server. A client runs ahead on the shared timeline,
/// so a request that is on time arrives at the moment at which it was sent.
struct ScenarioMessage {
    enum class Kind : std::uint8_t {
        request,  ///< The only kind that goes to the server.
        acceptance,
        rejection,
        correction,  ///< State that differed from the prediction.
    };

    Kind kind = Kind::request;
    std::string player{};
    Duration sent{};
    Duration arrived{};
    std::string text{};
};

/// What to add to a scenario, to hear of it and to change in it.
struct ScenarioOptions {
    /// Describes abilities in C++, and whatever else the scenario names. The game has the file's
    /// tick rate, and gets the file's rules afterwards.
    std::function<void(Game&)> describe{};
    /// Gets the timeline in order, as the run goes on. Without it, none is made.
    std::function<void(const TimelineEntry&)> timeline{};
    /// Gets each attribute's first value on each machine, and then its changes.
    std::function<void(const AttributeSample&)> attributes{};
    /// Gets a request together with its verdict, so they are not in order.
    std::function<void(const ScenarioMessage&)> messages{};
    /// For each client: see `ClientOptions`. What it finds is among the warnings.
    bool check_prediction = false;

    // In place of the file's.
    std::optional<Duration> round_trip{};
    std::optional<double> loss{};  ///< From 0 to 1.
    std::optional<std::uint64_t> seed{};
};

/// Its place is that of the expectation in the scenario's file.
struct FailedExpectation : Diagnostic {
    Duration at{};                  ///< The first moment at which it did not hold.
    std::optional<double> found{};  ///< 1 for true. Nothing if its client or its actor had gone.
};

/// What came of a scenario.
struct ScenarioResult {
    std::vector<Diagnostic> errors;    ///< With any, it was not run.
    std::vector<Diagnostic> warnings;  ///< Of the files, and what `World::on_problem` heard.
    Duration length{};
    std::size_t expectations = 0;
    std::vector<FailedExpectation> failures;

    [[nodiscard]] bool passed() const { return errors.empty() && failures.empty(); }
};

/// Loads it and plays it to its end, in virtual time.
[[nodiscard]] ScenarioResult run_scenario(const std::filesystem::path& file,
                                          const ScenarioOptions& options = {});

}  // namespace ft
