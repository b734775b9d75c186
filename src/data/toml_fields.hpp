#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/source_file.hpp"
#include "data/toml_tree.hpp"

// Reads a tree's values. One of the wrong kind is reported and then counts as absent, so a reader
// needs no error handling of its own.

namespace ft::detail::data {

/// Each key and word that was looked for, and whether any file had it. The tests hold the
/// scenarios and the manual to it.
using Vocabulary = std::map<std::string, bool>;

struct Reading {
    SourceFile& file;
    Vocabulary* vocabulary = nullptr;

    void note(std::string_view scope, std::string_view word, bool is_used) const;
};

/// A value, or a key that is absent.
class Field {
public:
    Field(const Node* node, const Reading& reading, std::string_view key)
        : node_(node), reading_(&reading), key_(key) {}

    explicit operator bool() const { return node_ != nullptr; }
    [[nodiscard]] bool is(Node::Kind kind) const { return node_ != nullptr && node_->kind == kind; }
    [[nodiscard]] bool is_number() const { return is(Node::Kind::integer) || is(Node::Kind::real); }
    [[nodiscard]] bool is_word(std::string_view word) const;
    [[nodiscard]] Where where() const;
    /// Of an entry.
    [[nodiscard]] Name key() const { return {std::string(key_), where()}; }

    void error(std::string message) const;
    void warning(std::string message) const;
    /// Reports that it "must be `what`", unless it is absent.
    void must_be(std::string_view what) const;

    /// For a key that only has to be there.
    void must_be_true() const;

    [[nodiscard]] std::optional<bool> flag() const;
    /// Finite.
    [[nodiscard]] std::optional<double> number() const;
    [[nodiscard]] std::optional<double> number(double low, double high) const;
    [[nodiscard]] std::optional<std::int64_t> integer(std::int64_t low, std::int64_t high) const;
    /// Empty if there is none.
    [[nodiscard]] Name name() const;
    /// The place of its text among `words`.
    [[nodiscard]] std::optional<std::size_t> choice(std::span<const std::string_view> words) const;

    /// Of a list. Any other value is a list of one.
    [[nodiscard]] std::vector<Field> items() const;
    /// Of a table whose keys are names.
    [[nodiscard]] std::vector<Field> entries() const;

    // Each of these leaves its target alone if there is no good value.

    void into(bool& target) const { target = flag().value_or(target); }
    void into(double& target) const { target = number().value_or(target); }
    void into(std::int32_t& target) const;
    void into(Name& target) const;
    void into(Names& target) const;
    /// The words are in the order of the target's values.
    template <class Choice>
    void into(Choice& target, std::initializer_list<std::string_view> words) const {
        if (const auto index = choice(words)) target = static_cast<Choice>(*index);
    }

private:
    friend class Keys;

    [[nodiscard]] std::string shown() const;

    const Node* node_;
    const Reading* reading_;
    std::string_view key_;  // For an item, its list's.
};

/// A table with fixed keys. In the end it reports those that nobody asked for.
class Keys {
public:
    /// `kind` is for messages, as in "an effect".
    Keys(const Field& table, std::string_view kind);
    Keys(const Keys&) = delete;
    Keys& operator=(const Keys&) = delete;
    ~Keys();

    Field operator[](std::string_view key);
    /// It is an error if this one is absent.
    Field need(std::string_view key);

    /// The row whose `key` the table has. It must have exactly one of them, which then says what
    /// other keys it takes.
    template <class Rows>
    const Rows::value_type* one_of(const Rows& rows) {
        std::vector<std::string_view> keys;
        keys.reserve(rows.size());
        for (const auto& row : rows) keys.push_back(row.key);
        const std::optional<std::size_t> index = choose(keys);
        return index ? &rows[*index] : nullptr;
    }

private:
    std::optional<std::size_t> choose(std::span<const std::string_view> keys);
    [[nodiscard]] const Node* find(std::string_view key) const;
    [[nodiscard]] std::string hint_for(const Node& unknown) const;

    Field table_;
    std::string_view kind_;
    std::string title_;  // Its kind, with what `one_of` has found.
    std::vector<std::string_view> known_;
    std::vector<std::string_view> missing_;
    bool is_understood_ = true;
};

}  // namespace ft::detail::data
