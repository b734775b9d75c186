#include "allocation/counter.hpp"

#include <cstdlib>
#include <new>

namespace {

std::size_t allocations = 0;

#ifdef _WIN32
void* take(std::size_t alignment, std::size_t size) { return _aligned_malloc(size, alignment); }
void give_back(void* memory) { _aligned_free(memory); }
#else
void* take(std::size_t alignment, std::size_t size) { return std::aligned_alloc(alignment, size); }
void give_back(void* memory) { std::free(memory); }
#endif

}  // namespace

std::size_t allocations_so_far() { return allocations; }

// The forms for arrays call these.

void* operator new(std::size_t size, std::align_val_t alignment) {
    ++allocations;
    const auto step = static_cast<std::size_t>(alignment);
    void* memory = take(step, (size / step + 1) * step);
    if (memory == nullptr) std::abort();
    return memory;
}

void* operator new(std::size_t size) {
    return operator new(size, std::align_val_t{alignof(std::max_align_t)});
}

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return operator new(size);
}

void operator delete(void* memory) noexcept { give_back(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { give_back(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { give_back(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    give_back(memory);
}
