#include "movement/forces.hpp"

#include <algorithm>

namespace ft {

void Mover::add_force(const Force& force) {
    remove_force(force.tag);
    // A free place has the earliest end of all.
    const auto place = std::ranges::min_element(forces, {}, &Force::end);
    std::rotate(place, place + 1, forces.end());
    forces.back() = force;
}

void Mover::remove_force(std::uint32_t tag) {
    for (Force& force : forces) {
        if (tag != 0 && force.tag == tag) force = {};
    }
}

namespace detail::movement {

Push spend_forces(Mover& mover, Tick now) {
    Push push;
    Vector added{0};
    for (Force& force : mover.forces) {
        const bool acts = force.end > now && is_finite(force.velocity);
        if (acts && force.kind == Force::Kind::add) added += force.velocity;
        if (acts && force.kind != Force::Kind::add) push = {force.velocity, force.kind};
        if (!acts || force.end == now + 1) {
            force = {};
        } else if (force.fades) {
            force.velocity -= force.velocity / static_cast<double>(force.end - now);
        }
    }
    push.velocity += added;
    return push;
}

}  // namespace detail::movement
}  // namespace ft
