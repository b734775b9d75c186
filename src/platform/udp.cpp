// The only file that includes Asio, which is slow to compile.

#include "foretick/platform/udp.hpp"

#include <fmt/format.h>
#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>
#include <asio/ip/v6_only.hpp>

#include <algorithm>
#include <array>
#include <system_error>

#include "platform/host_port.hpp"
#include "platform/udp_socket.hpp"

namespace ft {
namespace {

using asio::ip::udp;

constexpr std::size_t largest_udp_datagram = 1 << 16;
constexpr int max_errors_in_a_row = 64;

udp::endpoint to_endpoint(const Address& address) {
    const auto& bytes = address.bytes;
    if (address.family == Address::Family::ipv6) return {asio::ip::address_v6(bytes), address.port};
    return {asio::ip::address_v4({bytes[0], bytes[1], bytes[2], bytes[3]}), address.port};
}

Address to_address(const udp::endpoint& endpoint) {
    const asio::ip::address ip = endpoint.address();
    const auto ipv6 = ip.is_v6() ? ip.to_v6() : make_address_v6(asio::ip::v4_mapped, ip.to_v4());
    return unmapped({Address::Family::ipv6, ipv6.to_bytes(), endpoint.port()});
}

/// Asio has no error codes for its own start-up, which fails when file descriptors run out.
template <class Function>
auto without_exceptions(Function function) -> decltype(function()) {
    try {
        return function();
    } catch (const std::system_error& error) {
        return failure(ErrorCode::system, "cannot use the network: " + error.code().message());
    }
}

Result<std::vector<Address>> look_up(const HostPort& name) {
    if (!name.addresses.empty()) return name.addresses;
    asio::io_context context;
    std::error_code error;
    const auto entries = udp::resolver(context).resolve(name.host, std::to_string(name.port),
                                                        udp::resolver::numeric_service, error);
    std::vector<Address> addresses;
    for (const auto& entry : entries) {
        const Address address = to_address(entry.endpoint());
        if (std::count(addresses.begin(), addresses.end(), address) == 0)
            addresses.push_back(address);
    }
    if (!addresses.empty()) return addresses;
    return failure(ErrorCode::bad_argument,
                   fmt::format("cannot find the host '{}': {}", name.host, error.message()));
}

/// Returns the size that it got. Linux grants what it can, but macOS refuses a size over its limit
/// outright.
template <class Option>
int size_buffer(udp::socket& socket, int wanted) {
    std::error_code error;
    for (int size = wanted; size > 0; size /= 2) {
        socket.set_option(Option(size), error);  // NOLINT(bugprone-unused-return-value): `error`.
        if (!error) break;
    }
    Option granted;
    socket.get_option(granted);
    return granted.value();
}

void size_buffers(udp::socket& socket, const UdpOptions& options) {
    size_buffer<udp::socket::send_buffer_size>(socket, options.buffer_size);
    const int granted = size_buffer<udp::socket::receive_buffer_size>(socket, options.buffer_size);
    if (granted >= options.buffer_size || !options.on_warning) return;
    options.on_warning({ErrorCode::system,
                        fmt::format("the socket's receive buffer has {} bytes instead of {}, so a "
                                    "flood will cost players packets; on Linux, raise "
                                    "net.core.rmem_max",
                                    granted, options.buffer_size)});
}

class PortableLink final : public Link {
public:
    std::error_code bind(const Address& local) {
        const udp::endpoint endpoint = to_endpoint(local);
        std::error_code error;
        socket_ = udp::socket(context_);
        // NOLINTBEGIN(bugprone-unused-return-value): each returns what it has put in `error`.
        socket_.open(endpoint.protocol(), error);
        if (!error && endpoint.address().is_v6())
            socket_.set_option(asio::ip::v6_only(false), error);
        if (!error) socket_.non_blocking(true, error);
        if (!error) socket_.bind(endpoint, error);
        // NOLINTEND(bugprone-unused-return-value)
        if (!error) local_ = to_address(socket_.local_endpoint(error));
        return error;
    }

    udp::socket& socket() { return socket_; }

    void send(const Address& to, Bytes bytes, Time /*now*/) override {
        const auto peer = as_seen_from(local_, to);
        if (!peer) return;
        std::error_code lost;
        socket_.send_to(asio::buffer(bytes.data(), bytes.size()), to_endpoint(*peer), 0, lost);
    }

    std::optional<Datagram> receive(Time /*now*/) override {
        // Windows reports here each ICMP error that an earlier send has caused.
        for (int errors = 0; errors < max_errors_in_a_row; ++errors) {
            udp::endpoint from;
            std::error_code error;
            const std::size_t size = socket_.receive_from(asio::buffer(buffer_), from, 0, error);
            if (error == asio::error::would_block) break;
            if (error) continue;
            return Datagram{to_address(from), {buffer_.data(), std::min(size, max_received_size)}};
        }
        return std::nullopt;
    }

    [[nodiscard]] Address address() const override { return local_; }

private:
    asio::io_context context_;
    udp::socket socket_{context_};
    Address local_;
    // Systems disagree on what a read into too small a buffer gives, so this one never is.
    std::array<std::uint8_t, largest_udp_datagram> buffer_{};
};

Result<std::vector<Address>> local_addresses(const HostPort& name) {
    if (!name.host.empty()) return look_up(name);
    return std::vector<Address>{{.family = Address::Family::ipv6, .port = name.port},
                                {.family = Address::Family::ipv4, .port = name.port}};
}

Result<std::unique_ptr<PortableLink>> bind_link(std::string_view local, const UdpOptions& options) {
    if (options.buffer_size < 1)
        return failure(ErrorCode::bad_argument, "buffer_size must be at least 1");
    const auto addresses = HostPort::parse(local).and_then(local_addresses);
    if (!addresses) return tl::unexpected(addresses.error());
    auto link = std::make_unique<PortableLink>();
    std::error_code error;
    for (const Address& address : *addresses) {
        error = link->bind(address);
        if (!error) {
            size_buffers(link->socket(), options);
            return link;
        }
        // Moving on to another address would split the players between two servers.
        if (error == asio::error::address_in_use) break;
    }
    const std::string cause =
        error == asio::error::address_in_use ? "the port is already in use" : error.message();
    return failure(ErrorCode::system, fmt::format("cannot open '{}' for UDP: {}", local, cause));
}

}  // namespace

Result<std::vector<Address>> resolve(std::string_view host_and_port) {
    const auto name = HostPort::parse(host_and_port);
    if (!name) return tl::unexpected(name.error());
    if (name->host.empty() || name->port == 0) {
        const char* const lack = name->host.empty() ? "a host" : "a port other than 0";
        return failure(ErrorCode::bad_argument,
                       fmt::format("'{}' needs {}, as in localhost:7777", host_and_port, lack));
    }
    return without_exceptions([&] { return look_up(*name); });
}

Result<std::unique_ptr<Link>> open_portable_udp(std::string_view local, const UdpOptions& options) {
    return without_exceptions([&] { return bind_link(local, options); });
}

Result<std::unique_ptr<Link>> open_udp(std::string_view local, const UdpOptions& options) {
#ifdef __linux__
    return without_exceptions([&] {
        return bind_link(local, options).map([](const std::unique_ptr<PortableLink>& link) {
            return make_batched_link(link->socket().release(), link->address());
        });
    });
#else
    return open_portable_udp(local, options);
#endif
}

}  // namespace ft
