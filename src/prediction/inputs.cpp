#include "prediction/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace ft::detail {
namespace {

constexpr unsigned view_change_order = 3;

using Lanes = std::array<Lane, max_input_lanes>;

void copy_presses(const MessageLayout& layout, Lanes& to, const Lanes& from) {
    each_bit(layout.press_lanes, [&](std::uint32_t lane) { to[lane] = from[lane]; });
}

std::string_view field_holding(const MessageLayout& layout, const Leaf& leaf) {
    for (const Format& field : layout.format().parts) {
        std::vector<Leaf> leaves;
        append_leaves(field, field.offset, leaves);
        if (std::ranges::count(leaves, leaf.offset, &Leaf::offset) != 0) return field.name;
    }
    return {};
}

}  // namespace

ViewLag ViewLag::between(double view, Tick tick) {
    // Rounding the view back keeps it within its tick, on the same side of any teleport.
    const double steps = std::ceil((static_cast<double>(tick.number) - view) * per_tick);
    return {static_cast<std::uint32_t>(std::clamp(steps, 0.0, limit - 1.0))};
}

bool has_press(const MessageLayout& layout, const TickInput& input) {
    bool pressed = false;
    each_bit(layout.press_lanes,
             [&](std::uint32_t lane) { pressed |= input.lanes[lane] != layout.neutral[lane]; });
    return pressed;
}

InputTrack::InputTrack(const Catalog& catalog, const MessageLayout& layout)
    : layout_(&layout),
      hold_(catalog.ticks(input_hold)),
      entries_(static_cast<std::size_t>(2 * catalog.ticks(max_prediction) + hold_ + 2)) {}

void InputTrack::set(Tick tick, const TickInput& input) {
    entries_[static_cast<std::size_t>(tick.number) % entries_.size()] = {tick, input};
}

const TickInput* InputTrack::at(Tick tick) const {
    const Entry& entry = entries_[static_cast<std::size_t>(tick.number) % entries_.size()];
    return entry.tick == tick ? &entry.input : nullptr;
}

std::optional<TickInput> InputTrack::in_effect(Tick tick) const {
    for (std::int64_t age = 0; age <= hold_; ++age) {
        const TickInput* found = at(tick - age);
        if (found == nullptr) continue;
        TickInput input = *found;
        if (age == 0) return input;
        copy_presses(*layout_, input.lanes, layout_->neutral);
        // A held aim belongs to the view that it was made in.
        input.view =
            ViewLag::between(static_cast<double>((tick - age).number) - input.view.ticks(), tick);
        return input;
    }
    return std::nullopt;
}

std::optional<TickInput> InputTrack::take(Tick tick) {
    std::optional<TickInput> input = in_effect(tick);
    if (input && has_press(*layout_, *input)) owe_press(tick);
    while (!owed_.empty() && at(owed_.front()) == nullptr) owed_.pop();
    if (owed_.empty()) return input;

    last_press_ = owed_.front();
    owed_.pop();
    const TickInput& pressed = *at(last_press_);
    const double view = static_cast<double>(last_press_.number) - pressed.view.ticks();
    if (!input) input.emplace(TickInput{layout_->neutral, ViewLag::between(view, tick)});
    copy_presses(*layout_, input->lanes, pressed.lanes);
    input->press = last_press_;

    return input;
}

void apply_input(ActorRecord& actor, const std::optional<TickInput>& input) {
    const MessageLayout& layout = *actor.layout->input;
    actor.input = layout.defaults;
    actor.press = input ? input->press : std::nullopt;
    actor.view_lag = input ? input->view.ticks() : 0;
    if (!input) return;
    for (const Leaf& leaf : layout.leaves)
        restore(leaf.number, actor.input.at(leaf.offset), &input->lanes[leaf.lane]);
}

void write_input(const MessageLayout& layout, const TickInput& input, const TickInput* previous,
                 BitWriter& out) {
    if (previous == nullptr) {
        out.write_number(input.view.steps, ViewLag::order);
    } else {
        out.write_signed(std::int64_t{input.view.steps} - previous->view.steps, view_change_order);
        if (!out.write_flag(input.lanes != previous->lanes)) return;
    }
    for (const Leaf& leaf : layout.leaves) {
        const Lane* first = &input.lanes[leaf.lane];
        const auto differs = [&] {
            return !std::equal(first, first + lane_count(leaf.number), &previous->lanes[leaf.lane]);
        };
        if (previous == nullptr || out.write_flag(differs()))
            write_lanes(leaf.number, first, out, Tick{});
    }
}

void read_input(const MessageLayout& layout, TickInput& input, bool has_previous, BitReader& in) {
    if (!has_previous) {
        input.view.steps = in.read_below(ViewLag::limit, ViewLag::order);
    } else {
        input.view.steps += static_cast<std::uint32_t>(in.read_signed(view_change_order));
        if (input.view.steps >= ViewLag::limit) in.fail();
        if (!in.read_flag()) return;
    }
    for (const Leaf& leaf : layout.leaves) {
        if (!has_previous || in.read_flag())
            read_lanes(leaf.number, &input.lanes[leaf.lane], in, Tick{});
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

void Samplers::poll(const std::vector<Actor>& controlled) {
    std::erase_if(polled_, [&](const Polled& polled) {
        return std::ranges::count(controlled, polled.actor) == 0;
    });
    for (const Actor& actor : controlled) {
        if (actor) poll(*living(actor));
    }
}

void Samplers::poll(ActorRecord& actor) {
    const MessageLayout* layout = actor.layout->input;
    std::optional<TickInput> input =
        layout != nullptr && layout->press_lanes != 0 ? read(actor) : std::nullopt;
    if (!input) return;

    const auto earlier = std::ranges::find(polled_, handle(actor), &Polled::actor);
    if (earlier == polled_.end()) return polled_.push_back({handle(actor), *input});
    each_bit(layout->press_lanes, [&](std::uint32_t lane) {
        if (earlier->input.lanes[lane] != layout->neutral[lane])
            input->lanes[lane] = earlier->input.lanes[lane];
    });
    earlier->input = *input;
}

std::optional<TickInput> Samplers::sample(ActorRecord& actor, Tick tick) {
    const auto polled = std::ranges::find(polled_, handle(actor), &Polled::actor);
    const bool was_polled = polled != polled_.end();
    std::optional<TickInput> input = was_polled ? polled->input : read(actor);
    if (was_polled)
        copy_presses(*actor.layout->input, polled->input.lanes, actor.layout->input->neutral);
    if (input && actor.world->side == Side::client)
        input->view = ViewLag::between(actor.world->seen_tick, tick);
    return input;
}

std::optional<TickInput> Samplers::read(ActorRecord& actor) const {
    const MessageLayout* layout = actor.layout->input;
    if (layout == nullptr || by_input_.empty() || !by_input_[layout->index]) return std::nullopt;
    by_input_[layout->index](handle(actor), actor.input.at());
    TickInput input;
    for (const Leaf& leaf : layout->leaves) {
        if (quantise(leaf.number, actor.input.at(leaf.offset), &input.lanes[leaf.lane])) continue;
        actor.world->report(ErrorCode::out_of_range,
                            fmt::format("input field {}.{} was out of range, and was clamped",
                                        layout->name(), field_holding(*layout, leaf)));
    }
    return input;
}

}  // namespace ft::detail
