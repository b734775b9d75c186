#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "data/findings.hpp"
#include "foretick/data/load.hpp"

namespace ft::detail::data {

inline std::string utf8_of(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

/// A file that is being read.
struct SourceFile {
    SourceFile(std::filesystem::path file, ImportOptions chosen)
        : path(std::move(file)), options(std::move(chosen)) {}

    [[nodiscard]] Where where(Line line) const { return {shown, line}; }
    [[nodiscard]] Name name(std::string_view text, Line line) const {
        return {std::string(text), where(line)};
    }

    /// The path that this file means by `relative`.
    [[nodiscard]] std::filesystem::path beside(std::string_view relative) const {
        return path.parent_path() / std::u8string(relative.begin(), relative.end());
    }

    std::filesystem::path path;
    ImportOptions options;
    std::shared_ptr<const std::string> shown = std::make_shared<const std::string>(utf8_of(path));
    Findings findings;
};

/// What a reader made of one file.
struct Content {
    FileKind kind = FileKind::rules;
    Rules rules{};
    std::vector<UnenforcedBounds> unenforced_bounds{};
    Names restricted_lists{};  ///< Files in the folder `Tags` beside this one.
    /// It reads as its kind, but so would many a file that has nothing to do with abilities.
    bool is_doubtful = false;
};

}  // namespace ft::detail::data
