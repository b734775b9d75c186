#include "session/server_state.hpp"

#include <cmath>

#include "prediction/events.hpp"
#include "world/lifecycle.hpp"
#include "world/notifications.hpp"
#include "world/ownership.hpp"
#include "world/sight.hpp"

namespace ft::detail {
namespace {

constexpr Duration most_catching_up = std::chrono::milliseconds(250);

MotionCoding coding_for(MotionStream stream) {
    if (stream == MotionStream::off) return MotionCoding::records;
    return stream == MotionStream::on ? MotionCoding::vector_stream : MotionCoding::portable_stream;
}

/// No game code runs before the first update, so that contexts and handlers can be set first.
void begin_play(WorldState& world, const LobbyHandlers& handlers) {
    if (ActorRecord* game_state = living(world.game_state)) begin_actor(*game_state);
    PlayerRecord* host = find_player(world, world.local_player);
    if (host == nullptr) return;
    spawn_state(*host);
    if (handlers.join) handlers.join(handle(*host));
}

}  // namespace

ServerState::ServerState(std::unique_ptr<const Catalog> catalog, const ServerOptions& options)
    : world(std::move(catalog), Side::server),
      replicator(world, coding_for(options.motion_stream), options.parallel_for),
      poses(world, options.max_rewind),
      sends_per_tick_(options.send_rate > 0
                          ? std::min(1.0, options.send_rate / world.catalog->options().tick_rate)
                          : 1) {
    world.send_interval = static_cast<std::int64_t>(std::ceil(1 / sends_per_tick_ - 1e-9));
    world.tick = options.first_tick - 1;
    hooks_.server = [this] { each_seat([](Seat& seat) { seat.calls().run(); }); };
    hooks_.commands = [this] {
        each_seat([this](Seat& seat) { seat.control().run_commands(commands); });
        commands.run_direct();
    };
    commands.side_effects().connect(hooks_);
    if (options.check_edits) edit_check_.emplace();
    if (options.host) add_player(world, true);
    if (const ClassLayout* layout = world.catalog->find_class(world.catalog->options().game_state))
        world.game_state = handle(allocate_actor(world, *layout, Role::authority));
}

void ServerState::update(Time now) {
    if (stopping_ || updating_) return;
    updating_ = true;
    if (!epoch_) {
        epoch_ = now;
        begin_play(world, handlers);
    }
    now_ = now;
    if (lobby) lobby->receive(now, next_tick_time());
    samplers.poll(hosts_actors());
    run_due_ticks(now);
    updating_ = false;
    if (stopping_) finish_stopping();
}

void ServerState::run_due_ticks(Time now) {
    const std::int64_t most = std::max<std::int64_t>(1, world.catalog->ticks(most_catching_up));
    if (time_of(ticks_since_epoch_ + most) <= now)
        *epoch_ += now - time_of(ticks_since_epoch_ + most - 1);
    for (; !stopping_ && next_tick_time() <= now; ++ticks_since_epoch_) run_tick();
}

Time ServerState::time_of(std::int64_t ticks) const {
    const std::int64_t rate = world.catalog->options().tick_rate;
    constexpr Duration second = std::chrono::seconds(1);
    return epoch_.value_or(Time{}) + ticks / rate * second + ticks % rate * second / rate;
}

void ServerState::run_tick() {
    const Tick tick = world.tick + 1;
    each_seat([&](Seat& seat) { seat.control().apply_inputs(tick); });
    for (const Actor& actor : hosts_actors()) {
        const std::optional<TickInput> input =
            actor ? samplers.sample(*living(actor), tick) : std::nullopt;
        if (input) apply_input(*Access::record(actor), input);
    }
    detail::run_tick(world, tick, Mode::ticking, hooks_);
    if (world.on_side_effect) each_seat([](Seat& seat) { seat.send_side_effects(); });
    notify(world);
    commands.outcomes().fire();
    play_for_host(world, played_for_host_);
    if (world.shows()) host_view_.note_tick(world);
    tell_witness();
    if (lobby && !sends_on(tick)) {
        // What has happened adds up until the next send.
        for (; held_back_ < world.outbox.size(); ++held_back_)
            conceal_call(world.outbox[held_back_]);
        return;
    }
    if (lobby) lobby->replicate();
    world.outbox.clear();
    played_for_host_ = held_back_ = witnessed_ = 0;
    poses.record(static_cast<double>(tick.number));
    if (edit_check_) edit_check_->compare(world);
    retire(world);
    if (edit_check_) edit_check_->report(world);
    if (lobby) lobby->flush();
}

/// The witness may leave at any point, if its disk fails.
void ServerState::tell_witness() {
    for (; stand_.witness != nullptr && witnessed_ < world.outbox.size(); ++witnessed_)
        stand_.witness->note_sent(world.outbox[witnessed_]);
    witnessed_ = world.outbox.size();
    if (stand_.witness != nullptr) stand_.witness->end_tick(world.tick);
}

/// A copy, since a sampler may change them.
const std::vector<Actor>& ServerState::hosts_actors() {
    hosts_actors_.clear();
    if (const PlayerRecord* host = find_player(world, world.local_player)) {
        for (ActorRecord* actor : host->controlled) hosts_actors_.push_back(handle(*actor));
    }
    return hosts_actors_;
}

bool ServerState::sends_on(Tick tick) const {
    const auto sends_until = [this](Tick until) {
        return std::floor(static_cast<double>(until.number) * sends_per_tick_ + 1e-9);
    };
    return sends_until(tick) != sends_until(tick - 1);
}

View ServerState::view() {
    const double share = std::clamp(
        1 - to_seconds(next_tick_time() - now_) / to_seconds(world.catalog->tick_length), 0.0, 1.0);
    host_view_.draw(world, share);
    return {world, static_cast<double>(world.tick.number) - 1 + share};
}

void ServerState::stop() {
    if (!std::exchange(stopping_, true) && !updating_) finish_stopping();
}

void ServerState::finish_stopping() {
    stand_.close();
    if (lobby) lobby->stop();
    if (PlayerRecord* host = find_player(world, world.local_player); host != nullptr && epoch_) {
        if (handlers.leave) handlers.leave(handle(*host), {DisconnectReason::server_stopped});
        remove_player(*host);
    }
    commands.abandon();
    commands.outcomes().fire();
}

}  // namespace ft::detail
