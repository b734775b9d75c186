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
    const auto [place, is_new] = lists_.try_emplace({actor.id, field});
    List& list = place->second;
    if (is_new) list = {lists_so_far_++, &actor.layout->fields[field].format()};
    list.added_at = actor.world->tick;
    list.items.update(*list.format, items, list.added_at);
    list.whole = whole;
    return {list.serial, items.size()};
}

std::optional<GroupListSender::Added> GroupListSender::add_again(const ActorRecord& actor,
                                                                 std::uint32_t field) {
    const auto place = lists_.find({actor.id, field});
    if (place == lists_.end() || !place->second.whole) return std::nullopt;
    place->second.added_at = actor.world->tick;
    return Added{place->second.serial, place->second.items.size()};
}

void GroupListSender::remove(const ActorRecord& actor) {
    std::erase_if(lists_, [&](const auto& entry) { return entry.first.first == actor.id; });
}

Tick GroupListSender::finish(Tick now) {
    std::erase_if(lists_, [&](const auto& entry) { return entry.second.added_at != now; });
    Tick last_change = never;
    for (const auto& [key, list] : lists_)
        last_change = std::max(last_change, list.items.changed_at());
    return last_change;
}

void GroupListSender::write(Tick since, BitWriter& out) const {
    for (const auto& [key, list] : lists_) {
        if (list.items.changed_at() <= since) continue;
        out.write_flag(true);
        out.write_number(list.serial, list_serial_order);
        list.items.write(*list.format, since, nullptr, out);
    }
    out.write_flag(false);
}

std::size_t GroupListSender::memory() const {
    std::size_t bytes = 0;
    for (const auto& entry : lists_) bytes += sizeof entry + entry.second.items.memory();
    return bytes;
}

bool GroupListReceiver::apply(BitReader& in) {
    PackedUpdate update;
    std::size_t updated = 0;
    while (in.read_flag()) {
        List& list = lists_[in.read_below(std::uint64_t{1} << 32, list_serial_order)];
        read_packed_update(update, in);
        if (!in.ok() || !apply_list_update(update, list.items)) return false;
        // Each costs as much as its whole list, and all are of one group.
        updated += list.items.size();
        if (updated > max_group_bytes) return false;
    }
    std::size_t kept = 0;
    for (const auto& entry : lists_) kept += sizeof entry + entry.second.items.size();
    return in.ok() && kept <= max_kept_bytes;
}

bool GroupListReceiver::read(std::uint32_t serial, const Format& format, void* value) {
    const auto list = lists_.find(serial);
    if (list == lists_.end() || std::exchange(list->second.read, true)) return false;
    BitReader in(list->second.items);
    read_value(format, value, in, Precision::exact);
    return in.ok();
}

void GroupListReceiver::forget_unread() {
    std::erase_if(lists_, [](const auto& entry) { return !entry.second.read; });
    for (auto& [serial, list] : lists_) list.read = false;
}

}  // namespace ft::detail
