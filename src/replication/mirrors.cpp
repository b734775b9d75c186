#include "replication/mirrors.hpp"

#include <algorithm>

#include "replication/censor.hpp"

namespace ft::detail {
namespace {

/// The first tick from `now` on that the class's update rate gives the actor. Turns are fixed: if
/// they counted from the last edit, their timing would tell of edits to hidden fields.
Tick next_turn(const ActorRecord& actor, Tick now) {
    const std::int64_t interval = actor.layout->update_interval;
    return now + (interval - (now.number + actor.index) % interval) % interval;
}

std::size_t blocks_needed(const Mirror& mirror) { return blocks_for(std::bit_width(mirror.hot)); }

}  // namespace

void Mirrors::capture_in_turn(Mirror& mirror) {
    const ActorRecord& actor = *mirror.actor;
    const Tick next = next_turn(actor, world_.tick);
    if ((actor.touched & 1) != 0 || (!actor.dormant && next <= world_.tick)) {
        capture(mirror);
    } else if (!actor.dormant && !std::exchange(mirror.capture_waits, true)) {
        waiting_.emplace(next, actor.index);
    }
}

Mirror* Mirrors::capture_next_waiting() {
    while (!waiting_.empty() && waiting_.top().first <= world_.tick) {
        Mirror& mirror = mirrors_[waiting_.top().second];
        waiting_.pop();
        if (!std::exchange(mirror.capture_waits, false) || mirror.actor->dormant) continue;
        capture(mirror);
        return &mirror;
    }
    return nullptr;
}

void Mirrors::note_news(Mirror& mirror, const Changes& changes) {
    news_.push_back({mirror.actor->index, changes});
    prefetch(&mirror.observers);
    if (changes.heat && blocks_needed(mirror) > mirror.history_blocks) fit_history(mirror);
}

/// Moves it to a place that is just long enough for the lanes that are hot.
void Mirrors::fit_history(Mirror& mirror) {
    const std::size_t blocks = blocks_needed(mirror);
    const MotionHistory::Place place = history_.allocate(*mirror.layout, blocks);
    if (mirror.history_blocks != 0)
        history_.copy(mirror.history, std::min<std::size_t>(blocks, mirror.history_blocks), place);
    release_history(mirror);
    mirror.history = place;
    mirror.history_blocks = static_cast<std::uint8_t>(blocks);
    const std::uint32_t index = mirror.actor->index;
    with_history_[index % cooling_groups].insert(index / cooling_groups);
}

void Mirrors::tell_observers() {
    cool_one_group();
    tell_news();
    with_restricted_.each([&](std::uint32_t index) { show_restricted(mirrors_[index]); });
}

void Mirrors::tell_news() {
    for (const News& news : news_) prefetch(mirrors_[news.actor].observers.data());
    for (auto& [actor, changes] : news_) {
        Mirror& mirror = mirrors_[actor];
        if (changes.repacked) {
            changes.large = fit_in_record(mirror);
            if (!mirror.restricted.empty()) with_restricted_.insert(actor);
            if ((changes.fields | changes.large) == 0) continue;
        }
        if (changes.fields != 0 && !mirror.observers.empty())
            prepare_record(mirror, *world_.catalog, scratch_);
        for (const Observer& observer : mirror.observers)
            viewers_[observer.viewer]->note_changes(observer.slot, mirror, changes);
    }
    news_.clear();
}

void Mirrors::show_restricted(Mirror& mirror) {
    const auto show_all = [&] {
        return std::ranges::all_of(mirror.restricted, [&](const RestrictedItems& list) {
            return show_restricted(mirror, list);
        });
    };
    if (!show_all()) {
        capture(mirror);
        tell_news();
        show_all();
    }
    for (RestrictedItems& list : mirror.restricted) list.changed = false;
    std::erase_if(mirror.restricted,
                  [](const RestrictedItems& list) { return list.items.empty(); });
    with_restricted_.set(mirror.actor->index, !mirror.restricted.empty());
}

/// Gives each observer the items that it may see. It stops, with false, rather than change them
/// while edits wait: the tests are of the actor as it is now, and the mirror's values may have been
/// meant for others.
bool Mirrors::show_restricted(Mirror& mirror, const RestrictedItems& list) {
    if (mirror.observers.empty()) return true;
    const FieldLayout& field = mirror.layout->fields[list.field];
    const ItemKeys present = restricted_keys(field, *mirror.actor);
    ItemKeys keys;
    for (const Observer& observer : mirror.observers) {
        Viewer& viewer = *viewers_[observer.viewer];
        const bool wanted =
            ((viewer.slot(observer.slot).sendable | mirror.large) & field_bit(list.field)) != 0;
        const PrivateLists* own = viewer.private_lists(observer.slot);
        keys.clear();
        for (const KeyedItem& item : wanted ? list.items : std::span<const KeyedItem>()) {
            const bool had = own != nullptr && own->shows(list.field, item.key);
            // The game is not asked about an item that it has removed or made public since.
            const bool visible = std::ranges::binary_search(present, item.key)
                                     ? field.info.item_visible(handle(*mirror.actor),
                                                               handle(viewer.player()), item.key)
                                     : had;
            if (visible != had && mirror.unread != 0) return false;
            if (visible) keys.push_back(item.key);
        }
        std::vector<KeyedItem> redacted;
        if (!keys.empty())
            redacted = redacted_items(field, *mirror.actor, viewer.player(), Precision::quantised);
        const bool as_before =
            own != nullptr ? own->redacts(list.field, redacted) : redacted.empty();
        if (!as_before && mirror.unread != 0) return false;
        viewer.show_items(observer.slot, list, keys, redacted);
    }
    return true;
}

void Mirrors::cool_one_group() {
    const Tick now = world_.tick;
    const std::uint32_t group = next_to_cool_++ % cooling_groups;
    with_history_[group].each([&](std::uint32_t place) {
        const std::uint32_t index = place * cooling_groups + group;
        Mirror& mirror = mirrors_[index];
        if (cool(mirror, now)) news_.push_back({index, {.heat = true}});
        if (blocks_needed(mirror) == mirror.history_blocks) return;
        // A client may still guess from versions that it had before a lane cooled.
        if (now - mirror.cooled_at < history_rows) return;
        if (mirror.hot == 0) return release_history(mirror);
        fit_history(mirror);
        news_.push_back({index, {.heat = true}});
    });
}

void Mirrors::release_history(Mirror& mirror) {
    if (mirror.history == MotionHistory::nowhere) return;
    history_.release(std::exchange(mirror.history, MotionHistory::nowhere),
                     std::exchange(mirror.history_blocks, 0));
    const std::uint32_t index = mirror.actor->index;
    with_history_[index % cooling_groups].erase(index / cooling_groups);
}

void Mirrors::remove(Mirror& mirror) {
    release_history(mirror);
    with_restricted_.erase(mirror.actor->index);
    mirror.actor = nullptr;
    mirror.capture_waits = false;
}

}  // namespace ft::detail
