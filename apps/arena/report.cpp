#include "arena/report.hpp"

#include <fmt/format.h>

#include <cstdio>

#include <nlohmann/json.hpp>

namespace arena {
namespace {

/// Flushed, so that whoever reads a pipe sees each line as it comes.
void say(const std::string& line, std::FILE* stream = stdout) {
    fmt::print(stream, "{}\n", line);
    (void)std::fflush(stream);
}

double milliseconds(ft::Duration duration) { return ft::to_seconds(duration) * 1000; }

std::string in_words(const Tally& tally) {
    return fmt::format("clients {}, activations {}, rejected {}", tally.clients, tally.activations,
                       tally.rejections) +
           (tally.corrections ? fmt::format(", corrections {}", *tally.corrections) : "");
}

std::string in_words(const ft::Faults& faults) {
    return fmt::format("{:g} ms of round trip, {:g} ms of jitter and {:g}% loss",
                       2 * milliseconds(faults.latency), milliseconds(faults.jitter),
                       faults.loss * 100);
}

}  // namespace

void say_aside(std::string line) { say(printable(std::move(line)), stderr); }

int fail(const std::string& message, int status) {
    say_aside("arena: " + message);
    return status;
}

void Report::note(const std::string& line) const { say(line, options_.json ? stderr : stdout); }

void Report::listening() const { note("Listening on " + address_); }

void Report::progress(ft::Time now, Stage stage, const Tally& tally) {
    if (stage == Stage::waiting) return;
    if (!started_at_) {
        started_at_ = now;
        if (options_.lacks_display) note("There is no display, so this match is headless.");
        if (!options_.json && options_.players_here() > 0)
            say("Playing at " + address_ + ", adding " + in_words(options_.faults));
    }
    if (options_.json || options_.window) return;
    const auto elapsed = std::chrono::floor<std::chrono::seconds>(now - *started_at_);
    if (std::exchange(shown_, elapsed) == elapsed) return;
    say(fmt::format("{:4} s  {:8}  {}", elapsed.count(),
                    stage == Stage::playing ? "playing" : "settling", in_words(tally)));
}

void Report::summary(const Tally& tally, std::optional<bool> converged) const {
    if (!options_.json) {
        if (!converged) return say("You left the match: " + in_words(tally) + ".");
        say("The match is over: " + in_words(tally) + ".");
        return say(*converged ? "Every client agrees with the server."
                              : "Not every client agrees with the server.");
    }
    nlohmann::ordered_json line{{"clients", tally.clients},
                                {"activations", tally.activations},
                                {"rejections", tally.rejections}};
    if (tally.corrections) line["corrections"] = *tally.corrections;
    if (converged) line["converged"] = *converged;
    say(line.dump());
}

void Report::playback(const ft::Replay& replay) const {
    const std::int64_t played = replay.world().tick() - replay.info().first_tick + 1;
    if (!options_.json) say(fmt::format("Played {} of {} ticks.", played, replay.info().ticks));
    nlohmann::ordered_json scores = nlohmann::ordered_json::array();
    for (const ft::Actor row : ranking(replay.world())) {
        const auto& [name, seat, kills, deaths] = row.get<Contender>();
        scores.push_back({{"name", name}, {"kills", kills}, {"deaths", deaths}});
        if (!options_.json)
            say(fmt::format("{:4} kills {:4} deaths  {}", kills, deaths, printable(name)));
    }
    const nlohmann::ordered_json line{
        {"ticks", replay.info().ticks}, {"played", played}, {"scores", scores}};
    if (options_.json) say(line.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace));
}

}  // namespace arena
