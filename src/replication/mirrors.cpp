#include "replication/mirrors.hpp"

#include <algorithm>

namespace ft::detail {
namespace {

constexpr std::int64_t cooling_check_interval = 16;

/// The first tick from `now` on that the class's update rate gives the actor. Turns are fixed: if
/// they counted from the last edit, their timing would tell of edits to hidden fields.
Tick next_turn(const ActorRecord& actor, Tick now) {
    const std::int64_t interval = actor.layout->update_interval;
    if (interval == 1) return now;
    return now + (interval - (now.number + actor.index) % interval) % interval;
}

}  // namespace

Mirror& Mirrors::note_edits(ActorRecord& actor) {
    Mirror& mirror = mirrors_[actor.index];
    if (mirror.actor == nullptr) quantising_.begin(mirror, actor);
    mirror.unread |= actor.touched;

    const Tick next = next_turn(actor, world_.tick);
    if ((actor.touched & 1) != 0 || (!actor.dormant && next <= world_.tick)) {
        hurry(mirror);
    } else if (!actor.dormant && !std::exchange(mirror.capture_waits, true)) {
        waiting_.insert({next, actor.index});
    }
    return mirror;
}

void Mirrors::hurry(Mirror& mirror) {
    if (mirror.unread != 0 && !std::exchange(mirror.capture_due, true))
        due_.push_back(mirror.actor->index);
}

bool Mirrors::capture_early(Mirror& mirror) {
    return mirror.capture_due &&
           (quantising_.capture(mirror, world_.tick).fields != 0 || !mirror.restricted.empty());
}

void Mirrors::capture() {
    while (!waiting_.empty() && waiting_.begin()->first <= world_.tick) {
        Mirror& mirror = mirrors_[waiting_.extract(waiting_.begin()).value().second];
        if (std::exchange(mirror.capture_waits, false) && !mirror.actor->dormant) hurry(mirror);
    }
    for (const std::uint32_t index : due_) capture(mirrors_[index]);
    due_.clear();
    with_restricted_.each([&](std::uint32_t index) { show_restricted(mirrors_[index]); });
    ++captures_;
    record_history();
}

void Mirrors::capture(Mirror& mirror) {
    mirror.capture_due = false;
    if (mirror.actor->header().remote_role == Role::none) return;
    const Changes changes = quantising_.capture(mirror, world_.tick);
    if (!mirror.restricted.empty()) with_restricted_.insert(mirror.actor->index);
    if ((changes.fields | changes.large) == 0) return;
    if (mirror.hot != 0 && mirror.history == MotionHistory::nowhere) {
        mirror.history = history_.allocate(*mirror.layout);
        with_history_.insert(mirror.actor->index);
    }
    tell_observers(mirror, changes);
}

void Mirrors::tell_observers(const Mirror& mirror, const Changes& changes) {
    for (const Observer& observer : mirror.observers)
        viewers_[observer.viewer]->note_changes(observer.slot, changes);
}

void Mirrors::show_restricted(Mirror& mirror) {
    const auto show_all = [&] {
        return std::ranges::all_of(mirror.restricted, [&](const RestrictedItems& list) {
            return show_restricted(mirror, list);
        });
    };
    if (!show_all()) {
        capture(mirror);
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
        viewer.show_items(observer.slot, list, keys);
    }
    return true;
}

void Mirrors::record_history() {
    const Tick now = world_.tick;
    with_history_.each([&](std::uint32_t index) {
        Mirror& mirror = mirrors_[index];
        history_.record(mirror.history,
                        std::span(mirror.lanes).first(mirror.layout->spare_bits.size()), now);
        if ((captures_ + index) % cooling_check_interval != 0) return;
        if (cool(mirror, now)) tell_observers(mirror, {.heat = true});
        // A client may still guess from versions that it had before the actor cooled.
        if (mirror.hot == 0 && now - mirror.cooled_at >= history_rows) release_history(mirror);
    });
}

void Mirrors::release_history(Mirror& mirror) {
    if (mirror.history == MotionHistory::nowhere) return;
    history_.release(*mirror.layout, std::exchange(mirror.history, MotionHistory::nowhere));
    with_history_.erase(mirror.actor->index);
}

void Mirrors::remove(Mirror& mirror) {
    release_history(mirror);
    with_restricted_.erase(mirror.actor->index);
    mirror.actor = nullptr;
    mirror.capture_waits = false;
}

}  // namespace ft::detail
