#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <utility>
#include <vector>

namespace ft::detail {

/// A queue that keeps its popped items for reuse, so that what they allocated serves again. Its
/// owner bounds its size.
template <class T, std::size_t FirstCapacity = 4>
class Ring {
public:
    /// The new last item. It still holds whatever was there before.
    T& push() {
        if (size_ == items_.size()) [[unlikely]]
            reallocate(std::max(FirstCapacity, 2 * size_));
        return (*this)[size_++];
    }

    void push(T item) { push() = std::move(item); }

    void pop() {
        first_ = place(1);
        --size_;
    }

    void pop_back() { --size_; }
    void clear() { size_ = 0; }

    /// Frees the memory that the present items do not need.
    void trim() {
        std::size_t capacity = items_.size();
        while (capacity > 0 && capacity / 2 >= size_) capacity /= 2;
        if (capacity != items_.size()) reallocate(capacity);
    }

    T& operator[](std::size_t at) { return items_[place(at)]; }
    const T& operator[](std::size_t at) const { return items_[place(at)]; }
    T& front() { return items_[first_]; }
    [[nodiscard]] const T& front() const { return items_[first_]; }
    T& back() { return (*this)[size_ - 1]; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }

    /// Every item that has been allocated, queued or not.
    [[nodiscard]] const std::vector<T>& storage() const { return items_; }
    /// In bytes, without what the items have allocated.
    [[nodiscard]] std::size_t memory() const { return items_.capacity() * sizeof(T); }

private:
    static_assert(std::has_single_bit(FirstCapacity));

    [[nodiscard]] std::size_t place(std::size_t at) const {
        return (first_ + at) & (items_.size() - 1);
    }

    void reallocate(std::size_t capacity) {
        std::vector<T> items(capacity);
        for (std::size_t i = 0; i < size_; ++i) items[i] = std::move((*this)[i]);
        items_.swap(items);
        first_ = 0;
    }

    std::vector<T> items_;  // Its size is zero or a power of two.
    std::size_t first_ = 0;
    std::size_t size_ = 0;
};

}  // namespace ft::detail
