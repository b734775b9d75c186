#include "foretick/data/replay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "data/replay/playhead.hpp"
#include "data/replay/stage.hpp"
#include "foretick/session/game.hpp"
#include "prediction/commands.hpp"
#include "prediction/events.hpp"
#include "prediction/pose_history.hpp"
#include "session/host_view.hpp"
#include "world/lifecycle.hpp"
#include "world/tick.hpp"

namespace ft {
namespace detail::replay {

/// A client's world without a connection, moved on by a replay. Like a host, it runs a tick and
/// then draws its way up to it.
class Playback {
public:
    Playback(std::unique_ptr<const Catalog> catalog, std::shared_ptr<Archive> archive)
        : world(std::move(catalog), Side::client),
          playhead(std::move(archive)),
          cast(playhead.archive().schema, *world.catalog) {
        world.tick = info().first_tick - 1;
        world.local_player = info().player;
        world.send_to_server = [](const OutgoingCall& call) -> Result<> {
            return failure(ErrorCode::disconnected,
                           fmt::format("cannot call {} in a replay", call.rpc->name()));
        };
        hooks_.commands = [this] { commands_.run_direct(); };
    }

    /// Gives each context what the server's had sent. One that is newer prepares its own.
    Result<> join() {
        const std::vector<Opening::Data>& sent = playhead.archive().opening.data;
        const auto& contexts = world.catalog->description.contexts;
        for (const ContextInfo& context : contexts) {
            if (!context.read) continue;
            const auto data = std::ranges::find(sent, context.name, &Opening::Data::context);
            if (Result<> joined = join(context, data != sent.end() ? &*data : nullptr); !joined)
                return joined;
        }
        for (const Opening::Data& data : sent) {
            if (std::ranges::find(contexts, data.context, &ContextInfo::name) == contexts.end())
                add_difference(cast.differences, "context " + data.context);
        }
        return {};
    }

    void update(Time now) {
        constexpr Duration longest_frame = std::chrono::milliseconds(250);
        constexpr double rounding = 1e-6;
        if (busy_) return;
        const Duration passed = now - std::exchange(now_, now).value_or(now);
        if (world.tick < info().first_tick) step();
        if (paused) return;
        double ticks =
            to_seconds(std::clamp(passed, Duration{}, longest_frame)) * speed * info().tick_rate;
        // A handler may pause it.
        while (ticks > undrawn_ + rounding && !paused && !finished()) {
            ticks -= undrawn_;
            step();
            undrawn_ = 1;
        }
        undrawn_ = std::max(0.0, undrawn_ - ticks);
    }

    bool step() {
        if (busy_ || finished()) return false;
        move([&]() -> Result<> {
            world.seen_tick = static_cast<double>(world.tick.number + 1);
            run_tick(world, world.tick + 1, Mode::ticking, hooks_);
            if (!stage_.carry_on()) return playhead.impossible();
            return playhead.advance(world.tick, show_);
        });
        return !error;
    }

    void seek(Tick tick) {
        if (busy_ || error || info().ticks == 0) return;
        tick = std::clamp(tick, info().first_tick, info().last_tick());
        move([&]() -> Result<> {
            stage_.clear();
            rebase(world, tick);
            world.seen_tick = static_cast<double>(tick.number);
            if (Result<> found = playhead.seek(tick); !found) return found;
            return stage_.fill() ? Result<>{} : playhead.impossible();
        });
    }

    View view() {
        drawing_.draw(world, 1 - undrawn_);
        return {world, static_cast<double>(world.tick.number) - undrawn_};
    }

    [[nodiscard]] const ReplayInfo& info() const { return playhead.archive().info; }
    [[nodiscard]] bool finished() const { return error || world.tick >= info().last_tick(); }

