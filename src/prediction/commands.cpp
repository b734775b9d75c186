#include "prediction/commands.hpp"

#include <utility>

#include "prediction/events.hpp"
#include "world/calls.hpp"
#include "world/lifecycle.hpp"

namespace ft::detail {
namespace {

constexpr std::size_t max_direct_commands = 65536;

/// All but the header's links, which other actors' records depend on.
void restore_components(ActorRecord& actor, const Value& before) {
    const Header& header = *static_cast<const Header*>(before.at());
    actor.header().ticking = header.ticking;
    actor.header().teleports = header.teleports;
    actor.header().absent = header.absent;
    for (const ValuePart& part : std::span(actor.layout->components).subspan(1)) {
        part.type.assign(actor.block.at(part.offset), before.at(part.offset));
    }
}

}  // namespace

Verdict KeyMap::verdict(std::uint32_t ordinal) const {
    const std::uint32_t place = ordinal % max_open_commands;
    return static_cast<Verdict>(words_[1 + place / 4] >> (place % 4 * 8) & 255);
}

void KeyMap::record(Verdict verdict) {
    const std::uint32_t place = words_[0]++ % max_open_commands;
    Word& word = words_[1 + place / 4];
    word = (word & ~(Word{255} << (place % 4 * 8))) | Word{static_cast<std::uint8_t>(verdict)}
                                                          << (place % 4 * 8);
}

Prediction issue_command(Actor actor, TypeKey type, const void* command, const Prediction& base) {
    const ActorRecord* record = living(actor);
    if (record == nullptr) return refused(Verdict::not_allowed);
    WorldState& world = *record->world;
    const auto mistake = [&](const Error& error) {
        world.report(error.code, error.message);
        return refused(Verdict::not_allowed);
    };
    if (find_handler(record->layout->info->on_command, type) == nullptr) {
        return mistake({ErrorCode::bad_argument,
                        "class " + record->layout->name() + " has no on_command for this type"});
    }
    // The server runs the same code, and would run the command twice.
    if (world.side == Side::client && world.mode != Mode::idle && record->role != Role::authority) {
        return mistake({ErrorCode::not_allowed,
                        "predicted code cannot issue a command; call its function instead"});
    }
    if (world.mode == Mode::resimulating) return refused(Verdict::not_allowed);
    const MessageLayout& layout = *find_message(world.catalog->commands, type);
    Result<Buffer> bytes = encode_message(world, layout, command, max_command_bytes);
    if (!bytes) return mistake(bytes.error());
    Command issued{record->id, &layout, std::move(*bytes)};
    if (record->role == Role::authority)
        return world.commands->issue_direct(std::move(issued), base);
    if (record->role != Role::autonomous_proxy) return refused(Verdict::not_allowed);
    return world.commands->issue_predicted(std::move(issued), base);
}

Prediction CommandSink::issue_direct(Command command, const Prediction& base) {
    if (direct_.size() == max_direct_commands) return refused(Verdict::too_many);
    command.key = new_server_key();
    command.key.base = base.key().current;
    auto state = std::make_shared<PredictionState>(PredictionState{command.key});
    direct_.push_back({std::move(command), state, PredictionState::of(base)});
    return PredictionState::handle(std::move(state));
}

void CommandSink::run_direct() {
    for (std::size_t left = direct_.size(); left > 0; --left) {
        Direct direct = std::move(direct_.front());
        direct_.pop_front();
        direct.command.stamp = world_.tick;
        const Verdict verdict =
            direct.base && direct.base->rejected() ? Verdict::base_rejected : run(direct.command);
        outcomes_.add(std::move(direct.state), verdict);
    }
}

Verdict CommandSink::run(const Command& command, KeyMap* keys) {
    world_.stamp = command.stamp;
    world_.command_view = static_cast<double>(command.stamp.number) - command.view.ticks();
    outbox_before_ = world_.outbox.size();
    {
        const ScopedPredictionWindow window(world_.step, command.key,
                                            handle(find_actor(world_, command.actor)));
        world_.window.foreseen = command.key.origin() != PredictionKey::Origin::server;
        recording_ = {&window, keys};
        verdict_ = run_handler(command);
    }
    world_.stamp.reset();
    world_.command_view.reset();
    if (verdict_ != Verdict::accepted) side_effects_.discard_window();
    if (verdict_ != Verdict::accepted) discard_events(world_, outbox_before_);
    const bool final =
        world_.side == Side::server || command.key.origin() == PredictionKey::Origin::server;
    if (verdict_ != Verdict::accepted) {
        settle_command_spawns(world_, command.key, verdict_);
    } else if (final) {
        world_.keyed_spawns.resize(spawns_before_);
    }
    return verdict_;
}

Verdict CommandSink::run_handler(const Command& command) {
    spawns_before_ = world_.keyed_spawns.size();
    ActorRecord* actor = find_actor(world_, command.actor);
    const auto* handler = actor != nullptr ? find_handler(actor->layout->info->on_command,
                                                          command.layout->part.type.key)
                                           : nullptr;
    const Value arguments = decode_message(*command.layout, command.bytes);
    if (handler == nullptr || !arguments) return Verdict::not_allowed;

    Value input = actor->input;
    const std::optional<Tick> press = actor->press;
    const double view_lag = actor->view_lag;
    if (command.input && actor->input) apply_input(*actor, command.input);
    before_ = actor->block;
    commanded_ = actor;
    const Verdict verdict = (*handler)(handle(*actor), arguments.at(), world_.step);
    if (verdict != Verdict::accepted) restore_components(*actor, before_);
    if (command.input) actor->input = input;
    actor->view_lag = view_lag;
    actor->press = press;
    return verdict;
}

void CommandSink::keep() {
    before_ = commanded_->block;
    outbox_before_ = world_.outbox.size();
    if (world_.side == Side::server) world_.keyed_spawns.resize(spawns_before_);
}

void CommandSink::close(const ScopedPredictionWindow& window) {
    if (&window != recording_.window) return;
    if (KeyMap* keys = std::exchange(recording_, {}).keys) keys->record(verdict_);
}

void CommandSink::abandon() {
    for (Direct& direct : std::exchange(direct_, {}))
        outcomes_.add(std::move(direct.state), Verdict::disconnected);
}

void settle_command_spawns(WorldState& world, PredictionKey key, Verdict verdict) {
    const auto follows = [&](const ActorRecord& spawn) {
        // A spawn that was given away has none.
        const PredictionKey::Origin origin = spawn.spawn_key.origin();
        return (origin == key.origin() || origin == PredictionKey::Origin::none) &&
               spawn.spawn_key.root_number() == key.root_number();
    };
    if (!world.keyed_spawns.empty()) settle_spawns(world, follows, verdict);
}

}  // namespace ft::detail
