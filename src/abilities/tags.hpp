#pragma once

#include "abilities/operation.hpp"

namespace ft::detail::abilities {

/// How a tag is held. Holdings that are alike share one count.
struct Holding {
    Id audience = audience::everyone;  ///< Of what grants it. The tag's own applies too.
    ActorId instigator;
    bool loose = false;
};

inline Id tag_in(std::int64_t key) { return static_cast<Id>(key & no_id); }
inline Id audience_in(std::int64_t key) {
    return static_cast<Id>((static_cast<std::uint64_t>(key) >> 17) % max_audiences);
}

std::int32_t count_of(const Rulebook& book, const FlatMap<std::int64_t, HeldTag>& held,
                      std::uint32_t tag, bool exact = false);
bool holds_any(const Rulebook& book, const State& state, const Names& tags);
bool satisfies(const Rulebook& book, const State& state, const TagQuery& query);

/// A count stops at zero.
void change_tag(Operation& operation, Id tag, std::int32_t by, const Holding& holding = {});
void change_tags(Operation& operation, const Names& tags, std::int32_t by,
                 const Holding& holding = {});

}  // namespace ft::detail::abilities
