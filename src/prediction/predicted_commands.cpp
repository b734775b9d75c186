#include "prediction/predicted_commands.hpp"

#include <algorithm>

#include "prediction/key_log.hpp"

namespace ft::detail {

Prediction PredictedCommands::issue_predicted(Command command, const Prediction& base) {
    if (abandoned_) return refused(Verdict::disconnected);
    if (issued_.size() + open_.size() == max_open_commands) return refused(Verdict::too_many);
    command.key = PredictionKey::root(PredictionKey::Origin::command, next_key_++);
    auto state = std::make_shared<PredictionState>(
        PredictionState{{command.key.current, base.key().current}});
    issued_.push_back(
        {{std::move(command)}, state, PredictionState::of(base), {}, world().seen_tick});
    return PredictionState::handle(std::move(state));
}

void PredictedCommands::abandon() {
    CommandSink::abandon();
    abandoned_ = true;
    for (std::deque<Open>* queue : {&open_, &issued_}) {
        for (Open& open : std::exchange(*queue, {})) {
            settle_command_spawns(world(), open.state->key, Verdict::disconnected);
            conclude(open, Verdict::disconnected, world().tick);
        }
    }
}

void PredictedCommands::send_issued(Tick stamp, const InputOf& input_of) {
    for (; !issued_.empty(); issued_.pop_front()) {
        Open& open = issued_.front();
        if (key_log != nullptr) key_log->add(open.sent.command, world().local_player, stamp);
        if (const Verdict verdict = try_first(open, stamp, input_of);
            verdict != Verdict::accepted) {
            if (KeyLife* life = conclude(open, verdict, stamp)) life->sent = false;
            continue;
        }
        ++next_ordinal_;
        ++counts_.sent;
        open_.push_back(std::move(open));
    }
}

/// Returns the command's entry in the log, if it has one.
KeyLife* PredictedCommands::conclude(Open& open, Verdict verdict, Tick tick) {
    const PredictionKey key = open.state->key;
    outcomes().add(std::move(open.state), verdict);
    return key_log != nullptr ? key_log->decide(key, verdict, tick) : nullptr;
}

Verdict PredictedCommands::try_first(Open& open, Tick stamp, const InputOf& input_of) {
    Command& command = open.sent.command;
    const ActorRecord* actor = find_actor(world(), command.actor);
    if (open.base && open.base->falls()) return Verdict::base_rejected;
    if (actor == nullptr || actor->role != Role::autonomous_proxy) return Verdict::not_allowed;
    open.sent.ordinal = next_ordinal_;
    command.actor = actor->id;
    if (source_of(actor->id) == IdSource::client) open.sent.spawn = actor->spawn_key;
    if (const auto base = std::ranges::find(open_, open.base, &Open::state); base != open_.end()) {
        open.sent.base_distance = next_ordinal_ - base->sent.ordinal;
        command.key.base = base->state->key.current;
    }
    open.ran_on = command.stamp = stamp;
    command.input = input_of(command.actor, stamp);
    command.view = ViewLag::between(open.issued_in_view, stamp);
    open.sent.input = actor->layout->input;
    return stamp == world().tick ? run(command) : Verdict::accepted;
}

void PredictedCommands::run_open(bool with_overdue) {
    const Tick tick = world().tick;
    for (Open& open : open_) {
        const Command& command = open.sent.command;
        if (command.stamp != tick && !(with_overdue && command.stamp < tick)) continue;
        open.ran_on = tick;
        const ActorRecord* actor = find_actor(world(), command.actor);
        if (!open.state->falls() && actor != nullptr && actor->role == Role::autonomous_proxy)
            run(command);
    }
}

std::optional<bool> PredictedCommands::answer(const KeyMap& keys, Tick tick) {
    const std::uint32_t count =
        keys.answered() - (next_ordinal_ - static_cast<std::uint32_t>(open_.size()));
    if (count > open_.size()) return std::nullopt;
    bool differs = false;
    for (std::uint32_t left = count; left > 0; --left, open_.pop_front()) {
        Open& open = open_.front();
        const Verdict verdict = keys.verdict(open.sent.ordinal);
        differs |= verdict != Verdict::accepted || open.ran_on > tick;
        ++(verdict == Verdict::accepted ? counts_.accepted : counts_.rejected);
        answered_.emplace_back(open.state->key, verdict);
        if (KeyLife* life = conclude(open, verdict, tick)) life->caught_up = world().tick;
    }
    for (Open& open : open_) open.state->base_fell = open.base && open.base->falls();
    return differs || (!open_.empty() && open_.front().ran_on <= tick);
}

void PredictedCommands::settle_spawns() {
    for (const auto& [key, verdict] : answered_) settle_command_spawns(world(), key, verdict);
    answered_.clear();
}

std::shared_ptr<PredictionState> PredictedCommands::undecided_root(PredictionKey key) const {
    const PredictionKey root = PredictionKey::root(key.origin(), key.root_number());
    for (const std::deque<Open>* queue : {&issued_, &open_}) {
        for (const Open& open : *queue) {
            if (open.state->key == root) return open.state;
        }
    }
    return nullptr;
}

void PredictedCommands::write(Tick newest, std::size_t bit_limit, BitWriter& out) {
    written_until_ = open_.empty() ? next_ordinal_ : open_.front().sent.ordinal;
    for (const Open& open : open_) {
        if (static_cast<std::int32_t>(open.sent.ordinal - received_until_) >= 0) {
            const std::size_t mark = out.bit_count();
            out.write_flag(true);
            write_command(open.sent, newest, out);
            if (out.bit_count() > bit_limit) {
                out.rewind(mark);
                break;
            }
        }
        written_until_ = open.sent.ordinal + 1;
    }
    out.write_flag(false);
}

void PredictedCommands::settle(Fate fate) {
    if (fate.delivered) received_until_ = in_flight_.front();
    in_flight_.pop();
}

}  // namespace ft::detail
