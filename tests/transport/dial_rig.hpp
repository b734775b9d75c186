#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "foretick/core/random.hpp"
#include "foretick/transport/sim_network.hpp"
#include "transport/dialer.hpp"
#include "transport/listener.hpp"

namespace ft::dial_test {

using namespace std::chrono_literals;
using Blob = std::vector<std::uint8_t>;

Address at(std::string_view text);
Blob blob(Bytes bytes);
Key key_of(std::uint8_t byte);

struct Sent {
    Address from;
    Address to;
    Blob bytes;
};

struct Farewell {
    PeerIndex index;
    Disconnect why;
};

/// A listener and its dialers in virtual time, on a network that a test can watch and write to.
class DialRig : public Listener::Events {
public:
    static constexpr Duration step_length = 10ms;

    explicit DialRig(bool secure_links = false, std::uint64_t seed = 1);

    Environment environment();
    std::unique_ptr<Link> link(const Address& address);

    /// Starts the server, or restarts it.
    Listener& listen(const ListenOptions& options = {});

    /// By default from a host of its own.
    Dialer& dial(const ConnectOptions& options = {}, std::optional<Address> from = {});

    /// Dials, and runs until the attempt has an outcome.
    Dialer& join(const ConnectOptions& options = {}, std::optional<Address> from = {});

    /// Destroys a dialer without a goodbye.
    void crash(const Dialer& dialer);

    void step();
    void run(Duration duration);

    /// How long it took, or `limit`.
    Duration run_until(const std::function<bool()>& done, Duration limit = 30s);
    [[nodiscard]] bool all_joined() const;

    void inject(const Sent& sent);

    /// Gives the server one datagram, and returns what it sends back at once.
    std::vector<Blob> exchange(const Address& from, Bytes bytes);

    void connected(PeerIndex index, const Peer& peer) override;
    void received(PeerIndex index, const Packet& packet) override;
    void disconnected(PeerIndex index, const Disconnect& why) override;
    void refused(const Address& from, const Disconnect& why) override;

    Time now{1000s};
    std::uint64_t unix_at_zero = 1'800'000'000;
    Address server_address = at("192.0.2.1:7777");
    std::vector<Address> dialled;  ///< If empty, clients dial `server_address`.
    std::optional<Faults> faults;  ///< For clients that dial from now on.
    bool server_frozen = false;

    /// Sees each datagram that a link sends, and may change it. False loses it.
    std::function<bool(Sent&)> route;
    std::vector<Sent> log;

    std::unique_ptr<Listener> server;
    std::vector<std::unique_ptr<Dialer>> clients;
    std::vector<Peer> arrivals;
    std::vector<Farewell> farewells;
    std::vector<Disconnect> refusals;
    std::map<PeerIndex, std::vector<Blob>> server_payloads;
    std::map<const Dialer*, std::vector<Blob>> client_payloads;

private:
    class Socket;

    bool secure_;
    Random random_;
    std::uint16_t hosts_ = 0;
    std::map<Address, std::deque<Sent>> inboxes_;
};

/// The name of the reason for which it ended, or else "connected" or "dialling".
std::string_view state(Dialer& dialer);

/// The name of the last one's reason, or "none".
std::string_view last_reason(const std::vector<Disconnect>& refusals);
std::string_view last_reason(const std::vector<Farewell>& farewells);

}  // namespace ft::dial_test
