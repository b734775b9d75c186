#include "data/toml_file.hpp"

#include <utility>

#include "data/toml_rules.hpp"
#include "data/toml_values.hpp"

namespace ft::detail::data {
namespace {

using Kind = Node::Kind;

Import read_import(const Field& field, const ImportOptions& inherited) {
    if (!field.is(Kind::table)) return {field.name(), inherited};
    Keys keys(field, "an import");
    Import import{keys.need("file").name(), inherited};
    ImportOptions& options = import.options;
    read_interpolation(keys["interpolation"], options.interpolation);
    keys["bounds"].into(options.enforce_bounds);
    if (const Name prefix = keys["prefix"].name()) options.prefix = prefix.text;
    keys["decimal"].into(options.decimal, {"detect", "point", "comma"});
    if (const Name group = keys["defaults"].name()) options.defaults_group = group.text;
    const Field level = keys["level"];
    level.into(options.defaults_level);
    if (level && options.defaults_group.empty()) level.error("'level' needs 'defaults'");
    return import;
}

TagRule read_tag(const Field& field) {
    if (!field.is(Kind::table)) return {field.name()};
    Keys keys(field, "a tag");
    return {keys.need("name").name(), read_audience(keys["visible_to"])};
}

template <class Rule>
std::vector<Rule> read_each(const Field& table, Rule (*read)(const Field&)) {
    std::vector<Rule> rules;
    for (const Field& entry : table.entries()) rules.push_back(read(entry));
    return rules;
}

Rules read_rules(Keys& keys) {
    Rules rules;
    for (const Field& item : keys["tags"].items()) {
        if (TagRule tag = read_tag(item); tag.name) rules.tags.push_back(std::move(tag));
    }
    for (const Field& entry : keys["redirects"].entries()) {
        if (Name to = entry.name()) rules.redirects.push_back({entry.key(), std::move(to)});
    }
    rules.curves = read_each(keys["curves"], read_curve);
    rules.attributes = read_each(keys["attributes"], read_attribute);
    rules.effects = read_each(keys["effects"], read_effect);
    rules.abilities = read_each(keys["abilities"], read_ability);
    rules.montages = read_each(keys["montages"], read_montage);
    return rules;
}

}  // namespace

RuleFile read_rule_file(std::string text, const Reading& reading) {
    const Tree tree = parse_toml(std::move(text), reading.file.findings);
    Keys keys(Field(&tree.root, reading, ""), "a rule file");
    RuleFile file{.is_whole = tree.is_whole};
    for (const Field& item : keys["import"].items()) {
        if (Import import = read_import(item, reading.file.options); import.path)
            file.imports.push_back(std::move(import));
    }
    file.rules = read_rules(keys);
    file.script = read_script(keys, reading.file.where(0));
    return file;
}

}  // namespace ft::detail::data
