#include "flood.hpp"

#include <fmt/format.h>

#include "transport/handshake.hpp"
#include "transport/netcode/desk_message.hpp"
#include "transport/netcode/token.hpp"

namespace {

using namespace std::chrono_literals;
namespace netcode = ft::transport::netcode;

/// Enough to use up the key exchanges that the server allows in all, several times over.
constexpr int host_count = 32;
constexpr std::uint64_t batch = 8;

enum class Kind : std::uint8_t { noise, hello, application, request, count };

void scramble(std::span<std::uint8_t> bytes, ft::Random& random) {
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random.next());
}

}  // namespace

/// It receives at its address, so its applications have good cookies and call for a key exchange.
struct Flood::Host {
    std::unique_ptr<ft::Link> link;
    netcode::Application application;
    netcode::SealedToken
        token;  ///< Well formed and unexpired, so that the server tries to open it.
    ft::transport::DatagramBuffer noise{};

    void read_offers(ft::Time now) {
        while (const std::optional<ft::Datagram> datagram = link->receive(now)) {
            const auto message = netcode::read_desk_message(datagram->bytes);
            const auto* offer = message ? std::get_if<netcode::Offer>(&*message) : nullptr;
            if (offer != nullptr) application.cookie = offer->cookie;
        }
    }

    ft::Bytes write(Kind kind, ft::Random& random, ft::transport::DatagramBuffer& buffer) {
        if (kind == Kind::hello) return netcode::write_desk_message(application.hello, buffer);
        if (kind == Kind::application) return netcode::write_desk_message(application, buffer);
        if (kind == Kind::request) return netcode::write_request(token, buffer);
        scramble(std::span(noise).first(4), random);
        return ft::Bytes(noise).first(1 + random.below(ft::max_datagram_size));
    }
};

ft::Result<std::unique_ptr<Flood>> Flood::start(const ft::Server& server, double rate) {
    ft::Random random(1);
    std::vector<Host> hosts;
    for (int i = 1; i <= host_count; ++i) {
        auto link = ft::open_udp(fmt::format("127.0.1.{}:0", i));
        if (!link) return tl::unexpected(link.error());
        Host& host = hosts.emplace_back(Host{std::move(*link)});
        host.application.hello.protocol_id = host.token.protocol_id = ft::default_protocol_id;
        host.token.expires = ft::system_environment().unix_seconds() + 86'400;
        scramble(host.application.hello.client_key, random);
        scramble(host.token.bytes, random);
        scramble(host.noise, random);
    }
    return std::unique_ptr<Flood>(new Flood(server.address(), std::move(hosts), rate));
}

Flood::Flood(const ft::Address& server, std::vector<Host> hosts, double rate)
    : server_(server), hosts_(std::move(hosts)), thread_([this, rate] { run(rate); }) {}

Flood::~Flood() {
    stopping_ = true;
    thread_.join();
}

void Flood::run(double rate) {
    ft::Random random(2);
    ft::transport::DatagramBuffer buffer;
    const ft::Time start = std::chrono::steady_clock::now();
    while (!stopping_) {
        const ft::Time now = std::chrono::steady_clock::now();
        if (static_cast<double>(sent_) > ft::to_seconds(now - start) * rate) {
            std::this_thread::sleep_for(500us);
            continue;
        }
        Host& host = hosts_[sent_ / batch % hosts_.size()];
        host.read_offers(now);
        for (std::uint64_t i = 0; i < batch; ++i) {
            const auto kind = static_cast<Kind>(i % static_cast<unsigned>(Kind::count));
            host.link->send(server_, host.write(kind, random, buffer), now);
        }
        host.link->flush(now);
        sent_ += batch;
    }
}
