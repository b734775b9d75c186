#pragma once

#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "foretick/session/detail/signature_of.hpp"
#include "foretick/world/detail/description.hpp"

namespace ft {

/// What `Game::actor` returns, to give a class its handlers and hitboxes. It stays valid as long as
/// its game.
class ClassBuilder {
public:
    explicit ClassBuilder(detail::ClassInfo& info) : info_(&info) {}

    /// A component that actors gain and lose in play, with `Actor::add` and `remove`. A viewer for
    /// whom `when` is false does not see it at all. `changed` runs, where the game is shown, when
    /// it comes or goes.
    template <class Component>
    ClassBuilder& optional(const Condition& when = {}, std::function<void(Actor)> changed = {}) {
        detail::ClassPart& part =
            info_->parts.emplace_back(detail::ClassPart{detail::type_key<Component>(), true, when});
        if (changed)
            part.on_change = [changed = std::move(changed)](Actor actor, const void* /*old*/) {
                changed(actor);
            };
        return *this;
    }

    /// Runs on every machine that gets the actor, once its first state is in place. A class may
    /// have several, like `on_end`, and they run in order.
    ClassBuilder& on_begin(std::function<void(Actor)> function);

    /// Runs with authority, and predicted on an autonomous proxy. A class has at most one, like
    /// `on_input`; a second is a mistake in the description.
    ClassBuilder& on_tick(std::function<void(Actor, Step&)> function,
                          const TickOptions& options = {});

    /// Runs on every machine that loses the actor. Its components can still be read.
    ClassBuilder& on_end(std::function<void(Actor, EndReason)> function);

    /// `void (Actor, const Input&, Step&)`. It runs on every tick while the actor is controlled or
    /// driven: on the server, and predicted on the controlling client.
    template <class Function>
    ClassBuilder& on_input(Function function) {
        using Input = detail::MessageOf<Function>;
        if (info_->on_input.run) info_->mistake = "it has two on_input handlers";
        info_->on_input = {
            detail::type_key<Input>(),
            [function = std::move(function)](Actor actor, const void* input, Step& step) {
                function(actor, *static_cast<const Input*>(input), step);
            }};
        return *this;
    }

    /// `Verdict (Actor, const Command&, Step&)`. It runs predicted on the owner, then on the
    /// server. A rejection undoes its changes to this actor's components and ends what it spawned;
    /// it should decide before it changes anything else.
    template <class Function>
    ClassBuilder& on_command(Function function) {
        using Command = detail::MessageOf<Function>;
        info_->on_command.push_back(
            {detail::type_key<Command>(),
             [function = std::move(function)](Actor actor, const void* command, Step& step) {
                 return function(actor, *static_cast<const Command*>(command), step);
             }});
        return *this;
    }

    /// `void (Actor, const Message&)`, or with a third parameter, the `Player` who called the
    /// server.
    template <class Function>
    ClassBuilder& on_call(Function function) {
        using Message = detail::MessageOf<Function>;
        info_->on_call.push_back(
            {detail::type_key<Message>(),
             [function = std::move(function)](Actor actor, const void* message,
                                              [[maybe_unused]] Player sender) {
                 if constexpr (std::is_invocable_v<Function, Actor, const Message&>) {
                     function(actor, *static_cast<const Message*>(message));
                 } else {
                     function(actor, *static_cast<const Message*>(message), sender);
                 }
             }});
        return *this;
    }

    /// `void (Actor, const Event&)`. It runs where the game is shown, outside any tick. A third
    /// parameter, a `const Prediction&`, tells once whether the event is confirmed or cancelled.
    template <class Function>
    ClassBuilder& on_event(Function function) {
        using Event = detail::MessageOf<Function>;
        info_->on_event.push_back(
            {detail::type_key<Event>(),
             [function = std::move(function)](Actor actor, const void* event,
                                              [[maybe_unused]] const Prediction& outcome) {
                 if constexpr (std::is_invocable_v<Function, Actor, const Event&>) {
                     function(actor, *static_cast<const Event*>(event));
                 } else {
                     function(actor, *static_cast<const Event*>(event), outcome);
                 }
             }});
        return *this;
    }

    /// A part of the actor that `Rewind::trace` can hit, relative to the actor's pose.
    ClassBuilder& hitbox(std::string name, const HitShape& shape);

    /// One that follows the actor's own fields, as for a crouch, and changes from one tick to the
    /// next without a blend. `pose` runs after the actor is edited. Nothing switches the hitbox
    /// off.
    ClassBuilder& hitbox(std::string name, std::function<std::optional<HitShape>(Actor)> pose);

    /// One that moves smoothly. `pose` runs on every tick, for the moment that is being drawn.
    ClassBuilder& animated_hitbox(std::string name,
                                  std::function<std::optional<HitShape>(Actor, double tick)> pose);

    /// Keeps a history of the actor's pose for `Rewind`, also without hitboxes: for a platform, a
    /// vehicle, or a body in your own physics.
    ClassBuilder& rewound();

private:
    detail::ClassInfo* info_;
};

}  // namespace ft
