#include "bot.hpp"

#include <glm/geometric.hpp>

namespace arena {
namespace {

constexpr float near_enough = 1;      // In metres.
constexpr double urge_to_dash = 0.1;  // On each tick with full stamina.

}  // namespace

Input Bot::operator()(ft::Actor hero) {
    if (stage_of(hero.world()) != Stage::playing) return {};
    consider_dashing(hero);
    return {.move = steer(hero.get<Body>().position)};
}

void Bot::consider_dashing(ft::Actor hero) {
    const ft::AbilitySystem abilities = ft::abilities(hero);
    const ft::Verdict outlook = abilities.can_activate("Dash");
    if (outlook == ft::refusal::running) return;
    const bool rested = abilities.attribute("Stamina") == full_stamina;
    const bool dashes = outlook == ft::Verdict::accepted &&
                        (second_dash_due_ || (rested && dice_.chance(urge_to_dash)));
    if (dashes) abilities.activate("Dash");
    second_dash_due_ = dashes && !second_dash_due_;
}

glm::vec2 Bot::steer(glm::vec2 position) {
    while (glm::distance(position, goal_) < near_enough || goal_ == glm::vec2(0)) {
        goal_.x = static_cast<float>(dice_.between(-half_width, half_width));
        goal_.y = static_cast<float>(dice_.between(-half_width, half_width));
    }
    return glm::normalize(goal_ - position);
}

}  // namespace arena
