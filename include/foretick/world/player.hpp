#pragma once

#include <cstddef>
#include <vector>

#include "foretick/world/actor.hpp"

namespace ft {

namespace detail {
struct PlayerRecord;
}

/// The most actors that one client predicts, and the most places that it sees from.
inline constexpr std::size_t max_predicted_actors = 64;
inline constexpr std::size_t max_viewpoints = 8;

/// A place from which relevancy and priority are judged.
struct Viewpoint {
    Actor actor{};            ///< Followed as it moves, and always relevant unless it is concealed.
    glm::dvec3 position{0};   ///< Used when there is no actor.
    glm::dvec3 direction{0};  ///< What lies behind it matters less. Zero looks all around.
};

/// A handle to a player, on the server. It turns false when the player has left for good, and then
/// does nothing.
class Player {
public:
    Player() = default;

    explicit operator bool() const;
    [[nodiscard]] PlayerId id() const;

    /// Whether this is the host of a listen server or of a standalone game.
    [[nodiscard]] bool local() const;

    /// The actor of the class `GameOptions::player_state`, if the game names one.
    [[nodiscard]] Actor state() const;

    /// Makes the player the actor's owner, and has the player's client predict and steer it.
    void control(Actor actor) const;
    /// Ends control, but not ownership.
    void release(Actor actor) const;
    [[nodiscard]] std::vector<Actor> controlled() const;

    /// With none, which is the default, the player sees from the actors that it controls.
    void view_from(std::vector<Viewpoint> viewpoints) const;
    void view_from(Actor actor) const { view_from(std::vector<Viewpoint>{{.actor = actor}}); }

    void join(Group group) const;
    void leave(Group group) const;
    [[nodiscard]] bool is_in(Group group) const;

    /// For `when::recorder`: this viewer records or broadcasts the match.
    void set_recorder(bool recorder) const;

    friend bool operator==(const Player&, const Player&) = default;

private:
    friend struct detail::Access;

    detail::PlayerRecord* record_ = nullptr;
    PlayerId id_ = PlayerId::none;
};

}  // namespace ft
