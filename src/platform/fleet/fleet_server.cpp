#include <fmt/format.h>

#include <csignal>
#include <utility>

#include "foretick/platform/fleet.hpp"
#include "foretick/platform/run.hpp"
#include "platform/fleet/check.hpp"
#include "platform/fleet/monitor.hpp"
#include "platform/fleet/sidecar.hpp"
#include "session/server_state.hpp"

namespace ft {

using fleet::Sidecar;

struct FleetServer::State {
    explicit State(FleetOptions settings) : options(std::move(settings)) {}

    [[nodiscard]] detail::Lobby& lobby() const { return *detail::ServerState::of(*server).lobby; }

    /// Whether the public addresses are for Agones to give.
    [[nodiscard]] bool awaits_addresses() const {
        const ListenOptions& listen = options.server.listen;
        return options.agones_port && listen.backend_key && listen.public_addresses.empty();
    }

    Result<> listen(const Game& game);
    Result<> serve_metrics();
    void log_start();
    void act_on(const fleet::News& news);
    void drain(std::string cause);
    void stop_if_done(Time now);
    void stop(std::string cause);
    void report();

    // They end in the opposite order: clients are told, then Agones, and the log has the last word.
    const FleetOptions options;
    fleet::Log log{options.log_format, options.write_log};
    std::optional<Sidecar> sidecar;
    std::optional<fleet::Monitor> monitor;
    std::optional<Server> server;
    std::unique_ptr<fleet::HttpPage> metrics;

