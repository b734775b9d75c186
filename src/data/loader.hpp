#pragma once

#include <filesystem>
#include <map>
#include <string_view>
#include <vector>

#include "data/attribute_defaults.hpp"
#include "data/source_file.hpp"

namespace ft::detail::data {

/// Gathers files into one set of rules. A reader calls it back for the files that its own names.
class Loader {
public:
    /// Reads a file, or searches a folder. A file is read once, so imports may form a cycle.
    /// `named_at` is the import, which is blamed if there is no such file.
    void load(const std::filesystem::path& path, const ImportOptions& options,
              const Where& named_at = {});

    void load_text(std::string_view bytes, const std::filesystem::path& name,
                   const ImportOptions& options);

    /// Checks the rules as a whole.
    LoadedRules finish() &&;

private:
    void load_folder(const std::filesystem::path& folder, const ImportOptions& options);
    void load_if_related(const std::filesystem::path& path, const ImportOptions& options);
    void read(std::string_view bytes, SourceFile& file);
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
};

}  // namespace ft::detail::data
