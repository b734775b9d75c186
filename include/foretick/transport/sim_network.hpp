#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "foretick/core/error.hpp"
#include "foretick/transport/link.hpp"

namespace ft {

/// The most datagrams that wait in a simulated link's inbox, or in one direction of a `FaultyLink`.
/// Further ones are lost.
inline constexpr std::size_t max_waiting_datagrams = 16384;

/// What happens to datagrams in one direction. The default is a perfect wire.
struct Faults {
    Duration latency{};     ///< One way.
    Duration jitter{};      ///< Up to this much either side of the latency. Keeps order.
    double loss = 0;        ///< The share that is lost, from 0 to 1.
    double burst = 1;       ///< The mean run of losses, in datagrams. 1 means independent.
    double duplicates = 0;  ///< The share that arrives twice.
    double reordering = 0;  ///< The share that is held back, so that others overtake.
    Duration reorder_delay = std::chrono::milliseconds(40);  ///< The longest such hold.
    double bits_per_second = 0;  ///< The bandwidth, IP and UDP headers included. 0 is unlimited.
    Duration queue = std::chrono::milliseconds(100);  ///< The longest wait for that bandwidth.
    Duration blackout{};                              ///< Nothing passes for this long...
    Duration blackout_every{};                        ///< ...at the end of every such period.
};

/// Names the first setting that is out of range.
[[nodiscard]] Result<> check(const Faults& faults);

/// What one direction of a `FaultyLink` has done so far.
struct FaultStats {
    std::uint64_t offered = 0;
    std::uint64_t lost = 0;        ///< To loss and blackouts.
    std::uint64_t overflowed = 0;  ///< To a full queue.
    std::uint64_t delivered = 0;
    std::uint64_t bytes_delivered = 0;  ///< As the bandwidth counts them.
    Duration queued{};                  ///< The sum of all waits for bandwidth.
};

/// Lays seeded faults over both directions of another link, real or simulated. Outgoing datagrams
/// leave in the first `send`, `receive` or `flush` after they are due, and are lost if the link is
/// destroyed first. An incoming one starts its journey when `receive` takes it from the inner link.
/// All faults given to it must pass `check`.
class FaultyLink final : public Link {
public:
    FaultyLink(std::unique_ptr<Link> inner, const Faults& each_way, std::uint64_t seed);
    ~FaultyLink() override;

    /// Applies to datagrams from now on. Blackout periods start afresh with the next datagram.
    void set_faults(const Faults& outgoing, const Faults& incoming);
    [[nodiscard]] const FaultStats& outgoing_stats() const;
    [[nodiscard]] const FaultStats& incoming_stats() const;

    void send(const Address& to, Bytes bytes, Time now) override;
    std::optional<Datagram> receive(Time now) override;
    void flush(Time now) override;
    [[nodiscard]] Address address() const override;
    [[nodiscard]] bool secure() const override;
    [[nodiscard]] std::uint64_t identity(const Address& peer) const override;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// A perfect network in memory. Wrap its links in `FaultyLink` to make it a real one.
class SimNetwork {
public:
    /// With `secure`, its links say that they are, and so carry plaintext.
    explicit SimNetwork(bool secure = false);

    /// A link with an IPv4 address of its own, 10.0.0.1:7777 and up, and on a secure network an
    /// identity of its own. It may outlive the network.
    [[nodiscard]] std::unique_ptr<Link> add_link();

private:
    struct State;
    std::shared_ptr<State> state_;
};

}  // namespace ft
