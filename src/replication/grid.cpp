#include "replication/grid.hpp"

#include <algorithm>
#include <cmath>

namespace ft::detail {
namespace {

constexpr double cells_in_reach = 2;
constexpr double most_columns = 1e9;

bool covers(const Grid::Area& area, std::int32_t across, std::int32_t along) {
    return across >= area.first_across && across <= area.last_across && along >= area.first_along &&
           along <= area.last_along;
}

void erase_unordered(auto& items, auto place) {
    *place = items.back();
    items.pop_back();
}

}  // namespace

Grid::Grid(Axis up, double reach)
    : across_(up == Axis::x ? 1 : 0),
      along_(up == Axis::z ? 1 : 2),
      reach_(reach),
      cell_size_(reach / cells_in_reach) {}

std::int32_t Grid::column(double coordinate) const {
    return static_cast<std::int32_t>(
        std::clamp(std::floor(coordinate / cell_size_), -most_columns, most_columns));
}

Grid::Cell& Grid::cell_for(std::uint64_t key) {
    Cell& cell = cells_[key];
    cell.key = key;
    return cell;
}

Grid::Cell& Grid::cell_at(const glm::dvec3& position, Cell* likely) {
    const std::uint64_t key = key_of(column(position[across_]), column(position[along_]));
    return likely != nullptr && likely->key == key ? *likely : cell_for(key);
}

void Grid::evict(std::uint32_t body, Cell& cell) {
    erase_unordered(cell.residents, std::ranges::find(cell.residents, body, &Resident::body));
    drop_if_empty(cell);
}

void Grid::drop_if_empty(const Cell& cell) {
    if (cell.residents.empty() && cell.watchers.empty()) cells_.erase(std::uint64_t{cell.key});
}

Grid::Area Grid::area_around(const glm::dvec3& position) const {
    return {column(position[across_] - reach_), column(position[across_] + reach_),
            column(position[along_] - reach_), column(position[along_] + reach_)};
}

void Grid::move_watcher(std::uint32_t watcher, const Area& from, const Area& to) {
    each_place(from, [&](std::int32_t across, std::int32_t along) {
        if (covers(to, across, along)) return;
        Cell& cell = cells_.at(key_of(across, along));
        erase_unordered(cell.watchers, std::ranges::find(cell.watchers, watcher));
        drop_if_empty(cell);
    });
    each_place(to, [&](std::int32_t across, std::int32_t along) {
        if (!covers(from, across, along))
            cell_for(key_of(across, along)).watchers.push_back(watcher);
    });
}

}  // namespace ft::detail
