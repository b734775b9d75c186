#include "prediction/fades.hpp"

#include <cmath>

#include <glm/geometric.hpp>

namespace ft::detail {
namespace {

constexpr double negligible_metres = 1e-4;

bool negligible(const ActorRecord& actor, const glm::dvec3& offset) {
    return !(glm::length(offset) >
             negligible_metres * actor.world->catalog->options().units_per_metre);
}

}  // namespace

void Fades::add(Actor actor, const Spot& before, const Spot& after) {
    const glm::dvec3 jump = before.position - after.position;
    if (length_ <= Duration{} || !actor || !before.leads_to(after) ||
        negligible(*living(actor), jump))
        return;
    auto fade = std::ranges::find(fades_, actor, &Fade::actor);
    if (fade == fades_.end()) fade = fades_.insert(fade, {actor});
    const glm::dvec3 earlier = fade->offset.leads_to(after) ? fade->offset.position : glm::dvec3{0};
    fade->offset = after;
    fade->offset.position = earlier + jump;
}

double Fades::left_after(Duration elapsed) const {
    return std::exp(-3 * to_seconds(elapsed) / to_seconds(length_));
}

void Fades::decay(Duration elapsed) {
    for (Fade& fade : fades_) fade.offset.position *= left_after(elapsed);
    std::erase_if(fades_, [](const Fade& fade) {
        return !fade.actor || negligible(*living(fade.actor), fade.offset.position);
    });
}

void Fades::draw(Duration ahead) const {
    for (const Fade& fade : fades_) {
        ActorRecord* actor = living(fade.actor);
        if (actor == nullptr || !fade.offset.leads_to(spot_of(*actor->layout, actor->block)))
            continue;
        shift_drawn(*actor, fade.offset.position * left_after(ahead));
    }
}

}  // namespace ft::detail
