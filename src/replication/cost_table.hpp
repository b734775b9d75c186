#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "foretick/core/bits.hpp"
#include "foretick/replication/cost.hpp"
#include "world/class_layout.hpp"

namespace ft::detail {

/// What bits are spent on. Both pointers are into the catalog, and may be null.
struct CostKey {
    CostKind kind = CostKind::framing;
    const ClassLayout* layout = nullptr;
    const std::string* name = nullptr;

    static CostKey of_field(CostKind kind, const ClassLayout& layout, std::uint32_t field) {
        return {kind, &layout, &layout.fields[field].name};
    }
    friend bool operator==(const CostKey&, const CostKey&) = default;
};

/// A reader that tells how far it has come.
class CountingReader : public BitReader {
public:
    explicit CountingReader(Bytes bytes) : BitReader(bytes), left_(bits_left()) {}

    /// The bits that were read since the last call.
    std::size_t take() { return std::exchange(left_, bits_left()) - bits_left(); }
    /// The same, and those that never will be.
    std::size_t take_rest() { return std::exchange(left_, 0); }

private:
    std::size_t left_;
};

/// The bits of one direction, by what they were for.
class CostTable {
public:
    void add(const CostKey& key, std::uint64_t bits, std::uint64_t count = 1);
    /// Adds `more`, and all that is left of `in`, which should be at its padding.
    void add_rest(const CostKey& key, std::uint64_t more, CountingReader& in);
    /// Takes back bits that were counted as pieces, and are about to be added as what they are.
    void assemble(std::uint64_t bits) { rows_[{CostKind::pieces}].bits -= bits; }

    /// Sets each row's rate from what was added since the last call.
    void end_period(Duration length);
    void merge(const CostTable& other);
    void clear_rates();

    [[nodiscard]] std::vector<Cost> list() const;

private:
    struct Row {
        std::uint64_t bits = 0;
        std::uint64_t count = 0;
        std::uint64_t bits_before_period = 0;
        std::uint64_t bits_per_second = 0;
    };
    struct Hash {
        std::size_t operator()(const CostKey& key) const noexcept;
    };

    std::unordered_map<CostKey, Row, Hash> rows_;
};

}  // namespace ft::detail
