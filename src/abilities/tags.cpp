#include "abilities/tags.hpp"

#include "abilities/audience.hpp"

namespace ft::detail::abilities {
namespace {

constexpr std::int64_t highest_count = 1'000'000;

/// Small for the usual holding, since it travels.
std::int64_t key_of(Id tag, const Holding& holding) {
    const ActorId id = holding.instigator;
    const std::uint64_t who = id ? Random(std::uint64_t{id.generation} << 32 | id.index).next() : 0;
    return static_cast<std::int64_t>(tag | (holding.loose ? 1U << 16 : 0U) |
                                     std::uint64_t{holding.audience} << 17 | who >> 32 << 24);
}

bool is_watched(const Operation& operation, Id tag) {
    return !operation.book.tags[tag].triggers.empty() ||
           std::ranges::any_of(operation.runtime.setup.after_tag,
                               [&](const auto& hook) { return hook.subject.id == tag; });
}

void note_change(Operation& operation, Id changed, std::int32_t by) {
    operation.tags_changed = operation.passives_due = true;
    for (Id tag = changed; tag != no_id && operation.real();
         tag = operation.book.tags[tag].parent) {
        if (!is_watched(operation, tag)) continue;
        const double after = count_of(operation.book, operation.state.tags, tag);
        operation.reactions.push_back({Reaction::Kind::tag, tag, after - by, after});
    }
}

}  // namespace

std::int32_t count_of(const Rulebook& book, const FlatMap<std::int64_t, HeldTag>& held,
                      std::uint32_t tag, bool exact) {
    std::int64_t count = 0;
    for (const auto& [key, each] : held) {
        if (exact ? tag_in(key) == tag : book.is_under(tag_in(key), tag)) count += each.count;
    }
    return static_cast<std::int32_t>(count);
}

bool holds_any(const Rulebook& book, const State& state, const Names& tags) {
    return std::ranges::any_of(
        tags, [&](const Name& tag) { return count_of(book, state.tags, tag.id) > 0; });
}

bool satisfies(const Rulebook& book, const State& state, const TagQuery& query) {
    return query.empty() || satisfies(query, [&](std::uint32_t tag, bool exact) {
               return count_of(book, state.tags, tag, exact) > 0;
           });
}

void change_tag(Operation& operation, Id tag, std::int32_t by, const Holding& holding) {
    const Id own_audience = operation.book.tags[tag].audience;
    if (!operation.authority && !is_predictable(operation, own_audience, holding.instigator))
        return;
    Holding kept = holding;
    if (!needs_instigator(own_audience) && !needs_instigator(holding.audience))
        kept.instigator = {};
    auto& tags = operation.state.tags;
    const std::int64_t key = key_of(tag, kept);
    const HeldTag* held = tags.find(key);
    const std::int32_t before = held != nullptr ? held->count : 0;
    const auto after = static_cast<std::int32_t>(
        std::clamp<std::int64_t>(std::int64_t{before} + by, 0, highest_count));
    if (after == before) return;
    if (before == 0 && !operation.has_room(tags.size(), max_held_tags, "tags")) return;
    tags[key] = {after, kept.instigator};
    if (after == 0) tags.erase(key);
    note_change(operation, tag, after - before);
}

void change_tags(Operation& operation, const Names& tags, std::int32_t by, const Holding& holding) {
    for (const Name& tag : tags) change_tag(operation, static_cast<Id>(tag.id), by, holding);
}

}  // namespace ft::detail::abilities
