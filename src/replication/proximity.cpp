#include "replication/proximity.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ft::detail {
namespace {

constexpr double slack_metres = 3;
constexpr double furthest = 1e15;

double sane(double coordinate) {
    if (std::abs(coordinate) <= furthest) return coordinate;
    return std::isnan(coordinate) ? 0 : std::copysign(furthest, coordinate);
}

glm::dvec3 sane(const glm::dvec3& position) {
    return {sane(position.x), sane(position.y), sane(position.z)};
}

}  // namespace

Proximity::Proximity(const GameOptions& game, const std::vector<double>& radii)
    : slack_(slack_metres * game.units_per_metre),
      has_radii_(std::ranges::any_of(radii, [](double radius) { return radius > 0; })),
      kinds_(1),
      grid_(game.up, (radii.empty() ? 0 : std::ranges::max(radii)) + 2 * slack_) {
    for (const double radius : radii) {
        for (const double slack : {0.0, slack_}) {
            const double inner = radius - slack_ - slack;
            const double outer = radius + slack_ + slack;
            kinds_.push_back(
                {radius * radius, inner * std::abs(inner), outer * outer, slack * slack});
        }
    }
}

inline Proximity::Zone Proximity::zone(const std::optional<glm::dvec3>& watcher,
                                       const Resident& body) const {
    if (!watcher) return Zone::outside;
    const double squared = distance_squared(*watcher, body.anchor);
    const Kind& kind = kinds_[body.kind];
    // Counted and not chosen, since no processor could predict the choice.
    return static_cast<Zone>(int{squared >= kind.inner} + int{squared > kind.outer});
}

void Proximity::make_room(std::size_t bodies, std::size_t watchers) {
    bodies_.resize(std::max(bodies, bodies_.size()));
    watchers_.resize(std::max(watchers, watchers_.size()));
}

void Proximity::reanchor_body(std::uint32_t body, std::uint32_t which_radius) {
    reanchor_body(
        {sane(bodies_[body].position), body, 2 * which_radius + (has_body(body) ? 2 : 1)});
}

void Proximity::remove_body(std::uint32_t body) {
    if (has_body(body)) reanchor_body({.body = body, .kind = absent});
}

void Proximity::reanchor_body(const Resident& to) {
    Body& body = bodies_[to.body];
    const Resident from{body.anchor, to.body, body.kind};
    Grid::Cell* const left = body.cell;
    Grid::Cell* const entered = to.kind != absent ? &grid_.cell_at(to.anchor, left) : nullptr;
    body = {to.anchor, to.anchor, entered, to.kind};
    const auto rezone = [&](const Grid::Cell& cell, const auto& counts) {
        for (const std::uint32_t each : cell.watchers) {
            Watcher& watcher = watchers_[each];
            const Zone before = zone(watcher.anchor, from);
            const Zone after = zone(watcher.anchor, to);
            if (before != after && counts(before)) change_zone(watcher, to.body, before, after);
        }
    };
    if (entered == left) {
        *std::ranges::find(left->residents, to.body, &Resident::body) = to;
        return rezone(*left, [](Zone /*before*/) { return true; });
    }
    // Both cells may list a watcher. It is the first one's if the body was within its reach.
    if (left != nullptr) {
        rezone(*left, [](Zone before) { return before != Zone::outside; });
        grid_.evict(to.body, *left);
    }
    if (entered != nullptr) {
        rezone(*entered, [](Zone before) { return before == Zone::outside; });
        entered->residents.push_back(to);
    }
}

void Proximity::change_zone(Watcher& watcher, std::uint32_t body, Zone before, Zone after) const {
    bool was_inside = before == Zone::inside;
    if (before == Zone::edge) {
        const auto pair = std::ranges::find(watcher.edge, body, &EdgePair::body);
        was_inside = std::exchange(*pair, watcher.edge.back()).inside;
        watcher.edge.pop_back();
    }
    if (after == Zone::edge) {
        prefetch_body(body);
        watcher.edge.push_back({body, was_inside});
    } else if (was_inside != (after == Zone::inside)) {
        watcher.crossed.push_back(body);
    }
}

