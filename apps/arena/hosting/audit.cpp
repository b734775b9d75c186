#include "arena/hosting/audit.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <glm/geometric.hpp>

namespace arena {
namespace {

struct Audit {
    bool passed = false;
};

struct Sighting {
    ft::ActorId hero;
    glm::dvec3 position{0};
    float health = 0;
};

struct Sightings {
    std::vector<Sighting> heroes;
};

Sightings look_at(const ft::World& world) {
    Sightings seen;
    for (const ft::Actor hero : world.actors<Hero>()) {
        const auto health = static_cast<float>(ft::abilities(hero).attribute("Health"));
        seen.heroes.push_back({hero.id(), hero.get<ft::Mover>().position, health});
    }
    std::ranges::sort(seen.heroes, {}, &Sighting::hero);
    return seen;
}

/// Other players' positions reach a client rounded.
bool alike(const Sighting& a, const Sighting& b) {
    return a.hero == b.hero && a.health == b.health &&
           glm::distance(a.position, b.position) <= metres.step;
}

void examine(ft::Actor audit, const Sightings& theirs) {
    if (stage_of(audit.world()) != Stage::over) return;
    if (std::ranges::equal(theirs.heroes, look_at(audit.world()).heroes, alike))
        audit.edit<Audit>().passed = true;
}

}  // namespace

ft::Game audited_game(ft::Rules rules) {
    ft::Game audited = game(std::move(rules));
    const auto sighting = ft::Struct<Sighting>()
                              .field("hero", &Sighting::hero)
                              .field("position", &Sighting::position)
                              .field("health", &Sighting::health);
    audited.rpc<Sightings>("Sightings", {.max_rate = 10})
        .field("heroes", &Sightings::heroes, ft::List{max_heroes, sighting});
    audited.component<Audit>("Audit").field("passed", &Audit::passed);
    audited.actor<Audit>("Audit", {.visible = ft::when::owner}).on_call(examine);
    return audited;
}

ft::Actor open_audit(ft::World& world, ft::Player player) {
    const ft::Actor audit = world.spawn("Audit");
    audit.set_owner(player);
    return audit;
}

ft::Actor own_audit(const ft::World& world) {
    for (const ft::Actor audit : world.actors<Audit>()) {
        if (audit.owned_here()) return audit;
    }
    return {};
}

void submit(ft::Actor audit) {
    if (audit) (void)audit.call(look_at(audit.world()));  // A failure goes to `on_problem`.
}

bool passed(ft::Actor audit) { return audit && audit.get<Audit>().passed; }

}  // namespace arena
