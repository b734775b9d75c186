#include "prediction/predicted_actor.hpp"

#include <algorithm>
#include <map>

#include "core/scalar.hpp"
#include "core/signature.hpp"
#include "prediction/history.hpp"
#include "replication/restricted_items.hpp"
#include "world/lifecycle.hpp"

namespace ft::detail {
namespace {

/// Whether the prediction would be right without the restricted items that `news` lacks.
bool differs_by_restricted_items(const FieldLayout& field, ActorRecord& actor,
                                 const Value& predicted, const Value& news) {
    if (!field.info.item_restricted) return false;
    const ItemKeys sent = keys_in(field, news);
    ItemKeys unsent = restricted_keys(field, actor);
    std::erase_if(unsent, [&](std::int64_t key) { return std::ranges::binary_search(sent, key); });
    if (unsent.empty()) return false;
    Value rest = predicted;
    erase_items(unsent, field, rest);
    return same_value(field.format(), rest.at(field.offset), news.at(field.offset),
                      field.tolerance);
}

/// The field as `state` has it. Of a keyed list, only the items in which `other` differs.
std::string difference_text(const FieldLayout& field, Value state, const Value& other) {
    const Format& format = field.format();
    if (format.kind == Format::Kind::keyed) {
        std::map<std::int64_t, const void*> others;
        format.container.each(other.at(field.offset),
                              [&](std::int64_t key, const void* item) { others[key] = item; });
        ItemKeys same;
        format.container.each(state.at(field.offset), [&](std::int64_t key, const void* item) {
            if (others.contains(key) &&
                same_value(format.parts.front(), item, others[key], field.tolerance))
                same.push_back(key);
        });
        std::ranges::sort(same);
        erase_items(same, field, state);
    }
    return to_text(format, state.at(field.offset));
}

}  // namespace

PredictedActor::PredictedActor(ActorRecord& actor)
    : actor_(handle(actor)),
      fields_(actor.layout->predicted),
      history_(static_cast<std::size_t>(actor.world->catalog->ticks(max_history)) + 1),
      kept_(actor.block) {}

ActorRecord* PredictedActor::record() const {
    ActorRecord* actor = Access::record(actor_);
    return actor != nullptr && actor->stage != ActorRecord::Stage::ended ? actor : nullptr;
}

/// What the server sends outside the group: unpredicted fields, and those too large for it.
FieldMask PredictedActor::unpredicted() const {
    const ClassLayout& layout = *record()->layout;
    return (layout.all_fields() & ~layout.predicted) | (layout.packed & ~fields_);
}

void PredictedActor::before_tick(Tick tick) {
    ActorRecord& actor = *record();
    if (inputs_) apply_input(actor, inputs_->take(tick));
    actor.layout->copy_fields(unpredicted(), kept_, actor.block);
    const Duration lifespan = actor.layout->options().lifespan;
    const bool expires =
        actor.spawn_key && lifespan > Duration{} &&
        tick - actor.born == std::max<std::int64_t>(1, actor.world->catalog->ticks(lifespan));
    if (expires) suspend_actor(actor, EndReason::destroyed);
}

void PredictedActor::after_tick(Tick tick) {
    ActorRecord& actor = *record();
    actor.layout->copy_fields(unpredicted(), actor.block, kept_);
    Frame& frame = history_[place_of(tick)];
    frame.tick = tick;
    frame.alive = actor.alive();
    frame.state = actor.block;
    if (frame.alive) alive_until_ = tick;
}

const Value* PredictedActor::state_at(Tick tick) const {
    const Frame& frame = history_[place_of(tick)];
    return frame.tick == tick && frame.alive ? &frame.state : nullptr;
}

std::optional<Correction> PredictedActor::check(const GroupMember* news, Tick tick, bool explain,
                                                bool& surplus) const {
    const Value* predicted = state_at(tick);
    if (news == nullptr)
        return predicted == nullptr
                   ? std::nullopt
                   : std::optional(Correction{actor_, tick, "", "it", "no such actor"});
    if (predicted == nullptr) {
        const bool kept = history_[place_of(tick)].tick == tick;
        return Correction{actor_, tick, "", kept ? "its end" : "nothing for that tick", "it"};
    }
    for (FieldMask left = news->fields & fields_; left != 0; left &= left - 1) {
        const FieldLayout& field = news->layout->fields[std::countr_zero(left)];
        const void* ours = predicted->at(field.offset);
        const void* theirs = news->state.at(field.offset);
        if (same_value(field.format(), ours, theirs, field.tolerance, record()->world->scratch))
            continue;
        if (differs_by_restricted_items(field, *record(), *predicted, news->state)) {
            surplus = true;
            continue;
        }
        if (!explain) return Correction{actor_, tick};
        return Correction{actor_, tick, field.name, difference_text(field, *predicted, news->state),
                          difference_text(field, news->state, *predicted)};
    }
    return std::nullopt;
}

bool PredictedActor::is_reshaped(const GroupMember& news) const {
    return controlled_ != news.controlled || fields_ != news.fields || reset_ != news.reset ||
           record()->born != news.born || record()->spawn_key != news.spawn_key;
}

void PredictedActor::restore(const GroupMember& news, Tick tick, Tick last_press) {
    ActorRecord& actor = *record();
    const ClassLayout& layout = *actor.layout;
    const FieldMask withdrawn = news.reset & ~std::exchange(reset_, news.reset);
    fields_ = news.fields;
    actor.born = news.born;
    actor.spawn_key = news.spawn_key;
    layout.copy_fields(withdrawn, actor.block, layout.defaults);
    // After the clock has gone back, some of these are beyond the resimulation.
    for (Tick later = tick + 1; withdrawn != 0 && later < tick + std::ssize(history_); ++later) {
        Frame& stale = history_[place_of(later)];
        if (stale.tick == later) layout.copy_fields(withdrawn, stale.state, layout.defaults);
    }
    Frame& frame = history_[place_of(tick)];
    if (frame.tick != tick) frame = {tick, true, actor.block};
    layout.copy_fields(unpredicted() | withdrawn, frame.state, actor.block);
    layout.copy_fields(news.fields, frame.state, news.state);
    frame.alive = true;
    actor.block = frame.state;
    alive_until_ = tick;
    revive_actor(actor);
    set_controlled(news.controlled);
    if (!inputs_ || layout.input->press_lanes == 0) return;
    inputs_->forget_presses();
    for (Tick earlier = last_press + 1; earlier <= tick; ++earlier) {
        const TickInput* input = inputs_->at(earlier);
        if (input != nullptr && has_press(*layout.input, *input)) inputs_->owe_press(earlier);
    }
}

void PredictedActor::set_controlled(bool controlled) {
    ActorRecord& actor = *record();
    controlled_ = controlled;
    const bool driven = controlled && actor.input;
    actor.world->driven.set(actor.index, driven);
    if (driven && !inputs_) inputs_.emplace(*actor.world->catalog, *actor.layout->input);
    if (!driven && inputs_) apply_input(actor, std::nullopt);
    if (!driven) inputs_.reset();
}

void PredictedActor::unspawn(Tick tick) {
    suspend_actor(*record(), EndReason::rejected);
    alive_until_ = tick;
    history_[place_of(tick)].alive = false;
}

void PredictedActor::spawn(const Value& state) {
    ActorRecord& actor = *record();
    actor.born = actor.world->tick;
    if (begun_) actor.block = begun_;
    if (begun_) actor.layout->copy_fields(actor.layout->all_fields(), actor.block, state);
    revive_actor(actor);
    kept_ = actor.block;
    if (!begun_) begun_ = actor.block;
}

void PredictedActor::rename(ActorId from, ActorId to) {
    ActorRecord& actor = *record();
    for (const FieldLayout& field : actor.layout->fields) {
        for (const Leaf& leaf : field.leaves) {
            if (leaf.number.kind != Quantiser::Kind::actor) continue;
            const auto replace = [&](Value& state) {
                if (state && load<ActorId>(state.at(leaf.offset)) == from)
                    store(state.at(leaf.offset), to);
            };
            replace(actor.block);
            if (actor.seen) replace(actor.seen);
            for (Frame& frame : history_) replace(frame.state);
        }
    }
}

void PredictedActor::announce() {
    const ActorRecord& actor = *record();
    if (std::exchange(announced_, actor.alive()) == actor.alive()) return;
    const ClassInfo& info = *actor.layout->info;
    if (announced_ && info.on_begin) info.on_begin(actor_);
    if (!announced_ && info.on_end) info.on_end(actor_, actor.end_reason);
}

}  // namespace ft::detail
