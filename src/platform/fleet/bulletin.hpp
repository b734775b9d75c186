#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "platform/fleet/game_server.hpp"
#include "platform/fleet/log.hpp"

namespace ft::fleet {

/// What the game's thread has yet to act on.
struct News {
    std::vector<Allocation> allocations;
    std::optional<std::vector<Address>> public_addresses;
    bool given_up = false;  ///< Agones is deleting this server, or is about to.
};

/// What has been heard from Agones. Any thread may use it, and none waits while it has the lock.
class Bulletin {
public:
    explicit Bulletin(Log& log) : log_(log) {}

    void post(GameServer seen);
    /// Does nothing if `latest` is no longer `known`, since a slow read may be behind the watch.
    void post_after(const std::shared_ptr<const GameServer>& known, GameServer seen);
    void post(std::vector<Address> public_addresses);

    /// Never null. Its state is empty until the sidecar has answered.
    [[nodiscard]] std::shared_ptr<const GameServer> latest() const;
    [[nodiscard]] bool was_ready() const { return was_ready_; }
    [[nodiscard]] bool was_allocated() const { return was_allocated_; }

    [[nodiscard]] std::optional<News> take_news();

private:
    void note(GameServer seen);
    void note_allocation(const Allocation& metadata);

    Log& log_;
    mutable std::mutex mutex_;
    std::shared_ptr<const GameServer> latest_ = std::make_shared<GameServer>();
    std::string allocation_stamp_;
    News news_;
    std::atomic<bool> has_news_ = false;
    std::atomic<bool> was_ready_ = false;
    std::atomic<bool> was_allocated_ = false;
};

}  // namespace ft::fleet
