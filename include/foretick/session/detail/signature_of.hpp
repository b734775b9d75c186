#pragma once

#include <functional>
#include <type_traits>

namespace ft::detail {

template <class Function>
struct SecondParameter;

template <class Result, class First, class Second, class... Rest>
struct SecondParameter<std::function<Result(First, Second, Rest...)>> {
    using Type = std::remove_cvref_t<Second>;
};

/// The input, command or message that a handler takes after its actor.
template <class Handler>
using MessageOf = typename SecondParameter<decltype(std::function{std::declval<Handler>()})>::Type;

}  // namespace ft::detail
