#pragma once

#include <algorithm>
#include <vector>

#include "abilities/names.hpp"
#include "foretick/abilities/rules.hpp"

// Rules that have been checked, with a number for each name. The same rules give the same numbers
// on every machine.

namespace ft::detail::abilities {

/// The audiences that every game has. Those described in C++ follow.
namespace audience {
enum : Id { everyone, owner, group, instigator, instigator_group, nobody, first_custom };
}
inline constexpr std::size_t max_audiences = 128;

/// Rules of one kind. Numbers come from the network too, so one that is past the end is safe.
template <class Entry, class Numbering = NameTable>
struct Table {
    const Entry& operator[](std::uint32_t id) const {
        return id < entries.size() ? entries[id] : missing;
    }

    Numbering names;
    std::vector<Entry> entries;
    Entry missing{};
};

struct TagEntry {
    Id parent = no_id;
    Id last = 0;  ///< Its descendants follow it, up to this one.
    Id audience = audience::everyone;
    std::vector<Id> triggers;  ///< The abilities that name it in a trigger.
};

/// Attributes are numbered so that each comes after those that it depends on.
struct AttributeEntry {
    bool read_live = false;     ///< A lasting effect's magnitude may follow it.
    bool modified = false;      ///< A lasting effect's rule modifies it.
    double first = 0;           ///< Both base and current value, until something changes them.
    std::vector<Id> followers;  ///< Bounded by it, or derived from it.
    AttributeRule rule;
};

struct EffectEntry {
    bool varies = false;  ///< Its magnitudes are not all constants, so each instance keeps them.
    bool live = false;    ///< Some follow an attribute or code.
    bool reads_tags = false;  ///< A change of the target's tags may matter to it.
    EffectRule rule;
};

/// The effect that holds the modifiers of a grant.
inline constexpr Id grant_modifiers = 0;

struct Rulebook {
    Table<TagEntry> tags;
    Table<CurveRule, CurveNames> curves;
    Table<AttributeEntry> attributes;
    Table<EffectEntry> effects;
    Table<AbilityRule> abilities;
    Table<MontageRule> montages;
    NameTable inputs;  ///< The abilities come first, as in the next.
    NameTable cooldowns;
    NameTable audiences;
    std::vector<Id> derived_by_code;  ///< These may depend on any attribute.
    /// Each name of code that a rule uses, to be checked against what the game describes.
    Names magnitude_code, execution_code, ability_code, audience_code;

    /// Whether `tag` is `ancestor` or lies below it.
    [[nodiscard]] bool is_under(std::uint32_t tag, std::uint32_t ancestor) const {
        return tag >= ancestor && tag <= tags[ancestor].last;
    }
    [[nodiscard]] bool any_under(const Names& held, const Names& ancestors) const;

    /// `x` is what the magnitude's attribute, caller or code gives, or else the level.
    [[nodiscard]] double finish(const Magnitude& magnitude, double x) const {
        if (magnitude.curve) x = curves[magnitude.curve.id].at(x);
        if (magnitude.constant()) x = 0;
        x += magnitude.pre;
        if (magnitude.inverse) x = x == 0 ? 1 : 1 / x;
        return magnitude.coefficient * x + magnitude.post;
    }
};

/// The book is fit for use only if none of `diagnostics` is an error.
Rulebook compile(Rules rules, std::vector<Diagnostic>& diagnostics);

/// Whether `query` holds, given `holds(tag, exact)`.
template <class Holds>
bool satisfies(const TagQuery& query, const Holds& holds) {
    const auto held = [&](const Name& tag) { return holds(tag.id, query.exact); };
    const auto part = [&](const TagQuery& inner) { return satisfies(inner, holds); };
    return std::ranges::all_of(query.all, held) && std::ranges::none_of(query.none, held) &&
           (query.any.empty() || std::ranges::any_of(query.any, held)) &&
           std::ranges::all_of(query.all_of, part) && std::ranges::none_of(query.none_of, part) &&
           (query.any_of.empty() || std::ranges::any_of(query.any_of, part));
}

}  // namespace ft::detail::abilities
