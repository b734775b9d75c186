#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <tl/expected.hpp>

namespace ft {

/// What kind of thing went wrong. Programs branch on this; people read `Error::message`.
enum class ErrorCode : std::uint8_t {
    bad_description,  ///< A mistake in a `Game`.
    bad_argument,     ///< A setting, name or address that makes no sense.
    out_of_range,     ///< A value did not fit its field and was clamped.
    over_limit,       ///< A size, count or rate is past its documented limit.
    not_allowed,      ///< This machine may not do that, or not now.
    malformed,        ///< Bytes from outside that do not parse.
    disconnected,     ///< The connection was refused or has ended.
    system,           ///< The operating system refused, as for a port in use.
};

/// An expected failure. The message is one line that names the cause.
struct Error {
    ErrorCode code;
    std::string message;
};

/// A value, or the reason why there is none. Test it first: `*` and `->` on an error are undefined.
template <class T = void>
using Result = tl::expected<T, Error>;

/// Converts to a failed `Result` of any type.
[[nodiscard]] inline tl::unexpected<Error> failure(ErrorCode code, std::string message) {
    return tl::unexpected<Error>(Error{code, std::move(message)});
}

namespace detail {

/// Ends the program on a broken precondition. Remote bytes never lead here.
[[noreturn]] void panic(std::string_view what);

inline void require(bool holds, const char* what) {
    if (!holds) [[unlikely]]
        panic(what);
}

}  // namespace detail
}  // namespace ft
