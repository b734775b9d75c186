#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "foretick/world/step.hpp"

namespace ft {

namespace detail {
struct PredictionState;
struct Window;
Prediction issue_command(Actor actor, TypeKey type, const void* command, const Prediction& base);
}  // namespace detail

/// One command or event, until its outcome is known. Keeping it is optional.
///
/// Each delegate fires at most once, after the state that the verdict covers is in the world, and
/// never during a resimulation. One that is added late fires at once. Rejections that arrive
/// together run newest first. Every command ends, also on a disconnect.
class Prediction {
public:
    Prediction() = default;
    /// One whose outcome is known already.
    [[nodiscard]] static Prediction decided(Verdict verdict, PredictionKey key = {});

    [[nodiscard]] PredictionKey key() const;
    /// Nothing while it is undecided.
    [[nodiscard]] std::optional<Verdict> verdict() const;

    const Prediction& on_accepted(std::function<void()> delegate) const;
    /// Also if it fails on the client itself, in which case the server never hears of it.
    const Prediction& on_rejected(std::function<void(Verdict)> delegate) const;
    /// The world now rests on the server's own result. It follows either verdict.
    const Prediction& on_caught_up(std::function<void()> delegate) const;
    /// At the rejection, or else when it has caught up: the moment to drop a predicted effect.
    const Prediction& on_rejected_or_caught_up(std::function<void()> delegate) const;

private:
    friend struct detail::PredictionState;

    std::shared_ptr<detail::PredictionState> state_;
};

/// Asks a `ScopedPredictionWindow` for a new key of the server's.
struct NewServerKey {};
inline constexpr NewServerKey new_server_key{};

/// Makes a key current, so that what is done inside derives its identity from that key, the same on
/// client and server. Every command runs in one. Windows nest.
///
/// On the server, closing a command's window records its verdict in the key map, which reaches the
/// client together with the state that the command left.
class ScopedPredictionWindow {
public:
    /// A system that opens one names the predicted actor that it is `acting` for, since a key means
    /// something only to that actor's player.
    ScopedPredictionWindow(Step& step, PredictionKey key, Actor acting = {});
    /// With the next key that depends on the current one.
    explicit ScopedPredictionWindow(Step& step);
    /// The same, for what another actor does in answer. Unless one player predicts both, or there
    /// is no current key, the server takes a key of its own.
    ScopedPredictionWindow(Step& step, Actor acting);
    /// With a new key of the server's, for what no client predicts. A client gets no key, unless
    /// `acting` is its very own.
    ScopedPredictionWindow(Step& step, NewServerKey /*tag*/, Actor acting);
    ScopedPredictionWindow(const ScopedPredictionWindow&) = delete;
    ScopedPredictionWindow& operator=(const ScopedPredictionWindow&) = delete;
    ~ScopedPredictionWindow();

    [[nodiscard]] PredictionKey key() const { return key_; }

private:
    ScopedPredictionWindow(Step& step, const detail::Window& window, Actor acting);

    Step& step_;
    PredictionKey key_;
    PredictionKey outer_key_;
    std::uint32_t outer_dependents_;
    bool outer_foreseen_;
    detail::ActorRecord* outer_acting_;
};

template <class Command>
Prediction Actor::command(const Command& command, const Prediction& base) const {
    return detail::issue_command(*this, detail::type_key<Command>(), &command, base);
}

template <class Command>
Prediction Actor::command(const Command& command) const {
    return this->command(command, Prediction{});
}

}  // namespace ft
