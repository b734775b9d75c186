#pragma once

#include <functional>
#include <type_traits>
#include <utility>

#include "foretick/prediction/prediction.hpp"

// The definitions of `Actor::emit` and `Actor::overlay`.

namespace ft {

namespace detail {
void emit_event(Actor actor, TypeKey type, const void* event,
                const std::function<bool(Player)>& audience);
void apply_overlay(Actor target, TypeKey component, std::function<void(void*)> change);
}  // namespace detail

template <class Event>
void Actor::emit(const Event& event) const {
    emit(event, nullptr);
}

template <class Event>
void Actor::emit(const Event& event, const std::function<bool(Player)>& audience) const {
    detail::emit_event(*this, detail::type_key<Event>(), &event, audience);
}

template <class Component, class Function>
void Actor::overlay(Function change) const {
    static_assert(std::is_invocable_v<const Function&, Component&>,
                  "an overlay takes the component, and may run many times");
    detail::apply_overlay(*this, detail::type_key<Component>(),
                          [change = std::move(change)](void* component) {
                              change(*static_cast<Component*>(component));
                          });
}

}  // namespace ft
