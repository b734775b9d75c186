#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "core/recycling.hpp"
#include "core/ring.hpp"
#include "core/run_queue.hpp"
#include "replication/group.hpp"
#include "replication/ledger.hpp"
#include "replication/messages.hpp"
#include "replication/outlet.hpp"
#include "replication/parts.hpp"
#include "replication/record.hpp"

namespace ft::detail {

/// A tick of the last two years or so, in half the space.
class RecentTick {
public:
    RecentTick() = default;
    RecentTick(Tick tick) : low_bits_(static_cast<std::uint32_t>(tick.number)) {}

    [[nodiscard]] std::int64_t age(Tick now) const { return RecentTick(now).low_bits_ - low_bits_; }
    friend bool operator==(RecentTick, RecentTick) = default;

private:
    std::uint32_t low_bits_ = 0;
};

/// A viewer's small number for an actor that it has, and what it is known to have of it.
struct alignas(cache_line) Slot {
    enum class State : std::uint8_t { vacant, open, closing };

    State state : 2;  // g++ 12 fails on an initialiser here. Zero is vacant.
    bool spawn_acked : 1 = false;
    bool sent : 1 = false;      ///< Whether the client may have heard of it at all.
    bool streamed : 1 = false;  ///< Whether the ledger has an entry for it.
    bool member : 1 = false;    ///< Of the prediction group, which carries its predicted fields.
    bool announce_hot : 1 = false;
    bool concealed : 1 = false;
    bool awaited : 1 = false;  ///< Counted in the loading progress.
    std::uint32_t actor : 22 = 0;
    LaneMask movable = 0;
    LaneMask hot = 0;
    RecentTick forced_at;  ///< When `forced` or `hot` last changed.
    RecentTick sent_at;
    RecentTick waiting_since;
    FieldMask allowed = 0;   ///< By the conditions.
    FieldMask sendable = 0;  ///< In records.
    FieldMask forced = 0;    ///< Sent, or reset if not allowed, whether they changed or not.
    Tick acked;
    Tick dirtied;

    [[nodiscard]] bool settled() const { return acked >= dirtied; }
};
static_assert(max_actors <= 1 << 22);

/// How far a client is with the actors that were relevant when it joined or the level changed.
struct Loading {
    LevelVisit level;
    std::uint32_t total = 0;
    std::uint32_t remaining = 0;
    Tick since = never;
    bool level_acked = false;

    [[nodiscard]] bool in_progress() const { return remaining > 0 || !level_acked; }
};

/// What the server keeps of a packet in flight.
struct SentNote : PacketHead {
    /// Its first item is then the record that the part is of, and counts only if that is complete.
    std::optional<Part> part;
    std::uint32_t items = 0;
    bool group = false;
    bool loading = false;
};

/// The server's knowledge of what one client has. Others decide what it should have.
class Viewer {
public:
    Viewer(ViewerIndex index, PlayerRecord& player, Outlet& outlet, std::vector<Mirror>& mirrors);
    Viewer(const Viewer&) = delete;
    Viewer& operator=(const Viewer&) = delete;
    ~Viewer();

    SlotIndex open(Mirror& mirror);

    /// Says which fields the conditions allow, at first and later. Returns whether there are new
    /// ones.
    bool allow(SlotIndex index, FieldMask first, FieldMask later);

    void note_changes(SlotIndex index, const Mirror& mirror, const Changes& changes) {
        if (changes.heat || mirror.large != 0) return apply_changes(index, changes);
        prefetch(&slots_[index]);
        news_.push_back({index, changes.fields});
    }

    /// Says which of a list's restricted items the viewer may see now.
    void show_items(SlotIndex index, const RestrictedItems& list, const ItemKeys& keys,
                    const std::vector<KeyedItem>& redacted);
    /// Null if it has none of that actor.
    [[nodiscard]] const PrivateLists* private_lists(SlotIndex index) const;

    /// The actor's last state goes with the ending if a call or a tear-off needs it.
    void close(SlotIndex index, Ending ending);

    /// Tells of the destruction of a level's actor for which there is no slot.
    void bury(const ClassLayout& layout, ActorId id);

    void send(SlotIndex index, const OutgoingCall& call);

    /// The part of writing packets that runs the game's code, and so is not for the workers.
    void prepare_group();

    /// For the viewer whose turn is next.
    void prefetch_group() const { group_.prefetch(); }
    void prefetch_packets() const;

    void begin_loading(LevelVisit level);
    void settle(Fate fate);

