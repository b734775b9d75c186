#pragma once

#include <optional>
#include <vector>

#include "core/ring.hpp"
#include "transport/packet_format.hpp"

namespace ft {

/// Which of the peer's packets arrived in order, since the last one whose fate the peer knows.
class ReceivedPackets {
public:
    explicit ReceivedPackets(Time now) : reported_at_(now) {}

    /// One past the newest packet that it has heard of. Anything earlier is too late.
    [[nodiscard]] Sequence expected() const { return expected_; }
    [[nodiscard]] Sequence peer_settled() const { return peer_settled_; }

    /// Notes a header that is not too late. An `urgent` one calls for acks at once.
    void accept(const Header& header, bool urgent, Time now);

    /// Whether acks are worth a packet of their own.
    [[nodiscard]] bool acks_due() const;

    /// The acks for a packet that is about to leave, if it should have any.
    std::optional<Acks> report(Time now);

    [[nodiscard]] std::size_t memory() const { return gaps_.capacity() * sizeof(Gap); }
    void trim() { gaps_.shrink_to_fit(); }

private:
    std::vector<Gap> gaps_;
    Sequence peer_settled_ = 0;
    Sequence expected_ = 0;
    std::optional<Time> newest_at_;  // Nothing if the packet before `expected_` never came.
    Time reported_at_;
    std::size_t unreported_ = 0;
    bool urgent_ = false;
};

struct SentPacket {
    Time at;
    std::uint16_t size = 0;
    bool has_payload = false;
};

/// Our packets whose fate is unknown.
class SentPackets {
public:
    [[nodiscard]] Sequence settled() const { return settled_; }
    [[nodiscard]] Sequence next() const { return settled_ + packets_.size(); }
    [[nodiscard]] bool full() const { return packets_.size() == max_unsettled_packets; }

    void add(const SentPacket& packet) { packets_.push(packet); }

    /// Whether a peer that keeps the protocol could have sent these.
    [[nodiscard]] bool plausible(const Acks& acks) const {
        return acks.end <= next() && settled_ - acks.begin <= 2 * max_unsettled_packets;
    }

    /// Calls `settle(fate, packet)` in order for each packet that plausible acks newly decide.
    template <class Settle>
    void apply(const Acks& acks, const Settle& settle) {
        const auto settle_until = [&](Sequence end, bool delivered) {
            for (; settled_ < end; ++settled_) {
                settle(Fate{settled_, delivered}, packets_.front());
                packets_.pop();
            }
        };
        for (const Gap& gap : acks.gaps) {
            settle_until(gap.begin, true);
            settle_until(gap.end, false);
        }
        settle_until(acks.end, true);
    }

    /// The round trip that plausible acks measure, if any. Ask before applying them.
    [[nodiscard]] std::optional<Duration> round_trip(const Acks& acks, Time now) const;

    [[nodiscard]] std::size_t memory() const { return packets_.memory(); }
    void trim() { packets_.trim(); }

private:
    detail::Ring<SentPacket, 16> packets_;
    Sequence settled_ = 0;
};

}  // namespace ft
