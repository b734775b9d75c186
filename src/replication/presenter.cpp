#include "replication/presenter.hpp"

#include <algorithm>

#include "world/levels.hpp"
#include "world/lifecycle.hpp"
#include "world/notifications.hpp"
#include "world/tick.hpp"

namespace ft::detail {
namespace {

constexpr Duration most_simulated_catch_up = std::chrono::seconds(1);

void restore_fields(const ClassLayout& layout, FieldMask fields, const Lane* lanes, Value& block) {
    each_bit(fields, [&](std::uint32_t index) {
        for (const Leaf& leaf : layout.fields[index].leaves)
            restore(leaf.number, block.at(leaf.offset), lanes + leaf.lane);
    });
}

/// A sample holds only what changed on the server, but a simulated tick may have changed more. A
/// conditional field is left alone, since the server may no longer be sending it.
void undo_simulation(const Sample& sample, ActorRecord& actor) {
    const ClassLayout& layout = *actor.layout;
    if (actor.role != Role::simulated_proxy || !layout.info->tick.simulated) return;
    FieldMask fields = 0;
    for (std::size_t i = 0; i < layout.fields.size(); ++i) {
        const FieldLayout& field = layout.fields[i];
        if (!field.packed() && ConditionParts::kind(field.info.when) == ConditionKind::always)
            fields |= field_bit(i);
    }
    const FieldMask shown = sample.replica->shown_fields;
    restore_fields(layout, fields & shown, sample.lanes.data(), actor.block);
    if (actor.placement)
        return layout.copy_fields(fields & ~shown, actor.block, placed_state(actor));
    layout.copy_fields(fields & ~shown, actor.block, layout.defaults);
}

bool is_interpolated(const ActorRecord& actor) {
    return actor.role == Role::simulated_proxy &&
           !(actor.layout->info->tick.simulated && actor.header().ticking);
}

}  // namespace

bool Presenter::show(Tick drawn) {
    drawn_ = drawn;
    Ring<Sample>& samples = receiver_.samples_;
    while (!samples.empty() && samples.front().tick <= drawn) show_tick(samples.front().tick);
    run_simulated_ticks(drawn);
    show_concealments();
    settle();
    return !malformed_;
}

void Presenter::run_simulated_ticks(Tick until) {
    simulated_until_ =
        std::max(simulated_until_,
                 until - std::max<std::int64_t>(1, world_.catalog->ticks(most_simulated_catch_up)));
    while (simulated_until_ < until) run_simulated_tick(world_, ++simulated_until_);
}

void Presenter::show_tick(Tick tick) {
    run_simulated_ticks(tick);
    for (Ring<Sample>& samples = receiver_.samples_;
         !samples.empty() && samples.front().tick == tick; samples.pop()) {
        Sample& sample = samples.front();
        sample.replica ? apply(sample) : enter_level(world_, sample.level, {});
        sample.replica.reset();
    }
    settle();
}

// What arrived before the concealment is shown early rather than never, so that its calls can run.
void Presenter::show_concealments() {
    if (receiver_.concealed_.empty()) return;
    Ring<Sample>& samples = receiver_.samples_;
    for (const auto& replica : receiver_.concealed_) replica->ending = Ending::concealed;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const Replica* replica = samples[i].replica.get();
        if (replica == nullptr || replica->ending != Ending::concealed) continue;
        if (replica->shown_at != never) apply(samples[i]);
    }
    receiver_.concealed_.clear();
}

void Presenter::apply(Sample& sample) {
    Replica& replica = *sample.replica;
    const RecordHead& head = sample.head;
    if (replica.done) return;
    if (head.ending) {
        replica.ending = head.ending;
        replica.calls_before_ending = head.calls;
    }
    if (!head.has_state) return;
    const bool first = std::exchange(replica.shown_at, sample.tick) == never;
    if (!head.member) replica.whole_at = sample.tick;
    replica.shown_fields |= head.fields;
    ActorRecord* actor = first ? attach(replica, sample) : living(replica.actor);
    if (actor == nullptr || actor->replica != replica.serial)
        return write_fields(sample, nullptr, 0);

    // Groups are applied as they arrive, so one may have overtaken this sample.
    const bool group_decides =
        head.member ? actor->predicted_until != never : sample.tick <= actor->predicted_until;
    if (!group_decides) undo_simulation(sample, *actor);
    write_fields(sample, actor, group_decides ? ~replica.layout->predicted : ~FieldMask{0});
    if (!group_decides) take_proxy_role(*actor);
}

