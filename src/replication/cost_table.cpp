#include "replication/cost_table.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <tuple>

namespace ft {

std::string_view to_string(CostKind kind) {
    constexpr std::array<std::string_view, 13> names{
        "record",  "motion",  "predicted", "large field", "call",   "event",    "input",
        "command", "session", "framing",   "transport",   "pieces", "malformed"};
    const auto index = static_cast<std::size_t>(kind);
    return index < names.size() ? names[index] : "unknown";
}

namespace detail {

std::size_t CostTable::Hash::operator()(const CostKey& key) const noexcept {
    const std::hash<const void*> hash;
    return hash(key.layout) * 31 + hash(key.name) + static_cast<std::size_t>(key.kind);
}

void CostTable::add(const CostKey& key, std::uint64_t bits, std::uint64_t count) {
    Row& row = rows_[key];
    row.bits += bits;
    row.count += count;
}

void CostTable::add_rest(const CostKey& key, std::uint64_t more, CountingReader& in) {
    const bool sound = in.ok() && in.bits_left() < 8;
    if (!sound) add({CostKind::malformed}, in.take_rest());
    add(key, more + in.take_rest());
}

void CostTable::end_period(Duration length) {
    for (auto& [key, row] : rows_) {
        const std::uint64_t before = std::exchange(row.bits_before_period, row.bits);
        const auto bits = static_cast<double>(row.bits - std::min(before, row.bits));
        row.bits_per_second = static_cast<std::uint64_t>(bits / to_seconds(length));
    }
}

void CostTable::merge(const CostTable& other) {
    for (const auto& [key, theirs] : other.rows_) {
        Row& row = rows_[key];
        row.bits += theirs.bits;
        row.count += theirs.count;
        row.bits_per_second += theirs.bits_per_second;
    }
}

void CostTable::clear_rates() {
    for (auto& [key, row] : rows_) row.bits_per_second = 0;
}

std::vector<Cost> CostTable::list() const {
    std::vector<Cost> costs;
    for (const auto& [key, row] : rows_) {
        if (row.bits == 0 && row.count == 0) continue;
        costs.push_back({key.kind, key.layout != nullptr ? key.layout->name() : "",
                         key.name != nullptr ? *key.name : "", row.bits, row.count,
                         row.bits_per_second});
    }
    std::ranges::sort(costs, [](const Cost& a, const Cost& b) {
        return std::tie(b.bits, a.kind, a.class_name, a.name) <
               std::tie(a.bits, b.kind, b.class_name, b.name);
    });
    return costs;
}

}  // namespace detail
}  // namespace ft
