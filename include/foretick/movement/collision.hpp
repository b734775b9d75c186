#pragma once

#include <optional>

#include <glm/ext/vector_double3.hpp>

#include "foretick/world/actor.hpp"

namespace ft {

/// What a mover asks of the host's geometry, all in world space and in the game's units. Give a
/// world one with `world.set_context<ft::Collision>(yours)`, or use `SolidWorld`. A world without
/// one is an endless floor at height zero.
///
/// The answers must depend only on the question and on where things are, since a client asks again
/// when it resimulates.
class Collision {
public:
    /// A cylinder that stands on its flat end. A box around it does as well.
    struct Body {
        glm::dvec3 feet{};
        glm::dvec3 up{};  ///< The game's up, tilted with the mover's base.
        double radius{};
        double height{};
        Actor actor{};  ///< The mover, which must not collide with itself.
    };

    struct Contact {
        double share{};       ///< Of the motion, from 0 to 1, at which the body touches.
        glm::dvec3 normal{};  ///< Of unit length, out of the surface.
        Actor actor{};        ///< If set, a mover that stands on this surface rides on that actor.
    };

    struct Overlap {
        double depth{};  ///< How far along `normal` the body must go to be free.
        glm::dvec3 normal{};
    };

    virtual ~Collision() = default;

    /// The first surface that the body meets. What it overlaps from the start stops it, at a share
    /// of 0, only if the motion leads deeper.
    [[nodiscard]] virtual std::optional<Contact> sweep(const Body& body,
                                                       glm::dvec3 motion) const = 0;

    /// The shortest way out of the solid that the body is deepest in.
    [[nodiscard]] virtual std::optional<Overlap> overlap(const Body& body) const = 0;
};

}  // namespace ft
