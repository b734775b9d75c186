#pragma once

#include <cstddef>
#include <memory>
#include <new>

#include "core/cache.hpp"
#include "replication/motion_history.hpp"

namespace ft::detail {

/// A mirror's lanes, and the tick on which each last changed. The values run forwards from the
/// middle of a cache line and the ticks backwards, so that the first few of both share that line.
class MirrorLanes {
public:
    MirrorLanes() = default;
    MirrorLanes(std::size_t count, Tick changed_at) {
        const std::size_t before =
            (count * sizeof(Tick) + half_line - 1) / cache_line * cache_line + half_line;
        const std::size_t lanes = blocks_for(count) * lanes_per_block;
        std::size_t space = before + lanes * sizeof(Lane) + cache_line;
        memory_ = std::make_unique<std::byte[]>(space);
        void* start = memory_.get();
        middle_ =
            static_cast<std::byte*>(std::align(cache_line, space - cache_line, start, space)) +
            before;
        for (std::size_t lane = 0; lane < count; ++lane) this->changed_at(lane) = changed_at;
    }

    /// Readable to the end of a block.
    [[nodiscard]] Lane* data() const { return reinterpret_cast<Lane*>(middle_); }
    Lane& operator[](std::size_t lane) const { return data()[lane]; }

    [[nodiscard]] Tick& changed_at(std::size_t lane) const {
        return *(reinterpret_cast<Tick*>(middle_) - 1 - lane);
    }

    /// For a record of the whole actor, which reads all of both.
    void prefetch_whole(std::size_t count) const {
        prefetch_all(memory_.get(), middle_ - memory_.get() + count * sizeof(Lane) + cache_line);
    }

private:
    static constexpr std::size_t half_line = cache_line / 2;

    std::unique_ptr<std::byte[]> memory_;
    std::byte* middle_ = nullptr;
};

}  // namespace ft::detail
