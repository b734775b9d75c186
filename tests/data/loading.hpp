#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <string_view>

#include "foretick/data/load.hpp"

namespace ft::test {

/// Each as `LINE: message`, on a line of its own.
inline std::string lines_of(const std::vector<Diagnostic>& diagnostics) {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics)
        text += fmt::format("{}: {}\n", diagnostic.where.line, diagnostic.message);
    return text;
}

/// The errors, or else all that was read, as in `A.B Old>New Fire[1:6 5:9] Set.Health=100`.
inline std::string summary_of(const LoadedRules& loaded) {
    if (!loaded.ok()) return lines_of(loaded.errors);
    std::vector<std::string> parts;
    parts.reserve(loaded.rules.tags.size());
    for (const TagRule& tag : loaded.rules.tags) parts.push_back(tag.name.text);
    for (const Redirect& redirect : loaded.rules.redirects)
        parts.push_back(redirect.from.text + '>' + redirect.to.text);
    for (const CurveRule& curve : loaded.rules.curves) {
        std::vector<std::string> points;
        points.reserve(curve.points.size());
        for (const auto& [key, value] : curve.points)
            points.push_back(fmt::format("{}:{}", key, value));
        parts.push_back(fmt::format("{}[{}]", curve.name.text, fmt::join(points, " ")));
    }
    for (const AttributeRule& attribute : loaded.rules.attributes)
        parts.push_back(fmt::format("{}={}", attribute.name.text, attribute.base));
    return fmt::format("{}", fmt::join(parts, " "));
}

inline LoadedRules load(std::string_view bytes, const ImportOptions& options = {}) {
    return load_rules_from_text(bytes, "file", options);
}

inline std::string read(std::string_view bytes, const ImportOptions& options = {}) {
    return summary_of(load(bytes, options));
}

inline std::string warnings_of(std::string_view bytes, const ImportOptions& options = {}) {
    return lines_of(load(bytes, options).warnings);
}

/// A folder that goes with the test.
class Scratch {
public:
    Scratch() { std::filesystem::create_directories(path); }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { std::filesystem::remove_all(path); }

    std::filesystem::path write(const std::string& name, std::string_view bytes) const {
        std::filesystem::create_directories((path / name).parent_path());
        std::ofstream(path / name, std::ios::binary) << bytes;
        return path / name;
    }

    const std::filesystem::path path = std::filesystem::path(testing::TempDir()) /
                                       fmt::format("foretick-{:x}", std::random_device()());
};

}  // namespace ft::test
