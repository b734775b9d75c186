#pragma once

// What the server alone decides: the match's time, deaths, scores and who gets a pickup.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <foretick/foretick.hpp>

namespace arena {

inline constexpr int max_heroes = 64;
inline constexpr std::size_t max_name_bytes = 24;

enum class Stage : std::uint8_t { waiting, playing, over };

/// Clients know the end in advance, so they predict it too.
struct Match {
    std::optional<ft::Tick> ends_at;  ///< Nothing before the start.
};

/// A row of the scoreboard. It is an actor apart, so that it stays while its hero is hidden.
struct Contender {
    std::string name;
    std::uint32_t seat = 0;  ///< The lowest that was free.
    std::uint32_t kills = 0;
    std::uint32_t deaths = 0;
};

/// What a client says when it joins.
struct Introduction {
    std::string name{};
    bool person = false;  ///< One who gets a truce, to look around in.
};

/// A client that has not heard yet counts as waiting.
Stage stage_of(const ft::World& world);

/// An empty handle for what is no hero, and on a client while the contender is on its way.
ft::Actor contender_of(ft::Actor hero);

/// The contenders, the best first.
std::vector<ft::Actor> ranking(const ft::World& world);

/// With a question mark for each control character, as names and messages are shown.
std::string printable(std::string text);

// For the server.

/// Loads the level. Heroes may then enter, and stand still until the match starts.
ft::Result<> open_arena(ft::World& world);

/// Puts a name on the scoreboard, and returns its hero. Both go when the hero is destroyed.
ft::Actor enter(ft::World& world, const Introduction& who);

void start_match(ft::World& world, ft::Duration length);

void describe_match(ft::Game& game);

}  // namespace arena
