#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "core/ring.hpp"

namespace ft::detail {

/// The last items that were added, up to a limit, oldest first.
template <class T>
class Newest {
public:
    explicit Newest(std::size_t limit) : limit_(limit) {}

    void add(T item) {
        if (items_.size() == limit_) items_.pop();
        items_.push(std::move(item));
    }

    T& operator[](std::size_t at) { return items_[at]; }
    const T& operator[](std::size_t at) const { return items_[at]; }
    [[nodiscard]] std::size_t size() const { return items_.size(); }

    [[nodiscard]] std::vector<T> list() const {
        std::vector<T> items(size());
        for (std::size_t i = 0; i < size(); ++i) items[i] = items_[i];
        return items;
    }

private:
    std::size_t limit_;
    Ring<T> items_;
};

}  // namespace ft::detail
