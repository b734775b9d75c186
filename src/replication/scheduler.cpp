#include "replication/scheduler.hpp"

#include <algorithm>

#include <glm/geometric.hpp>

#include "foretick/core/random.hpp"

#include "world/poses.hpp"

namespace ft::detail {
namespace {

constexpr double half_priority_metres = 30;
constexpr float behind_weight = 0.5F;
constexpr float ending_weight = 16;
constexpr float called_weight = 16;
constexpr float least_scale = 1e-3F;
constexpr float most_scale = 1e6F;
constexpr double learning_rate = 0.25;

constexpr std::size_t packet_bits = max_payload_size * 8;
constexpr std::size_t usual_gap_bits = 8;
constexpr std::size_t most_spawn_bits = 256;

// What may be sent on one tick whatever the budget.
constexpr std::size_t concealment_bits = 2 * packet_bits;
constexpr std::size_t own_bits = std::size_t{256} * 8;

/// Beyond this share of the budget own actors compete with the rest, which would otherwise starve.
constexpr double own_share = 0.75;

/// From 0 to 1. Waits are whole ticks, and without this they would always round up, which favours
/// low priorities, and would tie, which favours low slots.
float dither(SlotIndex index, Tick now) {
    Random random(static_cast<std::uint64_t>(now.number) * max_slots + index);
    return static_cast<float>(random.between(0, 1));
}

/// 1 at a viewpoint, falling with distance from the best one.
float nearness(const ActorRecord& actor, std::span<const Viewpoint> viewpoints) {
    const std::optional<glm::dvec3> location = position_of(actor);
    if (!location || viewpoints.empty()) return 1;
    const double half_way = half_priority_metres * actor.world->catalog->options().units_per_metre;
    float best = 0;
    for (const Viewpoint& viewpoint : viewpoints) {
        const glm::dvec3 offset = *location - viewpoint.position;
        const auto weight = static_cast<float>(half_way / (half_way + glm::length(offset)));
        best = std::max(
            best, glm::dot(offset, viewpoint.direction) < 0 ? weight * behind_weight : weight);
    }
    return best;
}

}  // namespace

void Scheduler::send(Viewer& viewer, const TickContext& context) {
    context.rows.prefetch_for(viewer.ledger_, context.now);
    viewer.take_news();
    viewer.send_large_fields();
    const std::size_t most_bits = gather_records(viewer);
    PacketWriter writer(viewer, context, draft_);
    const std::size_t bit_budget = writer.bit_budget();
    const bool done = !viewer.behind_ && everything_fits(viewer, writer, most_bits, bit_budget)
                          ? send_everything(viewer, writer, bit_budget, context.now)
                          : send_by_priority(viewer, writer, bit_budget, context.now);
    writer.finish();
    viewer.behind_ = !done || (!viewer.parts_.idle() && viewer.parts_.waiting_record());

    if (!viewer.behind_) return;
    for (const SlotIndex index : records_) {
        const Slot& slot = viewer.slots_[index];
        const bool unsent = slot.state == Slot::State::open && !slot.sent;
        if (unsent && viewer.mirrors_[slot.actor].layout->options().optional)
            left_behind_.emplace_back(viewer.index_, std::uint32_t{slot.actor});
    }
}

/// Lists the dirty slots that are not in the stream. Returns the most bits that all dirty ones
/// take.
std::size_t Scheduler::gather_records(const Viewer& viewer) {
    records_.clear();
    std::size_t most = 0;
    viewer.dirty_.each([&](SlotIndex index) {
        const Slot& slot = viewer.slots_[index];
        if (!slot.streamed) records_.push_back(index);
        if (slot.state == Slot::State::closing) {
            most += viewer.endings_.at(index).bits.bit_count() + usual_gap_bits;
            return;
        }
        const Mirror& mirror = viewer.mirrors_[slot.actor];
        prefetch(&mirror.cold_change);
        slot.spawn_acked ? prefetch(mirror.lanes.data())
                         : mirror.lanes.prefetch_whole(mirror.layout->field_of_lane.size());
        most += mirror.record_bytes * 8 + usual_gap_bits + (slot.spawn_acked ? 0 : most_spawn_bits);
    });
    return most;
}

bool Scheduler::everything_fits(const Viewer& viewer, PacketWriter& writer, std::size_t most_bits,
                                std::size_t bit_budget) {
    const auto entries = static_cast<double>(viewer.ledger_.entries().size());
    std::size_t bits = writer.bits_used() + static_cast<std::size_t>(entries * viewer.entry_bits_);
    // The most that the records can take usually settles it, and spares writing them twice.
    if (bits + most_bits <= bit_budget) return true;
    viewer.dirty_.each([&](SlotIndex index) {
        if (bits <= bit_budget) bits += writer.measure(index) + usual_gap_bits;
    });
    return bits <= bit_budget;
}

bool Scheduler::send_everything(Viewer& viewer, PacketWriter& writer, std::size_t bit_budget,
                                Tick now) {
    writer.expect_gaps(viewer.slots_.size() / (records_.size() + 1));
    for (const SlotIndex index : records_) writer.add(index);

    // The stream's size was a guess, and it is in no order of priority, so it may run over a
    // little.
    const std::size_t start = writer.bits_used();
    const bool done = writer.add_stream(bit_budget + packet_bits);
    if (const auto entries = static_cast<double>(viewer.ledger_.entries().size()); entries > 0) {
        const double each = static_cast<double>(writer.bits_used() - start) / entries;
        viewer.entry_bits_ += learning_rate * (each - viewer.entry_bits_);
    }
    if (done) viewer.all_streamed_at_ = now;
    return done;
}

bool Scheduler::send_by_priority(Viewer& viewer, PacketWriter& writer, std::size_t bit_budget,
                                 Tick now) {
    gather_candidates(viewer, now);
    const std::size_t start = writer.bits_used();
    const auto own_budget = static_cast<std::size_t>(own_share * static_cast<double>(bit_budget));
    send_best(viewer, writer, Rank::concealment, std::max(bit_budget, start + concealment_bits));
    // On a full link, more would have the group's parts dropped.
    const std::size_t assured = viewer.parts_.in_flight(group_slot) ? 0 : own_bits;
    send_best(viewer, writer, Rank::own, std::max(own_budget, writer.bits_used() + assured));
    send_best(viewer, writer, Rank::other, bit_budget);
    if (!candidates_.empty()) return false;

    // The stream is about as cheap as this was, or cheaper, so it is worth another try.
    if (const auto entries = static_cast<double>(viewer.ledger_.entries().size()); entries > 0) {
        const double each = static_cast<double>(writer.bits_used() - start) / entries;
        viewer.entry_bits_ = std::min(viewer.entry_bits_, each);
    }
    return true;
}

/// Sends the best candidates of rank `lowest` or above until the limit is reached, and drops them.
void Scheduler::send_best(const Viewer& viewer, PacketWriter& writer, Rank lowest,
                          std::size_t bit_limit) {
    std::size_t bits = writer.bits_used();
    if (bits >= bit_limit) return;
    const auto worse = [](const Candidate& a, const Candidate& b) {
        return a.score != b.score ? a.score < b.score : a.slot > b.slot;
    };
    const auto excluded = [&](const Candidate& each) { return each.rank > lowest; };
    const auto heap = std::ranges::partition(candidates_, excluded).begin();
    auto chosen = candidates_.end();
    std::make_heap(heap, chosen, worse);
    while (chosen != heap && bits < bit_limit) {
        std::pop_heap(heap, chosen--, worse);
        bits += writer.measure(chosen->slot) + usual_gap_bits;
    }

    // In the order of their slots, to keep the gaps short.
    const std::span batch(chosen, candidates_.end());
    if (batch.empty()) return;
    std::ranges::sort(batch, {}, &Candidate::slot);
    writer.expect_gaps(viewer.slots_.size() / (batch.size() + 1));
    for (const Candidate& each : batch) writer.add(each.slot);
    candidates_.erase(chosen, candidates_.end());
}

void Scheduler::gather_candidates(Viewer& viewer, Tick now) {
    candidates_.clear();
    for (const SlotIndex index : records_) candidates_.push_back(weigh(viewer, index, now));
    const std::vector<Ledger::Entry>& entries = viewer.ledger_.entries();
    for (std::size_t rank = 0; rank < entries.size(); ++rank) {
        if (has_news(viewer, rank)) candidates_.push_back(weigh(viewer, entries[rank].slot, now));
    }
}

bool Scheduler::has_news(const Viewer& viewer, std::size_t rank) {
    const Ledger::Entry& entry = viewer.ledger_.entries()[rank];
    if (entry.plain == 0) return true;
    const Slot& slot = viewer.slots_[entry.slot];
    Tick known = slot.acked;
    if (const Ledger::Versions versions = viewer.ledger_.versions()[rank]; versions != 0)
        known = std::max(known, viewer.ledger_.newest() - std::countr_zero(versions));
    bool news = false;
    each_bit(entry.lanes, [&](std::uint32_t lane) {
        news |= viewer.mirrors_[slot.actor].lanes.changed_at(lane) > known;
    });
    return news;
}

Scheduler::Candidate Scheduler::weigh(const Viewer& viewer, SlotIndex index, Tick now) {
    const Slot& slot = viewer.slots_[index];
    std::int64_t ticks = slot.waiting_since.age(now);
    if (slot.streamed) ticks = std::min(ticks, now - viewer.all_streamed_at_);
    const float waited = static_cast<float>(ticks) + (slot.spawn_acked ? dither(index, now) : 0);
    if (slot.state == Slot::State::closing)
        return {waited * ending_weight, index, slot.concealed ? Rank::concealment : Rank::other};

    ActorRecord& actor = *viewer.mirrors_[slot.actor].actor;
    const ClassOptions& options = actor.layout->options();
    const float scale = options.priority_scale
                            ? options.priority_scale(handle(actor), handle(viewer.player_))
                            : nearness(actor, viewer.viewpoints);
    // The floor keeps anything from starving, and takes the place of NaN.
    const float bounded = scale > least_scale ? std::min(scale, most_scale) : least_scale;
    // A reliable call waits for its actor's state, and all later ones wait behind it.
    const auto calls = viewer.calls_.find(index);
    const bool called = calls != viewer.calls_.end() && calls->second.reliable_before != 0 &&
                        calls->second.last > slot.acked;
    // What own actors get whatever the budget is too little for repeats of several packets.
    const bool own =
        actor.header().owner == viewer.player_.id &&
        (viewer.mirrors_[slot.actor].record_bytes <= max_payload_size || viewer.parts_.idle());
    return {std::max(waited * options.priority * bounded, called ? waited * called_weight : 0),
            index, own ? Rank::own : Rank::other};
}

}  // namespace ft::detail
