#pragma once

#include "game.hpp"

namespace arena {

/// Plays a hero with only what its client knows: it wanders, and now and then dashes twice in a
/// row. Give it to `Client::sample`.
class Bot {
public:
    explicit Bot(std::uint64_t seed) : dice_(seed) {}

    Input operator()(ft::Actor hero);

private:
    void consider_dashing(ft::Actor hero);
    glm::vec2 steer(glm::vec2 position);

    ft::Random dice_;
    glm::vec2 goal_{0};
    bool second_dash_due_ = false;
};

}  // namespace arena
