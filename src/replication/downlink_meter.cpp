#include "replication/downlink_meter.hpp"

#include <algorithm>
#include <array>

#include "replication/messages.hpp"
#include "replication/motion_rotation.hpp"
#include "replication/packet_layout.hpp"

namespace ft::detail {
namespace {

Escape read_escape(unsigned code, BitReader& in) {
    return code == escape_code ? static_cast<Escape>(in.read(2)) : Escape::wide;
}

void skip_rotation(const Leaf& rotation, BitReader& in) {
    const std::array<Lane, max_moving_lanes> zeros{};
    std::array<Lane, max_moving_lanes> lanes{};
    read_rotation(rotation, {zeros.data(), zeros.data(), zeros.data(), {}}, lanes.data(), in);
}

}  // namespace

DownlinkMeter::DownlinkMeter(const Catalog& catalog, Downlink link, std::size_t acknowledgements,
                             CostTable& costs)
    : catalog_(catalog),
      link_(std::move(link)),
      costs_(costs),
      group_(catalog, acknowledgements, costs) {}

void DownlinkMeter::count(Bytes payload) {
    CountingReader in(payload);
    const std::uint64_t distance = in.read_number(tick_distance_order) & max_tick.number;
    const Tick tick = link_.ledger.newest() + 1 + static_cast<std::int64_t>(distance);
    if (in.read_flag()) count_extras(tick, in);
    count_lists(in);
    const std::vector<Ledger::Entry>& entries = link_.ledger.entries();
    if (!entries.empty() && in.read_flag()) {
        std::size_t rank = in.read_below(entries.size());
        framing_ += in.take();
        while (rank < entries.size() && in.ok() && count_entry(entries[rank], in)) ++rank;
    }
    costs_.add_rest({CostKind::framing}, std::exchange(framing_, 0), in);
}

void DownlinkMeter::count_extras(Tick tick, CountingReader& in) {
    if (in.read_flag()) {
        for (const unsigned order : {0U, 0U, progress_order, progress_order}) in.read_number(order);
    }
    if (!in.read_flag()) return;
    if (!in.read_flag()) return count_part(tick, in);
    parts_.drop(group_slot);
    read_buffer(bytes_, in);
    if (!in.ok()) return;
    framing_ += in.take() - bytes_.size() * 8;
    group_.count(bytes_, link_.group);
}

void DownlinkMeter::count_part(Tick tick, CountingReader& in) {
    const Part part = Part::read(tick, in);
    if (part.slot == group_slot) in.read_number();
    if (!in.ok()) return;
    framing_ += in.take();
    const std::optional<Buffer> whole = parts_.read(part, in);
    costs_.add({CostKind::pieces}, in.take(), 0);
    if (!in.ok()) parts_ = {};
    if (!whole) return;
    costs_.assemble(whole->size() * 8);
    if (part.slot == group_slot) return group_.count(*whole, link_.group);
    CountingReader record(*whole);
    count_record(part.slot, record);
    costs_.add_rest({CostKind::framing}, 0, record);
}

void DownlinkMeter::count_lists(CountingReader& in) {
    while (in.read_flag()) {
        const auto order = static_cast<unsigned>(in.read(gap_order_bits));
        SlotIndex next = 0;
        do {
            framing_ += in.take();
            const SlotIndex slot = next + in.read_below(max_slots - next, order);
            next = slot + 1;
            if (!in.ok()) return;
            if (link_.ledger.has(slot)) {
                count_entry(link_.ledger.entries()[link_.ledger.rank_of(slot)], in);
            } else {
                count_record(slot, in);
            }
        } while (in.read_flag());
    }
}

/// False at a stop.
bool DownlinkMeter::count_entry(const Ledger::Entry& entry, CountingReader& in) {
    auto code = static_cast<unsigned>(in.read(code_bits));
    const Escape escape = read_escape(code, in);
    if (escape == Escape::stop) return false;
    if (escape != Escape::wide) count_record(entry.slot, in);
    if (escape == Escape::record) return true;
    if (escape == Escape::patch) {
        code = static_cast<unsigned>(in.read(code_bits));
        read_escape(code, in);
    }
    const ClassLayout* layout = link_.class_in(entry.slot);
    if (layout != nullptr) count_motion(*layout, entry.lanes, code, in);
    return layout != nullptr;
}

void DownlinkMeter::count_motion(const ClassLayout& layout, LaneMask hot, unsigned code,
                                 CountingReader& in) {
    const std::size_t overhead = in.take();
    FieldMask counted = 0;
    const auto add = [&](std::uint32_t lane) {
        const std::uint32_t field = layout.field_of_lane[lane];
        const bool first = (std::exchange(counted, counted | field_bit(field)) >> field & 1) == 0;
        costs_.add(CostKey::of_field(CostKind::motion, layout, field), in.take(), first ? 1 : 0);
    };
    if (const LaneMask turning = code == rotations_code ? turning_lanes(layout, hot) : 0) {
        for (const Leaf& rotation : layout.moving_rotations) {
            if ((turning & lanes_of(rotation)) == 0) continue;
            skip_rotation(rotation, in);
            add(rotation.lane);
        }
        hot &= ~turning;
        code = static_cast<unsigned>(in.read(code_bits));
        read_escape(code, in);
    }
    const unsigned width = read_width(code, in);
    costs_.add({CostKind::motion, &layout}, overhead + in.take());
    each_bit(hot, [&](std::uint32_t lane) {
        in.read(width);
        add(lane);
    });
}

void DownlinkMeter::count_record(SlotIndex slot, CountingReader& in) {
    parts_.drop(slot);
    const ClassLayout* layout = link_.class_in(slot);
    const RecordHead head = read_record_head(catalog_, layout, in);
    if (head.spawn != nullptr) layout = head.spawn;
    costs_.add({CostKind::record, layout}, in.take());
    if (layout == nullptr) return;
    lanes_.resize(std::max(lanes_.size(), layout->field_of_lane.size()));
    each_bit(head.fields, [&](std::uint32_t field) {
        read_record_fields({.fields = field_bit(field)}, *layout, lanes_.data(), packed_, {}, in);
        costs_.add(CostKey::of_field(CostKind::record, *layout, field), in.take());
    });
    if (!tells_its_tick(head)) return;
    read_closing_tick(in);
    costs_.add({CostKind::record, layout}, in.take(), 0);
}

CostKey DownlinkMeter::purpose(Bytes message) const {
    BitReader in(message);
    const MessageKind kind = read_kind(in);
    const Subject subject = Subject::read(in);
    if (kind == MessageKind::call && subject.index < catalog_.rpcs.size())
        return {CostKind::call, nullptr, &catalog_.rpcs[subject.index].name()};
    if (kind == MessageKind::event && subject.index < catalog_.events.size())
        return {CostKind::event, nullptr, &catalog_.events[subject.index].name()};
    if (kind != MessageKind::field) return {CostKind::session};
    // A field can overtake its actor's spawn.
    const ClassLayout* layout = link_.class_in(subject.slot);
    return layout != nullptr && subject.index < layout->fields.size()
               ? CostKey::of_field(CostKind::large_field, *layout, subject.index)
               : CostKey{CostKind::large_field};
}

}  // namespace ft::detail
