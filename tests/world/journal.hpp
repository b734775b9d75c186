#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "foretick/session/test_bed.hpp"

// What the tests of actors, levels and players share.
namespace ft::journal {

using namespace std::chrono_literals;
using Lines = std::vector<std::string>;

inline constexpr Faults rough_link{
    .latency = 40ms, .jitter = 15ms, .loss = 0.25, .duplicates = 0.05, .reordering = 0.1};

/// What game code has done on one machine. It is that world's context.
class Journal {
public:
    explicit Journal(World& world) { world.set_context(*this); }
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;
    ~Journal() = default;

    void add(std::string line) { lines_.push_back(std::move(line)); }
    /// The lines since the last call.
    Lines take() { return std::exchange(lines_, {}); }

private:
    Lines lines_;
};

inline void note(World& world, std::string line) {
    if (auto* journal = world.context<Journal>()) journal->add(std::move(line));
}

/// Notes "Coin begins" and "Coin ends: destroyed".
inline ClassBuilder noted(ClassBuilder builder) {
    return builder
        .on_begin(
            [](Actor actor) { note(actor.world(), std::string(actor.class_name()) + " begins"); })
        .on_end([](Actor actor, EndReason reason) {
            constexpr std::array reasons{"destroyed", "out of relevancy", "rejected",
                                         "level change"};
            note(actor.world(), std::string(actor.class_name()) +
                                    " ends: " + reasons.at(static_cast<std::size_t>(reason)));
        });
}

/// Empty on success, so that a failed expectation shows the message.
inline std::string complaint(const Result<>& result) {
    return result ? "" : result.error().message;
}

inline Lines problems(const TestBed& bed) {
    Lines lines;
    for (const Error& problem : bed.problems()) lines.push_back(problem.message);
    return lines;
}

inline Actor copy_of(Actor actor, const Client& client) { return client.world().find(actor.id()); }

inline std::string words(const Disconnect& why) {
    return std::string(to_string(why.reason)) + (why.detail.empty() ? "" : ": " + why.detail);
}

inline std::string fate(const Client& client) {
    if (client.disconnected()) return words(*client.disconnected());
    return client.playing() ? "playing" : "waiting";
}

/// Notes what a server says of its players: "1 joins", "1 leaves: kicked: rude".
inline void note_players(Server& server) {
    const auto say = [&world = server.world()](Player player, const std::string& what) {
        note(world, std::to_string(static_cast<std::uint32_t>(player.id())) + " " + what);
    };
    server.on_join([say](Player player) { say(player, "joins"); });
    server.on_drop([say](Player player) { say(player, "drops"); });
    server.on_rejoin([say](Player player) { say(player, "rejoins"); });
    server.on_leave(
        [say](Player player, const Disconnect& why) { say(player, "leaves: " + words(why)); });
    server.on_refusal([&world = server.world()](const Address&, const Disconnect& why) {
        note(world, "turned away: " + words(why));
    });
}

}  // namespace ft::journal
