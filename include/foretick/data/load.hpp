#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foretick/abilities/rules.hpp"

// Reads rule files, and an Unreal project's tags, curves and attributes. Link `foretick::data`.

namespace ft {

/// Whether a table writes one and a half as `1.5` or `1,5`.
enum class DecimalMark : std::uint8_t { detect, point, comma };

/// What Unreal's files leave unsaid.
struct ImportOptions {
    Interpolation interpolation = Interpolation::linear;  ///< Of curve tables.
    bool enforce_bounds = false;                          ///< Of attribute tables. Unreal does not.
    /// Of CSV. It is needed only where a table does not show what a cell such as `1,500` means.
    DecimalMark decimal = DecimalMark::detect;
    /// If set, each curve named `GROUP.Set.Attribute` gives `Set.Attribute` its base, and declares
    /// it unless a file does.
    std::string defaults_group{};
    double defaults_level = 1;  ///< Where those curves are read.
    /// If set, a table's curves are named `PREFIX.Row`, to tell apart tables with the same rows.
    std::string prefix{};
};

/// What a file was found to hold.
enum class FileKind : std::uint8_t {
    rules,
    tag_list,
    tag_table,
    curve_table,
    attribute_table,
    scenario
};

/// In words, such as "curve table".
[[nodiscard]] std::string_view to_string(FileKind kind);

/// A file that was read, and how much it gave, without its imports.
struct LoadedFile {
    std::string path;
    FileKind kind = FileKind::rules;
    std::size_t tags = 0;
    std::size_t redirects = 0;
    std::size_t curves = 0;
    std::size_t attributes = 0;
    std::size_t effects = 0;
    std::size_t abilities = 0;
};

/// Bounds that an attribute table states, and that the rules do not enforce.
struct UnenforcedBounds {
    std::string attribute;
    std::optional<double> min;
    std::optional<double> max;
};

/// Give `rules` to `AbilitySetup::rules` if it is `ok`, and otherwise show the errors.
struct LoadedRules {
    Rules rules;  ///< Incomplete if there are errors.
    std::vector<Diagnostic> errors;
    std::vector<Diagnostic> warnings;
    std::vector<LoadedFile> files;
    std::vector<UnenforcedBounds> unenforced_bounds;

    [[nodiscard]] bool ok() const { return errors.empty(); }
};

/// Reads files into one set of rules, and checks it. Each file's kind is told from its content,
/// and one that is named twice is read once. A folder is searched for Unreal's files, and others
/// in it are passed over.
[[nodiscard]] LoadedRules load_rules(const std::vector<std::filesystem::path>& paths,
                                     const ImportOptions& options = {});

/// The same for a file's bytes in memory. `name` stands for it in messages, and what it imports is
/// looked for beside `name`.
[[nodiscard]] LoadedRules load_rules_from_text(std::string_view bytes,
                                               const std::filesystem::path& name,
                                               const ImportOptions& options = {});

/// The tags with their parents, the redirects with the ends of their chains, the curves and the
/// attributes, as one line of JSON.
[[nodiscard]] std::string to_json(const LoadedRules& loaded);

}  // namespace ft
