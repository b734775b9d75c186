#pragma once

#include <functional>
#include <memory>

#include "data/replay/archive.hpp"
#include "data/replay/scene.hpp"

namespace ft::detail::replay {

/// A place in a replay, and the scene there. After an error it must not be used again.
class Playhead {
public:
    /// Hears of an entry that the scene has taken. Returns false if it finds it impossible.
    using Listener = std::function<bool(const Entry&)>;

    /// It starts before the first tick.
    explicit Playhead(std::shared_ptr<Archive> archive)
        : archive_(std::move(archive)), scene_(archive_->schema) {}
    Playhead(const Playhead&) = delete;
    Playhead& operator=(const Playhead&) = delete;

    /// Reads on until the scene is that of `tick`.
    Result<> advance(Tick tick, const Listener& listener = {});
    /// The same in either direction, from the nearest checkpoint.
    Result<> seek(Tick tick);

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const Archive& archive() const { return *archive_; }
    /// For what proves impossible only once a game reads it.
    [[nodiscard]] tl::unexpected<Error> impossible() const;

private:
    Result<> enter(std::size_t index);
    Result<> read_frame(const Listener& listener);
    [[nodiscard]] const Block& block() const { return archive_->blocks[block_]; }

    std::shared_ptr<Archive> archive_;
    Scene scene_;
    std::size_t block_ = 0;
    Buffer plain_;
    Cursor in_;
    std::uint64_t framed_ = 0;  // The ticks up to the last frame read, or the block's start.
};

}  // namespace ft::detail::replay
