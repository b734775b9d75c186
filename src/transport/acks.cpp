#include "transport/acks.hpp"

#include <algorithm>

namespace ft {
namespace {

// Packets that call for no acks get them this often, from packets that leave anyway...
constexpr Duration lazy_ack_interval = std::chrono::milliseconds(250);

// ...or from a packet of their own after this many, so that their sender never runs out.
constexpr std::size_t max_unreported_packets = 64;

}  // namespace

void ReceivedPackets::accept(const Header& header, bool urgent, Time now) {
    peer_settled_ = header.settled;
    const auto unknown = [this](const Gap& gap) { return gap.end > peer_settled_; };
    gaps_.erase(gaps_.begin(), std::ranges::find_if(gaps_, unknown));
    if (!gaps_.empty()) gaps_.front().begin = std::max(gaps_.front().begin, peer_settled_);

    if (header.sequence > expected_) {
        gaps_.push_back({expected_, header.sequence});
        expected_ = header.sequence;
        newest_at_.reset();
    }
    if (!header.stalled()) {
        ++expected_;
        newest_at_ = now;
    }
    ++unreported_;
    urgent_ = urgent_ || urgent;
}

bool ReceivedPackets::acks_due() const { return urgent_ || unreported_ >= max_unreported_packets; }

std::optional<Acks> ReceivedPackets::report(Time now) {
    const bool overdue = unreported_ > 0 && now - reported_at_ >= lazy_ack_interval;
    if (!acks_due() && !overdue) return std::nullopt;
    reported_at_ = now;
    unreported_ = 0;
    urgent_ = false;
    Acks acks{.begin = peer_settled_, .end = expected_, .gaps = gaps_};
    if (newest_at_) acks.held = now - *newest_at_;
    return acks;
}

std::optional<Duration> SentPackets::round_trip(const Acks& acks, Time now) const {
    if (!acks.held || acks.end <= settled_) return std::nullopt;
    const SentPacket& newest = packets_[static_cast<std::size_t>(acks.end - 1 - settled_)];
    return std::max(now - newest.at - *acks.held, Duration::zero());
}

}  // namespace ft
