#include "replication/record.hpp"

#include <bit>

namespace ft::detail {
namespace {

constexpr unsigned ending_bits = 3;
constexpr unsigned closing_order = 16;
/// In an ending's place, so that other records pay nothing: receipts follow, and then the record.
constexpr Ending receipts_first{(1U << ending_bits) - 1};
constexpr unsigned mask_group = 8;

/// A bit for each of `count` things. Beyond eight, each group of eight says first whether it has
/// any.
void write_mask(std::uint64_t mask, std::size_t count, BitWriter& out) {
    for (std::size_t at = 0; at < count; at += mask_group) {
        const std::uint64_t group = mask >> at & 255;
        if (count > mask_group && !out.write_flag(group != 0)) continue;
        out.write(group, static_cast<unsigned>(std::min<std::size_t>(mask_group, count - at)));
    }
}

std::uint64_t read_mask(std::size_t count, BitReader& in) {
    std::uint64_t mask = 0;
    for (std::size_t at = 0; at < count; at += mask_group) {
        if (count > mask_group && !in.read_flag()) continue;
        mask |= in.read(static_cast<unsigned>(std::min<std::size_t>(mask_group, count - at))) << at;
    }
    return mask;
}

unsigned class_bits(const Catalog& catalog) {
    return static_cast<unsigned>(
        std::bit_width(std::max<std::size_t>(catalog.shared_classes, 1) - 1));
}

/// An ending is written once and then repeated as it is, so its ticks cannot count from the
/// packet's.
Tick origin_of(const RecordHead& head, Tick now) { return head.ending ? Tick{} : now; }

void write_ending(const RecordHead& head, BitWriter& out) {
    out.write(static_cast<unsigned>(*head.ending), ending_bits);
    out.write_number(head.calls);
    out.write_flag(head.has_state);
}

void read_ending(RecordHead& head, BitReader& in) {
    if (head.ending > Ending::torn_off) in.fail();
    head.calls = in.read_number();
    head.has_state = in.read_flag();
}

/// Returns whether the record has more than fields.
bool read_opening(RecordHead& head, BitReader& in) {
    if (!in.read_flag()) return false;
    if (in.read_flag()) head.ending = static_cast<Ending>(in.read(ending_bits));
    return true;
}

const ClassLayout* read_class(const Catalog& catalog, BitReader& in) {
    const std::uint64_t index = in.read(class_bits(catalog));
    return index < catalog.shared_classes ? &catalog.classes[index] : nullptr;
}

}  // namespace

void write_record(const RecordHead& head, const Catalog& catalog, const Mirror* mirror, Tick since,
                  Tick now, BitWriter& out) {
    const ClassLayout* layout = mirror != nullptr ? mirror->layout : head.spawn;
    if (!head.receipts.empty()) {
        out.write_flag(true);
        out.write_flag(true);
        out.write(static_cast<unsigned>(receipts_first), ending_bits);
        write_receipts(head.receipts, out);
    }
    if (out.write_flag(head.ending || head.spawn != nullptr || head.hot || head.reset != 0 ||
                       head.member)) {
        if (out.write_flag(head.ending.has_value())) write_ending(head, out);
        if (!head.has_state) return;
        if (out.write_flag(head.spawn != nullptr)) {
            out.write(layout->index, class_bits(catalog));
            write_id(head.id, out);
        }
        out.write_flag(head.member);
        if (out.write_flag(head.hot.has_value()))
            write_mask(*head.hot, layout->spare_bits.size(), out);
        if (out.write_flag(head.reset != 0)) write_mask(head.reset, layout->fields.size(), out);
    }
    write_mask(head.fields, layout->fields.size(), out);
    each_bit(head.fields, [&](std::uint32_t index) {
        const FieldLayout& field = layout->fields[index];
        if (field.packed()) {
            const PackedField* more =
                head.private_lists != nullptr ? head.private_lists->of(index) : nullptr;
            mirror->packed[field.packed_index].write(field.format(), since, more, out);
        }
        for (const Leaf& leaf : field.leaves)
            write_lanes(leaf.number, &mirror->lanes[leaf.lane], out, origin_of(head, now));
    });
    if (tells_its_tick(head))
        out.write_number(static_cast<std::uint64_t>(now.number), closing_order);
}

Tick read_closing_tick(BitReader& in) {
    return {static_cast<std::int64_t>(in.read_number(closing_order) & max_tick.number)};
}

void prepare_record(Mirror& mirror, const Catalog& catalog, BitWriter& scratch) {
    Mirror::ColdChange& change = mirror.cold_change;
    bool lasting = true;
    each_bit(change.fields, [&](std::uint32_t index) {
        const FieldLayout& field = mirror.layout->fields[index];
        lasting &= !field.packed() && (field.moving_lanes & mirror.hot) == 0;
        for (const Leaf& leaf : field.leaves) lasting &= leaf.number.kind != Quantiser::Kind::tick;
    });
    if (!lasting) return;
    scratch.clear();
    write_record({.fields = change.fields}, catalog, &mirror, never, never, scratch);
    if (scratch.bit_count() > max_bits_at_once) return;
    change.record_bits = static_cast<unsigned>(scratch.bit_count());
    change.record = BitReader(scratch.bytes()).read(change.record_bits);
}

RecordHead read_record_head(const Catalog& catalog, const ClassLayout* known, BitReader& in) {
    RecordHead head;
    bool special = read_opening(head, in);
    if (head.ending == receipts_first) {
        head = {.receipts = read_receipts(in)};
        special = read_opening(head, in);
    }
    if (head.ending) read_ending(head, in);
    if (!head.has_state) return head;
    if (special && in.read_flag()) {
        known = head.spawn = read_class(catalog, in);
        head.id = read_id(in);

        if (source_of(head.id) == IdSource::client) in.fail();
    }
    if (known == nullptr) {
        in.fail();
        return head;
    }
    head.member = special && in.read_flag();
    if (special && in.read_flag())
        head.hot = static_cast<LaneMask>(read_mask(known->spare_bits.size(), in));
    if (special && in.read_flag()) head.reset = read_mask(known->fields.size(), in);
    head.fields = read_mask(known->fields.size(), in);
    return head;
}

void read_record_fields(const RecordHead& head, const ClassLayout& layout, Lane* lanes,
                        std::span<PackedUpdate> packed, Tick now, BitReader& in) {
    auto update = packed.begin();
    each_bit(head.fields, [&](std::uint32_t index) {
        const FieldLayout& field = layout.fields[index];
        if (field.packed()) {
            update->field = index;
            read_packed_update(*update++, in);
        }
        for (const Leaf& leaf : field.leaves)
            read_lanes(leaf.number, lanes + leaf.lane, in, origin_of(head, now));
    });
}

}  // namespace ft::detail
