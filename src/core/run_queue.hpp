#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace ft::detail {

/// A first-in, first-out run of items in one piece. An item's position counts all ever pushed.
template <class T>
class RunQueue {
public:
    [[nodiscard]] std::uint64_t begin() const { return begin_; }
    [[nodiscard]] std::uint64_t end() const { return origin_ + items_.size(); }
    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end() - begin_); }
    [[nodiscard]] std::size_t memory() const { return items_.capacity() * sizeof(T); }

    /// Valid until the next `push` or `trim`, even if the items are popped.
    [[nodiscard]] std::span<const T> view(std::uint64_t position, std::size_t count) const {
        return std::span(items_).subspan(static_cast<std::size_t>(position - origin_), count);
    }

    void push(std::span<const T> items) {
        // Moving no more than was popped keeps the cost of each item constant.
        if (begin_ - origin_ >= size()) drop_popped();
        items_.insert(items_.end(), items.begin(), items.end());
    }

    void pop(std::size_t count) { begin_ += count; }
    void reserve(std::size_t count) { items_.reserve(count); }

    /// Frees the memory that the present items do not need.
    void trim() {
        drop_popped();
        items_.shrink_to_fit();
    }

private:
    void drop_popped() {
        const auto popped = static_cast<std::ptrdiff_t>(begin_ - origin_);
        items_.erase(items_.begin(), items_.begin() + popped);
        origin_ = begin_;
    }

    std::vector<T> items_;
    std::uint64_t origin_ = 0;  // The position of `items_[0]`.
    std::uint64_t begin_ = 0;
};

}  // namespace ft::detail
