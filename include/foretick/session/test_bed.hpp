#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>

#include "foretick/session/client.hpp"
#include "foretick/session/server.hpp"
#include "foretick/transport/sim_network.hpp"

namespace ft {

/// Succeeds if the client has exactly the actors that the server is sending it, with the server's
/// values in every field that it may see. Otherwise it names the first difference. A client is
/// ahead of the server for its own actors and behind for the rest, so let the world settle first.
[[nodiscard]] Result<> compare(const Server& server, const Client& client);

/// `seed` decides every fault and every key.
struct TestBedOptions {
    std::uint64_t seed = 1;
    /// What each client's link does, in each direction.
    Faults link{};
    ServerOptions server{};
    /// Without it the links count as secure, and their datagrams are plaintext.
    bool encrypted = true;
    /// How often everybody is updated within a tick.
    int updates_per_tick = 2;
};

/// A real server and real clients on a simulated network, in virtual time. A run repeats exactly
/// from its seed. A mistake in the game or the options ends the program, with its message.
class TestBed {
public:
    explicit TestBed(const Game& game, const TestBedOptions& options = {});
    TestBed(const TestBed&) = delete;
    TestBed& operator=(const TestBed&) = delete;
    ~TestBed();

    [[nodiscard]] Server& server();
    /// The server's.
    [[nodiscard]] World& world();

    /// A client that will start connecting. It lives as long as the bed.
    Client& add_client(const ClientOptions& options = {});
    Client& add_client(const Game& game, const ClientOptions& options = {});

    /// Adds a client, and runs until it shows its first actors or is refused, for 30 seconds at
    /// most.
    Client& join(const ClientOptions& options = {});

    /// The server's handle to the client's player.
    [[nodiscard]] Player player(const Client& client);

    /// To change a client's faults, or read what they did.
    [[nodiscard]] FaultyLink& link(const Client& client);
    /// Shows each datagram as it reaches the client.
    void tap(const Client& client, std::function<void(Bytes)> observe);
    /// A paused client is not updated, as if its process had frozen.
    void pause(const Client& client, bool paused = true);
    /// The same for the bed's server. `run_ticks` does nothing meanwhile.
    void pause(const Server& server, bool paused = true);

    void run(Duration duration);
    /// Until the server has run this many more ticks.
    void run_ticks(std::int64_t ticks);
    /// Returns whether `done` became true within `limit`.
    [[nodiscard]] bool run_until(const std::function<bool()>& done,
                                 Duration limit = std::chrono::seconds(10));

    /// `compare` for every client that is playing.
    [[nodiscard]] Result<> converged();

    /// What the server and the clients have reported, in order, whoever has `World::on_problem`.
    [[nodiscard]] const std::vector<Error>& problems() const;
    [[nodiscard]] Time now() const;
    /// The bed's Unix time and seeded entropy, for `make_token`. It must not outlive the bed.
    [[nodiscard]] Environment environment();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ft
