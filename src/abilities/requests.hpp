#pragma once

#include "abilities/runner.hpp"

namespace ft::detail::abilities {

/// Runs a request at once, or sends it as a command.
Prediction make_request(const Actor& actor, const Request& request);

/// The command's handler.
Verdict serve_command(Actor actor, const Request& request, Step& step);

/// Whether target data satisfies the ability's rule and code, as its owner saw the world.
bool is_valid_target(const Runner& runner, Id ability, const TargetData& target);

/// Whether it keeps that part of an ability, its execution or its termination, for the server.
constexpr bool reserves(AbilitySecurity security, AbilitySecurity part) {
    return security == part || security == AbilitySecurity::server_only;
}

}  // namespace ft::detail::abilities
