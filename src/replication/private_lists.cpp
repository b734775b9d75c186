#include "replication/private_lists.hpp"

#include <algorithm>

#include "replication/censor.hpp"

namespace ft::detail {

bool PrivateLists::show(const Format& format, const RestrictedItems& list, const ItemKeys& keys,
                        const std::vector<KeyedItem>& redacted, Tick now) {
    if (keys.empty() && !lists_.contains(list.field)) return false;
    List& own = lists_[list.field];
    if (!list.changed && own.keys == keys && same_items(own.redacted, redacted)) return false;
    own.keys = keys;
    own.redacted = redacted;
    std::vector<KeyedItem> items;
    for (const KeyedItem& item : list.items) {
        if (std::ranges::binary_search(keys, item.key)) items.push_back(item);
    }
    replace_items(redacted, items);
    BitWriter bytes;
    write_items(items, bytes);
    return own.items.update(format, bytes.bytes(), now);
}

bool PrivateLists::shows(std::uint32_t field, std::int64_t key) const {
    const auto list = lists_.find(field);
    return list != lists_.end() && std::ranges::binary_search(list->second.keys, key);
}

bool PrivateLists::redacts(std::uint32_t field, const std::vector<KeyedItem>& redacted) const {
    const auto list = lists_.find(field);
    return list != lists_.end() ? same_items(list->second.redacted, redacted) : redacted.empty();
}

const PackedField* PrivateLists::of(std::uint32_t field) const {
    const auto list = lists_.find(field);
    return list != lists_.end() ? &list->second.items : nullptr;
}

FieldMask PrivateLists::changed_since(Tick since) const {
    FieldMask fields = 0;
    for (const auto& [field, list] : lists_) {
        if (list.items.changed_at() > since) fields |= field_bit(field);
    }
    return fields;
}

void PrivateLists::acknowledge(Tick tick, FieldMask unsent) {
    std::erase_if(lists_, [&](const auto& entry) {
        const auto& [field, list] = entry;
        return list.keys.empty() && list.items.changed_at() <= tick &&
               (unsent & field_bit(field)) == 0;
    });
}

std::size_t PrivateLists::memory() const {
    std::size_t bytes = sizeof *this;
    for (const auto& [field, list] : lists_)
        bytes += sizeof list + list.keys.capacity() * sizeof(std::int64_t) + list.items.memory();
    return bytes;
}

}  // namespace ft::detail
