#include "foretick/session/server.hpp"

#include "session/join_data.hpp"
#include "session/server_state.hpp"

namespace ft {

using namespace detail;

namespace {

Result<> check(const ServerOptions& options) {
    const auto wrong = [](const char* message) {
        return failure(ErrorCode::bad_argument, message);
    };
    constexpr Duration day = std::chrono::hours(24);
    if (options.rejoin_window < Duration{} || options.rejoin_window > day)
        return wrong("rejoin_window must be from 0 to 24 hours");
    if (options.admission_timeout <= Duration{} || options.admission_timeout > day)
        return wrong("admission_timeout must be above 0 and at most 24 hours");
    if (options.command_lateness < Duration{} || options.command_lateness > max_prediction)
        return wrong("command_lateness must be from 0 to 2 seconds");
    if (options.send_rate != 0 && !(options.send_rate >= 1))
        return wrong("send_rate must be 0, or at least 1");
    if (options.max_rewind < Duration{} || options.max_rewind > std::chrono::seconds(2))
        return wrong("max_rewind must be from 0 to 2 seconds");
    if (options.first_tick < Tick{} || options.first_tick.number > max_tick.number / 2 + 1)
        return wrong("first_tick must be from 0 to 2^47");
    return {};
}

}  // namespace

Result<Server> Server::create(const Game& game, std::unique_ptr<Link> link,
                              const ServerOptions& options, Environment environment) {
    auto catalog = check(options).and_then([&] { return Catalog::compile(game.description()); });
    if (!catalog) return tl::unexpected(catalog.error());
    Result<Buffer> join_data = prepare_contexts(**catalog);
    if (!join_data) return tl::unexpected(join_data.error());
    const bool proved = link && (link->secure() || options.listen.backend_key);
    Result<std::unique_ptr<Listener>> listener = nullptr;
    const Listener::Returns returns = options.rejoin_window > Duration{}
                                          ? Listener::Returns::allowed
                                          : Listener::Returns::refused;
    if (link) listener = Listener::create(std::move(link), options.listen, environment, returns);
    if (!listener) return tl::unexpected(listener.error());

    auto state = std::make_unique<ServerState>(std::move(*catalog), options);
    state->world.entropy = environment.entropy;
    if (*listener) {
        state->lobby =
            std::make_unique<Lobby>(state->world, state->handlers, state->replicator,
                                    std::move(*listener), options, proved, std::move(environment));
        state->lobby->join_data = std::move(*join_data);
    }
    return Server(std::move(state));
}

Server::Server(std::unique_ptr<ServerState> state) : state_(std::move(state)) {}

Server::Server(Server&& other) noexcept = default;

Server& Server::operator=(Server&& other) noexcept {
    state_.swap(other.state_);
    return *this;
}

Server::~Server() {
    if (state_ && state_->lobby) state_->lobby->hang_up();
}

void Server::update(Time now) { state_->update(now); }
void Server::stop() { state_->stop(); }
bool Server::running() const { return state_->running(); }
Time Server::next_tick_time() const { return state_->next_tick_time(); }
World& Server::world() const { return state_->world.facade; }

void Server::on_admission(std::function<void(JoinRequest)> decide) {
    state_->handlers.admission = std::move(decide);
}
void Server::on_join(std::function<void(Player)> joined) {
    state_->handlers.join = std::move(joined);
}
void Server::on_drop(std::function<void(Player)> dropped) {
    state_->handlers.drop = std::move(dropped);
}
void Server::on_rejoin(std::function<void(Player)> rejoined) {
    state_->handlers.rejoin = std::move(rejoined);
}
void Server::on_leave(std::function<void(Player, const Disconnect&)> left) {
    state_->handlers.leave = std::move(left);
}
void Server::on_refusal(std::function<void(const Address&, const Disconnect&)> refused) {
    state_->handlers.refusal = std::move(refused);
}

void Server::kick(Player player, std::string reason) {
    if (state_->lobby) state_->lobby->kick(player, std::move(reason));
}

std::optional<JoinRequest> Server::request_of(Player player) const {
    return state_->lobby ? state_->lobby->request_of(player.id()) : std::nullopt;
}

PlayerStats Server::stats(Player player) const {
    const Seat* seat = state_->lobby ? state_->lobby->seat_of(player.id()) : nullptr;
    return seat != nullptr ? seat->stats() : PlayerStats{};
}

void Server::keep_history(bool keep) {
    if (state_->lobby) state_->lobby->keep_history(keep);
}

History Server::history() const {
    const ServerHistory* history = state_->lobby ? state_->lobby->history() : nullptr;
    return history != nullptr ? history->copy() : empty_history(state_->world);
}

History Server::history(Player player) const {
    const Seat* seat = state_->lobby ? state_->lobby->seat_of(player.id()) : nullptr;
    return seat != nullptr && seat->history ? seat->history->copy() : empty_history(state_->world);
}

Presence Server::presence(Player player, Actor actor) const {
    const ActorRecord* record = find_actor(state_->world, actor.id());
    if (record == nullptr) return {Presence::Cause::no_actor};
    if (player.local()) return {.cause = Presence::Cause::host, .present = true};
    const Seat* seat = state_->lobby ? state_->lobby->seat_of(player.id()) : nullptr;
    if (seat == nullptr) return {Presence::Cause::not_connected};
    return state_->replicator.presence(seat->viewer().index(), *record);
}

void Server::set_sampler(TypeKey type, std::function<void(Actor, void*)> sampler) {
    state_->samplers.set(state_->world, type, std::move(sampler));
}

View Server::view() const { return state_->view(); }
Address Server::address() const {
    return state_->lobby ? state_->lobby->listener().address() : Address{};
}
PublicKey Server::public_key() const {
    return state_->lobby ? state_->lobby->listener().public_key() : PublicKey{};
}
DropStats Server::drops() const {
    return state_->lobby ? state_->lobby->listener().drops() : DropStats{};
}

}  // namespace ft
