#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "foretick/world/actor.hpp"
#include "foretick/world/detail/actor_range.hpp"
#include "foretick/world/player.hpp"

namespace ft {

class Step;
struct GameOptions;

namespace detail {
struct Initial {
    TypeKey type;
    const void* value;
};
}  // namespace detail

/// The most actors in one world, and the longest chain of owners or of parents.
inline constexpr std::size_t max_actors = std::size_t{1} << 20;
inline constexpr std::size_t max_chain_length = 16;

/// The actors on one machine. A `Server` or a `Client` owns it.
class World {
public:
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World() = default;

    /// The tick that is running, or else the last one that ran. A client's is ahead of the
    /// server's.
    [[nodiscard]] Tick tick() const;
    /// Whether game code is running inside a tick, rather than between two.
    [[nodiscard]] bool in_tick() const;
    /// For code that was handed only an actor. Between ticks it stands for the last one.
    [[nodiscard]] Step& step() const;
    [[nodiscard]] const GameOptions& options() const;
    /// The nearest whole number of ticks.
    [[nodiscard]] std::int64_t ticks(Duration duration) const;

    /// Makes an actor from its class's defaults and the given components, and runs `on_begin`. On
    /// a client it is predicted within a prediction window, and otherwise that client's alone. A
    /// mistake is reported, and gives an empty handle.
    template <class... Components>
    Actor spawn(std::string_view class_name, const Components&... components) {
        const std::array<detail::Initial, sizeof...(Components)> initial{
            detail::Initial{detail::type_key<Components>(), &components}...};
        return spawn_with(class_name, initial);
    }

    /// Empty while this machine does not have the actor.
    [[nodiscard]] Actor find(ActorId id) const;

    /// Those with all of these components, in a stable order. It looks at every actor.
    template <class... Components>
    [[nodiscard]] detail::ActorRange actors() const {
        return {*state_, detail::type_keys<Components...>, detail::ActorRange::Scope::all};
    }

    /// The actor of the class `GameOptions::game_state`.
    [[nodiscard]] Actor game_state() const;

    /// The players, on the server.
    [[nodiscard]] std::vector<Player> players() const;
    [[nodiscard]] Player find(PlayerId id) const;
    /// Who plays at this machine: none on a dedicated server, or before a client has joined.
    [[nodiscard]] PlayerId local_player() const;

    /// Runs `action` once, at the start of a later tick. Timers are not rolled back, so predicted
    /// code keeps an end tick in its state instead.
    void after(Duration delay, std::function<void(Step&)> action);

    /// Ends every actor but the game state, the player states, `carried` and what is attached to
    /// those, then loads the level. Clients follow without disconnecting. For the server only.
    Result<> change_level(std::string_view name, std::span<const Actor> carried = {});
    /// Empty before the first level.
    [[nodiscard]] std::string_view level() const;
    /// The current level's actor of this name.
    [[nodiscard]] Actor placed(std::string_view name) const;

    /// From 0 up to but excluding 1, out of the server's entropy, so that no client can foresee it.
    /// A client gets 0.
    [[nodiscard]] double secret_roll();

    /// Tells `on_problem` of a mistake that a system of yours has found.
    void report(Error problem);
    /// Hears of mistakes that play can go on from, such as a clamped value. Each distinct message
    /// comes once, up to 1,000 of them. It replaces the handler before.
    void on_problem(std::function<void(const Error&)> handler);

    /// Lets game code reach an object of yours, such as your engine, which must outlive the world.
    template <class Context>
    void set_context(Context& context) {
        set_context(detail::type_key<Context>(), &context);
    }
    /// Null unless this machine has set one of that type, or the game has one: `Game::context`.
    template <class Context>
    [[nodiscard]] Context* context() const {
        return static_cast<Context*>(context(detail::type_key<Context>()));
    }

private:
    friend struct detail::Access;
    friend struct detail::WorldState;

    explicit World(detail::WorldState& state) : state_(&state) {}
    Actor spawn_with(std::string_view class_name, std::span<const detail::Initial> initial);
    void set_context(detail::TypeKey type, void* context);
    [[nodiscard]] void* context(detail::TypeKey type) const;

    detail::WorldState* state_;
};

}  // namespace ft
