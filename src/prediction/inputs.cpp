#include "prediction/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace ft::detail {

InputTrack::InputTrack(const Catalog& catalog)
    : hold_(catalog.ticks(input_hold)),
      entries_(
          std::bit_ceil(static_cast<std::size_t>(catalog.ticks(max_prediction) + 2 * hold_ + 2))) {}

void InputTrack::set(Tick tick, const InputLanes& lanes) {
    entries_[static_cast<std::size_t>(tick.number) % entries_.size()] = {tick, lanes};
}

const InputLanes* InputTrack::at(Tick tick) const {
    const Entry& entry = entries_[static_cast<std::size_t>(tick.number) % entries_.size()];
    return entry.tick == tick ? &entry.lanes : nullptr;
}

const InputLanes* InputTrack::in_effect(Tick tick) const {
    for (std::int64_t age = 0; age <= hold_; ++age) {
        if (const InputLanes* lanes = at(tick - age)) return lanes;
    }
    return nullptr;
}

void apply_input(ActorRecord& actor, const InputLanes* lanes) {
    const MessageLayout& input = *actor.layout->input;
    actor.input = input.defaults;
    if (lanes == nullptr) return;
    for (const Leaf& leaf : input.leaves)
        restore(leaf.number, actor.input.at(leaf.offset), &(*lanes)[leaf.lane]);
}

void write_input(const MessageLayout& input, const InputLanes& lanes, const InputLanes* previous,
                 BitWriter& out) {
    if (previous != nullptr && !out.write_flag(lanes != *previous)) return;
    for (const Leaf& leaf : input.leaves) {
        const Lane* first = &lanes[leaf.lane];
        const auto differs = [&] {
            return !std::equal(first, first + lane_count(leaf.number), &(*previous)[leaf.lane]);
        };
        if (previous == nullptr || out.write_flag(differs()))
            write_lanes(leaf.number, first, out, Tick{});
    }
}

void read_input(const MessageLayout& input, InputLanes& lanes, bool has_previous, BitReader& in) {
    if (has_previous && !in.read_flag()) return;
    for (const Leaf& leaf : input.leaves) {
        if (!has_previous || in.read_flag()) read_lanes(leaf.number, &lanes[leaf.lane], in, Tick{});
    }
}

void Samplers::set(WorldState& world, TypeKey type, Sampler sampler) {
    const MessageLayout* input = find_message(world.catalog->inputs, type);
    if (input == nullptr) {
        return world.report(ErrorCode::bad_argument,
                            "cannot sample a type that is no input; describe it with game.input");
    }
    by_input_.resize(world.catalog->inputs.size());
    by_input_[input->index] = std::move(sampler);
}

std::optional<InputLanes> Samplers::sample(ActorRecord& actor) const {
    const MessageLayout* input = actor.layout->input;
    if (input == nullptr || by_input_.empty() || !by_input_[input->index]) return std::nullopt;
    by_input_[input->index](handle(actor), actor.input.at());
    InputLanes lanes{};
    for (const Leaf& leaf : input->leaves) {
        if (quantise(leaf.number, actor.input.at(leaf.offset), &lanes[leaf.lane])) continue;
        const auto& parts = input->format().parts;
        const auto holds_leaf = [&](const Format& part) {
            std::vector<Leaf> leaves;
            append_leaves(part, part.offset, leaves);
            return std::ranges::find(leaves, leaf.offset, &Leaf::offset) != leaves.end();
        };
        actor.world->report(
            ErrorCode::out_of_range,
            fmt::format("input field {}.{} was out of range, and was clamped", input->name(),
                        std::ranges::find_if(parts, holds_leaf)->name));
    }
    return lanes;
}

}  // namespace ft::detail
