#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace ft::detail {

/// A map that keeps some erased items for reuse, so that keys which come and go allocate nothing.
template <class Map>
class Recycling : private Map {
public:
    using Key = typename Map::key_type;
    using Item = typename Map::mapped_type;
    using Map::at, Map::begin, Map::contains, Map::empty, Map::end, Map::find, Map::size;

    /// A new item still holds whatever was there before.
    Item& operator[](const Key& key) {
        if (const auto found = find(key); found != end()) return found->second;
        if (spare_.empty()) return Map::operator[](key);
        spare_.back().key() = key;
        Item& item = Map::insert(std::move(spare_.back())).position->second;
        spare_.pop_back();
        return item;
    }

    void erase(const Key& key) {
        if (empty()) return;
        auto node = Map::extract(key);
        if (node && spare_.size() < most_spare) spare_.push_back(std::move(node));
    }

    [[nodiscard]] std::size_t allocated() const { return size() + spare_.size(); }

private:
    static constexpr std::size_t most_spare = 32;

    std::vector<typename Map::node_type> spare_;
};

}  // namespace ft::detail
