#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace ft::detail {

/// A queue that keeps its popped items for reuse, so that what they allocated serves again.
template <class T>
class Ring {
public:
    /// The new last item. It still holds whatever was there before.
    T& push() {
        if (size_ == items_.size()) {
            std::ranges::rotate(items_, items_.begin() + static_cast<std::ptrdiff_t>(first_));
            first_ = 0;
            items_.resize(std::max<std::size_t>(4, 2 * size_));
        }
        return (*this)[size_++];
    }

    void pop() {
        first_ = (first_ + 1) & (items_.size() - 1);
        --size_;
    }

    void pop_back() { --size_; }
    void clear() { size_ = 0; }

    T& operator[](std::size_t at) { return items_[(first_ + at) & (items_.size() - 1)]; }
    T& front() { return (*this)[0]; }
    T& back() { return (*this)[size_ - 1]; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }

    /// Every item that has been allocated, queued or not.
    [[nodiscard]] const std::vector<T>& storage() const { return items_; }

private:
    std::vector<T> items_;
    std::size_t first_ = 0;
    std::size_t size_ = 0;
};

}  // namespace ft::detail
