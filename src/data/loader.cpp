#include "data/loader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <system_error>
#include <utility>

#include "data/folder.hpp"
#include "data/limits.hpp"
#include "data/recognise.hpp"
#include "data/strings.hpp"
#include "data/text.hpp"

namespace ft::detail::data {
namespace {

namespace fs = std::filesystem;

fs::path identity_of(const fs::path& path) {
    std::error_code error;
    const fs::path resolved = fs::weakly_canonical(path, error);
    return error ? path : resolved;
}

bool read_alike(const ImportOptions& a, const ImportOptions& b) {
    return a.interpolation == b.interpolation && a.enforce_bounds == b.enforce_bounds &&
           a.decimal == b.decimal && a.prefix == b.prefix;
}

bool is_rule_file(const LoadedFile& file) {
    return file.kind == FileKind::rules || file.kind == FileKind::scenario;
}

/// Files keep the order of their first errors.
void sort_by_line(std::vector<Diagnostic>& diagnostics) {
    std::map<const std::string*, std::size_t> ranks;
    for (const Diagnostic& each : diagnostics) ranks.emplace(each.where.file.get(), ranks.size());
    std::ranges::stable_sort(diagnostics, {}, [&](const Diagnostic& each) {
        return std::pair(ranks[each.where.file.get()], each.where.line);
    });
}

std::string first_error(const Findings& findings) {
    const Findings::Finding& first = findings.errors().front();
    return first.line == 0 ? first.message : fmt::format("line {}: {}", first.line, first.message);
}

}  // namespace

void Loader::load(const fs::path& path, const ImportOptions& options, const Where& named_at) {
    SourceFile file(path, options);
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error && named_at.file)
        return report({named_at, fmt::format("cannot read {}: {}", *file.shown, error.message())});
    if (depth_ == max_import_depth)
        return report({named_at, fmt::format("imports are nested past the limit of {} files",
                                             max_import_depth)});

    note_defaults(options, named_at.file ? named_at : file.where(0));
    if (is_directory(status)) return load_folder(path, options);
    if (closes_cycle(file, named_at) || !is_first_visit(file, named_at)) return;
    if (const std::optional<std::string> bytes = read_bytes(path, file.findings))
        read(*bytes, file);
    report(file);
}

void Loader::load_text(std::string_view bytes, const fs::path& name, const ImportOptions& options) {
    SourceFile file(name, options);
    note_defaults(options, file.where(0));
    visited_.emplace(identity_of(name), options);
    read(bytes, file);
    report(file);
}

LoadedRules Loader::finish(const Compiler& compile) {
    std::vector<Diagnostic> found = apply_defaults(defaults_, loaded_.rules);
    // Otherwise every use of a name that could not be parsed would be an error too.
    if (is_whole_) {
        const abilities::Rulebook book = compile(loaded_.rules, found);
        for (Script& script : scripts) link_script(script, book, found);
    }
    for (Diagnostic& diagnostic : found) report(std::move(diagnostic));
    // A rule file's keys are read in an order of their own, and its names are checked last.
    if (std::ranges::any_of(loaded_.files, is_rule_file)) sort_by_line(loaded_.errors);
    return std::move(loaded_);
}

void Loader::load_folder(const fs::path& folder, const ImportOptions& options) {
    SourceFile whole(folder, options);
    const std::size_t before = loaded_.files.size();
    TakenRows taken;
    for (const fs::path& path : candidates_in(folder, whole.findings))
        load_if_related(path, options, taken);
    if (loaded_.files.size() == before && !whole.findings.failed())
        whole.findings.warning(0,
                               "the folder has no tags, curve tables or attribute tables to add");
    report(whole);
}

void Loader::load_if_related(const fs::path& path, const ImportOptions& options, TakenRows& taken) {
    SourceFile file(path, options);
    const auto pass_over = [&] {
        report({file.where(0), "passed over: " + first_error(file.findings), /*warning=*/true});
    };
    std::optional<std::string> text = read_bytes(path, file.findings);
    if (text) text = decode_text(*text, file.findings);
    if (!text) return is_named_as_data(path) ? pass_over() : void();

    std::optional<Content> content = read_unreal_file(*text, file);
    if (!content || content->is_doubtful) return;
    if (file.findings.failed() && !is_named_as_data(path)) return pass_over();
    if (!is_first_visit(file, {})) return;
    taken.admit(content->rules, file);
    take(std::move(*content), file);
    report(file);
}

