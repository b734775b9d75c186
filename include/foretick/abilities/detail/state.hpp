#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "foretick/abilities/data.hpp"

// What the component `Abilities` holds. It is all plain values, so a copy is a rollback. What is
// large and seldom changes is shared between copies, and never changed in place.

namespace ft::detail::abilities {

/// A map in one sorted vector, so that copying one over another allocates nothing.
template <class Key, class Item>
class FlatMap {
public:
    using key_type = Key;
    using mapped_type = Item;
    using value_type = std::pair<Key, Item>;

    [[nodiscard]] auto begin() const { return items_.begin(); }
    [[nodiscard]] auto end() const { return items_.end(); }
    [[nodiscard]] auto begin() { return items_.begin(); }
    [[nodiscard]] auto end() { return items_.end(); }
    [[nodiscard]] std::size_t size() const { return items_.size(); }
    [[nodiscard]] bool empty() const { return items_.empty(); }
    void clear() { items_.clear(); }

    [[nodiscard]] const Item* find(Key key) const { return find_in(*this, key); }
    [[nodiscard]] Item* find(Key key) { return find_in(*this, key); }

    Item& operator[](Key key) {
        const auto place = lower_bound(items_, key);
        const bool there = place != items_.end() && place->first == key;
        return there ? place->second : items_.emplace(place, key, Item{})->second;
    }

    void erase(Key key) {
        erase_if([key](const value_type& entry) { return entry.first == key; });
    }
    template <class Test>
    std::size_t erase_if(Test test) {
        return std::erase_if(items_, test);
    }

private:
    static auto lower_bound(auto& items, Key key) {
        return std::lower_bound(items.begin(), items.end(), key,
                                [](const value_type& entry, Key k) { return entry.first < k; });
    }
    static auto* find_in(auto& self, Key key) {
        const auto place = lower_bound(self.items_, key);
        return place != self.items_.end() && place->first == key ? &place->second : nullptr;
    }

    std::vector<value_type> items_;
};

/// The number of a tag, an attribute or any other rule.
using Id = std::uint16_t;
inline constexpr Id no_id = 0xffff;

/// Later than any tick that a game reaches.
inline constexpr Tick no_tick{std::int64_t{1} << 60};

struct AttributeState {
    double base = 0;
    double current = 0;
};

/// How often a tag is held in one way. The key says which tag, and who may see it.
struct HeldTag {
    std::int32_t count = 0;
    ActorId instigator;  ///< Only if that decides who may see it.
};

struct EffectDetails;

struct EffectState {
    Id rule = 0;
    bool on = false;
    std::int32_t stacks = 1;
    std::uint32_t order = 0;  ///< Higher is newer.
    std::uint32_t turns = 0;  ///< Its expiries, and its periods before `first_period`.
    std::int32_t period = 0;  ///< In ticks, like the duration.
    std::int32_t duration = 0;
    Tick end = no_tick;
    Tick first_period = no_tick;
    double level = 1;
    ActorId instigator;
    std::shared_ptr<const EffectDetails> details;
};

struct GrantState {
    Id rule = 0;
    Id input = 0;
    bool owed = false;  ///< A passive that has yet to run to its end.
    double level = 1;
    Tick last_end{-no_tick.number};  ///< Of its runs. It stays on the server.
    EffectHandle granted_by = EffectHandle::none;
    EffectHandle modifiers = EffectHandle::none;
    std::shared_ptr<const EffectDetails> details;
};

struct CooldownState {
    Tick full;                ///< When all charges are back.
    std::int32_t length = 0;  ///< Of one charge, in ticks.
};

/// One of the things that a running ability is waiting for.
struct WaitState {
    std::uint8_t kind = 0;
    std::uint16_t step = 0;
    std::uint32_t subject = 0;
    double threshold = 0;
};

inline constexpr std::size_t max_waits = 6;

struct RunDetails;

struct RunState {
    Id rule = 0;
    GrantHandle grant = GrantHandle::none;
    PredictionKey key;
    std::uint32_t order = 0;
    std::uint32_t steps_run = 0;
    std::uint32_t repeats = 0;
    std::uint16_t step = 0;   ///< The last that ran.
    Id sustained_by = no_id;  ///< A tag without which it is cancelled.
    double level = 1;
    Tick began;
    Tick clock;          ///< The tick that its last step belonged to.
    Tick due = no_tick;  ///< When its wait for time is over.
    bool held = true;
    bool cooled = false;
    bool aimed = false;  ///< It has target data that no wait has taken.
    std::uint8_t wait_count = 0;
    std::array<WaitState, max_waits> waits{};
    std::shared_ptr<const RunDetails> details;
};

struct CueState {
    Id tag = 0;
    Id audience = 0;
    std::uint32_t keeper = 0;  ///< The handle of the effect or run that it ends with.
    std::shared_ptr<const CueData> data;
};

struct MontageState {
    std::uint32_t serial = 0;  ///< Tells one playing from the next. Zero is none.
    Id rule = 0;
    std::uint8_t next_marker = 0;
    RunHandle run = RunHandle::none;
    Tick since;
    double position = 0;  ///< At `since`.
    double rate = 1;
    double length = 0;
};

/// What an actor shows to all who see it.
struct Stage {
    FlatMap<std::uint32_t, CueState> cues;
    MontageState montage;
};

struct State : Stage {
    FlatMap<Id, AttributeState> attributes;  ///< Those that differ from their first values.
    FlatMap<std::int64_t, HeldTag> tags;
    FlatMap<EffectHandle, EffectState> effects;
    FlatMap<GrantHandle, GrantState> grants;
    FlatMap<RunHandle, RunState> runs;
    FlatMap<Id, CooldownState> cooldowns;
    FlatMap<std::uint32_t, std::uint32_t> rolls;  ///< How often each rule has rolled.
    std::uint32_t seed = 0;
    ActorId avatar;
    Tick alarm = no_tick;  ///< When the server will next look at it.
    Tick last_alarm;       ///< The furthest that it has been set for.
};

}  // namespace ft::detail::abilities
