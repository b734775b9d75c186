#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "foretick/world/world.hpp"

namespace ft {

/// The parts of a tick, in order. In each, the library's own work comes before the systems.
enum class Phase : std::uint8_t {
    timers,    ///< Lifespans, `World::after` and `on_tick`.
    server,    ///< Calls from clients. This phase does not run on a client.
    commands,  ///< `on_command`.
    abilities,
    movement,  ///< `on_input`.
};

/// The tick that game code is running in.
class Step {
public:
    [[nodiscard]] Tick tick() const;
    /// The length of a tick.
    [[nodiscard]] float seconds() const;
    [[nodiscard]] World& world() const;

    /// Whether a client is running this tick again after a correction. Skip sounds and the like.
    [[nodiscard]] bool resimulating() const;

    /// Within a command, the tick that its sender meant it for, which is earlier if it came late.
    /// Count cooldowns from this. Elsewhere it is `tick()`.
    [[nodiscard]] Tick stamp() const;

    /// The moment, in ticks, at which the actor's client was drawing other actors when it made this
    /// tick's input or, within a command, issued it. On the server that is the client's own claim.
    /// For an actor that no client steers it is this tick.
    [[nodiscard]] double view_tick(Actor actor) const;

    /// The key of the innermost prediction window, if one is open.
    [[nodiscard]] PredictionKey key() const;

    /// As `World::actors`, but on a client only those that it predicts or has authority over.
    template <class... Components>
    [[nodiscard]] detail::ActorRange actors() const {
        return {*state_, detail::type_keys<Components...>, detail::ActorRange::Scope::simulated};
    }

    /// The actors that a client predicts, in the order of their ids, without a look at any other.
    /// Empty on the server. It is valid until the next call.
    [[nodiscard]] std::span<const Actor> predicted() const;

    /// Within a command: what has been done so far stays, even if the command is then rejected.
    void keep();

    /// Declares a side effect of the current key, such as ("loot", "sword"). With
    /// `ClientOptions::check_prediction`, one that only one side had is reported.
    void note(std::string_view kind, std::string_view name);

private:
    friend struct detail::Access;
    friend struct detail::WorldState;

    explicit Step(detail::WorldState& state) : state_(&state) {}

    detail::WorldState* state_;
};

}  // namespace ft
