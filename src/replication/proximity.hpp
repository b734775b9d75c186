#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/bit_set.hpp"
#include "core/cache.hpp"
#include "replication/grid.hpp"

namespace ft::detail {

inline double distance_squared(const glm::dvec3& a, const glm::dvec3& b) {
    const glm::dvec3 d = a - b;
    return d.x * d.x + d.y * d.y + d.z * d.z;
}

/// Finds the moments at which a watcher comes within a body's radius or leaves it, exactly, and
/// without looking at most pairs.
///
/// Everything has an anchor, which moves only when it has strayed by more than a slack of 3 m. By
/// their anchors a pair is surely inside, surely outside, or near the edge. Only the pairs near
/// the edge are tested on each tick. A body has no slack until it first moves, which halves its
/// edge.
class Proximity {
public:
    /// Each body will have one of these radii.
    Proximity(const GameOptions& game, const std::vector<double>& radii);

    /// Each body and watcher needs room first.
    void make_room(std::size_t bodies, std::size_t watchers);

    /// Adds the body if it is new. Its radius never changes.
    void move_body(std::uint32_t body, const glm::dvec3& position, std::uint32_t which_radius) {
        Body& moved = bodies_[body];
        moved.position = position;
        if (!(distance_squared(moved.anchor, position) <= kinds_[moved.kind].slack))
            reanchor_body(body, which_radius);
    }
    void remove_body(std::uint32_t body);
    [[nodiscard]] bool has_body(std::uint32_t body) const { return bodies_[body].kind != absent; }
    void prefetch_body(std::uint32_t body) const { prefetch(&bodies_[body]); }

    /// Finds the watcher's crossings; nothing takes it away. Different watchers may move at once,
    /// on different threads. Each must then `settle` before any body moves.
    void move_watcher(std::uint32_t watcher, const std::optional<glm::dvec3>& position);

    /// Every body that has crossed since the last time, and perhaps a few that have not. They are
    /// sorted, so that their order tells nothing of where other bodies have been.
    [[nodiscard]] const std::vector<std::uint32_t>& crossings(std::uint32_t watcher) const {
        return watchers_[watcher].crossed;
    }
    void settle(std::uint32_t watcher);

    [[nodiscard]] bool within(std::uint32_t watcher, std::uint32_t body) const;
    [[nodiscard]] double squared_distance(std::uint32_t watcher, std::uint32_t body) const {
        return distance_squared(watchers_[watcher].position, bodies_[body].position);
    }
    /// Adds at least the bodies that it is within.
    void gather_near(std::uint32_t watcher, BitSet& bodies) const;
    [[nodiscard]] std::size_t memory(std::uint32_t watcher) const;

private:
    enum class Zone : std::uint8_t { inside, edge, outside };

    using Resident = Grid::Resident;

    /// A radius, with or without slack. All are squares of distances.
    struct Kind {
        double radius = -1;
        double inner = -1;
        double outer = -1;
        double slack = -1;
    };
    static constexpr std::uint32_t absent = 0;

    struct alignas(cache_line) Body {
        glm::dvec3 position{0};
        glm::dvec3 anchor{0};
        Grid::Cell* cell = nullptr;
        std::uint32_t kind = absent;
    };
    struct EdgePair {
        std::uint32_t body;
        bool inside;
    };
    struct alignas(cache_line) Watcher {
        std::optional<glm::dvec3> anchor;
        glm::dvec3 position{0};
        std::vector<EdgePair> edge;
        std::vector<std::uint32_t> crossed;
        Grid::Area area;  // Of the cells that list it.
        bool reanchored = false;
    };

    [[nodiscard]] Zone zone(const std::optional<glm::dvec3>& watcher, const Resident& body) const;
    void reanchor_body(std::uint32_t body, std::uint32_t which_radius);
    void reanchor_body(const Resident& to);
    void change_zone(Watcher& watcher, std::uint32_t body, Zone before, Zone after) const;
    void reanchor_watcher(Watcher& watcher, const std::optional<glm::dvec3>& to);

    double slack_;
    bool has_radii_;
    std::vector<Kind> kinds_;  // After the absent one, two for each radius.
    Grid grid_;
    std::vector<Body> bodies_;
    std::vector<Watcher> watchers_;
};

}  // namespace ft::detail
