#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "foretick/session/client.hpp"
#include "foretick/session/server.hpp"

namespace ft {

// Each of the next three prints the world's problems on standard error until you set a handler.

/// A server on UDP: `:7777` for every interface, `127.0.0.1:0` for any free port on loopback.
/// It warns on standard error if the system grants less buffer than `UdpOptions` asks for.
[[nodiscard]] Result<Server> listen(const Game& game, std::string_view address,
                                    const ServerOptions& options = {});

/// A game for one player, with no network.
[[nodiscard]] Result<Server> standalone(const Game& game, ServerOptions options = {});

/// A client that will connect to `host:port` over UDP. With a token, the address may be empty.
[[nodiscard]] Result<Client> connect(const Game& game, std::string_view address,
                                     const ClientOptions& options = {});

/// For the ready loop.
struct LoopOptions {
    std::optional<Duration> duration{};  ///< By default, until something ends it.
    double frame_rate = 60;              ///< Of the drawing function. From 1 to 1,000.
};

/// Draws one frame.
using Draw = std::function<void(const View&)>;

// A ready main loop. It updates about every millisecond, and ends when the server stops, the client
// is disconnected, the duration is over, or SIGINT or SIGTERM arrives. The result is an error if
// the client's connection was refused or lost, or if the duration passed before it was admitted.

/// `draw` shows the host's view.
Result<> run(Server& server, const Draw& draw = {}, const LoopOptions& options = {});
Result<> run(Client& client, const Draw& draw = {}, const LoopOptions& options = {});
/// Both in one process. `draw` shows the client's view.
Result<> run(Server& server, Client& client, const Draw& draw = {},
             const LoopOptions& options = {});

/// The loop behind those, for anything else: it calls `update(now)` until that returns false.
/// Returns false if a signal ended it.
bool run_loop(const std::function<bool(Time)>& update);

}  // namespace ft
