#pragma once

#include <cstddef>
#include <vector>

#include "movement/hull.hpp"

namespace ft::detail::movement {

/// Hulls that do not move against each other, sorted so that a query looks only at those nearby.
class HullTree {
public:
    HullTree() = default;
    HullTree(const std::vector<Solid>& solids, Axis up);

    /// In an order that depends only on the solids, so that every machine breaks ties alike.
    void each_near(const Bounds& region, const auto& visit) const {
        for (std::size_t at = 0; at < nodes_.size();) {
            const Node& node = nodes_[at];
            const bool meets = node.bounds.meets(region);
            if (meets && node.size == 1) visit(hulls_[node.first_hull]);
            at += meets ? 1 : node.size;
        }
    }

private:
    /// Its descendants follow it in `nodes_`. `size` counts them and itself.
    struct Node {
        Bounds bounds;
        std::size_t size;
        std::size_t first_hull;
    };

    void add_nodes(std::size_t first, std::size_t count);

    std::vector<Hull> hulls_;
    std::vector<Node> nodes_;
};

}  // namespace ft::detail::movement