    std::function<void(const Allocation&)> on_allocated;
    std::function<void()> on_drain;
    Sidecar::Goal goal = Sidecar::Goal::ready;
    std::optional<Time> drain_deadline;
    std::optional<Time> empty_since;
    std::string stop_cause = "the game stopped it";
    bool ended = false;
};

Result<> FleetServer::State::listen(const Game& game) {
    ServerOptions settings = options.server;
    // A stand-in, since a server cannot be made with a backend's key and no address.
    if (awaits_addresses()) settings.listen.public_addresses = {*Address::parse("127.0.0.1:1")};
    return ft::listen(game, options.address, settings).map([&](Server made) {
        server.emplace(std::move(made));
        if (awaits_addresses()) lobby().listener().set_public_addresses({});
        monitor.emplace(*server, lobby().watcher, log);
        monitor->figures.max_players = settings.listen.max_clients;
        monitor->publish();
    });
}

Result<> FleetServer::State::serve_metrics() {
    if (options.metrics_address.empty()) return {};
    auto page =
        fleet::HttpPage::serve(options.metrics_address, "/metrics", fleet::metrics_content_type,
                               [this] { return monitor->metrics(); });
    if (!page) {
        return failure(page.error().code,
                       fmt::format("cannot serve metrics on {:?}: {}", options.metrics_address,
                                   page.error().message));
    }
    metrics = std::move(*page);
    return {};
}

void FleetServer::State::log_start() {
    const ListenOptions& listen = options.server.listen;
    const char* const without_tokens = listen.password.empty() ? "anybody" : "password";
    log.add(LogLevel::info, "listening",
            {{"game", std::string(server->world().options().name)},
             {"address", server->address().to_string()},
             {"metrics", metrics ? metrics->address().to_string() : "off"},
             {"admits", listen.backend_key ? "tokens" : without_tokens}});
}

void FleetServer::State::act_on(const fleet::News& news) {
    if (news.public_addresses) {
        lobby().listener().set_public_addresses(*news.public_addresses);
        for (const Address& address : *news.public_addresses)
            log.add(LogLevel::info, "public_address", {{"address", address.to_string()}});
    }
    for (const Allocation& allocation : news.allocations) {
        monitor->figures.allocated = true;
        empty_since.reset();
        log.add(LogLevel::info, "allocated");  // A matchmaker's annotations may hold secrets.
        if (on_allocated) on_allocated(allocation);
    }
    if (news.given_up) drain("Agones gave the server up");
}

void FleetServer::State::drain(std::string cause) {
    if (std::exchange(monitor->figures.draining, true)) return;
    lobby().closed = "the server is shutting down";
    const auto players = static_cast<std::int64_t>(monitor->figures.players);
    log.add(LogLevel::info, "draining", {{"cause", std::move(cause)}, {"players", players}});
}

void FleetServer::State::stop_if_done(Time now) {
    const fleet::Figures& figures = monitor->figures;
    if (figures.draining && !drain_deadline) {
        drain_deadline = now + options.drain_timeout;
        if (on_drain) on_drain();
    }
    if (drain_deadline && figures.players == 0) return stop("it has drained");
    if (drain_deadline && now >= *drain_deadline) return stop("the drain timed out");

    const bool is_idle = figures.players == 0 && (figures.allocated || figures.joins > 0);
    if (!is_idle || options.idle_timeout == Duration{}) return empty_since.reset();
    if (!empty_since) empty_since = now;
    if (now - *empty_since >= options.idle_timeout) stop("it was idle");
}

void FleetServer::State::stop(std::string cause) {
    if (server->running()) stop_cause = std::move(cause);
    server->stop();
}

void FleetServer::State::report() {
    fleet::Figures& figures = monitor->figures;
    ended = !server->running();
    if (ended) log.add(LogLevel::info, "stopped", {{"cause", stop_cause}});
    if (sidecar) {
        sidecar->vouch_for(ended ? options.load_timeout : options.hang_timeout);
        sidecar->want(ended || figures.draining ? Sidecar::Goal::none : goal);
        sidecar->set_players(static_cast<std::int64_t>(figures.players));
        figures.agones_reachable = sidecar->reachable();
    }
    monitor->publish();
}

Result<FleetServer> FleetServer::create(const Game& game, const FleetOptions& options) {
#ifdef SIGPIPE
    // Or a sidecar, a scraper or a reader of the log that dies would take the match along.
    (void)std::signal(SIGPIPE, SIG_IGN);
#endif
    auto state = std::make_unique<State>(options);
    const Result<> bound =
        fleet::check(options).and_then([&] { return state->listen(game); }).and_then([&] {
            return state->serve_metrics();
        });
    if (!bound) return tl::unexpected(bound.error());
    state->log_start();
    if (options.agones_port)
        state->sidecar.emplace(state->options, state->awaits_addresses(), state->log);
    return FleetServer(std::move(state));
}

FleetServer::FleetServer(std::unique_ptr<State> state) : state_(std::move(state)) {}
FleetServer::FleetServer(FleetServer&& other) noexcept = default;
FleetServer& FleetServer::operator=(FleetServer&& other) noexcept = default;
FleetServer::~FleetServer() = default;

Server& FleetServer::server() const { return *state_->server; }

bool FleetServer::update(Time now) {
    State& state = *state_;
    if (state.ended) return false;
    if (state.sidecar && state.server->running()) {
        if (const auto news = state.sidecar->take_news()) state.act_on(*news);
    }
    state.monitor->update(now);
    if (state.server->running()) state.stop_if_done(now);
    state.report();
    return !state.ended;
}

void FleetServer::on_allocated(std::function<void(const Allocation&)> allocated) {
    state_->on_allocated = std::move(allocated);
}

void FleetServer::allocate() { state_->goal = Sidecar::Goal::allocated; }
void FleetServer::drain() { state_->drain("it was asked to"); }
void FleetServer::on_drain(std::function<void()> draining) {
    state_->on_drain = std::move(draining);
}

void FleetServer::log(LogLevel level, std::string_view event,
                      std::initializer_list<LogField> fields) const {
    state_->log.add(level, event, fields);
}

Address FleetServer::metrics_address() const {
    return state_->metrics ? state_->metrics->address() : Address{};
}

void run(FleetServer& fleet) {
    (void)std::signal(SIGTERM, SIG_IGN);  // Each loop handles it, and then puts this back.
    const auto update = [&](Time now) { return fleet.update(now); };
    if (run_loop(update)) return;
    fleet.drain();
    if (run_loop(update)) return;
    fleet.server().stop();
    fleet.update(std::chrono::steady_clock::now());
}

}  // namespace ft
