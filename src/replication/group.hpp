#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "replication/group_lists.hpp"

// A client's prediction group: the exact state of the actors that it predicts, with what the server
// has made of its commands, for one tick and as one unit. It is laid out as 32-bit words, and the
// words that have changed since the client last acknowledged the group are sent, and likewise
// the items of its keyed lists.

namespace ft::detail {

using Word = std::uint32_t;

inline constexpr unsigned word_bits = 32;
inline constexpr unsigned group_size_order = 6;
inline constexpr std::size_t max_group_bytes = 8192;

class GroupSender {
public:
    /// Starts this tick's group with the words of the layer above. In a game that has events, the
    /// number that this client has been sent with a key comes before them.
    void begin(std::optional<Word> events_sent, std::span<const Word> acknowledgements);

    /// False, and nothing added, if the group would pass its limit.
    bool add(ActorRecord& actor, FieldMask allowed, FieldMask large);

    /// The bytes to send for `now`. False if the client has no use for any.
    bool finish(Tick now);
    [[nodiscard]] Bytes message() const { return message_.bytes(); }
    [[nodiscard]] const std::vector<Word>& words() const { return words_; }

    /// This tick's message will arrive late, when records may have told of members that left.
    void freeze_members();
    /// A bit for each member of the frozen message, set if it has left the group since.
    [[nodiscard]] std::uint64_t departed() const { return departed_; }

    /// Whether there has ever been a group.
    [[nodiscard]] bool in_use() const { return !words_.empty(); }

    [[nodiscard]] Tick acknowledged() const { return acknowledged_; }
    void acknowledge(Tick tick) { acknowledged_ = tick; }
    void prefetch() const;
    [[nodiscard]] std::size_t memory() const;

private:
    /// A member's fields that only a first send may carry, as they were when it joined. The group
    /// can overtake the spawn, so it keeps them too, which costs nothing once they have arrived.
    struct FirstSend {
        ActorId id;
        FieldMask fields = 0;
        Value state;
        FieldMask reported = 0;  ///< The fields that the game knows to be too large to predict.
    };

    FirstSend take_first_send(ActorRecord& actor, FieldMask allowed);
    GroupListSender::Added add_list(ActorRecord& actor, std::uint32_t index, const Value& state);
    void write_fields(ActorRecord& actor, FieldMask fields, const Value& state);

    std::vector<FirstSend> first_sends_;
    std::vector<FirstSend> last_first_sends_;  // Those of the tick before.
    BitWriter snapshot_;
    GroupListSender lists_;
    BitWriter list_;
    std::size_t list_bytes_ = 0;  // In this tick's group.
    BitWriter message_;
    std::vector<Word> words_;
    std::vector<Tick> changed_at_;
    Tick last_change_ = never;
    Tick acknowledged_ = never;
    std::vector<ActorId> members_;
    std::vector<ActorId> frozen_members_;
    std::uint64_t departed_ = 0;
};

struct GroupMember {
    ActorId id;
    const ClassLayout* layout = nullptr;
    bool controlled = false;
    PredictionKey spawn_key;
    Tick born;
    FieldMask fields = 0;
    FieldMask reset = 0;    ///< Predicted fields that are hidden, and so must be at their defaults.
    FieldMask initial = 0;  ///< Predicted fields for a client that has not shown the spawn yet.
    Value state;            ///< Only `fields` and `initial` mean anything.
    std::vector<std::uint64_t> list_versions;  ///< Of what `state` holds, for each packed field.
};

/// All that comes before a member's fields among the group's words. False if it is malformed.
bool read_member_head(const Catalog& catalog, GroupMember& member, BitReader& in);
/// A field that is no keyed list.
void read_member_field(const FieldLayout& field, GroupMember& member, BitReader& in);

class GroupReceiver {
public:
    /// Takes a tick's message, but for the members that have `departed`. False if it is malformed.
    bool apply(Tick tick, Bytes message, std::uint64_t departed = 0);

    /// Whether a newer group has become whole since the last call.
    bool take_news() { return std::exchange(news_, false); }
    [[nodiscard]] Tick tick() const { return tick_; }
    [[nodiscard]] const std::vector<Word>& words() const { return words_; }

    /// Only for a game that has events.
    [[nodiscard]] Word events_sent() const { return words_.empty() ? 0 : words_.front(); }
    /// As of the last `read`.
    [[nodiscard]] bool has_members() const { return has_members_; }

    /// Reads the newest whole group. False if it is malformed.
    bool read(const Catalog& catalog, std::span<Word> acknowledgements,
              std::vector<GroupMember>& members);

private:
    bool read_member(const Catalog& catalog, GroupMember& member, BitReader& in);
    void read_fields(FieldMask fields, GroupMember& member, BitReader& in);

    std::vector<Word> words_;
    GroupListReceiver lists_;
    Tick tick_ = never;
    std::uint64_t departed_ = 0;
    bool news_ = false;
    bool has_members_ = false;
};

}  // namespace ft::detail
