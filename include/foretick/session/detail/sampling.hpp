#pragma once

#include <functional>
#include <type_traits>
#include <utility>

#include "foretick/world/actor.hpp"

namespace ft::detail {

template <class Input, class Function>
std::function<void(Actor, void*)> sampler_for(Function read) {
    return [read = std::move(read)]([[maybe_unused]] Actor actor, void* input) mutable {
        if constexpr (std::is_invocable_v<Function, Actor>) {
            *static_cast<Input*>(input) = read(actor);
        } else {
            *static_cast<Input*>(input) = read();
        }
    };
}

}  // namespace ft::detail
