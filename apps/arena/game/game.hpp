#pragma once

// The arena as server and clients both know it. Its numbers are in ../rules.toml.

#include "arena/game/hero.hpp"
#include "arena/game/level.hpp"
#include "arena/game/match.hpp"
#include "arena/game/powers.hpp"

namespace arena {

/// One description for both sides. A client needs no rules, since it gets the server's.
ft::Game game(ft::Rules rules = {});

}  // namespace arena
