#include "arena/window/frame.hpp"

#include <algorithm>

namespace arena {
namespace {

ft::Actor as_shown(const Frame& frame, ft::Actor actor) {
    const bool smooth = frame.interpolated || actor.role() == ft::Role::autonomous_proxy;
    return smooth ? actor : frame.world.find(actor.id());
}

}  // namespace

Point Layout::field() {
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    return {window.x - panel_width, window.y - bar_height};
}

Pen Layout::floor_pen() {
    const Point fit = field() / (2.0 * (half_floor + 0.45));
    return Pen().at(field() / 2.0, std::max(1.0, std::min(fit.x, fit.y)));
}

double Frame::seconds_until(ft::Tick tick) const {
    return static_cast<double>(tick - world.tick()) / world.options().tick_rate;
}

Point Frame::place_of(ft::Actor actor) const {
    return as_shown(*this, actor).location().value_or(glm::dvec3(0));
}

double Frame::facing_of(ft::Actor hero) const {
    return as_shown(*this, hero).get<ft::Mover>().facing;
}

ImU32 Frame::colour_of(ft::Actor hero) const {
    if (hero && hero.id() == me) return colour::you;
    const ft::Actor contender = contender_of(hero);
    return contender ? colour::of_seat(contender.get<Contender>().seat) : colour::dim;
}

std::string name_of(ft::Actor hero) {
    const ft::Actor contender = contender_of(hero);
    return contender ? contender.get<Contender>().name : "Somebody";
}

}  // namespace arena
