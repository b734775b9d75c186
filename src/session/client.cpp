#include "foretick/session/client.hpp"

#include <cmath>

#include "prediction/drawing.hpp"
#include "prediction/overlays.hpp"
#include "prediction/pose_history.hpp"
#include "prediction/predicted_events.hpp"
#include "prediction/uplink_writer.hpp"
#include "replication/server_calls.hpp"
#include "session/client_history.hpp"
#include "session/fingerprint.hpp"
#include "session/greeting.hpp"
#include "session/join_data.hpp"
#include "transport/dialer.hpp"
#include "world/calls.hpp"
#include "world/lifecycle.hpp"
#include "world/notifications.hpp"
#include "world/witness.hpp"

namespace ft {
namespace detail {

class ClientState {
public:
    ClientState(std::unique_ptr<const Catalog> catalog, std::unique_ptr<Dialer> connecting,
                const ClientOptions& options)
        : world(std::move(catalog), Side::client),
          dialer(std::move(connecting)),
          timeline({world.catalog->options().tick_rate, options.interpolation_delay,
                    options.input_delay, options.send_rate}),
          fades(options.correction_fade),
          drawing(presenter, predictor, timeline, fades, options.extrapolation),
          checks_(options.check_prediction),
          max_memory_(options.max_memory) {
        hello = {.game_hash = Fingerprint(*world.catalog).hash(),
                 .rejoin = options.rejoin,
                 .checks = options.check_prediction};
        for (const MessageLayout& join : world.catalog->join_messages) {
            hello->join_message =
                encode_message(world, join, Value(join.part).at(), max_join_message_bytes)
                    .value_or(Buffer{});
        }
        world.send_to_server = [this](const OutgoingCall& call) { return send(call); };
    }

    void update(Time time) {
        if (std::exchange(updating_, true)) return;
        if (playing() && (viewed || predictor.commands().has_issued())) record_view();
        fades.decay(std::max(Duration{}, time - std::exchange(now, time)));
        receive();
        if (playing()) play();
        events.play();
        dialer->flush(now);
        dialer->ended() ? abandon() : judge();
        predictor.commands().outcomes().fire();
        poses.note_edits();
        tell_witness();
        retire(world);
        if (history) history->update(dialer->connection(), stats(), now);
        updating_ = false;
    }

    void disconnect() {
        dialer->disconnect({DisconnectReason::left}, now);
        if (!updating_) update(now);
    }

    [[nodiscard]] bool playing() const {
        return world.local_player != PlayerId::none && receiver.newest_tick() != never &&
               !dialer->ended();
    }

    [[nodiscard]] ClientStats stats();

    WorldState world;
    std::unique_ptr<Dialer> dialer;
    Timeline timeline;
    Receiver receiver{*world.catalog};
    Presenter presenter{world, receiver};
    Fades fades;
    Predictor predictor{world, presenter, fades};
    UplinkWriter uplink{predictor};
    Drawing drawing;
    PoseHistory poses{world, 2 * max_prediction};
    PredictedEvents events{world, presenter, predictor.commands()};
    Overlays overlays{world, presenter, predictor.commands()};
    std::unique_ptr<ClientHistory> history;  ///< Null unless one is kept.
    std::optional<Hello> hello;              ///< Until it is sent.
    RejoinSecret secret{};
    bool viewed = false;  ///< Whether the game has taken a view since the last update began.
    Time now;
    std::optional<Tick> loaded_at;  ///< The tick that must be drawn before loading counts as done.

private:
    void give_up(const char* detail) const {
        dialer->disconnect({DisconnectReason::protocol_error, detail}, now);
    }

    /// Ends the connection if not.
    [[nodiscard]] bool has_room() const {
        if (receiver.memory() <= max_memory_) return true;
        dialer->disconnect(
            {DisconnectReason::too_slow, "the server's actors need more than max_memory"}, now);
        return false;
    }

    void judge() {
        const Tick decided = predictor.decided_until();
        events.judge(receiver.group(), decided);
        overlays.judge(decided);
    }

    void abandon() {
        predictor.commands().abandon();
        events.abandon();
        overlays.abandon();
    }

    void tell_witness() {
        if (dialer->ended()) stand_.close();
        if (stand_.witness == nullptr) return;
        const Tick drawn{static_cast<std::int64_t>(std::floor(timeline.drawn()))};
        if (started_ && drawn > witnessed_) {
            presenter.blend(static_cast<double>(drawn.number));
            stand_.witness->end_tick(witnessed_ = drawn);
        } else {
            stand_.witness->note_edits();
        }
    }

