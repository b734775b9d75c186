#include "platform/fleet/bulletin.hpp"

#include <utility>

namespace ft::fleet {
namespace {

constexpr std::size_t max_waiting_allocations = 64;

}  // namespace

void Bulletin::post(GameServer seen) {
    const std::lock_guard lock(mutex_);
    note(std::move(seen));
}

void Bulletin::post_after(const std::shared_ptr<const GameServer>& known, GameServer seen) {
    const std::lock_guard lock(mutex_);
    if (latest_ == known) note(std::move(seen));
}

void Bulletin::post(std::vector<Address> public_addresses) {
    const std::lock_guard lock(mutex_);
    news_.public_addresses = std::move(public_addresses);
    has_news_ = true;
}

void Bulletin::note(GameServer seen) {
    const std::string& state = seen.state;
    if (state != latest_->state)
        log_.add(LogLevel::info, "agones_state", {{"state", state}, {"name", seen.name}});
    if (state == "RequestReady" || state == "Ready" || state == "Reserved" || state == "Allocated")
        was_ready_ = true;
    if (state == "Allocated") note_allocation(seen.metadata);
    if (seen.deleted || state == "Shutdown" || state == "Unhealthy" || state == "Error") {
        news_.given_up = true;
        has_news_ = true;
    }
    latest_ = std::make_shared<GameServer>(std::move(seen));
}

/// The state repeats whenever any field changes, so only the stamp tells of another allocation.
void Bulletin::note_allocation(const Allocation& metadata) {
    const auto found = metadata.annotations.find("agones.dev/last-allocated");
    const std::string stamp = found != metadata.annotations.end() ? found->second : "";
    if (was_allocated_ && stamp == allocation_stamp_) return;
    was_allocated_ = true;
    allocation_stamp_ = stamp;
    std::vector<Allocation>& waiting = news_.allocations;
    if (waiting.size() == max_waiting_allocations) waiting.erase(waiting.begin());
    waiting.push_back(metadata);
    has_news_ = true;
}

std::shared_ptr<const GameServer> Bulletin::latest() const {
    const std::lock_guard lock(mutex_);
    return latest_;
}

std::optional<News> Bulletin::take_news() {
    if (!has_news_) return std::nullopt;
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) return std::nullopt;
    has_news_ = false;
    return std::exchange(news_, {});
}

}  // namespace ft::fleet
