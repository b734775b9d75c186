#pragma once

#include <cstddef>
#include <cstdint>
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

/// For a vector whose items must start on a cache line. It pads a plain block, because glibc
/// before 2.38 cannot reuse an aligned one for the next of its size, and so a heap of them grows.
template <class T>
struct LineAllocator {
    using value_type = T;

    LineAllocator() = default;
    template <class Other>
    explicit LineAllocator(const LineAllocator<Other>& /*other*/) {}

    T* allocate(std::size_t count) {
        auto* const block =
            static_cast<std::uint8_t*>(::operator new(count * sizeof(T) + cache_line));
        const std::size_t padding =
            cache_line - reinterpret_cast<std::uintptr_t>(block) % cache_line;
        block[padding - 1] = static_cast<std::uint8_t>(padding);
        return reinterpret_cast<T*>(block + padding);
    }
    void deallocate(T* items, std::size_t /*count*/) {
        auto* const start = reinterpret_cast<std::uint8_t*>(items);
        ::operator delete(start - start[-1]);
    }
    friend bool operator==(LineAllocator, LineAllocator) { return true; }
};

}  // namespace ft::detail
