#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace ft::detail {

/// A set of small numbers that can tell at once how many of its members are below a number.
class RankedSet {
public:
    /// The number must not be a member.
    void insert(std::uint32_t number) {
        if (number / 64 >= words_.size()) words_.resize(number / 64 + 1, {0, size_});
        flip(number, 1);
    }

    /// The number must be a member.
    void erase(std::uint32_t number) { flip(number, -1); }

    [[nodiscard]] bool contains(std::uint32_t number) const {
        return number / 64 < words_.size() && (words_[number / 64].bits & bit(number)) != 0;
    }

    [[nodiscard]] std::size_t rank(std::uint32_t number) const {
        if (number / 64 >= words_.size()) return size_;
        const Word& word = words_[number / 64];
        return word.before + std::popcount(word.bits & (bit(number) - 1));
    }

    [[nodiscard]] std::size_t memory() const { return words_.capacity() * sizeof(Word); }

private:
    struct Word {
        std::uint64_t bits;
        std::uint32_t before;
    };

    static std::uint64_t bit(std::uint32_t number) { return std::uint64_t{1} << (number % 64); }

    void flip(std::uint32_t number, int change) {
        words_[number / 64].bits ^= bit(number);
        for (std::size_t later = number / 64 + 1; later < words_.size(); ++later)
            words_[later].before += change;
        size_ += change;
    }

    std::vector<Word> words_;
    std::uint32_t size_ = 0;
};

}  // namespace ft::detail
