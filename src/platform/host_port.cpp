#include "platform/host_port.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace ft {
namespace {

constexpr std::size_t max_name_size = 253;
constexpr std::size_t ipv4_size = 4;
constexpr std::array<std::uint8_t, 12> mapped_prefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};

// <cctype> would make these depend on the game's locale.
char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

bool is_name(std::string_view host) {
    const auto allowed = [](char c) {
        return std::string_view("abcdefghijklmnopqrstuvwxyz0123456789-_.").find(lower(c)) !=
               std::string_view::npos;
    };
    return host.size() <= max_name_size && std::all_of(host.begin(), host.end(), allowed);
}

bool is_localhost(std::string host) {
    std::transform(host.begin(), host.end(), host.begin(), lower);
    return host == "localhost" || host == "localhost.";
}

bool looks_numeric(std::string_view host) {
    constexpr auto none = std::string_view::npos;
    return host.find_first_of("[:") != none || host.find_first_not_of("0123456789.") == none;
}

std::vector<Address> loopback(std::uint16_t port) {
    Address ipv6{.family = Address::Family::ipv6, .port = port};
    ipv6.bytes.back() = 1;
    return {{.family = Address::Family::ipv4, .bytes = {127, 0, 0, 1}, .port = port}, ipv6};
}

}  // namespace

Result<HostPort> HostPort::parse(std::string_view text) {
    const std::string host(text.substr(0, text.rfind(':')));
    // `Address::parse` has the rules for ports, so it reads this one behind a stand-in host.
    const auto stand_in = Address::parse(fmt::format("0.0.0.0{}", text.substr(host.size())));
    if (!stand_in || (!host.empty() && looks_numeric(host))) {
        return Address::parse(text).map([&](const Address& address) {
            return HostPort{host, address.port, {unmapped(address)}};
        });
    }
    if (is_localhost(host)) return HostPort{host, stand_in->port, loopback(stand_in->port)};
    if (host.empty() || is_name(host)) return HostPort{host, stand_in->port};
    return failure(ErrorCode::bad_argument,
                   fmt::format("{:?} is not a host name", host.substr(0, max_name_size)));
}

Address mapped(const Address& address) {
    if (address.family != Address::Family::ipv4) return address;
    Address result{.family = Address::Family::ipv6, .port = address.port};
    std::copy(mapped_prefix.begin(), mapped_prefix.end(), result.bytes.begin());
    std::copy_n(address.bytes.begin(), ipv4_size, result.bytes.end() - ipv4_size);
    return result;
}

Address unmapped(const Address& address) {
    if (address.family != Address::Family::ipv6 ||
        !std::equal(mapped_prefix.begin(), mapped_prefix.end(), address.bytes.begin()))
        return address;
    Address result{.family = Address::Family::ipv4, .port = address.port};
    std::copy_n(address.bytes.end() - ipv4_size, ipv4_size, result.bytes.begin());
    return result;
}

}  // namespace ft
