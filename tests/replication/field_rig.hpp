#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "foretick/session/test_bed.hpp"

// What the tests of fields, conditions and functions share.

namespace ft::field_rig {

using namespace std::chrono_literals;

using Lines = std::vector<std::string>;

inline constexpr Faults slow_link{.latency = 50ms};
inline constexpr Faults dead_link{.loss = 1};

/// A quarter of all datagrams are lost, and some of the rest come twice or out of order.
inline TestBedOptions lossy(std::uint64_t seed) {
    return {
        .seed = seed,
        .link = {
            .latency = 40ms, .jitter = 10ms, .loss = 0.25, .duplicates = 0.05, .reordering = 0.1}};
}

/// A component of the client's copy of a server's actor.
template <class Component>
const Component& seen(const Client& client, Actor actor) {
    return client.world().find(actor.id()).get<Component>();
}

inline testing::AssertionResult converged(TestBed& bed) {
    const Result<> result = bed.converged();
    if (result) return testing::AssertionSuccess();
    return testing::AssertionFailure() << result.error().message;
}

inline Lines problems(const TestBed& bed) {
    Lines lines;
    for (const Error& problem : bed.problems()) lines.push_back(problem.message);
    return lines;
}

/// How many more bytes reach the client in the second after `change` than in an idle second.
inline std::int64_t cost_of(TestBed& bed, const Client& client, const auto& change) {
    const auto bytes_in_a_second = [&] {
        const std::uint64_t before = client.stats().connection.bytes_received;
        bed.run(1s);
        return static_cast<std::int64_t>(client.stats().connection.bytes_received - before);
    };
    bed.run(1s);
    const std::int64_t idle = bytes_in_a_second();
    change();
    return bytes_in_a_second() - idle;
}

/// Collects a machine's callbacks, and outlives its world.
struct Journal {
    Lines lines;

    static void write(Actor actor, std::string line) {
        if (auto* journal = actor.world().context<Journal>())
            journal->lines.push_back(std::move(line));
    }
    Lines take() { return std::exchange(lines, {}); }
};

inline Client& join(TestBed& bed, Journal& journal) {
    Client& client = bed.add_client();
    client.world().set_context(journal);
    EXPECT_TRUE(bed.run_until([&] { return client.progress() == 1; }, 30s));
    return client;
}

}  // namespace ft::field_rig
