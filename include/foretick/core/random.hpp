#pragma once

#include <cstdint>

namespace ft {

/// A seeded generator (SplitMix64) whose numbers are the same on every platform. It is plain
/// copyable state, and is not for secrets.
class Random {
public:
    constexpr Random() = default;
    constexpr explicit Random(std::uint64_t seed) : state_(seed) {}

    constexpr std::uint64_t next() {
        std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
        mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
        mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
        return mixed ^ (mixed >> 31);
    }

    /// From 0 up to but excluding `count`.
    constexpr std::uint32_t below(std::uint32_t count) {
        return static_cast<std::uint32_t>(((next() >> 32) * count) >> 32);
    }

    /// From `low` up to but excluding `high`.
    constexpr double between(double low, double high) {
        return low + (high - low) * static_cast<double>(next() >> 11) * 0x1p-53;
    }

    constexpr bool chance(double probability) { return between(0, 1) < probability; }

private:
    std::uint64_t state_ = 1;
};

}  // namespace ft
