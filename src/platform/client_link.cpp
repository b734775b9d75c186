#include <algorithm>
#include <utility>

#include "foretick/platform/udp.hpp"

namespace ft {
namespace {

using Family = Address::Family;

constexpr std::string_view ipv4_loopback = "127.0.0.1:0";
constexpr std::string_view ipv6_loopback = "[::1]:0";

bool is_loopback(const Address& address) {
    constexpr std::uint8_t ipv4_network = 127;
    if (address.family == Family::ipv4) return address.bytes.front() == ipv4_network;
    return address.family == Family::ipv6 && address.bytes == Address::parse(ipv6_loopback)->bytes;
}

/// `localhost` has an address in each family, and one socket can bind only one of them.
class BothLoopbacks final : public Link {
public:
    BothLoopbacks(std::unique_ptr<Link> ipv4, std::unique_ptr<Link> ipv6)
        : ipv4_(std::move(ipv4)), ipv6_(std::move(ipv6)) {}

    void send(const Address& to, Bytes bytes, Time now) override {
        (to.family == Family::ipv4 ? ipv4_ : ipv6_)->send(to, bytes, now);
    }

    std::optional<Datagram> receive(Time now) override {
        const std::optional<Datagram> datagram = ipv4_->receive(now);
        return datagram ? datagram : ipv6_->receive(now);
    }

    void flush(Time now) override {
        ipv4_->flush(now);
        ipv6_->flush(now);
    }

    [[nodiscard]] Address address() const override { return ipv4_->address(); }

private:
    std::unique_ptr<Link> ipv4_;
    std::unique_ptr<Link> ipv6_;
};

}  // namespace

Result<std::unique_ptr<Link>> open_udp_towards(const std::vector<Address>& server) {
    if (server.empty() || !std::ranges::all_of(server, is_loopback)) return open_udp(":0");
    const auto uses = [&](Family family) {
        return std::ranges::find(server, family, &Address::family) != server.end();
    };
    if (!uses(Family::ipv6)) return open_udp(ipv4_loopback);
    if (!uses(Family::ipv4)) return open_udp(ipv6_loopback);

    Result<std::unique_ptr<Link>> ipv4 = open_udp(ipv4_loopback);
    Result<std::unique_ptr<Link>> ipv6 = open_udp(ipv6_loopback);
    if (!ipv6) return ipv4;  // A machine may lack either family.
    if (!ipv4) return ipv6;
    return std::make_unique<BothLoopbacks>(std::move(*ipv4), std::move(*ipv6));
}

}  // namespace ft