    void receive() {
        while (const std::optional<Packet> packet = dialer->receive(now)) {
            if (!packet->payload.empty() && !receiver.read(*packet, timeline.drawn()))
                return give_up("malformed state");
            if (history && !packet->payload.empty()) history->count_downlink(packet->payload);
            if (!has_room()) return;
            while (const std::optional<Message> message = dialer->connection()->next_message()) {
                if (!read(*message)) return give_up("a malformed message");
            }
        }
        Connection* connection = dialer->connection();
        if (connection == nullptr) return;
        while (const std::optional<Fate> fate = connection->next_fate()) uplink.settle(*fate);
        if (!hello) return;
        BitWriter out;
        std::exchange(hello, std::nullopt)->write(out);
        if (!send(Channel::reliable, out.bytes())) give_up("the greeting could not be sent");
    }

    bool read(const Message& message) {
        if (history) history->count_downlink_message(message.bytes);
        BitReader in(message.bytes);
        const MessageKind kind = read_kind(in);
        if (kind == MessageKind::call || kind == MessageKind::field || kind == MessageKind::event)
            return presenter.add_message(kind, message.channel, in);
        if (kind == MessageKind::side_effects)
            return predictor.completeness() && predictor.completeness()->read(in);
        if (world.local_player != PlayerId::none) return false;
        if (kind == MessageKind::mismatch) {
            dialer->disconnect(
                {DisconnectReason::different_game, Fingerprint(*world.catalog).difference(in)},
                now);
            return true;
        }
        const Welcome welcome = Welcome::read(in);
        if (kind != MessageKind::welcome || !in.ok()) return false;
        if (!read_join_data(*world.catalog, welcome.join_data, stand_.join_data)) return false;
        world.local_player = welcome.player;
        secret = welcome.secret;
        world.send_interval = welcome.send_interval;
        predictor.lateness_limit = welcome.lateness_limit;
        if (checks_) predictor.start_checking();
        if (checks_ && !welcome.lists_side_effects) {
            world.report(ErrorCode::not_allowed,
                         "side effects are not checked: the server lacks share_side_effects");
        }
        return true;
    }

    void play() {
        timeline.advance(now, receiver.newest_tick(), world.send_interval,
                         dialer->connection()->stats());
        // A player acts on the frame that is on the screen.
        if (!std::exchange(viewed, false)) world.seen_tick = timeline.drawn();
        if (!std::exchange(started_, true)) rebase(world, receiver.newest_tick());
        if (!predictor.catch_up(timeline, receiver.group()))
            return give_up("a malformed prediction group");
        drawing.before_showing(receiver.newest_tick());
        if (!presenter.show({static_cast<std::int64_t>(std::floor(timeline.drawn()))}))
            return give_up("a malformed field or call");
        drawing.after_showing();
        if (!has_room()) return;
        if (receiver.progress() < 1) loaded_at.reset();
        if (receiver.progress() == 1 && !loaded_at) loaded_at = receiver.newest_tick();
        if (timeline.predicted() > world.tick) record_view();
        predictor.advance(timeline);
        notify(world);
        const Bytes payload = uplink.write(timeline);
        if (payload.empty() || !dialer->send(payload, now)) return;
        uplink.note_sent();
        if (history) history->count_uplink(payload);
    }

    /// Keeps what is drawn now, for the inputs and commands that name this view.
    void record_view() {
        if (!poses.in_use()) return;
        const Tick tick = timeline.predicted();
        const double view = drawing.draw();
        poses.record(static_cast<double>(tick.number) - ViewLag::between(view, tick).ticks());
    }

    [[nodiscard]] Result<> send(const OutgoingCall& call) const {
        if (!playing())
            return failure(ErrorCode::disconnected,
                           "cannot call " + call.rpc->name() + " without a connection");
        BitWriter out;
        write_server_call(call, out);
        return send(call.rpc->info->rpc.reliable ? Channel::reliable : Channel::unreliable,
                    out.bytes());
    }

    [[nodiscard]] Result<> send(Channel channel, Bytes message) const {
        Result<> queued = dialer->connection()->send_message(channel, message);
        if (queued && history) history->count_uplink_message(message);
        return queued;
    }

