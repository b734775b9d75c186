#pragma once

#include <optional>
#include <string>

#include <foretick/data/recording.hpp>
#include <foretick/session/game.hpp>

#include "arena/options.hpp"

namespace arena {

/// The recording that `--record` asks for. Without that flag it does nothing.
class Tape {
public:
    static ft::Result<Tape> start(ft::World& world, const Options& options);

    /// Closes the file and, with `--verify`, plays it back. Gives a line about it, if there is one.
    ft::Result<std::string> finish(const ft::Game& game);

private:
    std::optional<ft::Recording> recording_;
    std::string file_;
    bool verify_ = false;
};

}  // namespace arena
