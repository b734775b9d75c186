#include "movement/sliding.hpp"

#include <algorithm>
#include <span>

namespace ft::detail::movement {
namespace {

constexpr int max_bumps = 6;
constexpr int max_pushes = 6;

/// A walkable surface, or a groove between steep ones that falls no faster than one.
bool holds_up(const Surroundings& around, const Obstacles& obstacles) {
    return length(obstacles.allow(-around.up())) <= around.steepest();
}

/// Counts a surface as a wall too if sliding along it would gain height.
void deny_lift(const Surroundings& around, Obstacles& obstacles, Vector normal, Vector motion) {
    const double rise = dot(obstacles.allow(motion), around.up());
    if (rise > std::max(0.0, dot(motion, around.up())) + tiny * length(motion))
        obstacles.add(direction_of(around.level(normal)));
}

Travel slide(const Surroundings& around, Vector feet, Vector motion, bool falling) {
    Travel travel{feet};
    Obstacles surfaces;
    double left = 1;
    for (int bump = 0; bump < max_bumps; ++bump) {
        const Vector leg = travel.obstacles.allow(motion) * left;
        if (leg == Vector{0}) break;
        const std::optional<Collision::Contact> contact = around.sweep(travel.feet, leg);
        travel.feet += contact ? leg * contact->share : leg;
        if (!contact) break;
        left *= 1 - contact->share;
        surfaces.add(contact->normal);
        const bool walkable = around.is_walkable(contact->normal);
        if (!walkable) travel.wall = contact->normal;
        if (walkable || (dot(leg, around.up()) < 0 && holds_up(around, surfaces))) {
            travel.floor = Floor{walkable ? contact->normal : around.up(), contact->actor};
            travel.share_left = left;
            if (falling) break;
        }
        travel.obstacles.add(contact->normal);
        if (falling) deny_lift(around, travel.obstacles, contact->normal, motion);
    }
    return travel;
}

/// How much a level motion rises on a slope, for each unit of it along each axis.
Vector gradient_of(const Surroundings& around, Vector normal) {
    return -around.level(normal) / dot(normal, around.up());
}

/// Goes up walkable slopes at an undiminished level speed, and never down. The rest are walls.
Travel stride(const Surroundings& around, Vector feet, Vector motion) {
    Travel travel{feet};
    Vector gradient{0};
    double left = 1;
    for (int bump = 0; bump < max_bumps; ++bump) {
        const Vector level = travel.obstacles.allow(motion) * left;
        if (level == Vector{0}) break;
        const double rise = std::max(0.0, dot(level, gradient));
        const Vector leg = level + around.up() * rise;
        const std::optional<Collision::Contact> contact = around.sweep(travel.feet, leg);
        travel.feet += contact ? leg * contact->share : leg;
        if (!contact) break;
        left *= 1 - contact->share;
        if (around.is_walkable(contact->normal)) {
            gradient = gradient_of(around, contact->normal);
            continue;
        }
        // A ceiling is in the way of going uphill.
        const double overhang = rise > 0 ? std::min(0.0, dot(contact->normal, around.up())) : 0;
        travel.obstacles.add(direction_of(around.level(contact->normal) + gradient * overhang));
        travel.wall = contact->normal;
    }
    return travel;
}

/// Puts it on a floor that is at most `reach` below, and otherwise leaves it where it is.
void settle(const Surroundings& around, Travel& travel, double reach) {
    const Travel down = fall(around, travel.feet, -around.up() * (reach + 2 * around.skin()));
    travel.floor = down.floor;
    if (down.floor) travel.feet = down.feet;
}

/// The same motion from a step higher, and down again.
Travel step_over(const Surroundings& around, Vector feet, Vector motion) {
    const std::optional<Collision::Contact> ceiling =
        around.sweep(feet, around.up() * around.step_height());
    const double lift = around.step_height() * (ceiling ? ceiling->share : 1);
    Travel travel = stride(around, feet + around.up() * lift, motion);
    const Vector drop = -around.up() * (dot(travel.feet - feet, around.up()) + 2 * around.skin());
    const std::optional<Collision::Contact> below = around.sweep(travel.feet, drop);
    if (below && around.is_walkable(below->normal)) {
        travel.feet += drop * below->share;
        travel.floor = Floor{below->normal, below->actor};
    }
    return travel;
}

}  // namespace

void Obstacles::add(Vector normal) {
    if (count_ < normals_.size()) normals_[count_++] = normal;
}

bool Obstacles::allows(Vector motion) const {
    const auto blocks = [&](Vector normal) { return leads_into(motion, normal); };
    return std::ranges::none_of(std::span(normals_).first(count_), blocks);
}

Vector Obstacles::allow(Vector motion) const {
    if (allows(motion)) return motion;
    // The nearest is the longest of those along one surface or along the crease of two.
    Vector best{0};
    double longest = tiny * length(motion);
    const auto consider = [&](Vector along) {
        if (length(along) <= longest || !allows(along)) return;
        best = along;
        longest = length(along);
    };
    for (std::size_t i = 0; i < count_; ++i) {
        consider(across(motion, normals_[i]));
        for (std::size_t j = 0; j < i; ++j) {
            const Vector crease = direction_of(cross(normals_[i], normals_[j]));
            consider(crease * dot(motion, crease));
        }
    }
    return best;
}

Travel glide(const Surroundings& around, Vector feet, Vector motion) {
    return slide(around, feet, motion, false);
}

Travel fall(const Surroundings& around, Vector feet, Vector motion) {
    return slide(around, feet, motion, true);
}

Travel walk(const Surroundings& around, Vector feet, Vector motion) {
    Travel travel = stride(around, feet, motion);
    if (travel.wall && around.step_height() > 0) {
        const Travel higher = step_over(around, feet, motion);
        const double gain = dot(higher.feet - travel.feet, direction_of(motion));
        if (higher.floor && gain > around.skin() / 4) return higher;
    }
    const double sine = around.steepest();
    const double downhill = length(motion) * sine / std::sqrt(1 - sine * sine);
    const double risen = dot(travel.feet - feet, around.up());
    settle(around, travel, std::max(around.step_height(), downhill + risen));
    return travel;
}

bool push_out(const Surroundings& around, Vector& feet) {
    // Whether a body that just touches counts as inside is a matter of rounding, so ask for more.
    const double margin = around.skin() / 2;
    for (int push = 0; push < max_pushes; ++push) {
        const std::optional<Collision::Overlap> overlap = around.overlap(feet, margin);
        if (!overlap) return true;
        const Vector way = around.in_space(overlap->normal);
        if (length(way) < tiny) break;
        feet = glide(around, feet, way * ((overlap->depth + margin) / dot(way, way))).feet;
    }
    return !around.overlap(feet, -margin);
}

}  // namespace ft::detail::movement
