#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>

#include <glm/ext/vector_double3.hpp>

#include "foretick/core/detail/format.hpp"
#include "foretick/core/error.hpp"
#include "foretick/core/ids.hpp"
#include "foretick/core/time.hpp"
#include "foretick/world/role.hpp"

namespace ft {

class Player;
struct Pose;
class Prediction;
class World;

namespace detail {
struct Access;
struct ActorRecord;
}  // namespace detail

/// A handle to an actor: cheap to copy, and safe to keep for as long as its world exists.
///
/// Once the actor has ended the handle is false, changes through it do nothing and questions get
/// empty answers. Only `get`, `edit`, `add`, `input` and `world` need an actor, and they keep
/// working until the end of the tick in which it ended, as do the references that they gave.
///
/// What changes an actor's place in the world (ending, owning, attaching and so on) takes
/// authority. On a proxy it does nothing, so that shared game code need not ask. The exceptions are
/// `destroy` and `teleport` in predicted code, on an actor that this client predicts.
class Actor {
public:
    Actor() = default;

    explicit operator bool() const;
    [[nodiscard]] ActorId id() const;
    [[nodiscard]] std::string_view class_name() const;
    [[nodiscard]] World& world() const;
    /// The tick that this copy's state belongs to: the world's or, for a proxy, the one drawn.
    [[nodiscard]] Tick tick() const;

    template <class Component>
    [[nodiscard]] bool has() const {
        return has(detail::type_key<Component>());
    }

    /// The actor must have the component.
    template <class Component>
    [[nodiscard]] const Component& get() const {
        return *static_cast<const Component*>(get(detail::type_key<Component>()));
    }

    /// As `get`, and marks the component so that its changes are sent. Ask again on each tick.
    template <class Component>
    [[nodiscard]] Component& edit() const {
        return *static_cast<Component*>(edit(detail::type_key<Component>(), false));
    }

    /// Adds or replaces a component that the class declares as optional.
    template <class Component>
    Component& add(Component value) const {
        return *static_cast<Component*>(edit(detail::type_key<Component>(), true)) =
                   std::move(value);
    }

    /// Removes an optional component, if it is there.
    template <class Component>
    void remove() const {
        remove(detail::type_key<Component>());
    }

    /// Where the actor is in the world, from its class's location, rotation and base fields, with
    /// z = 0 if the location has two parts. Nothing without a location, or while its base does not
    /// resolve.
    [[nodiscard]] std::optional<glm::dvec3> location() const;
    [[nodiscard]] std::optional<Pose> pose() const;

    /// Says that this tick's move is a jump, which no viewer and no rewinding should smooth over.
    /// Predicted code may do this too.
    void teleport() const;

    [[nodiscard]] Role role() const;
    /// On the server, the highest role that a client has. On a client, `authority` for a proxy.
    [[nodiscard]] Role remote_role() const;
    /// `none` stops replication. With `autonomous_proxy` the owner predicts the actor, and the
    /// others simulate it.
    void set_remote_role(Role role) const;

    /// The player at the end of the chain of owners.
    [[nodiscard]] PlayerId owner() const;
    /// Whether that is the player at this machine.
    [[nodiscard]] bool owned_here() const;
    /// An empty handle leaves the actor without an owner. An old owner's control ends.
    void set_owner(Player player) const;
    /// From now on this actor belongs to whoever owns `actor`.
    void set_owning_actor(Actor actor) const;
    [[nodiscard]] Actor owning_actor() const;

    /// An attached actor is relevant and concealed with its parent. An empty handle detaches.
    void attach_to(Actor parent) const;
    [[nodiscard]] Actor parent() const;

    /// For `when::in_group` and `when::switched`. Every switch starts off. Neither is sent, so a
    /// client's copy is in no group.
    void set_group(Group group) const;
    [[nodiscard]] Group group() const;
    void set_switch(std::string_view name, bool on) const;

    /// Runs `on_end` at once. A level's fixed and no-delete actors refuse.
    void destroy() const;
    /// Destroys the actor after this long from now. Zero lets it live.
    void set_lifespan(Duration lifespan) const;
    /// Sends the state a last time. Each copy then has authority over itself.
    void tear_off() const;

    /// Switches `on_tick`. Predicted code may do this too.
    void set_ticking(bool ticking) const;
    [[nodiscard]] bool ticking() const;

    /// A dormant actor's changes are kept back until `flush_dormancy` or until it wakes.
    void set_dormant(bool dormant) const;
    void flush_dormancy() const;

    /// Runs `on_input` with this input on every tick from now on: how the server plays a monster,
    /// and how the host of a listen server plays at all.
    template <class Input>
    void drive(const Input& input) const {
        drive(detail::type_key<Input>(), &input);
    }

    /// The input of this tick or, within a command, that of the command's stamp.
    template <class Input>
    [[nodiscard]] const Input& input() const {
        return *static_cast<const Input*>(input(detail::type_key<Input>()));
    }

    /// Runs a command on the next tick: predicted on the owning client, directly with authority.
    /// Given a `base`, it falls if that one is rejected. These are defined with `Prediction`.
    template <class Command>
    Prediction command(const Command& command) const;
    template <class Command>
    Prediction command(const Command& command, const Prediction& base) const;

    /// Calls a remote function. It fails if the message is too large, a queue is full, or a client
    /// calls the server on an actor that it does not own.
    template <class Message>
    Result<> call(const Message& message) const {
        return call(detail::type_key<Message>(), &message);
    }

    /// Emits an event, from the same code on both sides. Each viewer's `on_event` runs once: at
    /// once for a client that predicted it, and otherwise when the server's arrives.
    template <class Event>
    void emit(const Event& event) const;
    /// The same, but the server tells only the viewers for whom `audience` is true now.
    template <class Event>
    void emit(const Event& event, const std::function<bool(Player)>& audience) const;

    /// Runs `change(component)` as an edit. Where predicted code may not edit this actor, it
    /// changes only what views draw, until the actor's own state shows what the server did. It then
    /// runs for every view, so it must capture by value and change nothing else.
    template <class Component, class Function>
    void overlay(Function change) const;

    friend bool operator==(const Actor& a, const Actor& b) {
        return a.record_ == b.record_ && a.life_ == b.life_;
    }

private:
    friend struct detail::Access;

    [[nodiscard]] bool has(detail::TypeKey type) const;
    [[nodiscard]] const void* get(detail::TypeKey type) const;
    [[nodiscard]] void* edit(detail::TypeKey type, bool add) const;
    void remove(detail::TypeKey type) const;
    void drive(detail::TypeKey type, const void* input) const;
    [[nodiscard]] const void* input(detail::TypeKey type) const;
    [[nodiscard]] Result<> call(detail::TypeKey type, const void* message) const;

    detail::ActorRecord* record_ = nullptr;
    std::uint32_t life_ = 0;
    bool drawn_ = false;  // Whether `get` gives what a view draws.
};

}  // namespace ft
