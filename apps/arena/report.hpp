#pragma once

#include <string>
#include <utility>

#include <foretick/data/replay.hpp>

#include "arena/game/game.hpp"
#include "arena/hosting/tally.hpp"
#include "arena/options.hpp"

namespace arena {

/// One line on standard error. It may quote a file or the command line, and stays one line of text.
void say_aside(std::string line);
/// The same for a failure. Returns `status`.
int fail(const std::string& message, int status);

/// All that the arena prints on standard output: text for a person, or one line of JSON.
class Report {
public:
    Report(Options options, std::string address)
        : options_(std::move(options)), address_(std::move(address)) {}

    /// A line for a person, which keeps out of the way of JSON.
    void note(const std::string& line) const;

    /// With port 0 there is no other way to learn where the server is.
    void listening() const;

    /// Prints at most one line a second, from the start of the match.
    void progress(ft::Time now, Stage stage, const Tally& tally);

    /// Nobody knows whether a match converged if its player left before the end.
    void summary(const Tally& tally, std::optional<bool> converged) const;

    /// Where a replay stands, with the scores there.
    void playback(const ft::Replay& replay) const;

private:
    Options options_;
    std::string address_;
    std::optional<ft::Time> started_at_;
    std::chrono::seconds shown_{0};
};

}  // namespace arena
