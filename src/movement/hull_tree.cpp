#include "movement/hull_tree.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace ft::detail::movement {
namespace {

Vector centre_of(const Hull& hull) { return (hull.bounds().low + hull.bounds().high) / 2.0; }

glm::length_t widest_spread(std::span<const Hull> hulls) {
    Bounds centres{centre_of(hulls[0]), centre_of(hulls[0])};
    for (const Hull& hull : hulls) centres = centres.joined({centre_of(hull), centre_of(hull)});
    const Vector size = centres.high - centres.low;
    if (size.x >= std::max(size.y, size.z)) return 0;
    return size.y >= size.z ? 1 : 2;
}

/// Ties keep their order, so that the result does not depend on the standard library.
void sort_along(std::span<Hull> hulls, glm::length_t axis) {
    std::vector<std::pair<double, std::size_t>> order;
    order.reserve(hulls.size());
    for (std::size_t i = 0; i < hulls.size(); ++i) order.emplace_back(centre_of(hulls[i])[axis], i);
    std::ranges::sort(order);
    std::vector<Hull> sorted;
    sorted.reserve(hulls.size());
    for (const auto& [place, index] : order) sorted.push_back(std::move(hulls[index]));
    std::ranges::move(sorted, hulls.begin());
}

}  // namespace

HullTree::HullTree(const std::vector<Solid>& solids, Axis up) {
    hulls_.reserve(solids.size());
    for (const Solid& solid : solids) hulls_.emplace_back(solid, up);
    if (!hulls_.empty()) add_nodes(0, hulls_.size());
}

void HullTree::add_nodes(std::size_t first, std::size_t count) {
    const std::span<Hull> hulls = std::span(hulls_).subspan(first, count);
    Bounds bounds = hulls[0].bounds();
    for (const Hull& hull : hulls) bounds = bounds.joined(hull.bounds());
    nodes_.push_back({bounds, 2 * count - 1, first});
    if (count == 1) return;
    sort_along(hulls, widest_spread(hulls));
    add_nodes(first, count / 2);
    add_nodes(first + count / 2, count - count / 2);
}

}  // namespace ft::detail::movement
