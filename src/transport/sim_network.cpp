#include "foretick/transport/sim_network.hpp"

#include <utility>
#include <vector>

#include "transport/datagram_queue.hpp"

namespace ft {
namespace {

// Links are hosts 1 and up of 10.0.0.0/8. Host 0 is nobody.
constexpr std::uint8_t subnet = 10;
constexpr std::uint16_t sim_port = 7777;
constexpr std::size_t max_hosts = std::size_t{1} << 24;

Address address_of(std::size_t host) {
    const auto octet = [host](unsigned shift) { return static_cast<std::uint8_t>(host >> shift); };
    return {Address::Family::ipv4, {subnet, octet(16), octet(8), octet(0)}, sim_port};
}

std::size_t host_of(const Address& address) {
    const bool ours = address.family == Address::Family::ipv4 && address.bytes[0] == subnet &&
                      address.port == sim_port;
    return ours ? (address.bytes[1] * 256U + address.bytes[2]) * 256U + address.bytes[3] : 0;
}

}  // namespace

struct SimNetwork::State {
    class Host;

    bool secure = false;
    std::vector<DatagramQueue*> inboxes{nullptr};  // By host. Null once a link is gone.
};

class SimNetwork::State::Host final : public Link {
public:
    explicit Host(std::shared_ptr<State> network)
        : network_(std::move(network)), address_(address_of(network_->inboxes.size())) {
        network_->inboxes.push_back(&inbox_);
    }
    ~Host() override { network_->inboxes[host_of(address_)] = nullptr; }

    void send(const Address& to, Bytes bytes, Time /*now*/) override {
        const std::size_t host = host_of(to);
        if (host < network_->inboxes.size() && network_->inboxes[host] != nullptr)
            network_->inboxes[host]->push(Time::min(), address_, bytes);
    }

    std::optional<Datagram> receive(Time now) override { return inbox_.pop(now); }
    [[nodiscard]] Address address() const override { return address_; }
    [[nodiscard]] bool secure() const override { return network_->secure; }

    [[nodiscard]] std::uint64_t identity(const Address& peer) const override {
        return network_->secure ? host_of(peer) : 0;
    }

private:
    std::shared_ptr<State> network_;
    Address address_;
    DatagramQueue inbox_;
};

SimNetwork::SimNetwork(bool secure) : state_(std::make_shared<State>()) { state_->secure = secure; }

std::unique_ptr<Link> SimNetwork::add_link() {
    detail::require(state_->inboxes.size() < max_hosts, "a SimNetwork has run out of addresses");
    return std::make_unique<State::Host>(state_);
}

}  // namespace ft
