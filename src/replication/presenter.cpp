#include "replication/presenter.hpp"

#include <algorithm>

#include "world/levels.hpp"
#include "world/lifecycle.hpp"
#include "world/notifications.hpp"
#include "world/tick.hpp"

namespace ft::detail {
namespace {

constexpr Duration most_simulated_catch_up = std::chrono::seconds(1);
constexpr std::size_t levels_at_once = 4;

/// Two samples further apart than this tell nothing of how an actor is moving now.
constexpr Duration longest_motion = std::chrono::milliseconds(500);

/// A sample holds only what changed on the server, but simulated ticks may have changed more, and
/// that must be put back too. A conditional field is left alone, since the server may no longer be
/// sending it. This resets what has never been sent, and returns the rest.
FieldMask undo_simulation(const Replica& replica, ActorRecord& actor) {
    const ClassLayout& layout = *actor.layout;
    if (actor.role != Role::simulated_proxy || !layout.info->tick.simulated) return 0;
    FieldMask fields = 0;
    each_bit(layout.all_fields() & ~layout.packed, [&](std::uint32_t index) {
        if (ConditionParts::kind(layout.fields[index].info.when) == ConditionKind::always)
            fields |= field_bit(index);
    });
    const Value placed = actor.placement ? placed_state(actor) : Value();
    layout.copy_fields(fields & ~replica.known, actor.block, placed ? placed : layout.defaults);
    touch(actor, 0, fields);
    return fields & replica.known;
}

/// What is left of an earlier stay, whose ending is still on its way, must not show through. False
/// if the actor must end for that.
bool forget_earlier_stay(ActorRecord& actor, const Sample& sample) {
    const ClassLayout& layout = *actor.layout;
    const bool predicted = sample.tick <= actor.predicted_until ||
                           (sample.head.member && actor.role == Role::autonomous_proxy);
    if (!predicted && !actor.placement) return false;
    const Value placed = actor.placement ? placed_state(actor) : Value();
    layout.copy_fields(layout.resetting & ~(predicted ? layout.predicted : 0), actor.block,
                       placed ? placed : layout.defaults);
    touch(actor, 0);
    return true;
}

/// Whether a spawn of this class has been predicted, and no group has said yet which actor it is.
bool awaits_match(const WorldState& world, const ClassLayout& layout) {
    return std::ranges::any_of(world.keyed_spawns, [&](const Actor& spawn) {
        const ActorRecord* actor = Access::record(spawn);
        return actor != nullptr && actor->layout == &layout &&
               source_of(actor->id) == IdSource::client;
    });
}

/// In two steps, since a record tells where its components are.
void prefetch_actors(const Ring<Sample>& samples) {
    constexpr std::size_t step = 3;
    if (samples.size() <= 2 * step) return;
    if (const Replica* later = samples[2 * step].replica.get()) {
        if (const ActorRecord* actor = Access::last_record(later->actor)) prefetch_all(actor);
    }
    const Replica* next = samples[step].replica.get();
    if (const ActorRecord* actor = next != nullptr ? living(next->actor) : nullptr)
        prefetch_all(static_cast<const std::byte*>(actor->block.at()), 2 * cache_line);
}

}  // namespace

bool Presenter::show(Tick drawn) {
    drawn_ = drawn;
    work_ = 0;
    std::erase_if(torn_off_, [](const auto& replica) { return !replica->actor; });
    simulated_until_ = std::min(simulated_until_, drawn);
    Ring<Sample>& samples = receiver_.samples_;
    while (!samples.empty() && samples.front().tick <= drawn && has_time())
        show_tick(samples.front().tick);
    run_simulated_ticks(drawn);
    show_concealments();
    work_ = 0;  // So that samples cannot keep calls waiting.
    settle();
    play_own_events();
    return !malformed_;
}

void Presenter::run_simulated_ticks(Tick until) {
    simulated_until_ =
        std::max(simulated_until_,
                 until - std::max<std::int64_t>(1, world_.catalog->ticks(most_simulated_catch_up)));
    if (simulated_until_ >= until) return;
    const auto ticks = static_cast<std::size_t>(until - simulated_until_);
    while (++simulated_until_ < until) run_simulated_tick(world_, simulated_until_);

    std::vector<std::pair<Actor, Spot>> spots;
    world_.ticking.each([&](std::uint32_t index) {
        ActorRecord& actor = *world_.actors[index];
        work_ += ticks;
        if (carries_on(actor) && !actor.layout->location.empty())
            spots.emplace_back(handle(actor), spot_of(*actor.layout, actor.block));
    });
    run_simulated_tick(world_, until);
    simulated_motions_.clear();
    for (const auto& [actor, before] : spots) {
        const ActorRecord& record = *Access::record(actor);
        const Spot after = spot_of(*record.layout, record.block);
        if (before.leads_to(after))
            simulated_motions_.push_back({actor, until, after.position - before.position});
    }
}

void Presenter::show_tick(Tick tick) {
    run_simulated_ticks(tick);
    if (!last_motions_.empty() && last_motions_.back().tick < tick) last_motions_.clear();
    // A record that came in parts may be older than the samples before it.
    Ring<Sample>& samples = receiver_.samples_;
    do {
        prefetch_actors(samples);
        Sample& sample = samples.front();
        sample.replica ? apply(sample) : enter_level(world_, sample.level, {});
        work_ += sample.replica ? 1 : max_work / levels_at_once;
        receiver_.pop_sample();
    } while (!samples.empty() && samples.front().tick <= tick && has_time());
    settle();
}

// What arrived before the concealment is shown early rather than never, so that its calls can run.
void Presenter::show_concealments() {
    if (receiver_.concealed_.empty()) return;
    Ring<Sample>& samples = receiver_.samples_;
    for (const auto& replica : receiver_.concealed_) replica->ending = Ending::concealed;
    for (std::size_t i = 0; i < samples.size() && has_time(); ++i) {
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
    const Tick since = std::exchange(replica.shown_at, sample.tick);
    const Tick whole_at =
        head.member ? replica.whole_at : std::exchange(replica.whole_at, sample.tick);
    if (head.spawn != nullptr) replica.spawn_at = sample.tick;
    replica.was_member |= head.member;
    take_in(sample);
    ActorRecord* actor = living(replica.actor);
    if (actor == nullptr && (since == never || !head.ending)) actor = attach(replica, sample);
    const bool behind =
        std::exchange(replica.behind, actor == nullptr || actor->replica != replica.serial);
    if (actor == nullptr && head.ending) keep_unseen(replica, sample);
    if (replica.behind) return;

    // Groups are applied as they arrive, so one may have overtaken this sample.
    const ClassLayout& layout = *replica.layout;
    const bool group_decides =
        head.member ? actor->predicted_until != never : sample.tick <= actor->predicted_until;
    hooks.shown(*actor, sample.tick, head.receipts);
    const FieldMask ours = group_decides ? ~layout.predicted : ~FieldMask{0};
    const Spot before = spot_of(layout, actor->block);
    const FieldMask undone = group_decides ? 0 : undo_simulation(replica, *actor);
    const FieldMask fields = ((behind ? replica.known : head.fields) | undone) & ours;
    write_fields(replica, *actor, fields,
                 (behind ? layout.resetting & ~replica.known : head.reset) & ours,
                 sample.lanes.data());
    if (group_decides) return;
    take_proxy_role(*actor);
    if (since == never || behind) {
        if (carries_on(*actor)) add_late({handle(*actor), sample.tick});
    } else if ((fields & layout.placing) != 0) {
        note_motion(*actor, sample, before, whole_at < actor->predicted_until ? never : since);
    }
}

void Presenter::take_in(const Sample& sample) {
    Replica& replica = *sample.replica;
    replica.known = (replica.known | sample.head.fields) & ~sample.head.reset;
    for (const PackedUpdate& update : sample.packed)
        take_in(update, replica.layout->fields[update.field], replica);
}

void Presenter::take_in(const PackedUpdate& update, const FieldLayout& field, Replica& replica) {
    Buffer& bytes = replica.packed[field.packed_index];
    malformed_ |= !apply_packed_update(field.format(), update, bytes, world_.scratch);
    work_ += bytes.size() / sizeof(Lane);  // The least change to a list has all of it decoded.
    replica.recount();
}

/// `since` is the tick of the sample before, or `never` if the actor was predicted in between.
void Presenter::note_motion(ActorRecord& actor, const Sample& sample, const Spot& before,
                            Tick since) {
    if (carries_on(actor)) return add_late({handle(actor), sample.tick, before});
    if (since == never) return on_jump(actor, before);
    const Spot after = spot_of(*actor.layout, actor.block);
    const std::int64_t ticks = sample.tick - since;
    if (!before.leads_to(after) || ticks <= 0 ||
        ticks > longest_motion / world_.catalog->tick_length)
        return;
    last_motions_.push_back({handle(actor), sample.tick,
                             (after.position - before.position) / static_cast<double>(ticks)});
}

void Presenter::add_late(const Late& late) {
    late_.push_back(late);
    work_ += static_cast<std::size_t>(std::clamp<std::int64_t>(
        simulated_until_ - late.tick, 0, world_.catalog->ticks(most_simulated_catch_up)));
}

void Presenter::catch_up() {
    for (const Late& late : late_) {
        ActorRecord* actor = living(late.actor);
        if (actor == nullptr) continue;
        const Tick from =
            std::max(late.tick, simulated_until_ - world_.catalog->ticks(most_simulated_catch_up));
        for (Tick tick = from + 1; tick <= simulated_until_; ++tick)
            run_simulated_tick(*actor, tick);
        if (late.before) on_jump(*actor, *late.before);
    }
    late_.clear();
}

ActorRecord* Presenter::attach(Replica& replica, const Sample& sample) {
    const ClassLayout& layout = *replica.layout;
    ActorRecord* actor = find_even_suspended(world_, replica.id);
    const bool suspended = actor != nullptr && !actor->alive();
    if (suspended &&
        (actor->role == Role::autonomous_proxy || sample.head.member || sample.head.ending))
        return nullptr;
    if (suspended) end_actor(*std::exchange(actor, nullptr), EndReason::destroyed);  // It lives on.
    if (actor == nullptr && sample.head.member &&
        (sample.tick <= world_.group_tick || awaits_match(world_, layout))) {
        keep_unseen(replica, sample);
        return nullptr;
    }
    malformed_ |= actor != nullptr && actor->layout != &layout;
    if (malformed_ ||
        (actor != nullptr && (actor->role == Role::authority || actor->replica > replica.serial)))
        return nullptr;
    replica.behind |= replica.actor != Actor{};
    if (actor != nullptr && !forget_earlier_stay(*actor, sample))
        end_actor(*std::exchange(actor, nullptr), EndReason::out_of_relevancy);
    if (actor == nullptr && source_of(replica.id) == IdSource::server) {
        actor = allocate_actor(world_, layout, Role::simulated_proxy, replica.id);
        arrivals_.push_back(handle(actor));
    }
    if (actor == nullptr) return nullptr;
    actor->replica = replica.serial;
    replica.actor = handle(*actor);
    return actor;
}

/// What the group has had and lost since must not appear again, nor what it may yet match with a
/// predicted spawn. But their calls need an actor, with its last state.
void Presenter::keep_unseen(Replica& replica, const Sample& sample) {
    if (source_of(replica.id) != IdSource::server) return;
    const ClassLayout& layout = *replica.layout;
    ActorRecord* actor = find_even_suspended(world_, replica.id);
    if (actor != nullptr &&
        (actor->alive() || actor->layout != &layout || sample.tick <= actor->predicted_until ||
         actor->replica > replica.serial))
        return;
    if (actor == nullptr && replica.was_member)
        actor = allocate_actor(world_, layout, Role::simulated_proxy, replica.id);
    if (actor == nullptr) return;
    write_fields(replica, *actor, replica.known, layout.resetting & ~replica.known,
                 sample.lanes.data());
    actor->replica = replica.serial;  // So the ending of an earlier stay leaves it alone.
    suspend_actor(*actor, EndReason::destroyed);
}

void Presenter::write_fields(Replica& replica, ActorRecord& actor, FieldMask fields,
                             FieldMask reset, const Lane* lanes) {
    const ClassLayout& layout = *replica.layout;
    each_bit(fields, [&](std::uint32_t index) {
        const FieldLayout& field = layout.fields[index];
        for (const Leaf& leaf : field.leaves)
            restore(leaf.number, actor.block.at(leaf.offset), lanes + leaf.lane);
        if (!field.packed()) return;
        BitReader in(replica.packed[field.packed_index]);
        read_value(field.format(), actor.block.at(field.offset), in);
        malformed_ |= !in.ok();
    });
    layout.copy_fields(reset, actor.block, layout.defaults);
    touch(actor, 0, fields | reset);
}

void Presenter::settle() {
    // Only now, so that actors that arrive together can find each other.
    for (const Actor& arrival : arrivals_) {
        if (ActorRecord* actor = living(arrival)) begin_actor(*actor);
    }
    arrivals_.clear();
    catch_up();
    notify(world_);
    run_calls();
    work_ += receiver_.departing_.size() + unreliable_.size();
    for (const auto& replica : receiver_.departing_) {
        if (!replica->ending || replica->calls_before_ending > reliable_calls_run_) continue;
        finish(*replica);
        if (replica->ending == Ending::torn_off) torn_off_.push_back(replica);
    }
    std::erase_if(receiver_.departing_, [](const auto& replica) { return replica->done; });
}

void Presenter::finish(Replica& replica) {
    replica.done = true;
    ActorRecord* actor = find_even_suspended(world_, replica.id);
    if (actor == nullptr || actor->role == Role::authority || actor->replica > replica.serial)
        return;
    actor->replica = 0;
    // An ending that is repeated seems newer than it is, so a member's other stay counts as well.
    const bool came_back = *replica.ended_at <= actor->predicted_until;
    if (actor->role == Role::autonomous_proxy ? came_back || has_replica(replica.id)
                                              : came_back && has_replica(replica.id))
        return;
    const EndReason reason = reason_for(*replica.ending);
    if (replica.ending == Ending::torn_off && actor->alive()) {
        adopt(*actor);
    } else if (actor->placement && reason == EndReason::out_of_relevancy) {
        forget_secrets(*actor);
        take_proxy_role(*actor);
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

bool Presenter::has_later_stay(const Replica& replica) const {
    const auto is_later = [&](const std::shared_ptr<Replica>& other) {
        return other && other->id == replica.id && other->serial > replica.serial;
    };
    return std::ranges::any_of(receiver_.slots_, is_later, &Receiver::Slot::replica) ||
           std::ranges::any_of(receiver_.departing_, is_later);
}

bool Presenter::has_shown_past(const ActorRecord& actor, Tick tick) const {
    const auto is_past = [&](const std::shared_ptr<Replica>& replica) {
        return replica && replica->id == actor.id && replica->serial == actor.replica &&
               std::max(replica->whole_at, replica->spawn_at) > tick;
    };
    return actor.replica != 0 &&
           std::ranges::any_of(receiver_.slots_, is_past, &Receiver::Slot::replica);
}

}  // namespace ft::detail
