#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "foretick/core/parallel_for.hpp"
#include "foretick/prediction/view.hpp"
#include "foretick/replication/presence.hpp"
#include "foretick/session/detail/sampling.hpp"
#include "foretick/session/game.hpp"
#include "foretick/session/history.hpp"
#include "foretick/session/join_request.hpp"
#include "foretick/transport/link.hpp"
#include "foretick/transport/status.hpp"

namespace ft {

namespace detail {
class ServerState;
}

/// How numbers that change on most ticks are sent. Clients end up with the same values.
enum class MotionStream : std::uint8_t {
    on,  ///< As small differences from a guess, with AVX2 and BMI2 where the processor has them.
    portable,  ///< The same bytes, without those instructions.
    off,       ///< Whole, as all other fields are. It takes about four times the bytes.
};

/// One that is out of range fails `listen`, with its name.
struct ServerOptions {
    ListenOptions listen{};
    /// Somebody plays at this machine: a listen server, or without a link a standalone game.
    bool host = false;
    /// How long a player whose connection has timed out keeps its place and its actors, at most 24
    /// hours. Above zero, a player can also come back before the timeout, even to a full server.
    Duration rejoin_window{};
    /// A client that has not been admitted by then is refused.
    Duration admission_timeout = std::chrono::seconds(10);
    /// A command that arrives later than this after its tick is rejected, and a press dropped. At
    /// most 2 seconds.
    Duration command_lateness = std::chrono::milliseconds(500);
    /// How old a shooter's view may be, for its round trip, input wait and interpolation together.
    /// An older one is clamped. At most 2 seconds; zero turns lag compensation off.
    Duration max_rewind = std::chrono::milliseconds(600);
    /// How often a second clients are sent the world. At least 1, or 0 for every tick.
    double send_rate = 0;
    MotionStream motion_stream = MotionStream::on;
    /// Shares out the work for each client, from 32 clients up. The bytes are the same with any
    /// number of threads. Of the game's code only `priority_scale` runs on them, and may only read.
    ParallelFor parallel_for{};
    /// From 0 to 2^47.
    Tick first_tick{};
    /// Sends a client with `check_prediction` the names of all that was done under its keys. That
    /// costs time and may tell secrets, so it is for tests. A `TestBed` turns it on.
    bool share_side_effects = false;
    /// Reports each field that changes between two sends without a call of `edit`, as through a
    /// reference kept from an earlier tick. It compares every actor each time, so it is for tests.
    bool check_edits = false;
};

/// What has passed between the server and one player's present connection.
struct PlayerStats {
    ConnectionStats connection;
    std::uint64_t commands_accepted = 0;
    std::uint64_t commands_rejected = 0;
    std::uint64_t inputs_missing = 0;  ///< Ticks that ran without their own input.
    std::uint64_t inputs_received = 0;
    Duration input_wait{};  ///< Their sum of the times from first arriving to their tick.
    std::uint64_t calls_not_owned = 0;  ///< Dropped, like the next two.
    std::uint64_t calls_invalid = 0;
    std::uint64_t calls_over_rate = 0;
    std::uint64_t views_clamped = 0;  ///< `Rewind`s for a view older than `max_rewind`.
    std::size_t memory = 0;           ///< In bytes, for replication and the connection.
};

/// The authority over a game. It owns no clock and no thread: call `update` as often as you can,
/// and at least once a tick. Use it, its world and their handles from one thread at a time. Each
/// `on_` function replaces the handler that it was given before.
class Server {
public:
    /// With a null link nobody can connect. `listen` and `standalone` are the usual ways to get
    /// one.
    static Result<Server> create(const Game& game, std::unique_ptr<Link> link,
                                 const ServerOptions& options, Environment environment);

    Server(Server&& other) noexcept;
    Server& operator=(Server&& other) noexcept;
    /// Stops it, without running `on_leave`.
    ~Server();

    /// Reads what has arrived, and runs and sends the ticks that are due. After a stall it runs
    /// 250 ms of them at most, and lets the rest of that time go.
    void update(Time now);

    /// Tells every client, has every player leave, and makes further updates do nothing. Within an
    /// update, the running tick is finished first.
    void stop();
    [[nodiscard]] bool running() const;
    /// When `update` will next run a tick, for a loop that sleeps.
    [[nodiscard]] Time next_tick_time() const;

    [[nodiscard]] World& world() const;

    /// Decides who may play. Without it, everybody may.
    void on_admission(std::function<void(JoinRequest)> decide);
    /// A new player, the host included. Its state actor exists already.
    void on_join(std::function<void(Player)> joined);
    /// A player's connection has timed out within `rejoin_window`, or the player has come back.
    void on_drop(std::function<void(Player)> dropped);
    void on_rejoin(std::function<void(Player)> rejoined);
    /// A player has gone for good. Its state and what it still controls afterwards are destroyed.
    void on_leave(std::function<void(Player, const Disconnect&)> left);
    /// A client was turned away before it became a player. Of those that fail in the handshake,
    /// only a few a second are reported.
    void on_refusal(std::function<void(const Address&, const Disconnect&)> refused);

    /// Takes effect by the end of the next update. The client is told `reason`. The host cannot be
    /// kicked.
    void kick(Player player, std::string reason);

    /// How a player last asked to join, with its address and join message. Nothing for the host.
    [[nodiscard]] std::optional<JoinRequest> request_of(Player player) const;
    /// Zeros for a player who is not connected.
    [[nodiscard]] PlayerStats stats(Player player) const;

    /// Starts keeping `stats` over time, with each command's key and what each bit was for, or
    /// stops and forgets them. It is off at first, and never changes what is sent.
    void keep_history(bool keep);
    /// Of all players together. The costs include those of players who have left.
    [[nodiscard]] History history() const;
    /// Of a player's present connection. Empty without one.
    [[nodiscard]] History history(Player player) const;

    /// Why a player's client has an actor or lacks it, with positions and the actor's own
    /// conditions as of the last send. It needs no history, and runs `when::viewer` tests.
    [[nodiscard]] Presence presence(Player player, Actor actor) const;

    /// For the host: as `Client::sample` and `Client::view`.
    template <class Input, class Function>
    void sample(Function read) {
        set_sampler(detail::type_key<Input>(), detail::sampler_for<Input>(std::move(read)));
    }
    [[nodiscard]] View view() const;

    [[nodiscard]] Address address() const;
    /// What clients may pin with `ConnectOptions::server_key`.
    [[nodiscard]] PublicKey public_key() const;
    [[nodiscard]] DropStats drops() const;

private:
    friend class detail::ServerState;

    explicit Server(std::unique_ptr<detail::ServerState> state);
    void set_sampler(detail::TypeKey type, std::function<void(Actor, void*)> sampler);

    std::unique_ptr<detail::ServerState> state_;
};

}  // namespace ft
