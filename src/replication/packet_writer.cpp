#include "replication/packet_writer.hpp"

#include <algorithm>

#include "core/bit_run.hpp"
#include "replication/packet_layout.hpp"

namespace ft::detail {
namespace {

constexpr std::size_t closing_bits = 8;  // Enough to end the lists and the stream.
constexpr std::size_t packet_bit_limit = max_payload_size * 8 - closing_bits;
constexpr std::size_t part_bits = part_bytes * 8;

/// However many parts go first, what follows them has the budget divided by this.
constexpr std::size_t share_after_parts = 4;

}  // namespace

PacketWriter::PacketWriter(Viewer& viewer, const TickContext& context, Draft& draft)
    : viewer_(viewer),
      context_(context),
      out_(draft.out),
      items_(draft.items),
      codes_(draft.codes),
      shift_(viewer.ledger_.shift_to(context.now)),
      bit_budget_(viewer.outlet_.allowance() * 8) {
    codes_.resize(std::max(codes_.size(), viewer.ledger_.entries().size()));
    if (context.kernel != nullptr)
        context.kernel(viewer.ledger_, context.rows, shift_, codes_.data());
    begin_with_group();
    if (!viewer.parts_.idle()) resume_parts();
}

void PacketWriter::begin_with_group() {
    const bool due = std::exchange(viewer_.group_due_, false);
    const Bytes group = viewer_.group_.message();
    if (due && group.size() <= part_bytes) {
        viewer_.parts_.drop(group_slot);
        begin_packet(Cargo::group);
        return write_buffer(group, out_);
    }
    if (due && viewer_.parts_.may_freeze(group_slot, group.size() * 8 <= bit_budget_)) {
        viewer_.parts_.freeze(group_slot, context_.now, group);
        viewer_.group_.freeze_members();
    }
    begin_packet();
}

/// The group always has a part on its way, whatever the budget. More than that would only flood a
/// narrow link.
void PacketWriter::resume_parts() {
    const std::size_t share = bit_budget_ / share_after_parts;
    const auto leave_share = [&] {
        if (note_.part && share != 0) bit_budget_ = std::max(bit_budget_, bits_used() + share);
    };
    if (!viewer_.parts_.in_flight(group_slot)) add_part(group_slot);
    add_parts(group_slot);
    leave_share();
    while (const std::optional<SlotIndex> index = viewer_.parts_.waiting_record()) {
        if (bits_used() >= bit_budget_) break;
        add_parts(*index);
    }
    leave_share();
}

void PacketWriter::add_parts(SlotIndex index) {
    while (bits_used() < bit_budget_ && add_part(index)) {
    }
}

/// Leaves its packet open. False if none waits.
bool PacketWriter::add_part(SlotIndex index) {
    const std::optional<PartSender::Piece> piece = viewer_.parts_.take(index);
    if (!piece) return false;
    if (note_.group || !items_.empty()) finish();
    begin_packet(Cargo::part);
    piece->part.write(context_.now, out_);
    if (index == group_slot) out_.write_number(viewer_.group_.departed());
    write_buffer(piece->bytes, out_);
    note_.part = piece->part;
    items_.push_back(piece->item);
    items_.back().late = piece->part.tick != context_.now;
    return true;
}

void PacketWriter::begin_packet(Cargo cargo) {
    out_.clear();
    items_.clear();
    note_ = {};
    note_.tick = context_.now;
    note_.group = cargo == Cargo::group;
    out_.write_number(static_cast<std::uint64_t>(context_.now - viewer_.ledger_.newest() - 1),
                      tick_distance_order);
    const Loading& loading = viewer_.loading_;
    note_.loading = loading.in_progress();
    if (!out_.write_flag(note_.loading || cargo != Cargo::none)) return;
    if (out_.write_flag(note_.loading)) {
        out_.write_number(loading.level.serial);
        out_.write_number(loading.level.index);
        out_.write_number(loading.total, progress_order);
        out_.write_number(loading.remaining, progress_order);
    }
    if (out_.write_flag(cargo != Cargo::none)) out_.write_flag(note_.group);
}

void PacketWriter::end_lists() {
    if (std::exchange(next_in_list_, std::nullopt)) out_.write_flag(false);
    out_.write_flag(false);
}

void PacketWriter::send_packet() {
    bits_sent_ += out_.bytes().size() * 8;
    if (const std::optional<Outlet::Sent> sent = viewer_.outlet_.send(out_.bytes())) {
        note_.sequence = sent->sequence;
        note_.settled = sent->settled;
        note_.items = static_cast<std::uint32_t>(items_.size());
        viewer_.in_flight_.push(note_);
        viewer_.items_in_flight_.push(items_);
    } else {
        viewer_.lost(note_, items_);
    }
    out_.clear();
}

void PacketWriter::finish() {
    if (out_.bit_count() == 0) return;
    end_lists();
    if (!viewer_.ledger_.entries().empty()) out_.write_flag(false);
    send_packet();
}

void PacketWriter::send_lists() {
    finish();
    begin_packet();
}

void PacketWriter::expect_gaps(std::size_t gap) {
    const auto order =
        std::min(static_cast<unsigned>(std::bit_width(gap / 2)), (1U << gap_order_bits) - 1);
    if (next_in_list_ && order != gap_order_) next_in_list_ = max_slots;
    gap_order_ = order;
}

void PacketWriter::add(SlotIndex index) {
    if (try_add(index)) return;
    if (size_of(index) > part_bits) return add_in_parts(index);
    send_lists();
    require(try_add(index), "a record did not fit in an empty packet");
}

bool PacketWriter::may_freeze(SlotIndex index, std::size_t bits) const {
    return viewer_.parts_.may_freeze(index, bits_used() + bits <= bit_budget_);
}

/// As a record and never as a stream entry, whose baselines would be gone by the time it is whole.
void PacketWriter::add_in_parts(SlotIndex index) {
    BitWriter whole;
    const PacketItem item = write_record(index, 0, whole);
    if (!may_freeze(index, whole.bit_count())) return;
    viewer_.parts_.freeze(index, context_.now, whole.bytes(), item);
    mark_sent(index);
    add_parts(index);
}

bool PacketWriter::try_add(SlotIndex index) {
    const std::size_t mark = out_.bit_count();
    const bool continues = next_in_list_ && out_.write_flag(index >= *next_in_list_);
    if (!continues) out_.write(1 | gap_order_ << 1, 1 + gap_order_bits);
    out_.write_number(continues ? index - *next_in_list_ : index, gap_order_);
    const PacketItem item = write_item(index);
    if (out_.bit_count() > packet_bit_limit) {
        out_.rewind(mark);
        return false;
    }
    next_in_list_ = index + 1;
    commit(item);
    return true;
}

std::size_t PacketWriter::measure(SlotIndex index) {
    const std::size_t bits = size_of(index);
    return bits <= part_bits || may_freeze(index, bits) ? bits : 0;
}

std::size_t PacketWriter::size_of(SlotIndex index) {
    const std::size_t mark = out_.bit_count();
    write_item(index);
    const std::size_t bits = out_.bit_count() - mark;
    out_.rewind(mark);
    return bits;
}

PacketItem PacketWriter::write_item(SlotIndex index) {
    if (!viewer_.slots_[index].streamed) return write_record(index, 0, out_);
    return write_entry(viewer_.ledger_.rank_of(index)).value_or(PacketItem{index});
}

PacketItem PacketWriter::write_record(SlotIndex index, LaneMask streamed, BitWriter& out) const {
    const Slot& slot = viewer_.slots_[index];
    if (slot.state == Slot::State::closing) {
        out.write_bits(viewer_.endings_.at(index).bits);
        return {.slot = index, .ends = true};
    }
    viewer_.write_record(index, streamed, out);
    return {.slot = index, .hot = slot.hot, .announces_hot = slot.announce_hot};
}

std::optional<PacketItem> PacketWriter::write_entry(std::size_t rank) {
    const MotionCode code = codes_[rank];
    if (code.plain()) {
        out_.write(code.bits(), code.size());
        return std::nullopt;
    }
    const Ledger::Entry& entry = viewer_.ledger_.entries()[rank];
    const std::optional<Baselines> ages =
        Ledger::baselines(viewer_.ledger_.versions()[rank], shift_);
    const Slot& slot = viewer_.slots_[entry.slot];
    const bool plain = entry.plain != 0;
    std::optional<PacketItem> item;
    // A patch may be as large as a record and its motion, which leaves no room for receipts.
    if (!ages || (!plain && (slot.hot == 0 || (entry.lanes & ~slot.movable) != 0 ||
                             viewer_.receipts_.any(entry.slot)))) {
        write_escape(Escape::record, out_);
        return write_record(entry.slot, 0, out_);
    }
    if (!plain) {
        write_escape(Escape::patch, out_);
        item = write_record(entry.slot, entry.lanes, out_);
    }
    const Mirror& mirror = viewer_.mirrors_[slot.actor];
    if (code.size() != 0 && entry.place == mirror.history) {
        out_.write(code.bits(), code.size());
    } else {
        write_motion(*mirror.layout, context_.rows.guess(mirror.history, *ages),
                     context_.rows.by_age[0] + mirror.history, entry.lanes, out_);
    }
    return item;
}

/// As many as have a code and are sure to fit. Returns the rank of the next.
std::size_t PacketWriter::write_plain_entries(std::size_t rank) {
    const std::size_t room =
        (packet_bit_limit - std::min(packet_bit_limit, out_.bit_count())) / max_bits_at_once;
    const MotionCode* next = codes_.data() + rank;
    const MotionCode* const end =
        codes_.data() + std::min(viewer_.ledger_.entries().size(), rank + room);
    BitRun run(out_, packet_bit_limit);
    for (; next != end && next->plain(); ++next) run.write(next->bits(), next->size());
    return static_cast<std::size_t>(next - codes_.data());
}

void PacketWriter::commit(const PacketItem& item) {
    items_.push_back(item);
    viewer_.parts_.drop(item.slot);
    mark_sent(item.slot);
}

void PacketWriter::mark_sent(SlotIndex index) {
    Slot& slot = viewer_.slots_[index];
    slot.sent = true;
    slot.sent_at = slot.waiting_since = context_.now;
    // Changes to hot lanes dirty nobody, so until the stream takes over a record goes on every
    // tick.
    // A member's spawn goes with every group: a client that had only the group would take the
    // actor's leaving it for its end.
    // A receipt's overlay could time out while its losses were being noticed one by one.
    const bool repeats =
        slot.hot != 0 || (slot.member && !slot.spawn_acked) || viewer_.receipts_.any(index);
    viewer_.dirty_.set(index, repeats && !slot.settled());
}

bool PacketWriter::add_stream(std::size_t bit_budget) {
    const std::size_t count = viewer_.ledger_.entries().size();
    std::size_t rank = 0;
    while (rank < count && bits_used() < bit_budget) {
        const SlotIndex next = viewer_.ledger_.entries()[rank].slot;
        if (!codes_[rank].plain() && size_of(next) > part_bits) {
            add_in_parts(next);
            ++rank;
            continue;
        }
        if (out_.bit_count() == 0) begin_packet();
        if (out_.bit_count() + 64 > packet_bit_limit) send_lists();
        end_lists();
        out_.write_flag(true);
        out_.write_number(rank);
        rank = fill_stream(rank);
        if (rank < count) write_escape(Escape::stop, out_);
        send_packet();
    }
    return rank == count;
}

std::size_t PacketWriter::fill_stream(std::size_t rank) {
    const std::span<const Ledger::Entry> entries = viewer_.ledger_.entries();
    const std::size_t first = rank;
    for (; rank < entries.size(); ++rank) {
        rank = write_plain_entries(rank);
        if (rank == entries.size()) break;
        const std::size_t mark = out_.bit_count();
        const std::optional<PacketItem> item = write_entry(rank);
        if (out_.bit_count() > packet_bit_limit) {
            out_.rewind(mark);
            break;
        }
        if (item) commit(*item);
    }
    if (rank > first) note_.set_streamed(entries[first].slot, entries[rank - 1].slot);
    return rank;
}

}  // namespace ft::detail
