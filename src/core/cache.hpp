#pragma once

#include <cstddef>
#include <new>

// A large world does not fit in a processor's near caches, so a tick mostly waits for memory.

namespace ft::detail {

inline constexpr std::size_t cache_line = 64;

/// Starts loading what will soon be needed. Any address is safe.
inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
    asm volatile("");  // Or else g++ drops the call of a function that only prefetches.
#endif
}

template <class T>
void prefetch_all(const T* items, std::size_t count = 1) {
    const auto* bytes = reinterpret_cast<const std::byte*>(items);
    for (std::size_t at = 0; at < count * sizeof(T); at += cache_line) prefetch(bytes + at);
}

void prefetch_items(const auto& items) { prefetch_all(items.data(), items.size()); }

/// For a vector whose items must start on a cache line.
template <class T>
struct LineAllocator {
    using value_type = T;

    LineAllocator() = default;
    template <class Other>
    explicit LineAllocator(const LineAllocator<Other>& /*other*/) {}

    T* allocate(std::size_t count) {
        return static_cast<T*>(::operator new(count * sizeof(T), std::align_val_t{cache_line}));
    }
    void deallocate(T* items, std::size_t /*count*/) {
        ::operator delete(items, std::align_val_t{cache_line});
    }
    friend bool operator==(LineAllocator, LineAllocator) { return true; }
};

}  // namespace ft::detail