void Loader::read(std::string_view bytes, SourceFile& file) {
    std::optional<std::string> text = decode_text(bytes, file.findings);
    if (!text) return;
    const bool is_named_as_toml = extension_of(file.path) == ".toml";
    if (trim(*text).empty() && !is_named_as_toml)
        return file.findings.error(0, "the file is empty");

    // Content decides. The name counts only for what is nothing else, so that a rule file whose
    // first line is wrong gets the message of the TOML parser.
    const Findings before = file.findings;
    const bool is_toml = looks_like_toml(*text);
    std::optional<Content> content = is_toml ? std::nullopt : read_unreal_file(*text, file);
    ++depth_;
    if (is_toml || (is_named_as_toml && (!content || content->is_doubtful))) {
        file.findings = before;
        read_toml(std::move(*text), file);
    } else if (content) {
        take(std::move(*content), file);
    }
    --depth_;
}

void Loader::read_toml(std::string text, SourceFile& file) {
    RuleFile read = read_rule_file(std::move(text), {file, vocabulary});
    is_whole_ &= read.is_whole;
    importers_.push_back(&file);
    for (const auto& [path, options] : read.imports)
        load(file.beside(path.text), options, path.where);
    importers_.pop_back();

    const bool is_scenario = read.script && importers_.empty();
    if (is_scenario) {
        scripts.push_back(std::move(*read.script));
    } else if (read.script) {
        file.findings.warning(read.script->where.line,
                              "this file is imported, so its scenario is left out");
    }
    take({is_scenario ? FileKind::scenario : FileKind::rules, std::move(read.rules)}, file);
}

bool Loader::closes_cycle(const SourceFile& file, const Where& named_at) {
    auto link = std::ranges::find(importers_, identity_of(file.path),
                                  [](const SourceFile* each) { return identity_of(each->path); });
    if (link == importers_.end()) return false;
    std::string cycle;
    for (; link != importers_.end(); ++link) cycle += *(*link)->shown + " -> ";
    report({named_at, "the imports form a cycle: " + cycle + *file.shown});
    return true;
}

void Loader::take(Content content, SourceFile& file) {
    const Rules& rules = content.rules;
    loaded_.files.push_back({*file.shown, content.kind, rules.tags.size(), rules.redirects.size(),
                             rules.curves.size(), rules.attributes.size(), rules.effects.size(),
                             rules.abilities.size()});
    loaded_.rules.add(std::move(content.rules));
    std::ranges::move(content.unenforced_bounds, std::back_inserter(loaded_.unenforced_bounds));
    for (const Name& list : content.restricted_lists) load_restricted_list(list, file);
}

void Loader::load_restricted_list(const Name& list, SourceFile& file) {
    const fs::path path = file.beside("Tags") / file.beside(list.text).filename();
    std::error_code ignored;
    if (fs::is_regular_file(path, ignored)) return load(path, file.options, list.where);
    file.findings.warning(
        list.where.line,
        fmt::format("the restricted tags are not read, since there is no file {}", utf8_of(path)));
}

bool Loader::is_first_visit(const SourceFile& file, const Where& named_at) {
    const auto [visit, is_first] = visited_.try_emplace(identity_of(file.path), file.options);
    if (!read_alike(visit->second, file.options)) {
        report({named_at.file ? named_at : file.where(0),
                fmt::format("{} has been read with other options, which stand", *file.shown),
                /*warning=*/true});
    }
    return is_first;
}

void Loader::note_defaults(const ImportOptions& options, const Where& where) {
    if (options.defaults_group.empty()) return;
    if (!std::isfinite(options.defaults_level))
        return report({where, "the level of the defaults is not a number"});
    const auto is_same = [&](const AttributeDefaults& known) {
        return known.group.text == options.defaults_group && known.level == options.defaults_level;
    };
    if (std::ranges::none_of(defaults_, is_same))
        defaults_.push_back({{options.defaults_group, where}, options.defaults_level});
}

void Loader::report(const SourceFile& file) {
    for (const auto& [line, message] : file.findings.errors()) report({file.where(line), message});
    for (const auto& [line, message] : file.findings.warnings())
        report({file.where(line), message, /*warning=*/true});
}

void Loader::report(Diagnostic diagnostic) {
    (diagnostic.warning ? loaded_.warnings : loaded_.errors).push_back(std::move(diagnostic));
}

}  // namespace ft::detail::data
