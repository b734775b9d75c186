#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace ft {

/// A first-in, first-out queue that allocates only to grow. Its owner bounds its size.
template <class T>
class Ring {
public:
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] std::size_t memory() const { return items_.capacity() * sizeof(T); }

    T& operator[](std::size_t index) { return items_[place(index)]; }
    const T& operator[](std::size_t index) const { return items_[place(index)]; }
    [[nodiscard]] const T& front() const { return items_[head_]; }

    void push(const T& item) {
        if (size_ == items_.size()) [[unlikely]]
            reallocate(std::max(first_capacity, 2 * size_));
        items_[place(size_++)] = item;
    }

    void pop() {
        head_ = place(1);
        --size_;
    }

    /// Frees the memory that the present items do not need.
    void trim() {
        std::size_t capacity = items_.size();
        while (capacity > 0 && capacity / 2 >= size_) capacity /= 2;
        if (capacity != items_.size()) reallocate(capacity);
    }

private:
    static constexpr std::size_t first_capacity = 4;

    [[nodiscard]] std::size_t place(std::size_t index) const {
        return (head_ + index) & (items_.size() - 1);
    }

    void reallocate(std::size_t capacity) {
        std::vector<T> items(capacity);
        for (std::size_t i = 0; i < size_; ++i) items[i] = (*this)[i];
        items_.swap(items);
        head_ = 0;
    }

    std::vector<T> items_;  // Its size is zero or a power of two.
    std::size_t head_ = 0;
    std::size_t size_ = 0;
};

}  // namespace ft
