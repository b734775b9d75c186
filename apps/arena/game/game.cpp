#include "arena/game/game.hpp"

#include <utility>

#include "arena/game/bot.hpp"

namespace arena {

ft::Game game(ft::Rules rules) {
    ft::Game game({.name = "arena", .tick_rate = 60, .game_state = "Match"});
    ft::describe_abilities(game).rules(std::move(rules));
    describe_level(game);
    describe_heroes(game);
    describe_powers(game);
    describe_fireball(game);
    describe_match(game);
    describe_server_bots(game);
    return game;
}

}  // namespace arena
