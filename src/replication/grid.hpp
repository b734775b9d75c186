#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include <glm/ext/vector_double3.hpp>

#include "core/cache.hpp"
#include "core/recycling.hpp"
#include "foretick/world/options.hpp"

namespace ft::detail {

/// Square cells over the ground, which exist only where there is something.
class Grid {
public:
    struct Resident {
        glm::dvec3 anchor{0};
        std::uint32_t body = 0;
        std::uint32_t kind = 0;
    };

    struct Cell {
        std::uint64_t key = 0;
        std::vector<Resident> residents;
        std::vector<std::uint32_t> watchers;  ///< All that have any of it within reach.
    };

    /// A rectangle of cells. The default is empty.
    struct Area {
        std::int32_t first_across = 0;
        std::int32_t last_across = -1;
        std::int32_t first_along = 0;
        std::int32_t last_along = -1;

        friend bool operator==(const Area&, const Area&) = default;
    };

    Grid(Axis up, double reach);

    /// The cell that has the position. `likely` may be null.
    Cell& cell_at(const glm::dvec3& position, Cell* likely);
    /// Takes a body out of its cell, which may then be gone.
    void evict(std::uint32_t body, Cell& cell);

    /// The cells within reach of the position.
    [[nodiscard]] Area area_around(const glm::dvec3& position) const;
    void move_watcher(std::uint32_t watcher, const Area& from, const Area& to);

    /// Calls `visit` for the residents within reach, and for some beyond.
    void each_near(const glm::dvec3& position, const auto& visit) const {
        // Each cell is loaded while the one before is visited.
        std::span<const Resident> loaded;
        each_place(area_around(position), [&](std::int32_t across, std::int32_t along) {
            const auto found = cells_.find(key_of(across, along));
            if (found == cells_.end()) return;
            prefetch_items(found->second.residents);
            for (const Resident& resident : loaded) visit(resident);
            loaded = found->second.residents;
        });
        for (const Resident& resident : loaded) visit(resident);
    }

private:
    static std::uint64_t key_of(std::int32_t across, std::int32_t along) {
        return static_cast<std::uint64_t>(across) << 32 | static_cast<std::uint32_t>(along);
    }

    static void each_place(const Area& area, const auto& visit) {
        for (std::int32_t across = area.first_across; across <= area.last_across; ++across) {
            for (std::int32_t along = area.first_along; along <= area.last_along; ++along)
                visit(across, along);
        }
    }

    [[nodiscard]] std::int32_t column(double coordinate) const;
    Cell& cell_for(std::uint64_t key);
    void drop_if_empty(const Cell& cell);

    glm::length_t across_;
    glm::length_t along_;
    double reach_;
    double cell_size_;
    Recycling<std::unordered_map<std::uint64_t, Cell>> cells_;
};

}  // namespace ft::detail
