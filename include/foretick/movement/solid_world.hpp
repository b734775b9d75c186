#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include <glm/ext/quaternion_double.hpp>
#include <glm/ext/vector_double2.hpp>

#include "foretick/movement/collision.hpp"
#include "foretick/world/options.hpp"

namespace ft {

/// The most solids in a level, or in one actor.
inline constexpr std::size_t max_solids = std::size_t{1} << 20;

/// A box or a ramp, in the game's units.
struct Solid {
    glm::dvec3 from{0};
    glm::dvec3 to{0};
    std::optional<Axis> slope{};
    glm::dquat rotation{1, 0, 0, 0};  ///< About its centre.

    /// Between two opposite corners.
    [[nodiscard]] static Solid box(glm::dvec3 from, glm::dvec3 to) { return {from, to, {}}; }

    /// For two dimensions: a box in x and y that is endless in z.
    [[nodiscard]] static Solid rectangle(glm::dvec2 from, glm::dvec2 to) {
        constexpr double endless = 1e9;
        return box({from.x, from.y, -endless}, {to.x, to.y, endless});
    }

    /// The lower half of that box, which rises along an axis from the corner `foot` to `top`.
    [[nodiscard]] static Solid ramp(glm::dvec3 foot, glm::dvec3 top, Axis along) {
        return {foot, top, along};
    }

    [[nodiscard]] Solid turned(glm::dquat by) const { return {from, to, slope, by * rotation}; }
};

/// Collision for games that have none of their own. Each machine makes one, with the same solids.
class SolidWorld final : public Collision {
public:
    /// Becomes the world's context, both as `Collision` and as `SolidWorld`. Keep it for as long as
    /// the world is updated.
    explicit SolidWorld(World& world);
    SolidWorld(const SolidWorld&) = delete;
    SolidWorld& operator=(const SolidWorld&) = delete;
    ~SolidWorld() override;

    /// Replaces the level's solids. If one is flat or not finite, it fails and changes nothing.
    Result<> set(const std::vector<Solid>& solids);

    /// Replaces an actor's solids, which are relative to its pose and go when it ends. They push
    /// movers, and carry those that stand on them.
    Result<> set(Actor actor, const std::vector<Solid>& solids);

    [[nodiscard]] std::optional<Contact> sweep(const Body& body, glm::dvec3 motion) const override;
    [[nodiscard]] std::optional<Overlap> overlap(const Body& body) const override;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ft
