#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ft::detail::data {

/// Counted from 1. Line 0 stands for the whole file.
using Line = std::uint32_t;

/// What is wrong with one file. A reader goes on after an error, so that one run reports them all.
class Findings {
public:
    struct Finding {
        Line line;
        std::string message;
    };

    void error(Line line, std::string message);
    void warning(Line line, std::string message);

    [[nodiscard]] bool failed() const { return !errors_.empty(); }
    /// Further errors would go unreported, so a reader may as well stop.
    [[nodiscard]] bool full() const;

    [[nodiscard]] const std::vector<Finding>& errors() const { return errors_; }
    [[nodiscard]] const std::vector<Finding>& warnings() const { return warnings_; }

private:
    std::vector<Finding> errors_;
    std::vector<Finding> warnings_;
};

}  // namespace ft::detail::data