    WorldState world;
    Playhead playhead;
    Cast cast;
    std::optional<Error> error;
    bool paused = false;
    double speed = 1;

private:
    [[nodiscard]] Result<> join(const ContextInfo& context, const Opening::Data* data) const {
        if (data == nullptr)
            return context.prepare ? context.prepare(context.object()) : Result<>{};
        BitReader in(data->bytes);
        context.read(context.object(), in);
        if (in.ok()) return {};
        return playhead.archive().refuse(
            ErrorCode::malformed,
            fmt::format("has data for the context {:?} that this game cannot read", context.name));
    }

    /// Runs what takes the world to another tick, and then all that must follow.
    void move(const auto& action) {
        busy_ = true;
        ++world.frame;
        if (const Result<> moved = action(); moved) {
            stage_.settle();
        } else {
            error = moved.error();
        }
        // NOLINTNEXTLINE(modernize-loop-convert): a handler may add to the outbox.
        for (std::size_t i = 0; i < world.outbox.size(); ++i) {
            const OutgoingCall event = std::move(world.outbox[i]);
            play_event(event, confirmed(event.key));
        }
        world.outbox.clear();
        commands_.outcomes().fire();
        drawing_.note_tick(world);
        poses_.record(world.seen_tick);
        retire(world);
        undrawn_ = 0;
        busy_ = false;
    }

    Stage stage_{world, cast, playhead.scene()};
    Playhead::Listener show_ = [this](const Entry& entry) { return stage_.show(entry); };
    CommandSink commands_{world};
    PoseHistory poses_{world, std::chrono::seconds(1)};
    TickHooks hooks_;
    HostView drawing_;
    std::optional<Time> now_;
    double undrawn_ = 0;  // The share of the world's tick that the view has yet to reach.
    bool busy_ = false;
};

}  // namespace detail::replay

using detail::replay::Playback;

Result<Replay> Replay::open(const Game& game, const std::filesystem::path& file) {
    return ReplayFile::open(file).and_then([&](const ReplayFile& it) { return open(game, it); });
}

Result<Replay> Replay::open(const Game& game, const ReplayFile& file) {
    detail::Description description = game.description();
    if (description.options.name != file.info().game) {
        return file.archive_->refuse(ErrorCode::bad_argument,
                                     fmt::format("is of the game {:?}, not {:?}", file.info().game,
                                                 description.options.name));
    }
    // Recorded states count time in the ticks of their day.
    description.options.tick_rate = file.info().tick_rate;
    auto catalog = detail::Catalog::compile(std::move(description));
    if (!catalog) return tl::unexpected(catalog.error());
    auto playback = std::make_unique<Playback>(std::move(*catalog), file.archive_);
    const Result<> joined = playback->join();
    // Such a file lacks the rules, which come with the first tick.
    if (!joined && file.info().ticks == 0)
        return file.archive_->refuse(ErrorCode::malformed, "has no tick to play");
    if (!joined) return tl::unexpected(joined.error());
    return Replay(std::move(playback));
}

Replay::Replay(std::unique_ptr<Playback> playback) : playback_(std::move(playback)) {}
Replay::Replay(Replay&& other) noexcept = default;
Replay& Replay::operator=(Replay&& other) noexcept = default;
Replay::~Replay() = default;

void Replay::update(Time now) { playback_->update(now); }
void Replay::play() { playback_->paused = false; }
void Replay::pause() { playback_->paused = true; }
bool Replay::paused() const { return playback_->paused; }

void Replay::set_speed(double speed) {
    playback_->speed = speed > 0 ? std::min(speed, max_replay_speed) : 0;
}

double Replay::speed() const { return playback_->speed; }
void Replay::seek(Tick tick) { playback_->seek(tick); }
bool Replay::step() { return playback_->step(); }
bool Replay::finished() const { return playback_->finished(); }
const std::optional<Error>& Replay::error() const { return playback_->error; }
World& Replay::world() const { return playback_->world.facade; }
View Replay::view() const { return playback_->view(); }
const ReplayInfo& Replay::info() const { return playback_->info(); }
const std::vector<std::string>& Replay::differences() const { return playback_->cast.differences; }

}  // namespace ft
