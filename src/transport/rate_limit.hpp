#pragma once

#include <cstddef>
#include <vector>

#include "foretick/core/time.hpp"
#include "transport/address_hash.hpp"

namespace ft::transport {

/// Allows `burst` events at once, and one more for each `interval` that passes.
struct Rate {
    int burst;
    Duration interval;
};

/// A rate for each host, and another for all together. A host is an IPv4 address or an IPv6 /64,
/// whatever the port. Memory is fixed: hosts whose hashes collide share an allowance.
class RateLimit {
public:
    RateLimit(Rate each_host, Rate in_all, const Environment& environment);

    [[nodiscard]] bool allows(const Address& from, Time now) const;
    void charge(const Address& from, Time now);

private:
    [[nodiscard]] std::size_t bucket_of(Address address) const;

    Rate each_host_;
    Rate in_all_;
    AddressHash hash_;

    // When each allowance will be whole again.
    std::vector<Time> hosts_rested_;
    Time all_rested_ = Time::min();
};

}  // namespace ft::transport
