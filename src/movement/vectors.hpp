#pragma once

#include <cmath>

#include <glm/ext/vector_double3.hpp>
#include <glm/geometric.hpp>

#include "foretick/world/options.hpp"

namespace ft::detail::movement {

using Vector = glm::dvec3;

/// Far above the rounding of a unit vector, and far below any angle that a level is built with.
inline constexpr double tiny = 1e-9;

inline glm::length_t index_of(Axis axis) { return static_cast<glm::length_t>(axis); }

inline Vector unit(Axis axis) {
    Vector vector{0};
    vector[index_of(axis)] = 1;
    return vector;
}

/// The part of `vector` at right angles to the unit vector `normal`.
inline Vector across(Vector vector, Vector normal) { return vector - normal * dot(vector, normal); }

/// Zero if there is no direction to speak of.
inline Vector direction_of(Vector vector) {
    const double size = length(vector);
    return size > tiny ? vector / size : Vector{0};
}

inline Vector limited(Vector vector, double most) {
    const double size = length(vector);
    return size > most ? vector * (most / size) : vector;
}

inline bool is_finite(Vector vector) { return std::isfinite(dot(vector, vector)); }

/// Rounding must not make a motion along a surface count as one into it.
inline bool leads_into(Vector motion, Vector normal) {
    const double approach = dot(motion, normal);
    return approach < 0 && approach * approach > tiny * tiny * dot(motion, motion);
}

}  // namespace ft::detail::movement
