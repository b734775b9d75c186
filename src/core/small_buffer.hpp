#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace ft::detail {

/// Uninitialised room for a function's own use, which allocates only if it is large.
template <class T, std::size_t InPlace>
class SmallBuffer {
public:
    explicit SmallBuffer(std::size_t size)
        : heap_(size > InPlace ? size : 0),
          items(size > InPlace ? heap_.data() : in_place_.data(), size) {}
    SmallBuffer(const SmallBuffer&) = delete;
    SmallBuffer& operator=(const SmallBuffer&) = delete;

private:
    std::array<T, InPlace> in_place_;
    std::vector<T> heap_;

public:
    const std::span<T> items;
};

}  // namespace ft::detail
