#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

#include "foretick/world/condition.hpp"

namespace ft {

/// Of the game's own space.
enum class Axis : std::uint8_t { x, y, z };

/// They hold for the whole game, on the server and on its clients.
struct GameOptions {
    std::string name{};
    int tick_rate = 60;          ///< Ticks a second, from 1 to 1,000.
    Axis up = Axis::z;           ///< Leave it at z if locations have two parts.
    double units_per_metre = 1;  ///< 100 for a game in centimetres.
    std::string game_state{};    ///< A class of which the server spawns one, for everybody.
    std::string player_state{};  ///< A class of which each player owns one, seen by everybody.
};

/// Who is sent the actors of a class, how often, and how long they live.
struct ClassOptions {
    /// The role that clients' copies start with: see `Actor::set_remote_role`.
    Role remote_role = Role::simulated_proxy;

    /// A viewer for whom this is false loses the actor on that very tick. It is for secrets: owner
    /// only, by group, or hidden by stealth.
    Condition visible{};
    /// Viewers further from the class's location do not get it. In the game's units; 0 is any
    /// distance.
    double relevant_within = 0;
    /// A further test for viewers in range, such as line of sight.
    Condition relevant{};
    /// Relevant whenever its owning actor is, whatever the two settings above say.
    bool relevant_with_owner = false;
    /// How long a viewer keeps an actor that is no longer relevant, against flicker at the edge.
    Duration grace = std::chrono::seconds(1);

    /// On a full link, an actor with twice the priority is updated twice as often.
    float priority = 1;
    /// Multiplies the priority, in place of the default weighting by distance and view direction.
    std::function<float(Actor, Player)> priority_scale{};
    /// The most updates a second. 0 is every tick.
    double update_rate = 0;

    /// Destroyed after this long. Zero lives on.
    Duration lifespan{};
    /// Each viewer gets the actor once, and then has authority over its copy.
    bool send_once = false;
    /// A viewer whose link is too full to take the actor at once never gets it.
    bool optional = false;
    /// Ends together with the actor that it is attached to.
    bool sub_object = false;
    /// Never replicated, and clients may be built without the class.
    bool server_only = false;
};

/// For `ClassBuilder::on_tick`.
struct TickOptions {
    Duration interval{};     ///< Zero is every tick. The actors of a class are spread over it.
    bool enabled = true;     ///< At the start: see `Actor::set_ticking`.
    bool simulated = false;  ///< Also runs on simulated proxies, to carry on between updates.
};

/// Where a remote function runs.
enum class To : std::uint8_t { server, owner, all };

/// For `Game::rpc`.
struct RpcOptions {
    To to = To::server;
    bool reliable = true;
    /// Which viewers get a call from the server, among those that have the actor.
    Condition when{};
    /// The most calls a second that the server takes from one client. A second's worth may come at
    /// once.
    double max_rate = 60;
};

/// For `Game::event`.
struct EventOptions {
    /// Which viewers get it from the server, among those that have the actor.
    Condition when{};
    /// If not, a viewer may miss it. A player who may have predicted it never does.
    bool reliable = true;
};

// Options for a component's field, to give after its quantiser and condition.

/// The owner is sent this field like any viewer, and does not predict it: coins, a score.
struct Unpredicted {};
inline constexpr Unpredicted unpredicted{};

/// For an input's field: anything but its default is a press. A press is never repeated in place of
/// a missing input, is not lost between two ticks, and runs once even if it arrives late.
struct Press {};
inline constexpr Press press{};

/// How far a predicted real number may be from the server's without a correction. The default is a
/// tenth of its step, or 0.0001 if it has none.
struct Tolerance {
    double value;
};

/// What a client's copy of a field becomes when its condition turns false. The default is `reset`
/// if the condition asks for the owner, a group or a test of the viewer, and otherwise `keep`.
enum class WhenHidden : std::uint8_t { keep, reset };

}  // namespace ft
