#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/ring.hpp"
#include "replication/group.hpp"
#include "replication/ledger.hpp"
#include "replication/memory_charge.hpp"
#include "replication/parts.hpp"
#include "replication/record.hpp"

namespace ft::detail {

/// One stay of an actor in a slot, on a client. Packets arrive some ticks before they are shown, so
/// it has a state for each.
struct Replica {
    const ClassLayout* layout = nullptr;
    ActorId id;
    SlotIndex slot = 0;
    std::uint64_t serial = 0;  ///< Higher for a later stay of the same actor.

    // As received.
    Sequence spawned_in = 0;
    std::optional<Tick> ended_at;
    bool member = false;
    std::vector<Lane> lanes;
    std::vector<Lane> rows;  ///< Its moving lanes on recent ticks, once it has been hot.

    // As shown.
    Actor actor;
    Tick shown_at = never;
    Tick whole_at = never;  ///< The same, but for samples that left fields to the prediction group.
    Tick spawn_at = never;  ///< Of the last one with its spawn, which leaves nothing to the group.
    std::vector<Buffer> packed;
    FieldMask known = 0;  ///< Has been sent, and not reset since.
    bool behind = false;  ///< Whether its actor has missed any of that.
    bool was_member = false;
    std::optional<Ending> ending;
    std::uint64_t calls_before_ending = 0;
    bool done = false;
    std::uint64_t blended_frame = 0;

    MemoryCharge charge;
    /// Brings `charge` up to date, for the replica and its actor.
    void recount();
};

/// An actor's state on one tick, waiting to be shown. Without a replica it is a change of level.
struct Sample {
    std::shared_ptr<Replica> replica;
    Tick tick;
    double known_from = 0;  ///< The tick that was being drawn when it arrived.
    RecordHead head;
    std::vector<Lane> lanes;
    PackedUpdates packed;
    LevelVisit level;
    MemoryCharge charge;  ///< For its packed fields and receipts.
};

/// Decodes a server's packets into samples and prediction groups. It touches no actor.
class Receiver {
public:
    explicit Receiver(const Catalog& catalog);

    /// False if the packet is malformed, after which the connection must end.
    bool read(const Packet& packet, double drawn_tick);

    [[nodiscard]] Tick newest_tick() const { return tick_; }
    [[nodiscard]] GroupReceiver& group() { return group_; }

    [[nodiscard]] const Ledger& ledger() const { return ledger_; }
    [[nodiscard]] const std::vector<Word>& group_words() const { return group_.words(); }
    /// Null for a slot whose spawn has not arrived.
    [[nodiscard]] const ClassLayout* class_in(SlotIndex index) const {
        return index < slots_.size() && slots_[index].replica ? slots_[index].replica->layout
                                                              : nullptr;
    }

    /// The share of the first actors of this level that the server knows to have arrived.
    [[nodiscard]] double progress() const { return progress_; }

    /// In bytes, all that grows with the number of actors or with the states that wait.
    [[nodiscard]] std::size_t memory() const;

private:
    friend class Presenter;

    struct PacketNote : PacketHead {
        std::vector<PacketItem> items;
    };
    struct Slot {
        std::shared_ptr<Replica> replica;  // Kept after its ending, which may be repeated.
        Tick ended_at = never;
    };

    void enter_settled(Sequence settled);
    void read_extras(BitReader& in);
    bool read_group(BitReader& in);
    bool read_part(BitReader& in);
    void read_lists(BitReader& in);
    void read_item(SlotIndex index, BitReader& in);
    void read_stream(BitReader& in);
    void prefetch_entries(std::size_t rank) const;
    bool read_entry(std::size_t rank, BitReader& in);
    void read_motion(std::size_t rank, unsigned code, Sample* patched, BitReader& in);
    Sample* read_record(SlotIndex index, Tick tick, BitReader& in);
    bool admit_spawn(SlotIndex index, const RecordHead& head);
    Sample& push_sample(const std::shared_ptr<Replica>& replica);
    void pop_sample();
    void keep_version(Replica& replica) const;

    const Catalog& catalog_;
    std::size_t most_lanes_ = 0;  // Of any class, so that a sample can serve for any.
    std::size_t charged_ = 0;
    std::vector<Slot> slots_;
    Ledger ledger_;
    Ring<PacketNote> unsettled_;
    SpareUpdates spares_;
    GroupReceiver group_;
    Buffer group_message_;
    PartReceiver parts_;
    Tick tick_ = never;
    double drawn_tick_ = 0;
    LevelVisit level_;
    double progress_ = 0;

    Ring<Sample> samples_;
    std::vector<std::shared_ptr<Replica>>
        departing_;  // Their endings have arrived, and are not done.
    std::vector<std::shared_ptr<Replica>> concealed_;
};

}  // namespace ft::detail
