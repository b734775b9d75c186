#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "foretick/transport/link.hpp"
#include "foretick/transport/security.hpp"
#include "transport/address_hash.hpp"
#include "transport/connection.hpp"
#include "transport/handshake.hpp"
#include "transport/line.hpp"
#include "transport/rate_limit.hpp"

namespace ft {

/// A place on a listener, below its capacity. It is reused after a disconnect.
using PeerIndex = std::uint32_t;

/// The server's end of the transport: one link, many connections.
class Listener final : private transport::Roster {
public:
    static constexpr int max_datagrams_per_receive = 8192;
    static constexpr std::uint32_t places_for_returns = 16;

    /// Whether a client may come back while its old connection still stands. Only a higher layer
    /// can tell it from a stranger, so the listener then takes `places_for_returns` more than
    /// `max_clients`, and takes a client id that is connected already.
    enum class Returns : std::uint8_t { refused, allowed };

    /// Handlers may call `send` and `disconnect`.
    class Events {
    public:
        virtual ~Events() = default;
        virtual void connected(PeerIndex index, const Peer& peer) = 0;
        virtual void received(PeerIndex index, const Packet& packet) = 0;
        virtual void disconnected(PeerIndex index, const Disconnect& why) = 0;

        /// A client was turned away. So that a flood cannot fill a log, only a few a second are
        /// reported; `DropStats::refused` counts them all. The address may be forged.
        virtual void refused(const Address& /*from*/, const Disconnect& /*why*/) {}
    };

    static Result<std::unique_ptr<Listener>> create(std::unique_ptr<Link> link,
                                                    const ListenOptions& options,
                                                    Environment environment,
                                                    Returns returns = Returns::refused);

    /// Clients that connect from now on may send that much more before it counts as a flood.
    void set_tick_rate(int tick_rate) { port_.tick_rate = tick_rate; }

    /// Replaces those of the options. With none, no backend's token is admitted.
    void set_public_addresses(const std::vector<Address>& addresses) {
        gate_->set_public_addresses(addresses);
    }

    /// Reads a bounded number of datagrams, and runs handshakes and timeouts.
    void receive(Time now, Events& events);

    /// It stays readable after a disconnect, until the place is reused.
    [[nodiscard]] Connection& connection(PeerIndex index) { return line(index).connection(); }

    /// Sends one packet. False if the connection had no sequence free, or has ended.
    bool send(PeerIndex index, Bytes payload, Time now) { return line(index).send(payload, now); }

    /// Until the next `flush`, packets wait, and different threads may send to different peers.
    void hold() { port_.holding = true; }

    /// Sends the packets that connections still want and any keep-alives, and flushes the link.
    void flush(Time now);

    /// Tells the peer why and frees its place, with no `disconnected` event. The link may hold the
    /// goodbye until the next `receive` or `flush`.
    void disconnect(PeerIndex index, const Disconnect& why, Time now);

    [[nodiscard]] Address address() const { return port_.link->address(); }

    /// What clients may pin. Zeros on a secure link.
    [[nodiscard]] PublicKey public_key() const { return {gate_->public_key()}; }
    [[nodiscard]] const DropStats& drops() const { return drops_; }

private:
    Listener(std::unique_ptr<Link> link, const ListenOptions& options, Environment environment,
             Returns returns);

    [[nodiscard]] std::optional<PeerIndex> place_for(const Address& address) const override;
    [[nodiscard]] bool is_taken(std::uint64_t identity) const override;

    [[nodiscard]] transport::Line& line(PeerIndex index) {
        detail::require(index < lines_.size(), "no peer has ever had this index");
        return *lines_[index];
    }

    void watch(Time now, Events& events);
    void read(const Datagram& datagram, Time now, Events& events);
    void read_handshake(const Datagram& datagram, Time now, Events& events);
    void admit(transport::Route route, Time now, Events& events);
    void report_if_ended(PeerIndex index, Events& events);

    transport::Port port_;
    std::uint32_t max_clients_;
    Returns returns_;
    Duration timeout_;
    Time next_watch_ = Time::min();
    DropStats drops_;
    transport::RateLimit refusal_reports_;

    // An ended line is kept until its place is reused, since a handler may still be reading it.
    std::vector<std::unique_ptr<transport::Line>> lines_;
    std::unordered_map<Address, PeerIndex, transport::AddressHash> connected_;
    std::unique_ptr<transport::Gate> gate_;
};

}  // namespace ft