ActorRecord* Presenter::attach(Replica& replica, const Sample& sample) {
    const ClassLayout& layout = *replica.layout;
    ActorRecord* actor = find_actor(world_, replica.id);
    malformed_ |= actor != nullptr && actor->layout != &layout;
    if (malformed_ || (actor != nullptr && actor->role == Role::authority)) return nullptr;
    if (actor != nullptr && !actor->placement) {
        // What is left of an earlier stay, whose ending is still on its way, must not show through.
        const bool predicted = sample.tick <= actor->predicted_until ||
                               (sample.head.member && actor->role == Role::autonomous_proxy);
        if (predicted) {
            layout.copy_fields(layout.resetting & ~layout.predicted, actor->block, layout.defaults);
        } else {
            end_actor(*std::exchange(actor, nullptr), EndReason::out_of_relevancy);
        }
    }
    if (actor == nullptr && source_of(replica.id) == IdSource::server) {
        actor = allocate_actor(world_, layout, Role::simulated_proxy, replica.id);
        arrivals_.push_back(handle(actor));
    }
    if (actor == nullptr) return nullptr;
    actor->replica = replica.serial;
    replica.actor = handle(*actor);
    return actor;
}

void Presenter::write_fields(const Sample& sample, ActorRecord* actor, FieldMask fields) {
    Replica& replica = *sample.replica;
    const ClassLayout& layout = *replica.layout;
    // A keyed list's bytes must follow every update, even one that is not shown.
    for (const PackedUpdate& update : sample.packed) {
        const FieldLayout& field = layout.fields[update.field];
        void* value =
            (fields & field_bit(update.field)) != 0 ? actor->block.at(field.offset) : nullptr;
        malformed_ |=
            !apply_packed_update(field.format(), update, replica.packed[field.packed_index], value);
    }
    if (actor == nullptr) return;
    restore_fields(layout, sample.head.fields & fields, sample.lanes.data(), actor->block);
    layout.copy_fields(sample.head.reset & fields, actor->block, layout.defaults);
    touch(*actor, 0);
}

void Presenter::settle() {
    // Only now, so that actors that arrive together can find each other.
    for (const Actor& arrival : arrivals_) {
        if (ActorRecord* actor = living(arrival)) begin_actor(*actor);
    }
    arrivals_.clear();
    notify(world_);
    run_calls();
    for (const auto& replica : receiver_.departing_) {
        if (replica->ending && replica->calls_before_ending <= reliable_calls_run_)
            finish(*replica);
    }
    std::erase_if(receiver_.departing_, [](const auto& replica) { return replica->done; });
}

void Presenter::finish(Replica& replica) {
    replica.done = true;
    ActorRecord* actor = find_actor(world_, replica.id);
    if (actor == nullptr || actor->role == Role::authority || actor->replica > replica.serial)
        return;
    actor->replica = 0;
    const bool came_back = *replica.ended_at <= actor->predicted_until;
    if (came_back && (actor->role == Role::autonomous_proxy || has_replica(replica.id))) return;
    const EndReason reason = reason_for(*replica.ending);
    if (replica.ending == Ending::torn_off) {
        adopt(*actor);
    } else if (actor->placement && reason == EndReason::out_of_relevancy) {
        actor->header().owner = PlayerId::none;
    } else {
        end_actor(*actor, reason);
    }
}

bool Presenter::has_replica(ActorId id) const {
    const auto feeds = [&](const std::shared_ptr<Replica>& replica) {
        return replica && replica->id == id && !replica->done;
    };
    return std::ranges::any_of(receiver_.slots_, feeds, &Receiver::Slot::replica) ||
           std::ranges::any_of(receiver_.departing_, feeds);
}

void Presenter::blend(double drawn) {
    const std::uint64_t frame = ++world_.frame;
    for (std::size_t i = 0; i < receiver_.samples_.size(); ++i) {
        const Sample& next = receiver_.samples_[i];
        if (!next.replica || std::exchange(next.replica->blended_frame, frame) == frame) continue;
        ActorRecord* actor = living(next.replica->actor);
        const FieldMask fields = next.head.fields & next.replica->layout->blending;
        if (actor == nullptr || fields == 0 || !is_interpolated(*actor) ||
            next.tick <= actor->predicted_until)
            continue;

        // Starting no earlier than the sample's arrival spares an actor that had been still a jump.
        const double from =
            std::max(static_cast<double>(next.replica->shown_at.number), next.known_from);
        const double share = (drawn - from) / (static_cast<double>(next.tick.number) - from);
        if (!(share > 0 && share <= 1)) continue;
        actor->drawn = actor->block;
        actor->drawn_frame = frame;
        each_bit(fields, [&](std::uint32_t index) {
            for (const Leaf& leaf : actor->layout->fields[index].leaves) {
                if (!is_continuous(leaf.number)) continue;
                restore(leaf.number, actor->drawn.at(leaf.offset), &next.lanes[leaf.lane]);
                detail::blend(leaf.number, actor->drawn.at(leaf.offset),
                              actor->block.at(leaf.offset), 1 - share);
            }
        });
    }
}

}  // namespace ft::detail
