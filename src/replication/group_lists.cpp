#include "replication/group_lists.hpp"

#include <algorithm>

#include "replication/group.hpp"

namespace ft::detail {
namespace {

/// Far more than a group holds, since lists that have left it stay until it is next read.
constexpr std::size_t max_kept_bytes = std::size_t{16} << 20;

}  // namespace

GroupListSender::Added GroupListSender::add(const ActorRecord& actor, std::uint32_t field,
                                            Bytes items, bool whole) {
    const Key key{actor.id, field};
    auto place = std::ranges::lower_bound(lists_, key, {}, &List::key);
    if (place == lists_.end() || place->key != key)
        place = lists_.insert(place, {key, lists_so_far_++, &actor.layout->fields[field].format()});
    List& list = *place;
    list.added_at = actor.world->tick;
    list.items.update(*list.format, items, list.added_at);
    list.whole = whole;
    return {list.serial, items.size()};
}

std::optional<GroupListSender::Added> GroupListSender::add_again(const ActorRecord& actor,
                                                                 std::uint32_t field) {
    const Key key{actor.id, field};
    const auto list = std::ranges::lower_bound(lists_, key, {}, &List::key);
    if (list == lists_.end() || list->key != key || !list->whole) return std::nullopt;
    list->added_at = actor.world->tick;
    return Added{list->serial, list->items.size()};
}

void GroupListSender::remove(const ActorRecord& actor) {
    std::erase_if(lists_, [&](const List& list) { return list.key.first == actor.id; });
}

Tick GroupListSender::finish(Tick now) {
    std::erase_if(lists_, [&](const List& list) { return list.added_at != now; });
    Tick last_change = never;
    for (const List& list : lists_) last_change = std::max(last_change, list.items.changed_at());
    return last_change;
}

void GroupListSender::write(Tick since, BitWriter& out) const {
    for (const List& list : lists_) {
        if (list.items.changed_at() <= since) continue;
        out.write_flag(true);
        out.write_number(list.serial, list_serial_order);
        list.items.write(*list.format, since, nullptr, out);
    }
    out.write_flag(false);
}

std::size_t GroupListSender::memory() const {
    std::size_t bytes = lists_.capacity() * sizeof(List);
    for (const List& list : lists_) bytes += list.items.memory();
    return bytes;
}

bool GroupListReceiver::apply(BitReader& in) {
    std::size_t updated = 0;
    while (in.read_flag()) {
        List& list = lists_[in.read_below(std::uint64_t{1} << 32, list_serial_order)];
        list.version = ++versions_so_far_;
        read_packed_update(update_, in);
        if (!in.ok() || !apply_list_update(update_, list.items, scratch_)) return false;
        // Each costs as much as its whole list, and all are of one group.
        updated += list.items.size();
        if (updated > max_group_bytes) return false;
    }
    std::size_t kept = 0;
    for (const auto& entry : lists_) kept += sizeof entry + entry.second.items.size();
    return in.ok() && kept <= max_kept_bytes;
}

bool GroupListReceiver::read(std::uint32_t serial, const Format& format, void* value,
                             std::uint64_t& version) {
    const auto list = lists_.find(serial);
    if (list == lists_.end() || std::exchange(list->second.read, true)) return false;
    if (std::exchange(version, list->second.version) == list->second.version) return true;
    BitReader in(list->second.items);
    read_value(format, value, in, Precision::exact);
    return in.ok();
}

void GroupListReceiver::forget_unread() {
    std::erase_if(lists_, [](const auto& entry) { return !entry.second.read; });
    for (auto& [serial, list] : lists_) list.read = false;
}

}  // namespace ft::detail
