#include "prediction/predictor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "world/lifecycle.hpp"
#include "world/witness.hpp"

namespace ft::detail {

Predictor::Predictor(WorldState& world, const Presenter& presenter, Fades& fades)
    : world_(world),
      presenter_(presenter),
      fades_(fades),
      history_ticks_(world.catalog->ticks(max_history)),
      commands_(world),
      outside_(world) {
    world.predict_spawn = std::bind_front(&Predictor::spawn, this);
    world.list_predicted = [this](std::vector<Actor>& actors) {
        for (const PredictedActor& member : members_) {
            ActorRecord* actor = member.record();
            if (actor != nullptr && actor->alive() && actor->role == Role::autonomous_proxy)
                actors.push_back(handle(*actor));
        }
    };
    commands_.side_effects().connect(hooks_);
    hooks_.commands = [this] {
        commands_.run_open(world_.mode == Mode::resimulating &&
                           world_.tick == resimulating_from_ + 1);
        if (world_.mode == Mode::resimulating) return;
        // When an input delay has just ended, the ticks before this one are only caught up on.
        if (sends_on_this_tick_ && world_.tick == input_tick_)
            commands_.send_issued(world_.tick, input_of_);
        commands_.run_direct();
    };
}

void Predictor::start_checking() {
    completeness_.emplace(world_);
    commands_.side_effects().watch(world_.local_player, [this] {
        std::uint32_t hash = 0;
        for (const PredictedActor& member : members_) {
            ActorRecord* actor = member.record();
            if (actor != nullptr && actor->alive())
                hash += hash_member(*actor, member.fields(), nullptr);
        }
        return hash;
    });
}

bool Predictor::catch_up(const Timeline& timeline, GroupReceiver& group) {
    // If the timeline has gone back, so must the actors, or commands would run on them twice.
    const bool went_back =
        timeline.input_tick() < std::exchange(timeline_tick_, timeline.input_tick());
    if (went_back) input_tick_ = world_.tick = std::max(timeline.predicted(), world_.group_tick);
    if (group.take_news()) return reconcile(group, went_back);
    if (!went_back) return true;
    drop_departed();
    if (!members_.empty()) roll_back(world_.group_tick, false);
    return true;
}

bool Predictor::reconcile(GroupReceiver& group, bool went_back) {
    const Tick tick = world_.group_tick = group.tick();
    if (!group.read(*world_.catalog, keys_.words(), news_)) return false;
    const std::optional<bool> other_commands = commands_.answer(keys_, tick);
    drop_departed();
    // After the clock has gone back, the history may agree with a tick that is yet to run again.
    Findings findings{.reshaped = release_absent() || went_back || tick > world_.tick};
    if (!other_commands || !compare(tick, findings)) return false;
    if (*other_commands && !findings.correction)
        findings.correction = {{}, tick, "", "all accepted on time", "one rejected or late"};

    if (findings.correction) ++counts_.corrections;
    if (Witness* witness = findings.correction ? clients_witness(world_) : nullptr)
        witness->note_correction(*findings.correction);
    if (findings.correction && on_correction) on_correction(*findings.correction);
    const bool needed = findings.correction || (findings.reshaped && !members_.empty());
    if (needed && on_rollback) on_rollback(tick, findings.correction);
    if (completeness_) completeness_->settle(tick, !needed);
    if (needed || (completeness_ && !members_.empty())) roll_back(tick, !needed);
    retire_suspended(tick);
    commands_.settle_spawns();
    const auto passed = [&](const ActorRecord& spawn) {
        return spawn.spawn_key.origin() == PredictionKey::Origin::input && spawn.born <= tick;
    };
    if (!world_.keyed_spawns.empty()) settle_spawns(world_, passed, Verdict::accepted);
    return true;
}

void Predictor::roll_back(Tick tick, bool expect_no_change) {
    std::vector<std::optional<Spot>>& spots = spots_;
    spots.clear();
    std::vector<Value> states;
    for (const PredictedActor& member : members_) {
        const ActorRecord& actor = *member.record();
        const bool shown = actor.alive() && !actor.layout->location.empty() &&
                           std::ranges::count(arrivals_, handle(*member.record())) == 0;
        spots.push_back(shown ? std::optional(spot_of(*actor.layout, actor.block)) : std::nullopt);
        if (expect_no_change) states.push_back(actor.block);
    }
    resimulate(tick);
    if (expect_no_change) report_differences(states);
    for (std::size_t i = 0; i < spots.size(); ++i) {
        ActorRecord* actor = members_[i].record();
        if (spots[i] && actor != nullptr)
            fades_.add(handle(*actor), *spots[i], spot_of(*actor->layout, actor->block));
    }
    announce();
}

void Predictor::resimulate(Tick from) {
    const Tick last_press = std::max(keys_.last_press(from), from - lateness_limit);
    for (PredictedActor& member : members_) {
        const GroupMember* news = news_of(member);
        news != nullptr ? member.restore(*news, from, last_press) : member.unspawn(from);
    }
    for (const Actor& arrival : std::exchange(arrivals_, {})) {
        if (ActorRecord* actor = living(arrival)) begin_actor(*actor);
    }
    outside_.restore(from);

    // Past the history's reach it plays on from the server's state, as if that were newer.
    const Tick until = std::max(from, world_.tick);
    resimulating_from_ = std::max(from, until - history_ticks_);
    counts_.ticks_resimulated += static_cast<std::uint64_t>(until - resimulating_from_);
    for (Tick tick = resimulating_from_ + 1; tick <= until; ++tick) run(tick, Mode::resimulating);
    world_.tick = until;
}

void Predictor::report_differences(const std::vector<Value>& before) {
    for (std::size_t i = 0; i < before.size(); ++i) {
        const ActorRecord* actor = members_[i].record();
        if (actor == nullptr || !actor->alive()) continue;
        each_bit(actor->layout->predicted, [&](std::uint32_t index) {
            const FieldLayout& field = actor->layout->fields[index];
            if (same_value(field.format(), before[i].at(field.offset),
                           actor->block.at(field.offset), field.tolerance))
                return;
            world_.report(ErrorCode::not_allowed,
                          fmt::format("class {}, field {} came out differently when the same ticks "
                                      "ran again: it depends on state that is not rolled back",
                                      actor->layout->name(), field.name));
        });
    }
}

void Predictor::advance(const Timeline& timeline) {
    drop_departed();
    list_controlled(polled_);
    samplers_.poll(polled_);
    const Tick until = timeline.predicted();
    const std::int64_t delay = timeline.input_tick() - until;

    world_.tick = std::max(world_.tick, until - history_ticks_);
    input_tick_ = std::max(input_tick_, world_.tick);
    while (input_tick_ < timeline.input_tick() || world_.tick < until) {
        // For a tick that the server will have run without an input, do as it does.
        const bool samples =
            input_tick_ < timeline.input_tick() && ++input_tick_ >= timeline.first_timely();
        if (samples) sample_inputs(input_tick_);
        sends_on_this_tick_ = samples && !timeline.delays_input();
        if (samples && timeline.delays_input()) commands_.send_issued(input_tick_, input_of_);
        while (world_.tick < std::min(until, input_tick_ - delay)) {
            run(world_.tick + 1, Mode::ticking);
            announce();
        }
    }
}

void Predictor::sample_inputs(Tick tick) {
    for (PredictedActor& member : members_) {
        if (member.inputs() == nullptr || member.record() == nullptr || !member.record()->alive())
            continue;
        std::optional<TickInput> input = samplers_.sample(*member.record(), tick);
        if (!input) continue;

        member.inputs()->set(tick, *input);
    }
}

std::optional<TickInput> Predictor::input_of(ActorId actor, Tick tick) {
    PredictedActor* member = find(actor);
    return member != nullptr && member->inputs() != nullptr ? member->inputs()->in_effect(tick)
                                                            : std::nullopt;
}

void Predictor::run(Tick tick, Mode mode) {
    for (PredictedActor& member : members_) {
        if (member.record() != nullptr) member.before_tick(tick);
    }
    run_tick(world_, tick, mode, hooks_);
    if (completeness_)
        completeness_->add_predicted(commands_.side_effects().take(world_.local_player));
    for (PredictedActor& member : members_) {
        if (member.record() != nullptr) member.after_tick(tick);
    }
    if (!members_.empty()) outside_.save(tick);
}

void Predictor::announce() {
    for (PredictedActor& member : members_) {
        if (member.record() != nullptr) member.announce();
    }
}

void Predictor::draw(double share) const {
    for (const PredictedActor& member : members_) {
        ActorRecord* actor = member.record();
        const Value* before = member.state_at(world_.tick - 1);
        if (actor != nullptr && actor->role == Role::autonomous_proxy && before != nullptr)
            draw_between(*actor, *before, share, actor->layout->predicted);
    }
}

Tick Predictor::decided_until() {
    Tick until = world_.group_tick;
    const Tick last_press = std::max(keys_.last_press(until), until - lateness_limit);
    for (PredictedActor& member : members_) {
        if (member.record() == nullptr || member.inputs() == nullptr) continue;
        for (Tick tick = last_press + 1; tick <= until; ++tick) {
            const TickInput* input = member.inputs()->at(tick);
            if (input != nullptr && has_press(*member.record()->layout->input, *input))
                until = tick - 1;
        }
    }
    return until;
}

std::vector<Actor> Predictor::controlled() const {
    std::vector<Actor> actors;
    list_controlled(actors);
    return actors;
}

void Predictor::list_controlled(std::vector<Actor>& actors) const {
    actors.clear();
    for (const PredictedActor& member : members_) {
        if (member.controlled_now()) actors.push_back(handle(*member.record()));
    }
}

Actor Predictor::first_controlled() const {
    const auto first = std::ranges::find_if(members_, &PredictedActor::controlled_now);
    return first != members_.end() ? handle(*first->record()) : Actor{};
}

}  // namespace ft::detail
