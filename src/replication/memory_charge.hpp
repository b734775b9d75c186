#pragma once

#include <cstddef>
#include <utility>

namespace ft::detail {

/// A part of a total of bytes, for as long as it lives. The total must outlive it.
class MemoryCharge {
public:
    MemoryCharge() = default;
    explicit MemoryCharge(std::size_t& total) : total_(&total) {}
    MemoryCharge(MemoryCharge&& other) noexcept { *this = std::move(other); }
    MemoryCharge& operator=(MemoryCharge&& other) noexcept {
        std::swap(total_, other.total_);
        std::swap(bytes_, other.bytes_);
        return *this;
    }
    ~MemoryCharge() { set(0); }

    void set(std::size_t bytes) {
        if (total_ != nullptr) *total_ += bytes - std::exchange(bytes_, bytes);
    }

private:
    std::size_t* total_ = nullptr;
    std::size_t bytes_ = 0;
};

}  // namespace ft::detail
