#include "data/toml_fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "abilities/names.hpp"

namespace ft::detail::data {
namespace {

using abilities::in_quotes;
using Kind = Node::Kind;

std::string nearest(std::string_view word, std::span<const std::string_view> known) {
    // What C++ or plain English calls the same thing.
    constexpr std::array<std::pair<std::string_view, std::string_view>, 5> other_words{
        {{"needs", "requires"},
         {"instigator", "source"},
         {"maximum", "max"},
         {"minimum", "min"},
         {"forever", "infinite"}}};
    for (const auto& [other, ours] : other_words) {
        if (word == other && std::ranges::count(known, ours) != 0) word = ours;
    }
    return abilities::suggestion(word, std::vector<std::string>(known.begin(), known.end()));
}

}  // namespace

void Reading::note(std::string_view scope, std::string_view word, bool is_used) const {
    if (vocabulary != nullptr) (*vocabulary)[fmt::format("{}: {}", scope, word)] |= is_used;
}

bool Field::is_word(std::string_view word) const { return is(Kind::text) && node_->text == word; }

Where Field::where() const { return reading_->file.where(node_ != nullptr ? node_->line : 0); }

void Field::error(std::string message) const {
    reading_->file.findings.error(where().line, std::move(message));
}

void Field::warning(std::string message) const {
    reading_->file.findings.warning(where().line, std::move(message));
}

void Field::must_be(std::string_view what) const {
    if (*this) error(fmt::format("{} must be {}, but is {}", in_quotes(key_), what, shown()));
}

void Field::must_be_true() const {
    if (!is(Kind::flag) || node_->integer == 0) must_be("true");
}

std::string Field::shown() const {
    switch (node_->kind) {
        case Kind::flag: return node_->integer != 0 ? "true" : "false";
        case Kind::integer: return fmt::format("{}", node_->integer);
        case Kind::real: return fmt::format("{:#}", node_->real);
        case Kind::text: return "the text " + in_quotes(node_->text);
        case Kind::date: return "a date or a time of day";
        case Kind::list: return fmt::format("a list of {}", node_->items.size());
        default: return "a table";
    }
}

std::optional<bool> Field::flag() const {
    if (is(Kind::flag)) return node_->integer != 0;
    must_be("true or false");
    return std::nullopt;
}

std::optional<double> Field::number() const {
    if (is(Kind::integer)) return static_cast<double>(node_->integer);
    if (is(Kind::real) && std::isfinite(node_->real)) return node_->real;
    must_be(is(Kind::real) ? "a finite number" : "a number");
    return std::nullopt;
}

std::optional<double> Field::number(double low, double high) const {
    const std::optional<double> value = number();
    if (!value || (*value >= low && *value <= high)) return value;
    must_be(fmt::format("from {} to {}", low, high));
    return std::nullopt;
}

std::optional<std::int64_t> Field::integer(std::int64_t low, std::int64_t high) const {
    constexpr double exact_up_to = 0x1p53;
    const bool is_whole_real = is(Kind::real) && node_->real == std::trunc(node_->real) &&
                               std::abs(node_->real) <= exact_up_to;
    if (!is(Kind::integer) && !is_whole_real) {
        must_be("a whole number");
        return std::nullopt;
    }
    const auto value = is_whole_real ? static_cast<std::int64_t>(node_->real) : node_->integer;
    if (value >= low && value <= high) return value;
    must_be(fmt::format("from {} to {}", low, high));
    return std::nullopt;
}

Name Field::name() const {
    if (is(Kind::text) && !node_->text.empty()) return {node_->text, where()};
    must_be("a name in quotes");
    return {"", where()};
}

std::optional<std::size_t> Field::choice(std::span<const std::string_view> words) const {
    for (const std::string_view word : words) reading_->note(key_, word, is_word(word));
    const auto found = std::ranges::find_if(words, [&](auto word) { return is_word(word); });
    if (found != words.end()) return found - words.begin();
    if (*this) {
        error(fmt::format("{} must be one of {}, but is {}{}", in_quotes(key_),
                          fmt::join(words, ", "), shown(),
                          is(Kind::text) ? nearest(node_->text, words) : ""));
    }
    return std::nullopt;
}

std::vector<Field> Field::items() const {
    if (!is(Kind::list)) return *this ? std::vector{*this} : std::vector<Field>{};
    std::vector<Field> items;
    items.reserve(node_->items.size());
    for (const Node& item : node_->items) items.emplace_back(&item, *reading_, key_);
    return items;
}

std::vector<Field> Field::entries() const {
    std::vector<Field> entries;
    if (!is(Kind::table)) {
        must_be("a table");
        return entries;
    }
    entries.reserve(node_->items.size());
    for (const Node& item : node_->items) entries.emplace_back(&item, *reading_, item.key);
    return entries;
}

void Field::into(std::int32_t& target) const {
    using Limits = std::numeric_limits<std::int32_t>;
    target = static_cast<std::int32_t>(integer(Limits::min(), Limits::max()).value_or(target));
}

void Field::into(Name& target) const {
    if (Name value = name()) target = std::move(value);
}

void Field::into(Names& target) const {
    for (const Field& item : items()) {
        if (Name value = item.name()) target.push_back(std::move(value));
    }
}

Keys::Keys(const Field& table, std::string_view kind) : table_(table), kind_(kind), title_(kind) {
    if (table.is(Kind::table)) return;
    if (table) table.error(fmt::format("{} must be a table, but is {}", kind, table.shown()));
    table_.node_ = nullptr;
}

Keys::~Keys() {
    if (!table_ || !is_understood_) return;
    Findings& findings = table_.reading_->file.findings;
    for (const Node& entry : table_.node_->items) {
        if (findings.full() || std::ranges::count(known_, entry.key) != 0) continue;
        const std::string hint = hint_for(entry);
        findings.error(entry.line,
                       fmt::format("{} has no key {}{}", title_, in_quotes(entry.key), hint));
        std::erase_if(missing_, [&](auto key) { return hint.ends_with(in_quotes(key) + "?"); });
    }
    for (const std::string_view key : missing_)
        table_.error(fmt::format("{} needs the key {}", title_, in_quotes(key)));
}

/// TOML takes the part of a bare name after its dot for a key, and a key for the last header's.
std::string Keys::hint_for(const Node& unknown) const {
    const bool is_name = !unknown.key.empty() && unknown.key[0] >= 'A' && unknown.key[0] <= 'Z';
    std::string hint = nearest(unknown.key, known_);
    if (hint.empty() && is_name) return "; if it is part of a name with a dot, put that in quotes";
    for (const std::string_view key : {"import", "tags", "do", "expect"}) {
        if (unknown.key == key) return "; write it above the file's first [header]";
    }
    return hint;
}

const Node* Keys::find(std::string_view key) const {
    if (!table_) return nullptr;
    const auto found = std::ranges::find(table_.node_->items, key, &Node::key);
    return found != table_.node_->items.end() ? &*found : nullptr;
}

Field Keys::operator[](std::string_view key) {
    const Node* value = find(key);
    known_.push_back(key);
    table_.reading_->note(kind_, key, value != nullptr);
    return {value, *table_.reading_, key};
}

Field Keys::need(std::string_view key) {
    if (find(key) == nullptr) missing_.push_back(key);
    return (*this)[key];
}

std::optional<std::size_t> Keys::choose(std::span<const std::string_view> keys) {
    std::vector<std::string_view> present;
    for (const std::string_view key : keys) {
        table_.reading_->note(kind_, key, find(key) != nullptr);
        if (find(key) != nullptr) present.push_back(key);
    }
    is_understood_ = present.size() == 1;
    if (is_understood_) {
        title_ += " with " + in_quotes(present[0]);
        return std::ranges::find(keys, present[0]) - keys.begin();
    }
    if (!table_) return std::nullopt;
    std::string hint;
    for (const Node& entry : table_.node_->items) {
        if (hint.empty() && std::ranges::count(known_, entry.key) == 0) {
            if (const std::string near = nearest(entry.key, keys); !near.empty())
                hint = fmt::format("{} has no key {}{}", kind_, in_quotes(entry.key), near);
        }
    }
    if (hint.empty()) hint = fmt::format("{} needs one of {}", kind_, fmt::join(keys, ", "));
    table_.error(present.empty()
                     ? hint
                     : fmt::format("{} takes only one of {}", kind_, fmt::join(present, ", ")));
    return std::nullopt;
}

}  // namespace ft::detail::data
