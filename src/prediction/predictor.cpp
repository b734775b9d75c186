#include "prediction/predictor.hpp"

#include <algorithm>

#include "world/lifecycle.hpp"

namespace ft::detail {
namespace {

constexpr std::size_t uplink_bits = max_payload_size * 8 - 8;
constexpr std::size_t command_bits = uplink_bits * 2 / 3;

/// What the server sends outside the group: unpredicted fields, and those too large for it.
FieldMask unpredicted(const ClassLayout& layout, FieldMask in_group) {
    const FieldMask all = ~FieldMask{0} >> (max_fields - layout.fields.size());
    return (all & ~layout.predicted) | (layout.packed & ~in_group);
}

}  // namespace

Predictor::Predictor(WorldState& world, const Presenter& presenter)
    : world_(world),
      presenter_(presenter),
      history_ticks_(world.catalog->ticks(max_prediction)),
      commands_(world) {
    hooks_.commands = [this] {
        if (world_.mode == Mode::resimulating)
            return commands_.run_again(world_.tick == resimulating_from_ + 1);
        const auto input_of = [this](ActorId id) {
            const Member* member = find(id);
            return member != nullptr ? member->inputs.in_effect(world_.tick) : nullptr;
        };
        if (timely_) commands_.run_new(input_of);
        commands_.run_direct();
    };
}

Predictor::Member* Predictor::find(ActorId id) {
    const auto member =
        std::ranges::find(members_, id, [](const Member& each) { return each.actor.id(); });
    return member != members_.end() ? &*member : nullptr;
}

bool Predictor::reconcile(const GroupReceiver& group) {
    const Tick tick = group.tick();
    if (!group.read(*world_.catalog, keys_.words(), news_)) return false;
    const std::optional<bool> other_commands = commands_.answer(keys_, tick);
    if (!other_commands) return false;
    drop_departed();
    release_absent();

    bool wrong = *other_commands;
    bool reshaped = false;
    for (const GroupMember& news : news_) {
        Member* member = find(news.id);
        reshaped |= member == nullptr || member->controlled != news.controlled ||
                    member->fields != news.fields || member->reset != news.reset;
        if (member != nullptr && living(member->actor)->layout != news.layout) return false;
        if (member != nullptr) wrong |= mispredicted(*member, news, tick);
        if (member == nullptr) member = admit(news, tick);
        if (member != nullptr) living(member->actor)->predicted_until = tick;
    }
    if (wrong || (reshaped && !members_.empty())) {
        counts_.corrections += wrong ? 1 : 0;
        resimulate(tick);
    }
    commands_.settle_spawns();
    const auto passed = [&](PredictionKey key) {
        return key.origin() == PredictionKey::Origin::input &&
               static_cast<std::int32_t>(key.root_number() -
                                         static_cast<std::uint32_t>(tick.number)) <= 0;
    };
    if (!world_.keyed_spawns.empty()) settle_spawns(world_, passed, Verdict::accepted);
    return true;
}

/// Forgets the members that the presenter has ended, or has shown to be proxies again.
void Predictor::drop_departed() {
    std::erase_if(members_, [](const Member& member) {
        return !member.actor || member.actor.role() != Role::autonomous_proxy;
    });
}

void Predictor::release_absent() {
    for (const Member& member : members_) {
        ActorRecord* actor = living(member.actor);
        if (actor == nullptr ||
            std::ranges::find(news_, actor->id, &GroupMember::id) != news_.end())
            continue;
        take_proxy_role(*actor);
        if (!actor->placement && !presenter_.has_replica(actor->id))
            end_actor(*actor, EndReason::destroyed);
    }
    drop_departed();
}

/// Null for an actor of a level that is not shown yet. A later group brings it again.
Predictor::Member* Predictor::admit(const GroupMember& news, Tick tick) {
    ActorRecord* actor = find_actor(world_, news.id);
    if (actor == nullptr && source_of(news.id) == IdSource::server) {
        actor = allocate_actor(world_, *news.layout, Role::autonomous_proxy, news.id);
        arrivals_.push_back(handle(actor));
    }
    if (actor == nullptr || actor->layout != news.layout || actor->role == Role::authority)
        return nullptr;
    actor->role = Role::autonomous_proxy;
    if (actor->replica == 0) news.layout->copy_fields(news.initial, actor->block, news.state);
    Member& member = members_.emplace_back(Member{
        .actor = handle(*actor), .fields = news.fields, .inputs = InputTrack(*world_.catalog)});
    member.history.resize(static_cast<std::size_t>(history_ticks_) + 1);
    member.frame(tick) = {tick, actor->block};
    return &member;
}

bool Predictor::mispredicted(Member& member, const GroupMember& news, Tick tick) {
    const Frame& frame = member.frame(tick);
    bool differs = frame.tick != tick;
    each_bit(news.fields & member.fields, [&](std::uint32_t index) {
        const FieldLayout& field = news.layout->fields[index];
        differs = differs || !same_value(field.format(), frame.state.at(field.offset),
                                         news.state.at(field.offset), field.tolerance);
    });
    return differs;
}

void Predictor::restore(Member& member, const GroupMember& news, Tick tick) {
    ActorRecord& actor = *living(member.actor);
    const ClassLayout& layout = *actor.layout;
    const FieldMask withdrawn = news.reset & ~std::exchange(member.reset, news.reset);
    member.fields = news.fields;
    layout.copy_fields(withdrawn, actor.block, layout.defaults);
    Frame& frame = member.frame(tick);
    if (frame.tick != tick) frame = {tick, actor.block};
    layout.copy_fields(unpredicted(layout, news.fields) | withdrawn, frame.state, actor.block);
    layout.copy_fields(news.fields, frame.state, news.state);
    actor.block = frame.state;
    touch(actor, 0);
    member.controlled = news.controlled;
    actor.world->driven.set(actor.index, member.controlled && actor.input);
}

void Predictor::resimulate(Tick from) {
    for (const GroupMember& news : news_) {
        if (Member* member = find(news.id)) restore(*member, news, from);
    }
    for (const Actor& arrival : arrivals_) {
        if (ActorRecord* actor = living(arrival)) begin_actor(*actor);
    }
    arrivals_.clear();

    // Past the history's reach it plays on from the server's state, as if that were newer.
    const Tick until = std::max(from, world_.tick);
    resimulating_from_ = std::max(from, until - history_ticks_);
    counts_.ticks_resimulated += static_cast<std::uint64_t>(until - resimulating_from_);
    for (Tick tick = resimulating_from_ + 1; tick <= until; ++tick) run(tick, Mode::resimulating);
    world_.tick = until;
}

bool Predictor::advance(const Timeline& timeline) {
    drop_departed();
    const Tick until = timeline.predicted();
    if (until <= world_.tick) return false;
    for (Tick tick = std::max(world_.tick, until - history_ticks_) + 1; tick <= until; ++tick) {
        // For a tick that the server will have run without an input or a command, do as it does.
        timely_ = tick >= timeline.first_timely();
        if (timely_) sample_inputs(tick);
        run(tick, Mode::ticking);
    }
    return true;
}

void Predictor::sample_inputs(Tick tick) {
    for (Member& member : members_) {
        if (!member.controlled) continue;
        if (const auto lanes = samplers_.sample(*living(member.actor)))
            member.inputs.set(tick, *lanes);
    }
}

void Predictor::run(Tick tick, Mode mode) {
    for (Member& member : members_) {
        ActorRecord& actor = *living(member.actor);
        if (actor.input) apply_input(actor, member.inputs.in_effect(tick));
        if (!member.kept) member.kept = actor.block;
        actor.layout->copy_fields(unpredicted(*actor.layout, member.fields), member.kept,
                                  actor.block);
    }
    run_tick(world_, tick, mode, hooks_);
    for (Member& member : members_) {
        ActorRecord& actor = *living(member.actor);
        actor.layout->copy_fields(unpredicted(*actor.layout, member.fields), actor.block,
                                  member.kept);
        member.frame(tick).tick = tick;
        member.frame(tick).state = actor.block;
    }
}

Bytes Predictor::write_uplink(const Timeline& timeline) {
    const Tick newest = world_.tick;
    bool has_news = commands_.has_unsent();
    uplink_.clear();
    write_uplink_tick(newest, uplink_);
    commands_.write(newest, command_bits, uplink_);
    for (const Member& member : members_) {
        const std::int64_t hopeful =
            std::clamp<std::int64_t>(newest - timeline.first_hopeful() + 1, 1, max_inputs_in_run);
        InputRun run{member.actor.id(), living(member.actor)->layout->input};
        while (run.count < hopeful && member.inputs.at(newest - run.count) != nullptr) ++run.count;
        // Redundancy gives way when the packet is full.
        for (const std::size_t mark = uplink_.bit_count(); run.count > 0;
             run.count /= 2, uplink_.rewind(mark)) {
            uplink_.write_flag(true);
            write_input_run(run, member.inputs, newest, uplink_);
            if (uplink_.bit_count() <= uplink_bits) break;
        }
        has_news |= run.count > 0;
    }
    uplink_.write_flag(false);
    return has_news ? uplink_.bytes() : Bytes{};
}

std::vector<Actor> Predictor::controlled() const {
    std::vector<Actor> actors;
    for (const Member& member : members_) {
        if (member.controlled && member.actor && member.actor.role() == Role::autonomous_proxy)
            actors.push_back(member.actor);
    }
    return actors;
}

}  // namespace ft::detail
