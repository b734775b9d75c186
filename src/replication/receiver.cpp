#include "replication/receiver.hpp"

#include <algorithm>

#include "replication/motion.hpp"
#include "replication/packet_layout.hpp"

namespace ft::detail {
namespace {

constexpr std::size_t max_waiting_samples = std::size_t{1} << 20;
constexpr std::uint64_t any_number = std::uint64_t{1} << 32;

std::size_t heap_of(const Sample& sample) {
    std::size_t bytes = sample.head.receipts.size() * sizeof(Receipt);
    for (const PackedUpdate& update : sample.packed)
        bytes += sizeof update + update.bytes.capacity();
    return bytes;
}

/// Orders the stays of one actor as they were on the server, in whatever order they arrive.
std::uint64_t serial_from(const Sample& first) {
    return 2 * static_cast<std::uint64_t>(first.tick.number) + (first.head.ending ? 1 : 2);
}

}  // namespace

void Replica::recount() {
    const ValuePart& last = layout->components.back();
    // The actor has a state and a drawn copy of it, and a packed field is also there decoded.
    std::size_t bytes = sizeof *this + sizeof(ActorRecord) + 2 * (last.offset + last.type.size) +
                        (lanes.size() + rows.size()) * sizeof(Lane);
    for (const Buffer& field : packed) bytes += sizeof(Buffer) + 2 * field.capacity();
    charge.set(bytes);
}

Receiver::Receiver(const Catalog& catalog) : catalog_(catalog) {
    for (const ClassLayout& layout : catalog.classes)
        most_lanes_ = std::max(most_lanes_, layout.field_of_lane.size());
}

bool Receiver::read(const Packet& packet, double drawn_tick) {
    enter_settled(packet.settled);
    BitReader in(packet.payload);
    const std::uint64_t distance = in.read_number(tick_distance_order);
    const Tick tick = ledger_.newest() + 1 + static_cast<std::int64_t>(distance & max_tick.number);
    if (tick < tick_ || tick > max_tick || samples_.size() > max_waiting_samples) return false;
    // After a gap in the packets, nothing says that an actor was still during it.
    if (tick != tick_) drawn_tick_ = std::min(drawn_tick, static_cast<double>(tick_.number));
    tick_ = tick;

    PacketNote& note = unsettled_.push();
    static_cast<PacketHead&>(note) = {packet.sequence, packet.settled, tick};
    note.items.clear();
    progress_ = 1;
    if (in.read_flag()) read_extras(in);
    read_lists(in);
    if (!ledger_.entries().empty() && in.read_flag()) read_stream(in);
    return in.ok() && in.bits_left() < 8;
}

void Receiver::enter_settled(Sequence settled) {
    for (; !unsettled_.empty() && unsettled_.front().sequence < settled; unsettled_.pop()) {
        const PacketNote& note = unsettled_.front();
        ledger_.enter(note, note.items);
        for (const PacketItem& item : note.items) {
            std::shared_ptr<Replica>& replica = slots_[item.slot].replica;
            if (item.ends && replica && replica->spawned_in <= note.sequence) replica.reset();
        }
    }
}

void Receiver::read_extras(BitReader& in) {
    if (in.read_flag()) {
        const LevelVisit level{in.read_below(any_number / 4), in.read_below(any_number)};
        const double total = in.read_below(any_number, progress_order);
        const double remaining = in.read_below(any_number, progress_order);
        progress_ = remaining == 0 ? 1 : std::max(0.0, 1 - remaining / total);
        if (level.serial > level_.serial) {
            if (level.index >= catalog_.description.levels.size()) return in.fail();
            push_sample(nullptr).level = level_ = level;
        }
    }
    if (in.read_flag() && !(in.read_flag() ? read_group(in) : read_part(in))) in.fail();
}

bool Receiver::read_group(BitReader& in) {
    parts_.drop(group_slot);
    read_buffer(group_message_, in);
    return in.ok() && group_.apply(tick_, group_message_);
}

bool Receiver::read_part(BitReader& in) {
    const Part part = Part::read(tick_, in);
    const std::uint64_t departed = part.slot == group_slot ? in.read_number() : 0;
    const std::optional<Buffer> whole = in.ok() ? parts_.read(part, in) : std::nullopt;
    if (!whole) return in.ok();
    if (part.slot == group_slot) return group_.apply(part.tick, *whole, departed);
    BitReader record(*whole);
    read_record(part.slot, part.tick, record);
    return record.ok() && record.bits_left() < 8;
}

void Receiver::read_item(SlotIndex index, BitReader& in) {
    PacketNote& note = unsettled_.back();
    const std::size_t noted = note.items.size();
    if (ledger_.has(index)) {
        if (!read_entry(ledger_.rank_of(index), in)) in.fail();
    } else {
        read_record(index, tick_, in);
    }
    if (note.items.size() == noted) note.items.push_back({index});
}

void Receiver::read_lists(BitReader& in) {
    while (in.read_flag()) {
        const auto order = static_cast<unsigned>(in.read(gap_order_bits));
        SlotIndex next = 0;
        do {
            const SlotIndex index = next + in.read_below(max_slots - next, order);
            if (!in.ok()) return;
            next = index + 1;
            read_item(index, in);
        } while (in.read_flag());
    }
}

void Receiver::read_stream(BitReader& in) {
    const std::vector<Ledger::Entry>& entries = ledger_.entries();
    const std::size_t first = in.read_below(entries.size());
    std::size_t rank = first;
    while (rank < entries.size() && in.ok() && read_entry(rank, in)) prefetch_entries(++rank);
    if (rank > first) unsettled_.back().set_streamed(entries[first].slot, entries[rank - 1].slot);
}

/// In two steps, since a replica tells where its lanes are.
inline void Receiver::prefetch_entries(std::size_t rank) const {
    constexpr std::size_t step = 3;
    const std::vector<Ledger::Entry>& entries = ledger_.entries();
    if (rank + 2 * step >= entries.size()) return;
    if (const Replica* later = slots_[entries[rank + 2 * step].slot].replica.get())
        prefetch_all(later);
    const Replica* next = slots_[entries[rank + step].slot].replica.get();
    const std::optional<Baselines> ages =
        Ledger::baselines(ledger_.versions()[rank + step], ledger_.shift_to(tick_));
    if (next == nullptr || next->rows.empty() || !ages) return;
    prefetch(next->lanes.data());
    for (const unsigned age : {0U, ages->newest, ages->older})
        prefetch(&next->rows[row_of(tick_ - age) * next->layout->spare_bits.size()]);
}

/// False at a stop.
bool Receiver::read_entry(std::size_t rank, BitReader& in) {
    const Ledger::Entry& entry = ledger_.entries()[rank];
    auto code = static_cast<unsigned>(in.read(code_bits));
    const auto escape = [&] {
        return code == escape_code ? static_cast<Escape>(in.read(2)) : Escape::wide;
    };
    Sample* patched = nullptr;
    switch (escape()) {
        case Escape::stop: return false;
        case Escape::record: read_record(entry.slot, tick_, in); return true;
        case Escape::patch:
            patched = read_record(entry.slot, tick_, in);
            code = static_cast<unsigned>(in.read(code_bits));
            if (patched == nullptr || escape() != Escape::wide) in.fail();
            break;
        case Escape::wide: break;
    }
    if (in.ok()) read_motion(rank, code, patched, in);
    return true;
}

void Receiver::read_motion(std::size_t rank, unsigned code, Sample* patched, BitReader& in) {
    const Ledger::Entry& entry = ledger_.entries()[rank];
    const std::shared_ptr<Replica>& replica = slots_[entry.slot].replica;
    const std::optional<Baselines> ages =
        Ledger::baselines(ledger_.versions()[rank], ledger_.shift_to(tick_));
    if (!ages || !replica || replica->ended_at || replica->rows.empty()) return in.fail();
    parts_.drop(entry.slot);
    const ClassLayout& layout = *replica->layout;
    const std::size_t width = layout.spare_bits.size();
    const auto row = [&](unsigned age) { return &replica->rows[row_of(tick_ - age) * width]; };

    std::array<Lane, max_moving_lanes> lanes;  // Only the hot ones are read.
    detail::read_motion(layout,
                        {row(ages->newest), row(ages->older), layout.spare_bits.data(), *ages},
                        lanes.data(), entry.lanes, code, in);
    FieldMask changed = 0;
    each_bit(entry.lanes, [&](std::uint32_t lane) {
        if (std::exchange(replica->lanes[lane], lanes[lane]) != lanes[lane])
            changed |= field_bit(layout.field_of_lane[lane]);
    });
    keep_version(*replica);
    if (changed == 0) return;
    Sample& sample = patched != nullptr ? *patched : push_sample(replica);
    sample.head.fields |= changed;
    sample.lanes = replica->lanes;
}

/// Null if there is nothing to show: the record repeats an ending, or ends what never arrived.
Sample* Receiver::read_record(SlotIndex index, Tick tick, BitReader& in) {
    parts_.drop(index);
    if (index >= slots_.size()) slots_.resize(index + 1);
    Slot& slot = slots_[index];
    const RecordHead head =
        read_record_head(catalog_, slot.replica ? slot.replica->layout : nullptr, in);
    if (!in.ok() || !admit_spawn(index, head)) {
        in.fail();
        return nullptr;
    }
    unsettled_.back().items.push_back({index, head.hot.value_or(0), head.hot.has_value(),
                                       head.ending.has_value(), tick != tick_});
    if (head.ending) slot.ended_at = tick;
    if (!slot.replica) return nullptr;

    Replica& replica = *slot.replica;
    Sample& sample = push_sample(slot.replica);
    sample.head = head;
    replica.member = head.member;
    sample.packed = spares_.take(std::popcount(head.fields & replica.layout->packed));
    read_record_fields(head, *replica.layout, replica.lanes.data(), sample.packed, tick, in);
    sample.lanes = replica.lanes;
    sample.tick = tells_its_tick(head) ? std::min(tick, read_closing_tick(in)) : tick;
    if (replica.serial == 0) replica.serial = serial_from(sample);
    if (replica.ended_at) {
        samples_.pop_back();
        return nullptr;
    }
    if (const std::size_t heap = heap_of(sample); heap != 0) {
        sample.charge = MemoryCharge(charged_);
        sample.charge.set(heap);
    }
    if (head.hot.value_or(0) != 0) {
        replica.rows.resize(history_rows * replica.layout->spare_bits.size());
        replica.recount();
    }
    if (tick == tick_) keep_version(replica);
    if (head.ending) {
        replica.ended_at = sample.tick;
        departing_.push_back(slot.replica);
        if (head.ending == Ending::concealed) concealed_.push_back(slot.replica);
    }
    return &sample;
}

/// Begins a replica for a spawn that is no repeat. False if the record cannot be for this slot.
bool Receiver::admit_spawn(SlotIndex index, const RecordHead& head) {
    std::shared_ptr<Replica>& replica = slots_[index].replica;
    if (replica) {
        const bool same_actor =
            head.spawn == nullptr || (head.spawn == replica->layout && head.id == replica->id);
        return same_actor && (!replica->ended_at || head.ending);
    }
    if (head.spawn == nullptr) return true;
    replica = std::make_shared<Replica>();
    *replica = {.layout = head.spawn,
                .id = head.id,
                .slot = index,
                .spawned_in = unsettled_.back().sequence,
                .charge = MemoryCharge(charged_)};
    replica->lanes.resize(head.spawn->field_of_lane.size());
    replica->packed.resize(static_cast<std::size_t>(std::popcount(head.spawn->packed)));
    replica->recount();
    return true;
}

Sample& Receiver::push_sample(const std::shared_ptr<Replica>& replica) {
    Sample& sample = samples_.push();
    sample.replica = replica;
    sample.tick = tick_;
    sample.known_from = drawn_tick_;
    sample.head = {.member = replica && replica->member};
    sample.lanes.reserve(most_lanes_);
    sample.packed.clear();
    return sample;
}

void Receiver::pop_sample() {
    Sample& sample = samples_.front();
    sample.replica.reset();
    spares_.give(std::exchange(sample.packed, {}));
    sample.head.receipts = std::vector<Receipt>();
    sample.charge.set(0);
    samples_.pop();
}

std::size_t Receiver::memory() const {
    return charged_ + slots_.capacity() * sizeof(Slot) +
           samples_.storage().size() * (sizeof(Sample) + most_lanes_ * sizeof(Lane));
}

void Receiver::keep_version(Replica& replica) const {
    if (replica.rows.empty()) return;
    const std::size_t width = replica.layout->spare_bits.size();
    std::copy_n(replica.lanes.begin(), width, &replica.rows[row_of(tick_) * width]);
}

}  // namespace ft::detail
