#include "replication/viewer.hpp"

#include <algorithm>

namespace ft::detail {

namespace {

/// About what a first spawn of the world, or a hitch of half a second, leaves unanswered.
constexpr std::size_t usual_items_in_flight = 512;
constexpr std::size_t usual_slots = 256;

/// Slots are most of a viewer's memory, so many of them grow by less than a vector would. They go
/// through few sizes, so that what one viewer frees fits another.
constexpr std::size_t more_slots(std::size_t count) {
    constexpr std::size_t step = 64;
    return count + (count / 8 / step + 1) * step;
}

}  // namespace

Viewer::Viewer(ViewerIndex index, PlayerRecord& player, Outlet& outlet,
               std::vector<Mirror>& mirrors)
    : index_(index), player_(player), outlet_(outlet), mirrors_(mirrors) {
    // A viewer takes its usual memory at once, so it fits the hole that the last to leave has left,
    // and a full server's memory does not creep as its players wander. Unlike `reserve`, this
    // also writes to the pages.
    slots_.resize(usual_slots);
    slots_.clear();
    items_in_flight_.reserve(usual_items_in_flight);
}

Viewer::~Viewer() {
    for (Slot& slot : slots_) {
        if (slot.state == Slot::State::open) detach(slot);
    }
}

SlotIndex Viewer::take_slot() {
    if (vacant_.empty()) {
        vacant_.push_back(static_cast<SlotIndex>(slots_.size()));
        if (slots_.size() == slots_.capacity()) slots_.reserve(more_slots(slots_.size()));
        slots_.emplace_back();
    }
    const SlotIndex index = vacant_.back();
    vacant_.pop_back();
    const Tick before = now() - 1;
    slots_[index] = {.forced_at = before, .sent_at = before, .acked = before, .dirtied = before};
    mark_dirty(index);
    return index;
}

void Viewer::begin_loading(LevelVisit level) {
    // What is still awaited from the last time stays so.
    loading_ = {.level = level,
                .total = loading_.remaining,
                .remaining = loading_.remaining,
                .since = now()};
}

void Viewer::set_awaited(Slot& slot, bool awaited) {
    if (slot.awaited == awaited) return;
    slot.awaited = awaited;
    awaited ? ++loading_.remaining : --loading_.remaining;
    loading_.total = std::max(loading_.total, loading_.remaining);
}

SlotIndex Viewer::open(Mirror& mirror) {
    const SlotIndex index = take_slot();
    Slot& slot = slots_[index];
    slot.state = Slot::State::open;
    slot.actor = mirror.actor->index % max_actors;
    set_awaited(slot, loading_.since == now());
    mirror.observers.insert(
        std::ranges::lower_bound(mirror.observers, index_, {}, &Observer::viewer), {index_, index});
    return index;
}

bool Viewer::allow(SlotIndex index, FieldMask first, FieldMask later) {
    Slot& slot = slots_[index];
    const Mirror& mirror = mirrors_[slot.actor];
    const ClassLayout& layout = *mirror.layout;
    const bool was_member = slot.member;
    slot.member = mirror.actor->predictor == &player_;
    const FieldMask elsewhere = mirror.large | (slot.member ? layout.predicted : 0);
    // A spawn is whole even for a member, in case it arrives before the group does.
    const FieldMask given = slot.spawn_acked ? later : first | later;
    const FieldMask unsent = slot.spawn_acked ? elsewhere : mirror.large;
    const FieldMask sendable = given & ~unsent;
    if (sendable == slot.sendable && later == slot.allowed && was_member == slot.member)
        return false;

    // The last groups may have been lost, so all that they carried or reset is said again.
    const FieldMask handed_back = was_member && !slot.member ? layout.predicted & ~mirror.large : 0;
    const FieldMask gained = sendable & (~slot.sendable | handed_back);
    const FieldMask revealed = (slot.sent ? later : given) & ~slot.allowed;
    const FieldMask withdrawn =
        slot.sent ? (slot.allowed | handed_back) & ~later & layout.resetting : 0;
    slot.allowed = later;
    slot.sendable = sendable;
    slot.movable = layout.moving_lanes_of(later & ~elsewhere);
    slot.forced &= sendable | layout.resetting;
    if (const FieldMask forced = slot.sent ? gained | (withdrawn & ~unsent) : 0; forced != 0) {
        slot.forced |= forced;
        slot.forced_at = now();
        mark_dirty(index);
    }
    if (was_member != slot.member) mark_dirty(index);
    const FieldMask needed =
        slot.sent ? revealed | withdrawn : revealed & mirror.changed_since(never);
    queue_large_fields(index, needed & mirror.large, slot.sent ? 0 : first & ~later);
    // A list that is shown again goes whole, or its changes would tell of what was hidden.
    each_bit(needed & mirror.large,
             [&](std::uint32_t field) { large_[index].sent_at.erase(field); });
    update_hot(index);
    return (gained | revealed) != 0;
}

void Viewer::take_news() {
    for (const auto& [index, fields] : news_) {
        const Slot& slot = slots_[index];
        if (slot.state == Slot::State::open && (fields & slot.sendable & slot.allowed) != 0)
            mark_dirty(index);
    }
    news_.clear();
}

void Viewer::apply_changes(SlotIndex index, const Changes& changes) {
    Slot& slot = slots_[index];
    const Mirror& mirror = mirrors_[slot.actor];
    if (mirror.large != 0) {
        // A field that has just become large may have had changes on their way in records.
        const FieldMask moved = changes.large & (slot.allowed | slot.sendable);
        const FieldMask large = (changes.fields & mirror.large & slot.allowed) | moved;
        queue_large_fields(index, large, slot.sendable & ~slot.allowed);
        slot.sendable &= ~mirror.large;
    }
    if ((changes.fields & slot.sendable & slot.allowed) != 0) mark_dirty(index);
    if (!changes.heat) return;
    update_hot(index);
    // The history may have moved, even if the hot lanes that this viewer gets are the same.
    if (slot.streamed && slot.settled()) ledger_.make_plain(index, mirror);
}

void Viewer::show_items(SlotIndex index, const RestrictedItems& list, const ItemKeys& keys,
                        const std::vector<KeyedItem>& redacted) {
    if (keys.empty() && !private_.contains(index)) return;
    const Format& format = mirrors_[slots_[index].actor].layout->fields[list.field].format();
    if (private_[index].show(format, list, keys, redacted, now()))
        apply_changes(index, {.fields = field_bit(list.field)});
}

const PrivateLists* Viewer::private_lists(SlotIndex index) const {
    const auto lists = private_.find(index);
    return lists != private_.end() ? &lists->second : nullptr;
}

void Viewer::update_hot(SlotIndex index) {
    Slot& slot = slots_[index];
    const LaneMask hot = mirrors_[slot.actor].hot & slot.movable;
    if (std::exchange(slot.hot, hot) == hot) return;
    slot.announce_hot = true;
    slot.forced_at = now();
    mark_dirty(index);
}

void Viewer::mark_dirty(SlotIndex index) {
    Slot& slot = slots_[index];
    if (!slot.streamed && !dirty_.contains(index)) slot.waiting_since = now() - 1;
    if (slot.streamed && slot.settled()) ledger_.make_patched(index);
    slot.dirtied = now();
    dirty_.insert(index);
}

inline RecordHead Viewer::head_for(SlotIndex index, LaneMask streamed) const {
    const Slot& slot = slots_[index];
    const Mirror& mirror = mirrors_[slot.actor];
    RecordHead head{.member = slot.member};
    if (receipts_.any(index)) head.receipts = receipts_.of(index);
    if (!slot.spawn_acked) {
        head.spawn = mirror.layout;
        head.id = mirror.actor->id;
    }
    if (slot.announce_hot) head.hot = slot.hot;
    head.reset = slot.forced & ~(slot.allowed | slot.sendable);
    const Tick since = slot.spawn_acked ? slot.acked : never;
    head.fields = mirror.changed_since(since, streamed) | slot.forced;
    head.private_lists = private_lists(index);
    if (head.private_lists != nullptr) head.fields |= head.private_lists->changed_since(since);
    head.fields &= slot.sendable;
    return head;
}

void Viewer::write_record(const RecordHead& head, const Slot& slot, BitWriter& out) const {
    const Mirror& mirror = mirrors_[slot.actor];
    const bool whole = !slot.spawn_acked || (slot.forced & mirror.layout->packed) != 0;
    detail::write_record(head, *player_.world->catalog, &mirror, whole ? never : slot.acked, now(),
                         out);
}

void Viewer::write_record(SlotIndex index, LaneMask streamed, BitWriter& out) const {
    const Slot& slot = slots_[index];
    const Mirror& mirror = mirrors_[slot.actor];
    const Mirror::ColdChange& change = mirror.cold_change;
    const bool ordinary = slot.spawn_acked && !slot.member && !slot.announce_hot &&
                          slot.forced == 0 && !receipts_.any(index) && !private_.contains(index);
    if (ordinary && change.record_bits != 0 &&
        (mirror.changed_since(slot.acked, streamed) & slot.sendable) == change.fields)
        return out.write(change.record, change.record_bits);
    write_record(head_for(index, streamed), slot, out);
}

void Viewer::detach(Slot& slot) {
    std::vector<Observer>& observers = mirrors_[slot.actor].observers;
    observers.erase(std::ranges::lower_bound(observers, index_, {}, &Observer::viewer));
    set_awaited(slot, false);
}

void Viewer::close(SlotIndex index, Ending ending) {
    Slot& slot = slots_[index];
    end_large_fields(index, ending);
    const auto calls = calls_.extract(index);
    const bool call_waits = calls && (calls.mapped().last > slot.acked || slot.forced != 0);
    RecordHead head{.has_state = false};
    // The client has a level's actor even if the spawn never arrived, so the ending must name it.
    const ActorRecord& actor = *mirrors_[slot.actor].actor;
    if (actor.placement && !actor.alive() && !slot.spawn_acked)
        head = {.spawn = actor.layout, .id = actor.id};
    if (ending == Ending::torn_off || (call_waits && ending != Ending::concealed))
        head = head_for(index, 0);
    receipts_.forget(index);
    parts_.drop(index);
    detach(slot);
    if (!slot.sent && !head.has_state) {
        vacate(index);
        return;
    }
    head.ending = ending;
    head.hot.reset();
    if (ending != Ending::concealed)
        head.calls = std::max(calls_on_departed_, calls ? calls.mapped().reliable_before : 0);
    if (ending == Ending::out_of_relevancy) calls_on_departed_ = head.calls;
    write_record(head, slot, new_ending(index, *actor.layout));
    private_.erase(index);
    slot.state = Slot::State::closing;
    slot.hot = 0;
    slot.concealed = ending == Ending::concealed;
    mark_dirty(index);
}

void Viewer::bury(const ClassLayout& layout, ActorId id) {
    const SlotIndex index = take_slot();
    slots_[index].state = Slot::State::closing;
    set_awaited(slots_[index], loading_.since == now());
    const RecordHead head{
        .ending = Ending::destroyed, .calls = calls_on_departed_, .spawn = &layout, .id = id};
    detail::write_record(head, *player_.world->catalog, nullptr, never, now(),
                         new_ending(index, layout));
}

BitWriter& Viewer::new_ending(SlotIndex index, const ClassLayout& layout) {
    LastRecord& ending = endings_[index];
    ending.layout = &layout;
    ending.bits.clear();
    return ending.bits;
}

void Viewer::vacate(SlotIndex index) {
    set_awaited(slots_[index], false);
    slots_[index].state = Slot::State::vacant;
    dirty_.erase(index);
    parts_.drop(index);
    endings_.erase(index);
    private_.erase(index);
    vacant_.push_back(index);
}

void Viewer::prefetch_packets() const {
    prefetch_items(ledger_.entries());
    prefetch_items(ledger_.versions());
    prefetch_items(news_);
    prefetch(&outlet_);
}

std::size_t Viewer::memory() const {
    constexpr std::size_t map_node = 48;
    std::size_t bytes = sizeof *this + slots_.capacity() * sizeof(Slot) +
                        vacant_.capacity() * sizeof(SlotIndex) + dirty_.memory() +
                        ledger_.memory() + group_.memory() + receipts_.memory() + parts_.memory() +
                        calls_.size() * (map_node + sizeof(Calls)) +
                        large_.size() * (map_node + sizeof(LargeFields));
    bytes += in_flight_.memory() + items_in_flight_.memory();
    for (const auto& [index, lists] : private_) bytes += map_node + lists.memory();
    for (const auto& [index, ending] : endings_) bytes += ending.bits.memory();
    bytes +=
        endings_.allocated() * (map_node + sizeof(LastRecord)) + news_.capacity() * sizeof(News);
    return bytes;
}

}  // namespace ft::detail
