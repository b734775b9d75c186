#include "foretick/platform/run.hpp"

#include <fmt/format.h>

#include <csignal>
#include <thread>

#include "foretick/platform/environment.hpp"
#include "foretick/platform/udp.hpp"

namespace ft {
namespace {

constexpr Duration pause_between_updates = std::chrono::milliseconds(1);
constexpr double max_frame_rate = 1000;

volatile std::sig_atomic_t interrupted = 0;

extern "C" void interrupt(int /*signal*/) { interrupted = 1; }

void print_problem(const Error& problem) { fmt::print(stderr, "foretick: {}\n", problem.message); }

template <class Side>
Side printing_problems(Side side) {
    side.world().on_problem(print_problem);
    return side;
}

Result<> outcome_of(const Client& client) {
    const std::optional<Disconnect>& end = client.disconnected();
    if (!end || end->reason == DisconnectReason::left ||
        end->reason == DisconnectReason::server_stopped)
        return {};
    return failure(ErrorCode::disconnected, end->message());
}

/// Either may be null.
Result<> run_sides(Server* server, Client* client, const Draw& draw, const LoopOptions& options) {
    if (!(options.frame_rate >= 1 && options.frame_rate <= max_frame_rate)) {
        return failure(ErrorCode::bad_argument, "frame_rate must be from 1 to 1,000");
    }
    const Duration frame = from_seconds(1 / options.frame_rate);
    const Time start = std::chrono::steady_clock::now();
    Time next_frame = start;
    bool over = false;
    run_loop([&](Time now) {
        if (server != nullptr) server->update(now);
        if (client != nullptr) client->update(now);
        if (draw && now >= next_frame) {
            next_frame = std::max(next_frame + frame, now);
            draw(client != nullptr ? client->view() : server->view());
        }
        over = options.duration && now - start >= *options.duration;
        return !over && (server == nullptr || server->running()) &&
               (client == nullptr || !client->disconnected());
    });
    if (over && client != nullptr && !client->playing() && !client->disconnected())
        return failure(ErrorCode::disconnected, "no server admitted the client in the time given");
    return client != nullptr ? outcome_of(*client) : Result<>{};
}

}  // namespace

Result<Server> listen(const Game& game, std::string_view address, const ServerOptions& options) {
    std::optional<Error> warning;
    Result<Server> server =
        open_udp(address, {.on_warning = [&](const Error& error) { warning = error; }})
            .and_then([&](std::unique_ptr<Link> link) {
                return Server::create(game, std::move(link), options, system_environment());
            })
            .map(printing_problems<Server>);
    if (server && warning) print_problem(*warning);
    return server;
}

Result<Server> standalone(const Game& game, ServerOptions options) {
    options.host = true;
    return Server::create(game, nullptr, options, system_environment())
        .map(printing_problems<Server>);
}

Result<Client> connect(const Game& game, std::string_view address, const ClientOptions& options) {
    Result<std::vector<Address>> addresses =
        address.empty() && options.connect.token ? std::vector<Address>{} : resolve(address);
    // A token brings its own address, which may be anywhere.
    const auto open = [&](const std::vector<Address>& server) {
        return options.connect.token ? open_udp(":0") : open_udp_towards(server);
    };
    return addresses.and_then(open)
        .and_then([&](std::unique_ptr<Link> link) {
            return Client::create(game, std::move(link), std::move(*addresses), options,
                                  system_environment());
        })
        .map(printing_problems<Client>);
}

Result<> run(Server& server, const Draw& draw, const LoopOptions& options) {
    return run_sides(&server, nullptr, draw, options);
}

Result<> run(Client& client, const Draw& draw, const LoopOptions& options) {
    return run_sides(nullptr, &client, draw, options);
}

Result<> run(Server& server, Client& client, const Draw& draw, const LoopOptions& options) {
    return run_sides(&server, &client, draw, options);
}

bool run_loop(const std::function<bool(Time)>& update) {
    interrupted = 0;
    const auto on_interrupt = std::signal(SIGINT, interrupt);
    const auto on_terminate = std::signal(SIGTERM, interrupt);
    while (interrupted == 0 && update(std::chrono::steady_clock::now()))
        std::this_thread::sleep_for(pause_between_updates);
    (void)std::signal(SIGINT, on_interrupt);
    (void)std::signal(SIGTERM, on_terminate);
    return interrupted == 0;
}

}  // namespace ft
