#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string_view>
#include <vector>

#include "data/attribute_defaults.hpp"
#include "data/taken_rows.hpp"
#include "data/toml_file.hpp"

namespace ft::detail::data {

/// Gathers files, and those that they name, into one set of rules.
class Loader {
public:
    using Compiler = std::function<abilities::Rulebook(Rules, std::vector<Diagnostic>&)>;

    /// Reads a file, or searches a folder. A file is read once, however often it is named.
    /// `named_at` is the import, which is blamed if there is no such file.
    void load(const std::filesystem::path& path, const ImportOptions& options,
              const Where& named_at = {});

    void load_text(std::string_view bytes, const std::filesystem::path& name,
                   const ImportOptions& options);

    /// Checks the rules as a whole, and the scripts against them. It hands the rules over.
    LoadedRules finish(const Compiler& compile = abilities::compile);

    std::vector<Script> scripts;  ///< Of the files that are no imports.
    Vocabulary* vocabulary = nullptr;

private:
    void load_folder(const std::filesystem::path& folder, const ImportOptions& options);
    void load_if_related(const std::filesystem::path& path, const ImportOptions& options,
                         TakenRows& taken);
    void read(std::string_view bytes, SourceFile& file);
    void read_toml(std::string text, SourceFile& file);
    bool closes_cycle(const SourceFile& file, const Where& named_at);
    void take(Content content, SourceFile& file);
    void load_restricted_list(const Name& list, SourceFile& file);
    bool is_first_visit(const SourceFile& file, const Where& named_at);
    void note_defaults(const ImportOptions& options, const Where& where);
    void report(const SourceFile& file);
    void report(Diagnostic diagnostic);

    LoadedRules loaded_;
    std::map<std::filesystem::path, ImportOptions> visited_;
    std::vector<AttributeDefaults> defaults_;
    std::size_t depth_ = 0;
    std::vector<const SourceFile*> importers_;  // Outermost first.
    bool is_whole_ = true;
};

}  // namespace ft::detail::data