void Proximity::move_watcher(std::uint32_t watcher, const std::optional<glm::dvec3>& position) {
    Watcher& moved = watchers_[watcher];
    const glm::dvec3 here = position ? moved.position = sane(*position) : moved.position;
    const Body* const bodies = bodies_.data();
    for (const EdgePair& pair : moved.edge) prefetch(&bodies[pair.body]);
    if (!position || !moved.anchor || distance_squared(*moved.anchor, here) > slack_ * slack_)
        reanchor_watcher(moved, position ? std::optional(here) : std::nullopt);

    for (EdgePair& pair : moved.edge) {
        const Body& body = bodies[pair.body];
        const bool inside = distance_squared(here, body.position) <= kinds_[body.kind].radius;
        if (inside == pair.inside) [[likely]]
            continue;
        pair.inside = inside;
        moved.crossed.push_back(pair.body);
    }
    if (moved.crossed.size() > 1) std::ranges::sort(moved.crossed);
}

void Proximity::reanchor_watcher(Watcher& watcher, const std::optional<glm::dvec3>& to) {
    const std::optional<glm::dvec3> from = std::exchange(watcher.anchor, to);
    watcher.reanchored = true;
    std::erase_if(watcher.edge, [&](const EdgePair& pair) {
        const Zone after =
            zone(to, {bodies_[pair.body].anchor, pair.body, bodies_[pair.body].kind});
        if (after != Zone::edge && pair.inside != (after == Zone::inside))
            watcher.crossed.push_back(pair.body);
        return after != Zone::edge;
    });
    // Only a jump takes a body across the whole edge at once.
    const bool jumped = !from || !to || distance_squared(*from, *to) > 3 * slack_ * slack_;
    if (from && jumped) {
        grid_.each_near(*from, [&](const Resident& resident) {
            if (zone(from, resident) == Zone::inside && zone(to, resident) == Zone::outside)
                watcher.crossed.push_back(resident.body);
        });
    }
    if (!to || !has_radii_) return;
    grid_.each_near(*to, [&, here = to](const Resident& resident) {
        const Zone after = zone(here, resident);
        if (jumped ? after == Zone::outside : after != Zone::edge) return;
        const Zone before = zone(from, resident);
        if (before != after && before != Zone::edge)
            change_zone(watcher, resident.body, before, after);
    });
}

void Proximity::settle(std::uint32_t watcher) {
    Watcher& moved = watchers_[watcher];
    moved.crossed.clear();
    if (!std::exchange(moved.reanchored, false)) return;
    // A game in which nothing has a radius needs no cells.
    const bool is_listed = moved.anchor && has_radii_;
    const Grid::Area area = is_listed ? grid_.area_around(*moved.anchor) : Grid::Area{};
    if (area != moved.area) grid_.move_watcher(watcher, std::exchange(moved.area, area), area);
}

bool Proximity::within(std::uint32_t watcher, std::uint32_t body) const {
    return squared_distance(watcher, body) <= kinds_[bodies_[body].kind].radius;
}

void Proximity::gather_near(std::uint32_t watcher, BitSet& bodies) const {
    const std::optional<glm::dvec3>& from = watchers_[watcher].anchor;
    if (!from) return;
    grid_.each_near(*from, [&](const Resident& resident) {
        if (zone(from, resident) != Zone::outside) bodies.insert(resident.body);
    });
}

std::size_t Proximity::memory(std::uint32_t watcher) const {
    const Watcher& own = watchers_[watcher];
    return sizeof own + own.edge.capacity() * sizeof(EdgePair) +
           own.crossed.capacity() * sizeof(std::uint32_t);
}

}  // namespace ft::detail
