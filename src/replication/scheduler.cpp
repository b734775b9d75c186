#include "replication/scheduler.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <glm/geometric.hpp>

namespace ft::detail {
namespace {

constexpr double half_priority_metres = 30;
constexpr float behind_weight = 0.5F;
constexpr float ending_weight = 16;
constexpr float least_scale = 1e-3F;
constexpr float most_scale = 1e6F;
constexpr float urgent_score = std::numeric_limits<float>::infinity();
constexpr std::size_t packet_bits = max_payload_size * 8;
constexpr std::size_t most_urgent_bits = 2 * packet_bits;
constexpr double learning_rate = 0.25;

void learn(double& mean_bits, std::size_t bits, std::size_t count) {
    if (count == 0) return;
    mean_bits +=
        learning_rate * (static_cast<double>(bits) / static_cast<double>(count) - mean_bits);
}

/// 1 at a viewpoint, falling with distance from the best one.
float nearness(const ActorRecord& actor, std::span<const Viewpoint> viewpoints) {
    if (actor.layout->location.empty() || viewpoints.empty()) return 1;
    const glm::dvec3 location = location_of(*actor.layout, actor.block);
    const double half_way = half_priority_metres * actor.world->catalog->options().units_per_metre;
    float best = 0;
    for (const Viewpoint& viewpoint : viewpoints) {
        const glm::dvec3 offset = location - viewpoint.position;
        const auto weight = static_cast<float>(half_way / (half_way + glm::length(offset)));
        best = std::max(
            best, glm::dot(offset, viewpoint.direction) < 0 ? weight * behind_weight : weight);
    }
    return best;
}

}  // namespace

void Scheduler::send(Viewer& viewer, TickContext& context) {
    const std::size_t bit_budget = viewer.outlet_.allowance() * 8;
    records_.clear();
    viewer.dirty_.each([&](SlotIndex index) {
        if (!viewer.slots_[index].streamed) records_.push_back(index);
    });
    PacketWriter writer(viewer, context);
    const double wanted = static_cast<double>(records_.size()) * viewer.record_bits_ +
                          static_cast<double>(viewer.ledger_.entries().size()) * viewer.entry_bits_;
    const bool may_fit = !viewer.behind_ && wanted + static_cast<double>(writer.bits_used()) <=
                                                static_cast<double>(bit_budget);
    const bool done = may_fit ? send_everything(viewer, writer, bit_budget, context.now)
                              : send_by_priority(viewer, writer, bit_budget, context.now);
    writer.finish();
    viewer.behind_ = !done;

    left_behind_.clear();
    if (done) return;
    for (const SlotIndex index : records_) {
        const Slot& slot = viewer.slots_[index];
        const bool unsent = slot.state == Slot::State::open && !slot.sent;
        if (unsent && viewer.mirrors_[slot.actor].layout->options().optional)
            left_behind_.push_back(index);
    }
}

bool Scheduler::send_everything(Viewer& viewer, PacketWriter& writer, std::size_t bit_budget,
                                Tick now) {
    const std::size_t start = writer.bits_used();
    std::size_t written = 0;
    writer.expect_gaps(viewer.slots_.size() / (records_.size() + 1));
    for (const SlotIndex index : records_) {
        if (writer.bits_used() >= bit_budget && !is_urgent(viewer, index)) continue;
        writer.add(index);
        ++written;
    }
    const std::size_t after_records = writer.bits_used();
    learn(viewer.record_bits_, after_records - start, written);
    if (!writer.add_stream(bit_budget)) return false;
    learn(viewer.entry_bits_, writer.bits_used() - after_records, viewer.ledger_.entries().size());
    viewer.all_streamed_at_ = now;
    return written == records_.size();
}

bool Scheduler::send_by_priority(Viewer& viewer, PacketWriter& writer, std::size_t bit_budget,
                                 Tick now) {
    gather_candidates(viewer, now);
    const std::size_t urgent_limit = std::max(bit_budget, writer.bits_used() + most_urgent_bits);
    const auto higher = [](const Candidate& a, const Candidate& b) {
        return a.score != b.score ? a.score > b.score : a.slot < b.slot;
    };
    const auto urgent_end =
        std::stable_partition(candidates_.begin(), candidates_.end(),
                              [](const Candidate& each) { return each.score == urgent_score; });
    // Batches of about what there is room for, each in the order of its slots to keep the gaps
    // short.
    for (auto next = candidates_.begin(); next != candidates_.end();) {
        const bool urgent = next < urgent_end;
        const std::size_t limit = urgent ? urgent_limit : bit_budget;
        const std::size_t start = writer.bits_used();
        if (start >= limit) return false;
        const double room =
            static_cast<double>(std::min(limit - start, packet_bits)) / viewer.record_bits_;
        const auto end = urgent ? urgent_end
                                : next + std::min(candidates_.end() - next,
                                                  static_cast<std::ptrdiff_t>(room) + 1);
        if (!urgent) std::partial_sort(next, end, candidates_.end(), higher);
        std::ranges::sort(next, end, {}, &Candidate::slot);
        const auto first = next;
        writer.expect_gaps(viewer.slots_.size() / static_cast<std::size_t>(end - first + 1));
        for (; next != end && writer.bits_used() < limit + packet_bits / 8; ++next)
            writer.add(next->slot);
        learn(viewer.record_bits_, writer.bits_used() - start,
              static_cast<std::size_t>(next - first));
    }
    // The stream is never dearer than the same entries with their slots.
    viewer.entry_bits_ = std::min(viewer.entry_bits_, viewer.record_bits_);
    return true;
}

void Scheduler::gather_candidates(Viewer& viewer, Tick now) {
    candidates_.clear();
    const auto add = [&](SlotIndex index) {
        candidates_.push_back({score(viewer, index, now), index});
    };
    std::ranges::for_each(records_, add);
    for (const Ledger::Entry& entry : viewer.ledger_.entries()) {
        if (has_news(viewer, entry)) add(entry.slot);
    }
}

bool Scheduler::has_news(const Viewer& viewer, const Ledger::Entry& entry) {
    if (entry.plain == MotionHistory::nowhere) return true;
    const Slot& slot = viewer.slots_[entry.slot];
    Tick known = slot.acked;
    if (entry.versions != 0)
        known = std::max(known, viewer.ledger_.newest() - std::countr_zero(entry.versions));
    bool news = false;
    each_bit(entry.lanes, [&](std::uint32_t lane) {
        news |= viewer.mirrors_[slot.actor].changed_at[lane] > known;
    });
    return news;
}

bool Scheduler::is_urgent(const Viewer& viewer, SlotIndex index) {
    const Slot& slot = viewer.slots_[index];
    if (slot.state == Slot::State::closing) return slot.concealed;
    return viewer.mirrors_[slot.actor].actor->header().owner == viewer.player_.id;
}

float Scheduler::score(const Viewer& viewer, SlotIndex index, Tick now) {
    if (is_urgent(viewer, index)) return urgent_score;
    const Slot& slot = viewer.slots_[index];
    const Tick since =
        slot.streamed ? std::max(slot.waiting_since, viewer.all_streamed_at_) : slot.waiting_since;
    const auto waited = static_cast<float>(now - since);
    if (slot.state == Slot::State::closing) return waited * ending_weight;
    ActorRecord& actor = *viewer.mirrors_[slot.actor].actor;
    const ClassOptions& options = actor.layout->options();
    const float scale = options.priority_scale
                            ? options.priority_scale(handle(actor), handle(viewer.player_))
                            : nearness(actor, viewer.viewpoints);
    // The floor keeps anything from starving, and takes the place of NaN.
    return waited * options.priority *
           (scale > least_scale ? std::min(scale, most_scale) : least_scale);
}

}  // namespace ft::detail
