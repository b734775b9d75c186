#include "data/replay/playhead.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace ft::detail::replay {
namespace {

/// How many ticks the next entry skips, if it begins a frame.
std::optional<std::uint64_t> frame_gap(Cursor in) {
    const std::uint64_t head = in.number();
    if (static_cast<Op>(head % (1U << op_bits)) != Op::tick) return std::nullopt;
    return head >> op_bits;
}

}  // namespace

tl::unexpected<Error> Playhead::impossible() const {
    if (!scene_.too_large()) return archive_->damaged(block().offset, "holds an impossible entry");
    return archive_->damaged(
        block().offset,
        fmt::format("takes more than the limit of {} MiB for one tick", max_scene_bytes >> 20));
}

Result<> Playhead::enter(std::size_t index) {
    block_ = index;
    framed_ = block().ticks_before;
    return archive_->read(block(), plain_).map([&] { in_ = Cursor(plain_); });
}

Result<> Playhead::advance(Tick tick, const Listener& listener) {
    const auto wanted = static_cast<std::uint64_t>(tick - archive_->info.first_tick + 1);
    for (;;) {
        while (in_.left() > 0) {
            const std::optional<std::uint64_t> gap = frame_gap(in_);
            if (!gap || framed_ + *gap >= block().ticks) return impossible();
            if (framed_ + *gap >= wanted) return {};
            framed_ += *gap + 1;
            if (Result<> read = read_frame(listener); !read) return read;
        }
        if (block().ticks >= wanted || block_ + 1 == archive_->blocks.size()) return {};
        ++block_;
        if (block().kind == BlockKind::checkpoint) scene_.forget_motion();
        if (block().kind != BlockKind::ticks) continue;
        if (Result<> entered = enter(block_); !entered) return entered;
    }
}

Result<> Playhead::read_frame(const Listener& listener) {
    do {
        const Entry* entry = scene_.apply(in_);
        if (entry == nullptr || (listener && !listener(*entry))) return impossible();
    } while (in_.left() > 0 && !frame_gap(in_));
    return {};
}

Result<> Playhead::seek(Tick tick) {
    const std::vector<Block>& blocks = archive_->blocks;
    const std::int64_t wanted = tick - archive_->info.first_tick + 1;
    const auto reached = [&](const Block& each) { return each.ticks <= wanted; };
    block_ = static_cast<std::size_t>(std::ranges::partition_point(blocks, reached) -
                                      blocks.begin() - 1);
    while (block_ > 0 && block().kind != BlockKind::checkpoint) --block_;

    scene_ = Scene(archive_->schema);
    in_ = {};
    if (block_ == 0) return advance(tick);
    if (Result<> entered = enter(block_); !entered) return entered;
    while (in_.left() > 0) {
        if (scene_.apply(in_) == nullptr) return impossible();
    }
    scene_.forget_motion();
    return advance(tick);
}

}  // namespace ft::detail::replay
