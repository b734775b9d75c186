#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "replication/packed_field.hpp"
#include "replication/packed_update.hpp"

// The keyed lists of a prediction group. Among its words, an item that came, went or grew would
// move all that follows it. So a word holds only a list's serial number, and the items that have
// changed follow the words.

namespace ft::detail {

inline constexpr unsigned list_serial_order = 3;

class GroupListSender {
public:
    struct Added {
        std::uint32_t serial;
        std::size_t bytes;
    };

    /// Puts a list in this tick's group. `whole` says that it is all of the actor's field as it is.
    Added add(const ActorRecord& actor, std::uint32_t field, Bytes items, bool whole);
    /// The same for a field that has not been edited, if it was whole the last time.
    std::optional<Added> add_again(const ActorRecord& actor, std::uint32_t field);
    void remove(const ActorRecord& actor);

    /// Forgets the lists that were not added on this tick, and returns the last change to the rest.
    Tick finish(Tick now);
    void write(Tick since, BitWriter& out) const;

    void prefetch() const { prefetch_items(lists_); }
    [[nodiscard]] std::size_t memory() const;

private:
    using Key = std::pair<ActorId, std::uint32_t>;  // The actor and its field.

    struct List {
        Key key;
        std::uint32_t serial = 0;
        const Format* format = nullptr;
        Tick added_at;
        bool whole = false;
        PackedField items;
    };

    std::vector<List> lists_;  // In the order of their keys.
    std::uint32_t lists_so_far_ = 0;
};

class GroupListReceiver {
public:
    /// Reads what the sender wrote. False if it is malformed.
    bool apply(BitReader& in);

    /// False if there is no such list, or it does not have that format. `version` says what `value`
    /// holds from an earlier call, or is zero; a list that has not changed is not decoded again.
    bool read(std::uint32_t serial, const Format& format, void* value, std::uint64_t& version);
    /// Forgets the lists that have not been read since the last call.
    void forget_unread();

private:
    struct List {
        Buffer items;
        std::uint64_t version = 0;
        bool read = false;
    };

    std::map<std::uint32_t, List> lists_;
    std::uint64_t versions_so_far_ = 0;
    PackedUpdate update_;
    BitWriter scratch_;
};

}  // namespace ft::detail
