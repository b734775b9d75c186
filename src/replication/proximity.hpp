#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include <glm/ext/vector_double3.hpp>

#include "foretick/world/options.hpp"

namespace ft::detail {

/// Finds the moments at which a watcher comes within a body's radius or leaves it, exactly, and
/// without looking at most pairs.
///
/// Everything has an anchor, which moves only when it has strayed by more than a slack of 3 m. By
/// their anchors a pair is surely inside, surely outside, or near the edge. Only the pairs near
/// the edge are tested on each tick.
class Proximity {
public:
    struct Crossing {
        std::uint32_t watcher;
        std::uint32_t body;

        friend auto operator<=>(const Crossing&, const Crossing&) = default;
    };

    Proximity(const GameOptions& game, double largest_radius);

    /// Adds the body if it is new. Its radius never changes.
    void move_body(std::uint32_t body, glm::dvec3 position, double radius);
    void remove_body(std::uint32_t body);
    [[nodiscard]] bool has_body(std::uint32_t body) const {
        return body < bodies_.size() && bodies_[body].now.radius != 0;
    }

    /// Nothing takes the watcher away.
    void move_watcher(std::uint32_t watcher, std::optional<glm::dvec3> position);

    /// Every pair that has crossed since the last call, and perhaps a few that have not. They are
    /// sorted, so that their order tells nothing of where other bodies have been.
    const std::vector<Crossing>& crossings();

    [[nodiscard]] bool within(std::uint32_t watcher, std::uint32_t body) const;
    [[nodiscard]] std::size_t memory(std::uint32_t watcher) const;

private:
    enum class Zone : std::uint8_t { inside, edge, outside };

    struct Ball {
        glm::dvec3 centre{0};
        double radius = 0;  // Zero for a body that is not there.
    };
    struct Body {
        Ball now;
        glm::dvec3 anchor{0};
    };
    struct Resident {
        Ball anchor;
        std::uint32_t body;
    };
    struct EdgePair {
        std::uint32_t body;
        bool inside;
    };
    struct Watcher {
        std::optional<glm::dvec3> anchor;
        glm::dvec3 position{0};
        std::vector<EdgePair> edge;
    };

    [[nodiscard]] Zone zone(const std::optional<glm::dvec3>& watcher, const Ball& body) const;
    [[nodiscard]] std::int64_t column(double coordinate) const;
    std::vector<Resident>& cell_at(glm::dvec3 position);
    void each_near(glm::dvec3 position, const auto& visit) const;
    void reanchor_body(std::uint32_t body, const Ball& from, const Ball& to);
    void reanchor_watcher(std::uint32_t index, const std::optional<glm::dvec3>& to);

    glm::length_t across_;
    glm::length_t along_;
    double slack_;
    double reach_;
    double cell_size_;
    std::vector<Body> bodies_;
    std::vector<Watcher> watchers_;
    std::vector<std::uint32_t> present_watchers_;
    std::unordered_map<std::uint64_t, std::vector<Resident>> cells_;
    std::vector<Crossing> found_;
    std::vector<Crossing> reported_;
};

}  // namespace ft::detail
