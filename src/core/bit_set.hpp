#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace ft::detail {

/// Calls `visit` with the position of each set bit, lowest first.
template <std::unsigned_integral Mask>
void each_bit(Mask mask, const auto& visit) {
    for (; mask != 0; mask &= mask - 1) visit(static_cast<std::uint32_t>(std::countr_zero(mask)));
}

/// A set of small numbers that grows as needed.
class BitSet {
public:
    void insert(std::uint32_t number) {
        if (number / 64 >= words_.size()) words_.resize(number / 64 + 1);
        words_[number / 64] |= bit(number);
    }

    void erase(std::uint32_t number) {
        if (number / 64 < words_.size()) words_[number / 64] &= ~bit(number);
    }

    void set(std::uint32_t number, bool member) { member ? insert(number) : erase(number); }
    void clear() { std::ranges::fill(words_, 0); }

    [[nodiscard]] bool contains(std::uint32_t number) const {
        return number / 64 < words_.size() && (words_[number / 64] & bit(number)) != 0;
    }

    /// In rising order. `visit` may change the set, and may or may not see those changes.
    void each(const auto& visit) const {
        for (std::uint32_t word = 0; word < words_.size(); ++word) {
            each_bit(words_[word], [&](std::uint32_t place) { visit(word * 64 + place); });
        }
    }

    [[nodiscard]] std::size_t memory() const { return words_.capacity() * sizeof(std::uint64_t); }

private:
    static std::uint64_t bit(std::uint32_t number) { return std::uint64_t{1} << (number % 64); }

    std::vector<std::uint64_t> words_;
};

}  // namespace ft::detail
