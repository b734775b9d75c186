#pragma once

#include <optional>

#include "data/table.hpp"
#include "foretick/data/load.hpp"

namespace ft::detail::data {

/// Reads a table's cells as numbers. A cell such as `1,500` is settled by the rest of the table,
/// or refused.
class TableNumbers {
public:
    TableNumbers(const Table& table, DecimalMark stated, Findings& findings)
        : table_(table), findings_(findings) {
        if (stated != DecimalMark::detect) stated_ = stated == DecimalMark::point ? '.' : ',';
    }

    /// Reports a cell that is no number, or could be either of two.
    std::optional<double> read(const Cell& cell);

private:
    /// The decimal marks of the numbers that can be read in only one way.
    struct Evidence {
        bool point = false;
        bool comma = false;
    };

    struct Verdict {
        char decimal_mark = 0;  // None if there is no telling.
        bool is_sure = false;
    };

    std::optional<double> settle(const Cell& cell, double with_point, double with_comma);
    Verdict verdict_on(char written);
    const Evidence& evidence();

    const Table& table_;
    Findings& findings_;
    char stated_ = 0;
    std::optional<Evidence> evidence_;
    bool has_warned_ = false;
};

}  // namespace ft::detail::data
