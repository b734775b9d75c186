#include "replication/restricted_items.hpp"

#include <algorithm>

namespace ft::detail {
namespace {

ItemKeys keys_where(const FieldLayout& field, const Value& state, const auto& wanted) {
    ItemKeys keys;
    const auto visit = [&](std::int64_t key, const void* /*item*/) {
        if (wanted(key)) keys.push_back(key);
    };
    field.format().container.each(state.at(field.offset), std::cref(visit));
    std::ranges::sort(keys);
    return keys;
}

}  // namespace

ItemKeys keys_in(const FieldLayout& field, const Value& state) {
    return keys_where(field, state, [](std::int64_t /*key*/) { return true; });
}

ItemKeys restricted_keys(const FieldLayout& field, ActorRecord& actor) {
    if (!field.info.item_restricted) return {};
    return keys_where(field, actor.block, [&](std::int64_t key) {
        return field.info.item_restricted(handle(actor), key);
    });
}

ItemKeys denied_keys(const FieldLayout& field, ActorRecord& actor, PlayerRecord& viewer) {
    ItemKeys keys = restricted_keys(field, actor);
    std::erase_if(keys, [&](std::int64_t key) {
        return field.info.item_visible(handle(actor), handle(viewer), key);
    });
    return keys;
}

std::vector<KeyedItem> take_items(const ItemKeys& keys, BitWriter& list) {
    std::vector<KeyedItem> taken;
    if (keys.empty()) return taken;
    std::vector<KeyedItem> kept;
    BitReader in(list.bytes());
    for (KeyedItem& item : read_items(in, max_value_bytes))
        (std::ranges::binary_search(keys, item.key) ? taken : kept).push_back(std::move(item));
    list.clear();
    write_items(kept, list);
    return taken;
}

void erase_items(const ItemKeys& keys, const FieldLayout& field, Value& state) {
    if (keys.empty()) return;
    BitWriter list;
    write_value(field.format(), state.at(field.offset), list, Precision::exact);
    take_items(keys, list);
    BitReader in(list.bytes());
    read_value(field.format(), state.at(field.offset), in, Precision::exact);
}

}  // namespace ft::detail
