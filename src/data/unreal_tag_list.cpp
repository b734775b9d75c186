// DefaultGameplayTags.ini and the lists in Config/Tags.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "data/ini.hpp"
#include "data/strings.hpp"
#include "data/unreal.hpp"

namespace ft::detail::data {
namespace {

enum Setting : std::uint8_t {
    tags,
    restricted_tags,
    redirects,
    restricted_files,
    tag_tables,
    setting_count
};

constexpr std::array<std::string_view, setting_count> keys{
    "GameplayTagList", "RestrictedGameplayTagList", "GameplayTagRedirects", "RestrictedConfigFiles",
    "GameplayTagTableList"};

constexpr std::array<std::string_view, 3> sections{
    "/Script/GameplayTags.GameplayTagsSettings", "/Script/GameplayTags.GameplayTagsList",
    "/Script/GameplayTags.RestrictedGameplayTagsList"};

bool is_for_tags(std::string_view section) {
    return std::ranges::any_of(sections,
                               [&](std::string_view known) { return is_word(section, known); });
}

/// A line that has lost its `=` still starts with its key.
std::optional<Setting> setting_of(const IniEntry& entry) {
    const std::string_view key = entry.key.substr(0, entry.key.find_first_of("(["));
    const auto* found =
        std::ranges::find_if(keys, [&](std::string_view known) { return is_word(key, known); });
    return found == keys.end() ? std::nullopt
                               : std::optional(static_cast<Setting>(found - keys.begin()));
}

struct Item {
    IniMembers members;
    Line line;
};

/// An array as its lines build it up. Repeats mean nothing in these, so `.` is the same as `+`.
class Array {
public:
    void add(const IniMembers& members, Line line) {
        items_.emplace(key_of(members), Item{members, line});
    }
    bool remove(const IniMembers& members) { return items_.erase(key_of(members)) != 0; }
    void clear() { items_.clear(); }

    [[nodiscard]] std::vector<Item> items() const {
        std::vector<Item> items;
        items.reserve(items_.size());
        for (const auto& [key, item] : items_) items.push_back(item);
        std::ranges::sort(items, {}, &Item::line);
        return items;
    }

private:
    static std::string key_of(const IniMembers& members) {
        std::string key;
        for (const auto& [name, value] : members)
            key += fmt::format("{}={}\n", name, fold_case(value));
        return key;
    }

    std::unordered_map<std::string, Item> items_;
};

class TagListReader {
public:
    explicit TagListReader(SourceFile& file) : file_(file), findings_(file.findings) {}

    void read(const IniEntry& entry) {
        const std::optional<Setting> setting = setting_of(entry);
        // Redirects were once among the engine's settings.
        const bool is_in_place =
            is_for_tags(entry.section) ||
            (setting == redirects && is_word(entry.section, "/Script/Engine.Engine"));
        if (setting && is_in_place)
            apply(*setting, entry);
        else if (setting)
            findings_.warning(entry.line, fmt::format("{} is ignored outside the section [{}]",
                                                      keys[*setting], sections[0]));
        else if (is_in_place && (!entry.value || entry.value->starts_with("(Tag=")))
            findings_.warning(entry.line, fmt::format("{} is no known setting, and is ignored",
                                                      in_quotes(entry.key)));
    }

    Content finish() {
        Content content{.kind = FileKind::tag_list};
        for (const Setting setting : {tags, restricted_tags})
            for (const Item& item : arrays_[setting].items())
                if (Name tag = member(item, "Tag")) content.rules.tags.emplace_back(std::move(tag));
        for (const Item& item : arrays_[redirects].items()) {
            Redirect redirect{member(item, "OldTagName"), member(item, "NewTagName")};
            if (redirect.from && redirect.to)
                content.rules.redirects.push_back(std::move(redirect));
        }
        for (const Item& item : arrays_[restricted_files].items())
            if (Name list = member(item, "RestrictedConfigName"))
                content.restricted_lists.push_back(std::move(list));
        for (const Item& item : arrays_[tag_tables].items()) {
            findings_.warning(
                item.line,
                fmt::format(
                    "the tags in the binary asset {} are not read; export it as CSV or JSON",
                    in_quotes(item.members.at("asset"))));
        }
        return content;
    }

private:
    void apply(Setting setting, const IniEntry& entry) {
        Array& array = arrays_[setting];
        if (entry.prefix == '!') return array.clear();
        if (!entry.value || entry.key.find('(') != npos)
            return findings_.error(entry.line, fmt::format("expected = after {}", keys[setting]));
        if (entry.value->empty())
            return findings_.warning(entry.line,
                                     fmt::format("{} has no value, and is ignored", keys[setting]));

        const std::optional<IniMembers> members =
            setting == tag_tables ? IniMembers{{"asset", std::string(*entry.value)}}
                                  : members_of(entry, findings_);
        if (!members) return;
        if (entry.prefix != '-')
            array.add(*members, entry.line);
        else if (!array.remove(*members))
            findings_.warning(
                entry.line,
                "this removes nothing, since no line above it has the same value in every member");
    }

    Name member(const Item& item, std::string_view name) {
        const auto found = item.members.find(fold_case(name));
        if (found == item.members.end())
            findings_.error(item.line, fmt::format("{} is missing or empty", name));
        else if (is_word(found->second, "None"))
            findings_.warning(item.line, fmt::format("{} is None, so the line is ignored", name));
        else
            return file_.name(found->second, item.line);
        return {};
    }

    SourceFile& file_;
    Findings& findings_;
    std::array<Array, setting_count> arrays_;
};

bool is_tag_list(std::string_view text) {
    while (!text.empty()) {
        const std::string_view line = trim(take_line(text));
        if (line.starts_with('[') && is_for_tags(line.substr(1, line.find(']') - 1))) return true;
        if (line.starts_with("+GameplayTagRedirects=")) return true;
    }
    return false;
}

}  // namespace

std::optional<Content> read_tag_list(std::string_view text, SourceFile& file) {
    if (!is_tag_list(text)) return std::nullopt;
    TagListReader reader(file);
    IniEntries entries(text);
    while (const std::optional<IniEntry> entry = entries.next()) reader.read(*entry);
    return reader.finish();
}

}  // namespace ft::detail::data
