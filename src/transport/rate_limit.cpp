#include "transport/rate_limit.hpp"

#include <algorithm>

namespace ft::transport {
namespace {

constexpr std::size_t host_buckets = 4096;
constexpr std::size_t ipv6_prefix_size = 8;

bool has_room(Time rested, Rate rate, Time now) {
    return rested <= now + rate.interval * (rate.burst - 1);
}

}  // namespace

RateLimit::RateLimit(Rate each_host, Rate in_all, const Environment& environment)
    : each_host_(each_host),
      in_all_(in_all),
      hash_(environment),
      hosts_rested_(host_buckets, Time::min()) {}

bool RateLimit::allows(const Address& from, Time now) const {
    return has_room(all_rested_, in_all_, now) &&
           has_room(hosts_rested_[bucket_of(from)], each_host_, now);
}

void RateLimit::charge(const Address& from, Time now) {
    Time& host_rested = hosts_rested_[bucket_of(from)];
    host_rested = std::max(host_rested, now) + each_host_.interval;
    all_rested_ = std::max(all_rested_, now) + in_all_.interval;
}

std::size_t RateLimit::bucket_of(Address address) const {
    address.port = 0;
    // Addresses with a zero prefix are IPv4 ones in disguise, and each is a host of its own.
    const auto prefix = std::span(address.bytes).first<ipv6_prefix_size>();
    const bool has_prefix = std::ranges::any_of(prefix, [](auto byte) { return byte != 0; });
    if (address.family == Address::Family::ipv6 && has_prefix) {
        std::ranges::fill(std::span(address.bytes).subspan<ipv6_prefix_size>(), std::uint8_t{0});
    }
    return hash_(address) % host_buckets;
}

}  // namespace ft::transport
