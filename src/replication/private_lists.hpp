#pragma once

#include <map>

#include "replication/mirror.hpp"

namespace ft::detail {

/// The restricted items of one actor that one viewer may see. A list travels as these together with
/// the mirror's, which has only the items that are for everybody.
class PrivateLists {
public:
    /// Makes those of the list's items that have `keys` the ones shown. Returns whether that is
    /// news.
    bool show(const Format& format, const RestrictedItems& list, const ItemKeys& keys,
              const std::vector<KeyedItem>& redacted, Tick now);

    [[nodiscard]] bool shows(std::uint32_t field, std::int64_t key) const;
    /// Whether these are the ones that it shows in place of the list's own.
    [[nodiscard]] bool redacts(std::uint32_t field, const std::vector<KeyedItem>& redacted) const;
    /// Null if there is nothing to add to the mirror's.
    [[nodiscard]] const PackedField* of(std::uint32_t field) const;
    [[nodiscard]] FieldMask changed_since(Tick since) const;

    /// Forgets the lists that the client knew to be empty by `tick`, but for those in `unsent`.
    void acknowledge(Tick tick, FieldMask unsent);

    [[nodiscard]] bool empty() const { return lists_.empty(); }
    [[nodiscard]] std::size_t memory() const;

private:
    struct List {
        ItemKeys keys;
        std::vector<KeyedItem> redacted;
        PackedField items;
    };

    std::map<std::uint32_t, List> lists_;
};

}  // namespace ft::detail