    [[nodiscard]] Tick group_acknowledged() const { return group_.acknowledged(); }
    [[nodiscard]] ViewerIndex index() const { return index_; }
    [[nodiscard]] PlayerRecord& player() const { return player_; }
    [[nodiscard]] const Slot& slot(SlotIndex index) const { return slots_[index]; }
    [[nodiscard]] std::span<const Slot> slots() const { return slots_; }
    [[nodiscard]] const Loading& loading() const { return loading_; }
    [[nodiscard]] const Ledger& ledger() const { return ledger_; }
    [[nodiscard]] const std::vector<Word>& group_words() const { return group_.words(); }
    /// Null for a vacant slot.
    [[nodiscard]] const ClassLayout* class_in(SlotIndex index) const {
        if (index >= slots_.size() || slots_[index].state == Slot::State::vacant) return nullptr;
        return slots_[index].state == Slot::State::open ? mirrors_[slots_[index].actor].layout
                                                        : endings_.at(index).layout;
    }
    /// How many slots are closed, and wait for the client to acknowledge that.
    [[nodiscard]] std::size_t waiting_endings() const { return endings_.size(); }
    [[nodiscard]] std::size_t memory() const;

    /// What the layer above puts in the group. The first word is zero while there is nothing to
    /// say.
    std::span<const Word> acknowledgements;
    std::vector<Viewpoint> viewpoints;  ///< With their positions on this tick.

private:
    friend class PacketWriter;
    friend class Scheduler;

    struct News {
        SlotIndex slot;
        FieldMask fields;
    };

    /// What few slots need.
    struct Calls {
        Tick last = never;
        std::uint64_t reliable_before = 0;
    };
    struct LastRecord {
        BitWriter bits;
        const ClassLayout* layout = nullptr;  ///< The mirror may be another actor's by now.
    };
    struct LargeFields {
        FieldMask pending = 0;
        FieldMask initial = 0;  ///< Pending, and allowed only because it is the first send.
        FieldMask passed = 0;   ///< Those that have had their turn in this round.
        std::map<std::uint32_t, Tick> sent_at;
    };

    [[nodiscard]] Tick now() const { return player_.world->tick; }
    void set_awaited(Slot& slot, bool awaited);
    void apply_changes(SlotIndex index, const Changes& changes);
    void take_news();
    void send_large_fields();
    void write_record(SlotIndex index, LaneMask streamed, BitWriter& out) const;
    [[nodiscard]] RecordHead head_for(SlotIndex index, LaneMask streamed) const;
    void write_record(const RecordHead& head, const Slot& slot, BitWriter& out) const;
    SlotIndex take_slot();
    BitWriter& new_ending(SlotIndex index, const ClassLayout& layout);
    void vacate(SlotIndex index);
    void detach(Slot& slot);
    void mark_dirty(SlotIndex index);
    void update_hot(SlotIndex index);
    void queue_large_fields(SlotIndex index, FieldMask fields, FieldMask initial);
    void send_about(SlotIndex index, Channel channel, const BitWriter& message);
    void send_large_fields(SlotIndex index, LargeFields& large, std::size_t most_backlog);
    void send_large_field(SlotIndex index, LargeFields& large, std::uint32_t which);
    void end_large_fields(SlotIndex index, Ending ending);
    void delivered(const SentNote& note, std::span<const PacketItem> items);
    void delivered(const PacketItem& item, Tick tick);
    void lost(const SentNote& note, std::span<const PacketItem> items);
    void lost(const PacketItem& item, Tick tick);
    void forget_empty_lists(SlotIndex index);

    ViewerIndex index_;
    PlayerRecord& player_;
    Outlet& outlet_;
    std::vector<Mirror>& mirrors_;

    std::vector<Slot, LineAllocator<Slot>> slots_;
    std::vector<News> news_;  // Changes wait here, to be handled with the rest of its work.
    std::vector<SlotIndex> vacant_;
    BitSet dirty_;
    Ledger ledger_;
    // With room for a short hitch, so that one does not add to a full server's memory.
    Ring<SentNote, 16> in_flight_;
    RunQueue<PacketItem> items_in_flight_;
    GroupSender group_;
    bool group_due_ = false;
    PartSender parts_;
    Loading loading_;

    std::uint64_t reliable_calls_ = 0;
    // Up to the last on an actor that has left. It may be back, so every removal waits for them.
    std::uint64_t calls_on_departed_ = 0;
    Word keyed_events_ = 0;  // Sent so far, modulo 2^32.
    PendingReceipts receipts_;
    std::map<SlotIndex, Calls> calls_;
    std::map<SlotIndex, LargeFields> large_;
    std::map<SlotIndex, PrivateLists> private_;
    Recycling<std::map<SlotIndex, LastRecord>> endings_;

    // What the scheduler has learnt.
    double entry_bits_ = 16;
    bool behind_ = false;
    Tick all_streamed_at_ = never;
};

}  // namespace ft::detail
