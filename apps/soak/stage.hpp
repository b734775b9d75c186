#pragma once

#include <cstdint>

#include "log.hpp"
#include "plan.hpp"
#include "things.hpp"

namespace soak {

/// What all parts of one seed's run share.
struct Stage {
    const Plan& plan;
    const Schema& schema;
    const ft::Game& game;
    Log& log;
    std::uint32_t& pokes;  ///< Issued so far, by all clients.
};

}  // namespace soak
