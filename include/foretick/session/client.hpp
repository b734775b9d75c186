#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "foretick/prediction/correction.hpp"
#include "foretick/prediction/prediction.hpp"
#include "foretick/prediction/view.hpp"
#include "foretick/session/detail/sampling.hpp"
#include "foretick/session/game.hpp"
#include "foretick/session/history.hpp"
#include "foretick/transport/link.hpp"
#include "foretick/transport/security.hpp"
#include "foretick/transport/status.hpp"

namespace ft {

namespace detail {
class ClientState;
}

/// Proves to a server that a new connection is an earlier one's player. Keep it secret.
using RejoinSecret = std::array<std::uint8_t, 16>;

/// One that is out of range fails `connect`, with its name.
struct ClientOptions {
    ConnectOptions connect{};
    /// Comes back as the player who was given this. If that player has gone, it joins as a new one.
    std::optional<RejoinSecret> rejoin{};
    /// How far in the past other actors are drawn, at most a second. By default it follows the
    /// jitter.
    std::optional<Duration> interpolation_delay{};
    /// When packets stop, other actors keep moving for this long, at most a second.
    Duration extrapolation = std::chrono::milliseconds(200);
    /// A correction's jump is drawn as a slide of this length, at most a second.
    Duration correction_fade = std::chrono::milliseconds(150);
    /// Inputs and commands take effect this much later, at most a second, and the client predicts
    /// that much less far ahead. Corrections get smaller, and the controls less direct.
    Duration input_delay{};
    /// Packets of inputs a second, rounded to a whole number of ticks between them. At least 4, or
    /// 0 for every tick.
    double send_rate = 0;
    /// Rolls back whenever the server's state arrives, and reports as a problem each field that
    /// then comes out differently. It shows up state that the game forgot to describe. For tests.
    bool check_prediction = false;
    /// In bytes, for the actors that the server sends and their states that wait to be shown. Past
    /// it the connection ends as `too_slow`.
    std::size_t max_memory = std::size_t{256} << 20;
};

/// Counts are since the client was made.
struct ClientStats {
    ConnectionStats connection;
    DropStats drops;
    Duration lead{};  ///< From the server's tick that is arriving to the predicted one.
    Duration interpolation_delay{};  ///< From that tick back to the drawn one.
    std::uint64_t corrections = 0;   ///< Rollbacks because a prediction was wrong.
    std::uint64_t ticks_resimulated = 0;
    std::uint64_t commands_sent = 0;
    std::uint64_t commands_accepted = 0;
    std::uint64_t commands_rejected = 0;  ///< By the server.
};

/// One player's connection and its copy of the world. It owns no clock and no thread: call `update`
/// on every frame. Use it, its world and their handles from one thread at a time. Each `on_`
/// function replaces the handler that it was given before.
class Client {
public:
    /// `addresses` are those of one server. `connect` is the usual way to get one.
    static Result<Client> create(const Game& game, std::unique_ptr<Link> link,
                                 std::vector<Address> addresses, const ClientOptions& options,
                                 Environment environment);

    Client(Client&& other) noexcept;
    Client& operator=(Client&& other) noexcept;
    /// Tells the server, without running any delegate.
    ~Client();

    /// Sets the game's join message. Call it before the first update.
    template <class Message>
    Result<> introduce(const Message& message) {
        return introduce(detail::type_key<Message>(), &message);
    }

    /// `read()`, or `read(actor)`, gives the input of each controlled actor that takes an `Input`.
    /// It runs once before each predicted tick, and may issue commands for that tick. For an input
    /// with a `press` it runs once in each update instead, so that no press falls between two
    /// ticks.
    template <class Input, class Function>
    void sample(Function read) {
        set_sampler(detail::type_key<Input>(), detail::sampler_for<Input>(std::move(read)));
    }

    /// Hears why, whenever the client is about to roll back.
    void on_correction(std::function<void(const Correction&)> corrected);

    /// Change these `ClientOptions` in play, within the same limits. While the input delay grows,
    /// the predicted actors wait. The drawn moment drifts to its new place.
    Result<> set_input_delay(Duration delay);
    Result<> set_interpolation_delay(std::optional<Duration> delay);

    /// Reads what has arrived, corrects and advances the prediction, and sends.
    void update(Time now);

    /// Tells the server. The world stays as it is.
    void disconnect();

    /// Whether the server has admitted this client and its ticks are running.
    [[nodiscard]] bool playing() const;
    /// Why the connection was refused or has ended.
    [[nodiscard]] const std::optional<Disconnect>& disconnected() const;
    /// For a loading screen: from 0 to 1, how many of the actors that were relevant on joining, or
    /// on the last change of level, have arrived.
    [[nodiscard]] double progress() const;
    /// Zeros until the client is admitted.
    [[nodiscard]] RejoinSecret rejoin_secret() const;

    /// Every actor here has the state of one whole tick: its own predicted, the others a past one.
    [[nodiscard]] World& world() const;
    /// The same actors, as they should be drawn at the time of the last update, or at a frame's
    /// own time within a tick of that.
    [[nodiscard]] View view() const;
    [[nodiscard]] View view(Time frame) const;

    [[nodiscard]] std::vector<Actor> controlled() const;
    /// The first of those, or an empty handle.
    [[nodiscard]] Actor pawn() const;

    [[nodiscard]] ClientStats stats() const;
    /// Starts keeping `stats` over time, with each command's key, each rollback and what each bit
    /// was for, or stops and forgets them. It is off at first, and never changes what is sent.
    void keep_history(bool keep);
    [[nodiscard]] History history() const;

private:
    explicit Client(std::unique_ptr<detail::ClientState> state);
    Result<> introduce(detail::TypeKey type, const void* message);
    void set_sampler(detail::TypeKey type, std::function<void(Actor, void*)> sampler);

    std::unique_ptr<detail::ClientState> state_;
};

}  // namespace ft