    bool checks_;
    std::size_t max_memory_;
    bool updating_ = false;
    bool started_ = false;
    Tick witnessed_{-1};
    WitnessStand stand_{world};
};

}  // namespace detail

using namespace detail;

namespace {

Result<> check(const ClientOptions& options) {
    const std::array<std::pair<const char*, Duration>, 4> durations{
        {{"interpolation_delay", options.interpolation_delay.value_or(Duration{})},
         {"extrapolation", options.extrapolation},
         {"correction_fade", options.correction_fade},
         {"input_delay", options.input_delay}}};
    for (const auto& [name, duration] : durations) {
        if (duration < Duration{} || duration > std::chrono::seconds(1))
            return failure(ErrorCode::bad_argument,
                           std::string(name) + " must be from 0 to 1 second");
    }
    if (options.send_rate != 0 && !(options.send_rate >= 4))
        return failure(ErrorCode::bad_argument, "send_rate must be 0, or at least 4");
    return {};
}

}  // namespace

Result<Client> Client::create(const Game& game, std::unique_ptr<Link> link,
                              std::vector<Address> addresses, const ClientOptions& options,
                              Environment environment) {
    auto catalog = check(options).and_then([&] { return Catalog::compile(game.description()); });
    if (!catalog) return tl::unexpected(catalog.error());
    auto dialer = Dialer::create(std::move(link), std::move(addresses), options.connect,
                                 std::move(environment));
    if (!dialer) return tl::unexpected(dialer.error());
    return Client(std::make_unique<ClientState>(std::move(*catalog), std::move(*dialer), options));
}

Client::Client(std::unique_ptr<ClientState> state) : state_(std::move(state)) {}

Client::Client(Client&& other) noexcept = default;

Client& Client::operator=(Client&& other) noexcept {
    state_.swap(other.state_);
    return *this;
}

Client::~Client() {
    if (state_) state_->dialer->disconnect({DisconnectReason::left}, state_->now);
}

Result<> Client::introduce(TypeKey type, const void* message) {
    const MessageLayout* join = find_message(state_->world.catalog->join_messages, type);
    if (join == nullptr)
        return failure(ErrorCode::bad_argument, "this type is not the game's join message");
    if (!state_->hello)
        return failure(ErrorCode::not_allowed, "the client has asked to join already");
    return encode_message(state_->world, *join, message, max_join_message_bytes)
        .map([&](Buffer bytes) { state_->hello->join_message = std::move(bytes); });
}

void Client::set_sampler(TypeKey type, std::function<void(Actor, void*)> sampler) {
    state_->predictor.samplers().set(state_->world, type, std::move(sampler));
}

Result<> Client::set_input_delay(Duration delay) {
    return check(ClientOptions{.input_delay = delay}).map([&] {
        state_->timeline.set_input_delay(delay);
    });
}

Result<> Client::set_interpolation_delay(std::optional<Duration> delay) {
    return check(ClientOptions{.interpolation_delay = delay}).map([&] {
        state_->timeline.set_interpolation_delay(delay);
    });
}

void Client::update(Time now) { state_->update(now); }
void Client::disconnect() { state_->disconnect(); }
bool Client::playing() const { return state_->playing(); }
const std::optional<Disconnect>& Client::disconnected() const { return state_->dialer->ended(); }
RejoinSecret Client::rejoin_secret() const { return state_->secret; }
World& Client::world() const { return state_->world.facade; }
std::vector<Actor> Client::controlled() const { return state_->predictor.controlled(); }

double Client::progress() const {
    constexpr double almost_done = 0.999;
    const std::optional<Tick> loaded_at = state_->loaded_at;
    const bool shown =
        loaded_at && state_->timeline.drawn() >= static_cast<double>(loaded_at->number);
    return std::min(state_->receiver.progress(), shown ? 1 : almost_done);
}

View Client::view() const { return view(state_->now); }

View Client::view(Time frame) const {
    const double tick = state_->drawing.draw(frame - state_->now);
    state_->overlays.draw();
    state_->world.seen_tick = tick;
    state_->viewed = true;
    return {state_->world, tick};
}

void Client::on_correction(std::function<void(const Correction&)> corrected) {
    state_->predictor.on_correction = std::move(corrected);
}

Actor Client::pawn() const { return state_->predictor.first_controlled(); }

ClientStats Client::stats() const { return state_->stats(); }

void Client::keep_history(bool keep) {
    ClientState& state = *state_;
    if (!keep) state.history.reset();
    if (!keep || state.history) return;
    state.history = std::make_unique<ClientHistory>(state.world, state.receiver, state.predictor,
                                                    state.dialer->connection(), stats());
}

History Client::history() const {
    return state_->history ? state_->history->copy_with_rollbacks() : empty_history(state_->world);
}

ClientStats ClientState::stats() {
    const Connection* connection = dialer->connection();
    const CommandCounts& commands = predictor.commands().counts();
    return {.connection = connection != nullptr ? connection->stats() : ConnectionStats{},
            .drops = dialer->drops(),
            .lead = timeline.lead(),
            .interpolation_delay = timeline.delay(),
            .corrections = predictor.counts().corrections,
            .ticks_resimulated = predictor.counts().ticks_resimulated,
            .commands_sent = commands.sent,
            .commands_accepted = commands.accepted,
            .commands_rejected = commands.rejected};
}

}  // namespace ft
