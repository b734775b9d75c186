#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "foretick/core/bits.hpp"
#include "foretick/core/bytes.hpp"
#include "foretick/core/error.hpp"
#include "foretick/core/time.hpp"
#include "foretick/transport/status.hpp"
#include "transport/acks.hpp"
#include "transport/channels.hpp"
#include "transport/congestion.hpp"
#include "transport/pacer.hpp"
#include "transport/packet.hpp"
#include "transport/round_trip.hpp"

namespace ft {

/// The most fates that wait for `next_fate`. A caller that leaves more unread loses the oldest.
inline constexpr std::size_t max_unread_fates = 4 * max_unsettled_packets;

/// The bytes of one direction that were not payloads.
struct Carried {
    std::uint64_t headers = 0;   ///< Of packets and of fragments.
    std::uint64_t messages = 0;  ///< Repeats included.

    void add(std::size_t bytes, std::span<const Fragment> fragments);
};

/// Acks, channels and congestion control for one peer. Plaintext and time go in and come out.
class Connection {
public:
    explicit Connection(Time now);

    /// Refuses a message that is too large or finds the queue full. Later ones are unaffected.
    Result<> send_message(Channel channel, Bytes bytes);

    /// The bytes of reliable messages that are not known to have arrived.
    [[nodiscard]] std::size_t reliable_backlog() const { return channels_.reliable_backlog(); }

    /// Call it after reading until it gives nothing. When a channel's backlog is full of unread
    /// messages, a further unreliable one is dropped and a reliable one makes `read` fail.
    std::optional<Message> next_message();

    /// The payload bytes that congestion control allows now, over any number of packets. Waiting
    /// messages get up to half of the rate, and that is not included.
    std::size_t allowance(Time now);

    /// Whether messages, resends or acks call for a packet even without a payload. Writing packets
    /// with no payload makes it false.
    bool wants_packet(Time now);

    /// Builds the next packet: acks, `payload`, and what messages fit. It does so past the
    /// allowance too. Empty if so many packets are unanswered that no sequence is free; the payload
    /// then has no fate. (With no payload it then gives a header that uses no sequence, by which
    /// the connection recovers.) Valid until the next call.
    Bytes write(Bytes payload, Time now);
    [[nodiscard]] Sequence next_sequence() const { return sent_.next(); }

    /// The `settled` of packets written now.
    [[nodiscard]] Sequence settled() const { return sent_.settled(); }

    /// One past the newest packet with a payload or messages. The peer owes acks up to there.
    [[nodiscard]] Sequence awaited() const { return awaited_; }

    /// The number of the reliable fragment that must come next, if the peer has begun a message or
    /// sent later ones.
    [[nodiscard]] std::optional<std::uint64_t> missing_fragment() const {
        return channels_.missing_fragment();
    }

    /// Nothing for a packet that is repeated or overtaken, or for a header that uses no sequence.
    /// An error means that the peer broke the protocol, and the connection must end.
    Result<std::optional<Packet>> read(Bytes packet, Time now);

    /// This end has read nothing for a while. Answers to earlier packets may have waited for all of
    /// that time, so they will not count as round trips.
    void resume(Time now) { resumed_at_ = now; }

    /// The fate of each packet that had a payload, once and in order.
    std::optional<Fate> next_fate();

    [[nodiscard]] const ConnectionStats& stats() const { return stats_; }
    [[nodiscard]] const Carried& carried_out() const { return carried_out_; }
    [[nodiscard]] const Carried& carried_in() const { return carried_in_; }

    /// The bytes that it holds, itself and its heap. `wants_packet` frees the buffers that have
    /// not been used for five to ten seconds.
    [[nodiscard]] std::size_t memory() const;

private:
    [[nodiscard]] bool probe_due(Time now) const;
    [[nodiscard]] bool messages_due() const;
    [[nodiscard]] std::span<const Fragment> fragments_of(const Header& header) const {
        return header.has_fragments ? std::span(fragments_.items) : std::span<const Fragment>();
    }
    Header compose(std::size_t payload_size, Time now);
    void note_sent(const Header& header, std::size_t size, std::size_t payload_size, Time now);
    [[nodiscard]] const char* find_fault(const Header& header, Bytes contents) const;
    Result<> take_fragments(Bytes& contents, Sequence sequence);
    void apply(const Acks& acks, Time now);
    void settle(Fate fate, const SentPacket& packet);
    void trim_when_quiet(Time now);

    SentPackets sent_;
    ReceivedPackets received_;
    detail::Ring<Fate, 16> fates_;
    RoundTrip round_trip_;
    Congestion congestion_;
    Pacer pacer_;
    ConnectionStats stats_;
    Carried carried_out_;
    Carried carried_in_;
    Sequence awaited_ = 0;  // One past the newest packet with a payload or messages.
    Time asked_at_;         // When a packet last called for acks.
    Time trim_at_;
    Time resumed_at_ = Time::min();
    bool used_channels_ = false;  // Both are since `trim_at_` last came.
    bool used_acks_ = false;

    // Scratch space for the packet in hand.
    BitWriter header_bits_;
    std::vector<Gap> gaps_;
    FragmentList fragments_;

    Channels channels_;
    std::array<std::uint8_t, max_packet_size> packet_{};
};

}  // namespace ft
