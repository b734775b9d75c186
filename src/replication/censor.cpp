#include "replication/censor.hpp"

namespace ft::detail {

std::vector<KeyedItem> redacted_items(const FieldLayout& field, ActorRecord& actor,
                                      PlayerRecord& viewer, Precision precision) {
    std::vector<KeyedItem> items;
    if (!field.info.item_redacted) return items;
    const auto visit = [&](std::int64_t key, const void* item) {
        if (!field.info.item_restricted(handle(actor), key)) return;
        const auto redacted = field.info.item_redacted(handle(actor), handle(viewer), item);
        if (!redacted) return;
        BitWriter out;
        write_value(field.format().parts.front(), redacted.get(), out, precision);
        items.push_back({key, {out.bytes().begin(), out.bytes().end()}});
    };
    field.format().container.each(actor.block.at(field.offset), std::cref(visit));
    std::ranges::sort(items, {}, &KeyedItem::key);
    return items;
}

void replace_items(const std::vector<KeyedItem>& replacements, std::vector<KeyedItem>& items) {
    for (const KeyedItem& replacement : replacements) {
        const auto item = std::ranges::lower_bound(items, replacement.key, {}, &KeyedItem::key);
        if (item != items.end() && item->key == replacement.key) *item = replacement;
    }
}

Censor::Censor(const FieldLayout& field, ActorRecord& actor, PlayerRecord& viewer)
    : denied(denied_keys(field, actor, viewer)),
      redacted(redacted_items(field, actor, viewer, Precision::exact)) {}

void Censor::apply(BitWriter& list) const {
    take_items(denied, list);
    if (redacted.empty()) return;
    BitReader in(list.bytes());
    std::vector<KeyedItem> items = read_items(in, max_value_bytes);
    replace_items(redacted, items);
    list.clear();
    write_items(items, list);
}

void Censor::apply(const FieldLayout& field, Value& state) const {
    if (idle()) return;
    BitWriter list;
    write_value(field.format(), state.at(field.offset), list, Precision::exact);
    apply(list);
    BitReader in(list.bytes());
    read_value(field.format(), state.at(field.offset), in, Precision::exact);
}

}  // namespace ft::detail
