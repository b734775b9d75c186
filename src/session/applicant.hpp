#pragma once

#include <cstdint>
#include <string>

#include "foretick/session/join_request.hpp"
#include "world/state.hpp"

namespace ft::detail {

/// What stands behind a `JoinRequest`. It may outlive its server.
struct Applicant {
    enum class Answer : std::uint8_t { none, admitted, refused };

    Peer peer;
    ValuePart message_type;
    Value message;
    Player returning;
    bool checks = false;
    Answer answer = Answer::none;
    std::string reason;
};

}  // namespace ft::detail
