#include "foretick/transport/address.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>
#include <vector>

#include <fmt/format.h>

#include "foretick/core/bytes.hpp"

namespace ft {
namespace {

constexpr std::size_t ipv4_size = 4;
constexpr std::size_t ipv6_size = 16;
constexpr std::size_t group_count = 8;
constexpr std::size_t max_quoted_size = 64;
constexpr std::size_t npos = std::string_view::npos;

using Octets = std::vector<std::uint8_t>;

template <class Number>
std::optional<Number> parse_number(std::string_view text, int base) {
    Number value = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value, base);
    if (error != std::errc{} || stop != end) return std::nullopt;
    return value;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t at = text.find(separator); at != npos; at = text.find(separator)) {
        parts.push_back(text.substr(0, at));
        text.remove_prefix(at + 1);
    }
    parts.push_back(text);
    return parts;
}

std::optional<Octets> parse_ipv4(std::string_view text) {
    Octets octets;
    for (const std::string_view part : split(text, '.')) {
        const auto octet = parse_number<std::uint8_t>(part, 10);
        // Other programs read a leading zero as octal, and would reach another host.
        if (!octet || (part.size() > 1 && part.front() == '0')) return std::nullopt;
        octets.push_back(*octet);
    }
    if (octets.size() != ipv4_size) return std::nullopt;
    return octets;
}

// Groups between single colons. Those that end an address may finish in IPv4's notation.
std::optional<Octets> parse_groups(std::string_view text, bool ends_address) {
    Octets octets;
    if (text.empty()) return octets;
    std::vector<std::string_view> parts = split(text, ':');
    const auto dotted = ends_address ? parse_ipv4(parts.back()) : std::nullopt;
    if (dotted) parts.pop_back();
    for (const std::string_view part : parts) {
        const auto group = parse_number<std::uint16_t>(part, 16);
        if (!group || part.size() > 4) return std::nullopt;
        octets.push_back(static_cast<std::uint8_t>(*group >> 8));
        octets.push_back(static_cast<std::uint8_t>(*group));
    }
    if (dotted) octets.insert(octets.end(), dotted->begin(), dotted->end());
    return octets;
}

std::optional<Octets> parse_ipv6(std::string_view text) {
    const std::size_t gap = text.find("::");
    auto head = parse_groups(text.substr(0, gap), gap == npos);
    if (!head) return std::nullopt;
    if (gap == npos) return head->size() == ipv6_size ? head : std::nullopt;
    const auto tail = parse_groups(text.substr(gap + 2), true);
    if (!tail || head->size() + tail->size() >= ipv6_size) return std::nullopt;
    head->resize(ipv6_size - tail->size());
    head->insert(head->end(), tail->begin(), tail->end());
    return head;
}

tl::unexpected<Error> not_an_address(std::string_view text, std::string_view why) {
    std::string quoted(text.substr(0, max_quoted_size));
    for (char& letter : quoted)
        if (static_cast<unsigned char>(letter) < ' ' || letter == '\x7f') letter = '?';
    if (text.size() > max_quoted_size) quoted += "...";
    return failure(ErrorCode::bad_argument, fmt::format("'{}' is not an address: {}", quoted, why));
}

std::string format_ipv4(Bytes bytes) { return fmt::format("{}", fmt::join(bytes, ".")); }

// The canonical form: lower case, and `::` for the first longest run of two or more zero groups.
std::string format_ipv6(Bytes bytes) {
    std::array<unsigned, group_count> groups{};
    std::size_t run = 0;
    std::size_t longest = 0;
    std::size_t after = 0;
    for (std::size_t i = 0; i < group_count; ++i) {
        groups[i] = bytes[2 * i] * 256U + bytes[2 * i + 1];
        run = groups[i] == 0 ? run + 1 : 0;
        if (run <= longest) continue;
        longest = run;
        after = i + 1;
    }
    const bool maps_ipv4 = longest == 5 && after == 5 && groups[5] == 0xffff;
    if (maps_ipv4) return "::ffff:" + format_ipv4(bytes.last(ipv4_size));
    if (longest < 2) return fmt::format("{:x}", fmt::join(groups, ":"));
    const std::span<const unsigned> all(groups);
    return fmt::format("{:x}::{:x}", fmt::join(all.first(after - longest), ":"),
                       fmt::join(all.subspan(after), ":"));
}

}  // namespace

Result<Address> Address::parse(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    if (colon == npos || text.ends_with(']'))
        return not_an_address(text, "it needs a port, as in 127.0.0.1:7777 or [::1]:7777");
    const std::string_view host = text.substr(0, colon);
    const bool bracketed = host.starts_with('[') && host.ends_with(']');
    if (!bracketed && host.find(':') != npos)
        return not_an_address(text, "an IPv6 host goes in brackets, as in [::1]:7777");

    const auto port = parse_number<std::uint16_t>(text.substr(colon + 1), 10);
    if (!port) return not_an_address(text, "the port must be a number from 0 to 65535");
    const auto octets = bracketed ? parse_ipv6(host.substr(1, host.size() - 2)) : parse_ipv4(host);
    if (!octets)
        return not_an_address(text, bracketed ? "the host is not valid IPv6"
                                              : "the host must be four numbers from 0 to 255");

    Address address{.family = bracketed ? Family::ipv6 : Family::ipv4, .port = *port};
    std::ranges::copy(*octets, address.bytes.begin());
    return address;
}

std::string Address::to_string() const {
    switch (family) {
        case Family::ipv4:
            return fmt::format("{}:{}", format_ipv4(Bytes(bytes).first(ipv4_size)), port);
        case Family::ipv6: return fmt::format("[{}]:{}", format_ipv6(bytes), port);
        case Family::other: return fmt::format("<{:02x}>:{}", fmt::join(bytes, ""), port);
        case Family::none: break;
    }
    return "<none>";
}

}  // namespace ft
