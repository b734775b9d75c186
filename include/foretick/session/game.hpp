#pragma once

#include <deque>
#include <functional>
#include <span>
#include <string>
#include <utility>

#include "foretick/core/error.hpp"
#include "foretick/prediction/events.hpp"
#include "foretick/session/builders.hpp"

namespace ft {

/// One description of a game, for its server and its clients alike. Things may be described in any
/// order. Their names and layout are compared when a client connects; conditions and functions
/// are not. What is made from a `Game` has its own copy.
class Game {
public:
    explicit Game(GameOptions options);
    Game(const Game& other);
    Game(Game&& other) noexcept;
    Game& operator=(const Game& other);
    Game& operator=(Game&& other) noexcept;
    ~Game();

    [[nodiscard]] const GameOptions& options() const { return description_.options; }

    /// A plain, copyable struct that actors are made of.
    template <class T>
    ComponentBuilder<T> component(std::string name) {
        return ComponentBuilder<T>(add_component(std::move(name), detail::ValueType::of<T>()));
    }

    /// A class of actors that have these components. `World::spawn` takes its name.
    template <class... Components>
    ClassBuilder actor(std::string name, ClassOptions options = {}) {
        return add_class(std::move(name), std::move(options), detail::type_keys<Components...>);
    }

    /// What a player holds on each tick: up to 16 numbers. `T{}` is the neutral input.
    template <class T>
    MessageBuilder<T> input(std::string name = "Input") {
        return MessageBuilder<T>(add<T>(description_.inputs, std::move(name)));
    }

    /// An action that the client predicts and the server may reject.
    template <class T>
    MessageBuilder<T> command(std::string name) {
        return MessageBuilder<T>(add<T>(description_.commands, std::move(name)));
    }

    /// A remote function, with `T` as its arguments.
    template <class T>
    RpcBuilder<T> rpc(std::string name, RpcOptions options = {}) {
        return RpcBuilder<T>(add<T>(description_.rpcs, std::move(name), std::move(options)));
    }

    /// Something that happens to an actor and is played once, such as a sound: see `Actor::emit`.
    template <class T>
    MessageBuilder<T> event(std::string name, const EventOptions& options = {}) {
        return MessageBuilder<T>(
            add<T>(description_.events, std::move(name),
                   {.to = To::all, .reliable = options.reliable, .when = options.when}));
    }

    /// What a client says about itself when it asks to join.
    template <class T>
    MessageBuilder<T> join_message(std::string name = "Join") {
        return MessageBuilder<T>(add<T>(description_.join_messages, std::move(name)));
    }

    /// A set of placed actors, for `World::change_level`.
    LevelBuilder level(std::string name);

    /// Runs once in that phase of every tick, after the systems that were added before it. Outside
    /// `Phase::server` it also runs on clients, and in their resimulations.
    Game& system(Phase phase, std::function<void(Step&)> function);

    /// State of yours that a rollback must rewind, such as a physics engine's. A client runs
    /// `save(world, T&)` after each tick that it predicts. Before a resimulation it runs
    /// `restore(world, const T&)` with what was saved for that tick, once the predicted actors have
    /// the server's values.
    template <class T, class Save, class Restore>
    Game& outside_state(Save save, Restore restore) {
        description_.outside_states.push_back(
            {detail::ValueType::of<T>(),
             [save = std::move(save)](World& world, void* state) {
                 save(world, *static_cast<T*>(state));
             },
             [restore = std::move(restore)](World& world, const void* state) {
                 restore(world, *static_cast<const T*>(state));
             }});
        return *this;
    }

    /// An object of which each world has a copy, for `World::context`: where a system keeps its
    /// tables. Asking again for the same type gives the same one.
    template <class T>
    ContextBuilder<T> context(std::string name) {
        for (detail::ContextInfo& info : description_.contexts) {
            if (info.type == detail::type_key<T>()) return ContextBuilder<T>(info);
        }
        return ContextBuilder<T>(description_.contexts.emplace_back(detail::ContextInfo{
            detail::type_key<T>(), [object = T{}]() mutable -> void* { return &object; },
            std::move(name)}));
    }

    /// The first mistake that creating a server would find. A client is sent its rules, so its own
    /// description may name ones that it lacks.
    [[nodiscard]] Result<> check() const;

    /// The library's own. It may change in any version.
    [[nodiscard]] const detail::Description& description() const { return description_; }

private:
    detail::ComponentInfo& add_component(std::string name, const detail::ValueType& type);
    ClassBuilder add_class(std::string name, ClassOptions options,
                           std::span<const detail::TypeKey> components);
    static detail::MessageInfo& add_message(std::deque<detail::MessageInfo>& messages,
                                            std::string name, const detail::ValueType& type,
                                            RpcOptions options);

    template <class T>
    static detail::MessageInfo& add(std::deque<detail::MessageInfo>& messages, std::string name,
                                    RpcOptions options = {}) {
        return add_message(messages, std::move(name), detail::ValueType::of<T>(),
                           std::move(options));
    }

    detail::Description description_;
};

}  // namespace ft
