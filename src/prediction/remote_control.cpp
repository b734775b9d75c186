#include "prediction/remote_control.hpp"

#include <algorithm>

#include "prediction/key_log.hpp"

namespace ft::detail {
namespace {

constexpr int max_commands_in_a_tick = 32;

}  // namespace

RemoteControl::RemoteControl(PlayerRecord& player, Duration lateness_limit)
    : player_(player),
      world_(*player.world),
      lateness_limit_(world_.catalog->ticks(lateness_limit)) {}

bool RemoteControl::read(Bytes payload, Duration until_next_tick) {
    BitReader in(payload);
    const Tick newest = read_uplink_tick(world_.tick, in);
    while (in.read_flag()) {
        SentCommand sent = read_command(*world_.catalog, next_ordinal_, newest, in);
        if (!in.ok() || !accept(std::move(sent))) return false;
    }
    while (in.read_flag()) {
        const InputRun run = read_input_run(*world_.catalog, in);
        Steered* const steered = in.ok() ? steered_by(run) : nullptr;
        Tick tick = newest - run.age - run.count;
        const auto visit = [&](const TickInput& input) {
            if (steered != nullptr) accept(*steered, *run.input, ++tick, input, until_next_tick);
        };
        read_inputs(run, in, std::cref(visit));
    }
    return in.ok();
}

bool RemoteControl::accept(SentCommand sent) {
    if (sent.ordinal != next_ordinal_) return true;  // A repeat.
    const std::uint32_t key = sent.command.key.root_number();
    const bool fresh_key = static_cast<std::int32_t>(key - std::exchange(last_key_, key)) > 0;
    if (!fresh_key || queue_.size() == max_open_commands) return false;
    ++next_ordinal_;
    queue_.push_back(std::move(sent));
    return true;
}

/// Null if the run is for an actor that this player does not control.
RemoteControl::Steered* RemoteControl::steered_by(const InputRun& run) {
    const ActorRecord* actor = find_actor(world_, run.actor);
    if (actor == nullptr || actor->controller != &player_ || actor->layout->input != run.input)
        return nullptr;
    auto steered = std::ranges::find(steered_, run.actor, &Steered::actor);
    if (steered == steered_.end()) {
        steered = steered_.insert(steered, {run.actor, InputTrack(*world_.catalog, *run.input)});
        // It may have had this actor a moment ago, and still be repeating a press that ran then.
        steered->newest_press = keys_.last_press(world_.tick);
    }
    return &*steered;
}

void RemoteControl::accept(Steered& steered, const MessageLayout& layout, Tick tick,
                           const TickInput& input, Duration until_next_tick) {
    const Tick oldest = world_.tick + 1 - lateness_limit_;
    if (tick < oldest || tick > world_.tick + world_.catalog->ticks(max_prediction)) return;
    // A client whose timeline has gone back may say something new of a tick that is yet to run.
    const bool known = steered.track.at(tick) != nullptr;
    if (!known || tick > world_.tick) steered.track.set(tick, input);
    if (known) return;
    ++counts_.inputs_received;
    counts_.input_wait += (tick - world_.tick - 1) * world_.catalog->tick_length + until_next_tick;
    // Presses come in order, so nobody can add one by reaching back.
    if (tick > world_.tick || !has_press(layout, input)) return;
    if (tick <= std::max(steered.newest_press, steered.track.last_press())) return;
    steered.track.owe_press(steered.newest_press = tick);
}

void RemoteControl::apply_inputs(Tick tick) {
    std::erase_if(steered_, [&](Steered& steered) {
        ActorRecord* actor = find_actor(world_, steered.actor);
        if (actor == nullptr || actor->controller != &player_) return true;
        const bool on_time = steered.track.at(tick) != nullptr;
        if (steered.started && !on_time) ++counts_.inputs_missing;
        steered.started |= on_time;
        const Tick last_press = steered.track.last_press();
        apply_input(*actor, steered.track.take(tick));
        if (steered.track.last_press() != last_press)
            keys_.record_press(steered.track.last_press());
        return false;
    });
}

void RemoteControl::let_go() {
    for (ActorRecord* actor : player_.controlled) {
        if (actor->input) apply_input(*actor, std::nullopt);
    }
}

void RemoteControl::run_commands(CommandSink& sink) {
    const Tick furthest = world_.tick + world_.catalog->ticks(max_prediction);
    for (int left = max_commands_in_a_tick; left > 0 && !queue_.empty();
         --left, queue_.pop_front()) {
        SentCommand& sent = queue_.front();
        Command& command = sent.command;
        if (command.stamp > world_.tick && command.stamp <= furthest) return;
        Verdict verdict = objection(sent);
        answered_keys_[sent.ordinal % max_open_commands] = command.key;
        if (key_log != nullptr) key_log->add(command, player_.id, command.stamp);
        if (verdict == Verdict::accepted) {
            // Stamps never run backwards, so backdating cannot undo a cooldown.
            last_stamp_ = command.stamp = std::max(command.stamp, last_stamp_);
            sink.key_log = key_log;
            verdict = sink.run(command, &keys_);
            sink.key_log = nullptr;
        } else {
            keys_.record(verdict);
        }
        if (key_log != nullptr) key_log->decide(command.key, verdict, world_.tick);
        ++(verdict == Verdict::accepted ? counts_.commands_accepted : counts_.commands_rejected);
    }
}

Verdict RemoteControl::objection(SentCommand& sent) const {
    Command& command = sent.command;
    if (sent.base_distance != 0) {
        const std::uint32_t base = sent.ordinal - sent.base_distance;
        command.key.base = answered_keys_[base % max_open_commands].current;
        if (keys_.verdict(base) != Verdict::accepted) return Verdict::base_rejected;
    }
    for (const ActorRecord* member : player_.predicted) {
        if (sent.spawn && member->spawn_key == sent.spawn) command.actor = member->id;
    }
    const ActorRecord* actor = find_actor(world_, command.actor);
    if (actor == nullptr || actor->predictor != &player_ || command.stamp > world_.tick)
        return Verdict::not_allowed;
    if (sent.input != actor->layout->input || actor->controller != &player_) command.input.reset();
    return world_.tick - command.stamp > lateness_limit_ ? Verdict::too_late : Verdict::accepted;
}

}  // namespace ft::detail
