#include "transport/pacer.hpp"

#include <algorithm>
#include <cmath>

#include "transport/packet.hpp"

namespace ft {
namespace {

// Credit keeps for a little over one tick at 15 Hz, and debt for a while longer.
constexpr double burst_seconds = 0.07;
constexpr double debt_seconds = 0.25;
constexpr double message_share = 0.5;

constexpr double usual_header_size = 6;
constexpr double packet_cost = packet_overhead + usual_header_size;
constexpr double full_packet = max_payload_size + packet_cost;

// Smaller allowances are saved up, as their packets would be mostly overhead.
constexpr double min_credit = 256 + packet_cost;

// Packets written past the allowance can use the whole rate. The rest then still gets a trickle.
constexpr Duration max_starvation = std::chrono::milliseconds(500);

double max_credit(double rate) { return rate * burst_seconds + full_packet; }

}  // namespace

Pacer::Pacer(Time now)
    : credit_(max_credit(initial_send_rate)),
      message_credit_(credit_ * message_share),
      advanced_at_(now),
      allowed_at_(now) {}

void Pacer::advance(Congestion& congestion, Time now) {
    if (now <= advanced_at_) return;
    if (credit_ < full_packet) congestion.note_exhausted(now);
    const Seconds elapsed = now - advanced_at_;
    const double rate = congestion.pace(elapsed, credit_);
    const double earned = rate * elapsed.count();
    const double most = max_credit(rate);
    advanced_at_ = now;
    credit_ = std::min(std::max(credit_, -rate * debt_seconds - full_packet) + earned, most);
    message_credit_ = std::min(message_credit_ + earned * message_share, most * message_share);
    if (credit_ < min_credit && now - allowed_at_ > max_starvation) credit_ = full_packet;
    if (credit_ >= min_credit) allowed_at_ = now;
}

std::size_t Pacer::allowance(std::size_t backlog) const {
    const double reserved = std::clamp(message_credit_, 0.0, static_cast<double>(backlog));
    const double credit = credit_ - reserved;
    if (credit < min_credit) return 0;
    const double packets = std::ceil(credit / full_packet);
    return static_cast<std::size_t>(credit - packets * packet_cost);
}

void Pacer::spend(std::size_t size, std::size_t for_messages) {
    credit_ -= static_cast<double>(size + packet_overhead);
    message_credit_ = std::max(message_credit_ - static_cast<double>(for_messages), -full_packet);
}

}  // namespace ft
