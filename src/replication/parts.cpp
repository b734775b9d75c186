#include "replication/parts.hpp"

#include <algorithm>
#include <bit>

namespace ft::detail {
namespace {

/// A sender begins no record while lost parts wait, so it stays near the packets in flight.
constexpr std::size_t max_unfinished = 4 * max_unsettled_packets;

std::uint32_t count_parts(Bytes whole) {
    return static_cast<std::uint32_t>((whole.size() + part_bytes - 1) / part_bytes);
}

std::uint32_t all_of(std::uint32_t count) { return (1U << count) - 1; }

}  // namespace

void Part::write(Tick now, BitWriter& out) const {
    if (out.write_flag(slot != group_slot)) out.write_number(slot);
    out.write_number(static_cast<std::uint64_t>(now - tick));
    out.write_number(count - 1);
    out.write_number(number);
}

Part Part::read(Tick now, BitReader& in) {
    Part part{.slot = in.read_flag() ? in.read_below(max_slots) : group_slot};
    part.tick = now - static_cast<std::int64_t>(in.read_number() & max_tick.number);
    part.count = in.read_below(max_parts) + 1;
    part.number = in.read_below(part.count);
    if (part.tick < Tick{}) in.fail();
    return part;
}

bool PartTally::add(const Part& part) {
    if (std::exchange(tick_, part.tick) != part.tick) arrived_ = 0;
    arrived_ |= 1U << part.number;
    return arrived_ == all_of(part.count);
}

bool PartSender::may_freeze(SlotIndex slot, bool fits_budget) const {
    if (slot != group_slot && waiting_record()) return false;
    const auto found = versions_.find(slot);
    if (found == versions_.end() || found->second.bytes.empty()) return true;
    return fits_budget && found->second.waiting == 0 && !found->second.met_loss;
}

void PartSender::freeze(SlotIndex slot, Tick now, Bytes whole, const PacketItem& item) {
    require(count_parts(whole) <= max_parts, "a record or a group has too many parts");
    Version& version = versions_[slot];
    version.tick = now;
    version.item = item;
    version.bytes.assign(whole.begin(), whole.end());
    version.waiting = all_of(count_parts(whole));
    version.met_loss = false;
}

void PartSender::stop(SlotIndex slot) {
    const auto found = versions_.find(slot);
    if (found == versions_.end()) return;
    found->second.bytes.clear();
    found->second.waiting = 0;
    if (found->second.in_flight == 0) versions_.erase(found);
}

std::optional<PartSender::Piece> PartSender::take(SlotIndex slot) {
    const auto found = versions_.find(slot);
    if (found == versions_.end() || found->second.waiting == 0) return std::nullopt;
    Version& version = found->second;
    const auto number = static_cast<std::uint32_t>(std::countr_zero(version.waiting));
    version.waiting &= version.waiting - 1;
    ++version.in_flight;
    const Bytes rest = Bytes(version.bytes).subspan(number * part_bytes);
    return Piece{{slot, version.tick, number, count_parts(version.bytes)},
                 rest.first(std::min(rest.size(), part_bytes)),
                 version.item};
}

std::optional<SlotIndex> PartSender::waiting_record() const {
    for (const auto& [slot, version] : versions_) {
        if (slot != group_slot && version.waiting != 0) return slot;
    }
    return std::nullopt;
}

bool PartSender::in_flight(SlotIndex slot) const {
    const auto found = versions_.find(slot);
    return found != versions_.end() && found->second.in_flight != 0;
}

bool PartSender::delivered(const Part& part) {
    Version& version = versions_.at(part.slot);
    --version.in_flight;
    const bool whole = version.tally.add(part);
    if (version.bytes.empty() || (whole && part.tick == version.tick)) stop(part.slot);
    return whole;
}

void PartSender::lost(const Part& part) {
    Version& version = versions_.at(part.slot);
    --version.in_flight;
    version.met_loss = true;
    if (part.tick == version.tick) version.waiting |= 1U << part.number;
    if (version.bytes.empty()) stop(part.slot);
}

std::size_t PartSender::memory() const {
    constexpr std::size_t map_node = 48;
    std::size_t bytes = 0;
    for (const auto& [slot, version] : versions_)
        bytes += map_node + sizeof version + version.bytes.capacity();
    return bytes;
}

std::optional<Buffer> PartReceiver::read(const Part& part, BitReader& in) {
    Unfinished& unfinished = unfinished_[part.slot];
    unfinished.parts.resize(part.count);
    read_buffer(unfinished.parts[part.number], in);
    if (unfinished_.size() > max_unfinished) in.fail();
    if (!in.ok() || !unfinished.tally.add(part)) return std::nullopt;
    Buffer whole;
    for (const Buffer& each : unfinished.parts) whole.insert(whole.end(), each.begin(), each.end());
    unfinished_.erase(part.slot);
    return whole;
}

}  // namespace ft::detail
