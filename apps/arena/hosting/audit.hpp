#pragma once

// After the match, each client tells the server how it sees the heroes, until the server agrees.
// Unlike `ft::compare`, this works between processes.

#include "arena/game/game.hpp"

namespace arena {

/// The arena with the audit added. Both sides must use it.
ft::Game audited_game(ft::Rules rules = {});

/// On the server: gives the player the actor through which its client reports.
ft::Actor open_audit(ft::World& world, ft::Player player);

/// On a client: its own audit, or an empty handle while that is on its way.
ft::Actor own_audit(const ft::World& world);

/// On a client: sends what it sees now.
void submit(ft::Actor audit);

/// On either side: whether the server has agreed.
bool passed(ft::Actor audit);

}  // namespace arena
