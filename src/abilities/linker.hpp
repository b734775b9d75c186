#pragma once

#include <string>
#include <vector>

#include "abilities/rulebook.hpp"

namespace ft::detail::abilities {

/// Gives names their numbers, and collects what is wrong. It serves a rulebook that is being made,
/// and the magnitudes, modifiers and queries that a game builds in play.
class Linker {
public:
    Linker(const Rulebook& book, std::vector<Diagnostic>& diagnostics)
        : book_(book), diagnostics_(diagnostics) {}

    /// Says which rule the following messages are about.
    void enter(std::string_view kind, const Name& rule);
    /// A message without a place of its own takes the rule's.
    void error(const Where& where, const std::string& message);
    void warning(const Where& where, const std::string& message);
    void require(bool holds, const char* message, const Where& where = {});
    /// False for one that is empty, too long, or holds a control character.
    bool check_spelling(const Name& name, std::string_view kind);

    /// An unknown name gets `no_id`.
    template <class Number>
    bool link(Name& name, const BasicNameTable<Number>& table, std::string_view kind);
    void link(Names& names, const NameTable& table, std::string_view kind);
    void link_tags(Names& tags) { link(tags, book_.tags.names, "tag"); }
    void link_effects(Names& effects) { link(effects, book_.effects.names, "effect"); }
    void link(TagQuery& query, std::size_t depth = 1);
    void link(Magnitude& magnitude, bool may_be_infinite = false);
    void link(std::optional<Magnitude>& magnitude, bool may_be_infinite = false);
    void link(Modifier& modifier);
    /// For a name that is known by its hash alone: a caller's value, a marker.
    void link_free(Name& name, std::string_view kind);
    void limit(std::size_t items, std::string_view what);

    Names code_used;  ///< By magnitudes.

private:
    const Rulebook& book_;
    std::vector<Diagnostic>& diagnostics_;
    std::string subject_;
    Where where_;
};

}  // namespace ft::detail::abilities
