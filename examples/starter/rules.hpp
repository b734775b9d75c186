#pragma once

#include <cstdio>
#include <optional>
#include <utility>

#include <foretick/data/load.hpp>

#include "game.hpp"

// Reads rules.toml from the current folder. If that has mistakes, it prints them and gives nothing.
inline std::optional<ft::Game> describe_game_with_rules() {
    ft::LoadedRules loaded = ft::load_rules({"rules.toml"});
    for (const ft::Diagnostic& error : loaded.errors)
        std::fprintf(stderr, "%s\n", error.text().c_str());
    if (!loaded.ok()) return std::nullopt;
    ft::Game game = describe_game();
    ft::describe_abilities(game).rules(std::move(loaded.rules));
    return game;
}
