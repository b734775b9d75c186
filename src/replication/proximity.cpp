#include "replication/proximity.hpp"

#include <algorithm>
#include <cmath>

namespace ft::detail {
namespace {

constexpr double slack_metres = 3;
constexpr double cells_in_reach = 2;
constexpr double furthest = 1e15;
constexpr double most_columns = 1e9;

double distance_squared(const glm::dvec3& a, const glm::dvec3& b) {
    const glm::dvec3 d = a - b;
    return d.x * d.x + d.y * d.y + d.z * d.z;
}

glm::dvec3 sane(glm::dvec3 position) {
    for (glm::length_t axis = 0; axis < 3; ++axis) {
        if (!(std::abs(position[axis]) <= furthest))
            position[axis] =
                std::isnan(position[axis]) ? 0 : std::copysign(furthest, position[axis]);
    }
    return position;
}

std::uint64_t cell_key(std::int64_t across, std::int64_t along) {
    return static_cast<std::uint64_t>(across) << 32 | static_cast<std::uint32_t>(along);
}

}  // namespace

Proximity::Proximity(const GameOptions& game, double largest_radius)
    : across_(game.up == Axis::x ? 1 : 0),
      along_(game.up == Axis::z ? 1 : 2),
      slack_(slack_metres * game.units_per_metre),
      reach_(largest_radius + 2 * slack_),
      cell_size_(reach_ / cells_in_reach) {}

Proximity::Zone Proximity::zone(const std::optional<glm::dvec3>& watcher, const Ball& body) const {
    if (!watcher || body.radius == 0) return Zone::outside;
    const double squared = distance_squared(*watcher, body.centre);
    const double outer = body.radius + 2 * slack_;
    const double inner = body.radius - 2 * slack_;
    if (squared > outer * outer) return Zone::outside;
    return inner > 0 && squared < inner * inner ? Zone::inside : Zone::edge;
}

std::int64_t Proximity::column(double coordinate) const {
    return static_cast<std::int64_t>(
        std::clamp(std::floor(coordinate / cell_size_), -most_columns, most_columns));
}

std::vector<Proximity::Resident>& Proximity::cell_at(glm::dvec3 position) {
    return cells_[cell_key(column(position[across_]), column(position[along_]))];
}

void Proximity::each_near(glm::dvec3 position, const auto& visit) const {
    const std::int64_t last_across = column(position[across_] + reach_);
    const std::int64_t last_along = column(position[along_] + reach_);
    for (std::int64_t across = column(position[across_] - reach_); across <= last_across;
         ++across) {
        for (std::int64_t along = column(position[along_] - reach_); along <= last_along; ++along) {
            const auto cell = cells_.find(cell_key(across, along));
            if (cell != cells_.end()) std::ranges::for_each(cell->second, visit);
        }
    }
}

void Proximity::move_body(std::uint32_t body, glm::dvec3 position, double radius) {
    if (body >= bodies_.size()) bodies_.resize(body + 1);
    Body& moved = bodies_[body];
    const Ball from{moved.anchor, moved.now.radius};
    moved.now = {sane(position), radius};
    if (from.radius != 0 && distance_squared(moved.anchor, moved.now.centre) <= slack_ * slack_)
        return;
    moved.anchor = moved.now.centre;
    reanchor_body(body, from, moved.now);
}

void Proximity::remove_body(std::uint32_t body) {
    if (!has_body(body)) return;
    reanchor_body(body, {bodies_[body].anchor, std::exchange(bodies_[body].now.radius, 0)}, {});
}

void Proximity::reanchor_body(std::uint32_t body, const Ball& from, const Ball& to) {
    if (from.radius != 0) {
        std::vector<Resident>& cell = cell_at(from.centre);
        *std::ranges::find(cell, body, &Resident::body) = cell.back();
        cell.pop_back();
        if (cell.empty())
            cells_.erase(cell_key(column(from.centre[across_]), column(from.centre[along_])));
    }
    if (to.radius != 0) cell_at(to.centre).push_back({to, body});

    for (const std::uint32_t index : present_watchers_) {
        Watcher& watcher = watchers_[index];
        const Zone before = zone(watcher.anchor, from);
        const Zone after = zone(watcher.anchor, to);
        if (before == after) continue;
        bool was_inside = before == Zone::inside;
        if (before == Zone::edge) {
            const auto pair = std::ranges::find(watcher.edge, body, &EdgePair::body);
            was_inside = std::exchange(*pair, watcher.edge.back()).inside;
            watcher.edge.pop_back();
        }
        if (after == Zone::edge) {
            watcher.edge.push_back({body, was_inside});
        } else if (was_inside != (after == Zone::inside)) {
            found_.push_back({index, body});
        }
    }
}

void Proximity::move_watcher(std::uint32_t watcher, std::optional<glm::dvec3> position) {
    if (watcher >= watchers_.size()) watchers_.resize(watcher + 1);
    Watcher& moved = watchers_[watcher];
    if (position) position = moved.position = sane(*position);
    if (position && moved.anchor && distance_squared(*moved.anchor, *position) <= slack_ * slack_)
        return;
    if (!position) std::erase(present_watchers_, watcher);
    if (position && !moved.anchor) present_watchers_.push_back(watcher);
    reanchor_watcher(watcher, position);
}

void Proximity::reanchor_watcher(std::uint32_t index, const std::optional<glm::dvec3>& to) {
    Watcher& watcher = watchers_[index];
    const std::optional<glm::dvec3> from = std::exchange(watcher.anchor, to);
    std::erase_if(watcher.edge, [&](const EdgePair& pair) {
        const Zone after = zone(to, {bodies_[pair.body].anchor, bodies_[pair.body].now.radius});
        if (after != Zone::edge && pair.inside != (after == Zone::inside))
            found_.push_back({index, pair.body});
        return after != Zone::edge;
    });
    // Only a jump across the whole edge leaves bodies behind that were surely inside.
    if (from && (!to || distance_squared(*from, *to) > 9 * slack_ * slack_)) {
        each_near(*from, [&](const Resident& resident) {
            const bool left = zone(from, resident.anchor) == Zone::inside &&
                              zone(to, resident.anchor) == Zone::outside;
            if (left) found_.push_back({index, resident.body});
        });
    }
    if (!to) return;
    each_near(*to, [&](const Resident& resident) {
        const Zone after = zone(to, resident.anchor);
        if (after == Zone::outside) return;
        const Zone before = zone(from, resident.anchor);
        if (before == after || before == Zone::edge) return;
        if (after == Zone::edge) {
            watcher.edge.push_back({resident.body, before == Zone::inside});
        } else {
            found_.push_back({index, resident.body});
        }
    });
}

const std::vector<Proximity::Crossing>& Proximity::crossings() {
    for (const std::uint32_t index : present_watchers_) {
        Watcher& watcher = watchers_[index];
        const glm::dvec3 position = watcher.position;
        for (EdgePair& pair : watcher.edge) {
            const Ball& body = bodies_[pair.body].now;
            if ((distance_squared(position, body.centre) <= body.radius * body.radius) ==
                pair.inside)
                continue;
            pair.inside = !pair.inside;
            found_.push_back({index, pair.body});
        }
    }
    std::ranges::sort(found_);
    reported_.swap(found_);
    found_.clear();
    return reported_;
}

bool Proximity::within(std::uint32_t watcher, std::uint32_t body) const {
    const Ball& ball = bodies_[body].now;
    return distance_squared(watchers_[watcher].position, ball.centre) <= ball.radius * ball.radius;
}

std::size_t Proximity::memory(std::uint32_t watcher) const {
    return sizeof(Watcher) + watchers_[watcher].edge.capacity() * sizeof(EdgePair);
}

}  // namespace ft::detail
