#include "prediction/overlays.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "foretick/prediction/events.hpp"
#include "prediction/events.hpp"
#include "world/calls.hpp"
#include "world/poses.hpp"

namespace ft::detail {
namespace {

/// Has the target's next update tell the player who predicted this, whatever else it says.
void queue_receipt(ActorRecord& target, PredictionKey key) {
    WorldState& world = *target.world;
    const PlayerId player = predicting_player(target);
    if (player == PlayerId::none || (target.predictor != nullptr && target.predictor->id == player))
        return;
    if (world.outbox.size() == max_calls_in_a_tick) {
        return world.report(
            ErrorCode::over_limit,
            fmt::format("an overlay got no receipt: the limit is {} calls and events in a tick",
                        max_calls_in_a_tick));
    }
    world.outbox.push_back({.actor = handle(target),
                            .audience = std::vector{player},
                            .kind = OutgoingCall::Kind::receipt,
                            .key = key});
}

}  // namespace

void apply_overlay(Actor target, TypeKey component, std::function<void(void*)> change) {
    ActorRecord* record = Access::record(target);
    if (record == nullptr) return;
    WorldState& world = *record->world;
    const PredictionKey key = world.window.next_dependent();
    const std::uint32_t index = record->layout->component_index(component);
    if (index == 0) {
        return world.report(ErrorCode::bad_argument,
                            fmt::format("class {}: an overlay is for a component that it lacks",
                                        record->layout->name()));
    }
    if (!record->alive()) return;
    if (record->role < Role::autonomous_proxy) {
        if (key && world.overlays != nullptr)
            world.overlays->add(*record, key, index, std::move(change));
        return;
    }
    if (world.side == Side::server) queue_receipt(*record, key);
    if (!record->header().absent[index]) change(Access::edit(target, component));
}

Overlays::Overlays(WorldState& world, Presenter& presenter, const PredictedCommands& commands)
    : world_(world), commands_(commands) {
    world.overlays = this;
    presenter.hooks.shown = [this](ActorRecord& actor, Tick tick,
                                   std::span<const Receipt> receipts) {
        note_shown(actor, tick, receipts);
    };
}

void Overlays::add(ActorRecord& target, PredictionKey key, std::uint32_t component, Change change) {
    const auto earlier = std::ranges::find_if(overlays_, [&](const Overlay& overlay) {
        return overlay.key == key && overlay.target == handle(target);
    });
    if (earlier != overlays_.end()) {
        earlier->component = component;
        earlier->change = std::move(change);
        earlier->tick = world_.tick;
        return;
    }
    // A correction can move an action to another input, and so to another key, while the first
    // overlay for it still shows. A second one would count it twice.
    if (world_.mode == Mode::resimulating) return;
    if (overlays_.size() == max_overlays) {
        return world_.report(ErrorCode::over_limit,
                             fmt::format("a change to a {} waits for the server: at most {} "
                                         "overlays are shown",
                                         target.layout->name(), max_overlays));
    }
    overlays_.push_back({handle(target), key, component, std::move(change), world_.tick,
                         target.replica, commands_.undecided_root(key),
                         world_.acting != nullptr ? world_.acting->press : std::nullopt});
}

void Overlays::note_shown(ActorRecord& actor, Tick tick, std::span<const Receipt> receipts) {
    for (Overlay& overlay : overlays_) {
        if (overlay.target != handle(actor)) continue;
        overlay.shown_at = tick;
        if (overlay.replica == 0) overlay.replica = actor.replica;
        if (std::ranges::find(receipts, receipt_for(overlay.key)) != receipts.end())
            overlay.target = {};
    }
}

bool Overlays::Overlay::is_void() const {
    const ActorRecord* actor = living(target);
    if (actor == nullptr || actor->role >= Role::autonomous_proxy) return true;
    if (replica != 0 && actor->replica != replica) return true;
    if (command) return command->rejected();
    // Had the server come to this change, that state would have brought the receipt.
    return !press && shown_at >= std::max(tick, answered_at);
}

void Overlays::judge(Tick decided) {
    for (Overlay& overlay : overlays_) {
        const bool accepted = overlay.command && overlay.command->verdict == Verdict::accepted;
        const bool pressed = overlay.press && *overlay.press <= decided;
        if (accepted) overlay.command.reset();
        if (pressed) overlay.press.reset();
        if (accepted || pressed) overlay.answered_at = world_.group_tick;
    }
    const double oldest =
        world_.seen_tick - static_cast<double>(world_.catalog->ticks(overlay_timeout));
    std::erase_if(overlays_, [&](const Overlay& overlay) {
        return overlay.is_void() || static_cast<double>(overlay.tick.number) < oldest;
    });
}

void Overlays::Overlay::apply(const ClassLayout& layout, Value& block) const {
    if (!static_cast<const Header*>(block.at())->absent[component])
        change(block.at(layout.components[component].offset));
}

/// A field that is on its way to the next sample may hold a part of the real change already.
void Overlays::stop_blending(const Overlay& overlay, ActorRecord& target) {
    const ClassLayout& layout = *target.layout;
    const FieldMask blending = layout.blending & layout.fields_of_component[overlay.component];
    if (blending == 0) return;
    scratch_ = target.block;
    overlay.apply(layout, scratch_);
    each_bit(blending, [&](std::uint32_t index) {
        const FieldLayout& field = layout.fields[index];
        if (!same_value(field.format(), scratch_.at(field.offset), target.block.at(field.offset), 0,
                        target.world->scratch))
            layout.copy_fields(field_bit(index), drawn_copy(target), target.block);
    });
}

void Overlays::draw() {
    for (const Overlay& overlay : overlays_) {
        if (ActorRecord* target = living(overlay.target)) stop_blending(overlay, *target);
    }
    for (const Overlay& overlay : overlays_) {
        if (ActorRecord* target = living(overlay.target))
            overlay.apply(*target->layout, drawn_copy(*target));
    }
}

}  // namespace ft::detail
