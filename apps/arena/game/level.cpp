#include "arena/game/level.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include <glm/geometric.hpp>

namespace arena {
namespace {

constexpr std::array<Box, 2> doorways{{{{-3.1, -1.2}, {-2.7, 1.2}}, {{2.7, -1.2}, {3.1, 1.2}}}};

// clang-format off
constexpr std::array<Box, 18> wall_boxes{{
    // The border.
    {{-17, -11}, {17, -10}}, {{-17, 10}, {17, 11}}, {{-17, -10}, {-16, 10}}, {{16, -10}, {17, 10}},
    // The vault.
    {{-3.2, 2.2}, {3.2, 2.8}}, {{-3.2, -2.8}, {3.2, -2.2}},
    {{-3.2, 1.2}, {-2.6, 2.2}}, {{-3.2, -2.2}, {-2.6, -1.2}},
    {{2.6, 1.2}, {3.2, 2.2}}, {{2.6, -2.2}, {3.2, -1.2}},
    // Cover.
    {{-2, 6}, {2, 6.8}}, {{-2, -6.8}, {2, -6}},
    {{7, 2.4}, {7.8, 5.4}}, {{7.8, 2.4}, {10.4, 3.2}}, {{7.4, -5}, {9.4, -3}},
    {{-7.8, -5.4}, {-7, -2.4}}, {{-10.4, -3.2}, {-7.8, -2.4}}, {{-9.4, 3}, {-7.4, 5}},
}};
// clang-format on

/// Each world has its own, and builds it again when a door has moved.
struct Solids {
    std::shared_ptr<ft::SolidWorld> built;
    std::array<bool, doorways.size()> open{};
};

void build(ft::World& world, Solids& solids) {
    std::vector<ft::Solid> all;
    all.reserve(wall_boxes.size() + doorways.size());
    for (const Box& wall : wall_boxes) all.push_back(ft::Solid::rectangle(wall.from, wall.to));
    for (std::size_t i = 0; i < doorways.size(); ++i) {
        if (!solids.open[i]) all.push_back(ft::Solid::rectangle(doorways[i].from, doorways[i].to));
    }
    if (!solids.built) solids.built = std::make_shared<ft::SolidWorld>(world);
    if (const ft::Result<> set = solids.built->set(all); !set) world.report(set.error());
}

void place_actors(ft::LevelBuilder level) {
    using Kind = Pickup::Kind;
    constexpr ft::Placement lasting = ft::Placement::no_delete;
    level.place("west door", "Door", lasting, Door{.number = 0})
        .place("east door", "Door", lasting, Door{.number = 1})
        .place("west health", "Pickup", lasting, Pickup{Kind::health, {-11.5, 0}})
        .place("east health", "Pickup", lasting, Pickup{Kind::health, {11.5, 0}})
        .place("north mana", "Pickup", lasting, Pickup{Kind::mana, {0, 4.4}})
        .place("south mana", "Pickup", lasting, Pickup{Kind::mana, {0, -4.4}})
        .place("frenzy", "Pickup", lasting, Pickup{Kind::frenzy, {0, 0}})
        .place("sentry", "Sentry", lasting);
}

}  // namespace

std::span<const Box> fixed_walls() { return wall_boxes; }

const Box& doorway_of(const Door& door) { return doorways.at(door.number); }

glm::dvec3 spawn_point(std::uint32_t number) {
    constexpr double golden_angle = 2.39996;
    const double angle = golden_angle * number + 3.5;
    // Whole centimetres, since the sine of one machine may differ from another's in its last bit.
    return {std::round(1400 * std::cos(angle)) / 100, std::round(850 * std::sin(angle)) / 100, 0};
}

const ft::Collision& solids(ft::World& world) {
    Solids& solids = *world.context<Solids>();
    const auto before = solids.open;
    for (const ft::Actor door : world.actors<Door>())
        solids.open.at(door.get<Door>().number) = door.get<Door>().open(world.tick());
    if (!solids.built || solids.open != before) build(world, solids);
    return *solids.built;
}

std::optional<ft::TraceHit> first_wall(ft::World& world, glm::dvec3 from, glm::dvec3 to,
                                       double radius) {
    const ft::Collision::Body body{
        .feet = from, .up = {0, 0, 1}, .radius = std::max(radius, 0.01), .height = 1};
    const auto contact = solids(world).sweep(body, to - from);
    if (!contact) return std::nullopt;
    return ft::TraceHit{.point = from + (to - from) * contact->share,
                        .normal = contact->normal,
                        .distance = glm::distance(from, to) * contact->share};
}

ft::Walls walls_of(ft::World& world) {
    return [&world](glm::dvec3 from, glm::dvec3 to, double radius) {
        return first_wall(world, from, to, radius);
    };
}

ft::Actor door_near(ft::Actor hero) {
    ft::Actor nearest;
    double reach = ft::abilities(hero).attribute("DoorReach");
    const glm::dvec2 here = hero.get<ft::Mover>().position;
    for (const ft::Actor door : hero.world().actors<Door>()) {
        const double distance = glm::distance(here, doorway_of(door.get<Door>()).centre());
        if (distance > reach) continue;
        nearest = door;
        reach = distance;
    }
    return nearest;
}

void describe_level(ft::Game& game) {
    game.context<Solids>("Solids");
    game.component<Door>("Door")
        .field("number", &Door::number, ft::Range{0, doorways.size() - 1})
        .field("opens_at", &Door::opens_at)
        .field("shuts_at", &Door::shuts_at);
    game.component<Pickup>("Pickup")
        .field("kind", &Pickup::kind, ft::up_to(Pickup::Kind::frenzy))
        .location("position", &Pickup::position, metres)
        .field("ready_at", &Pickup::ready_at);
    game.component<Sentry>("Sentry").field("loaded_at", &Sentry::loaded_at);
    game.actor<Door>("Door");
    game.actor<Pickup>("Pickup");
    game.actor<Sentry>("Sentry");
    place_actors(game.level("Arena"));
}

}  // namespace arena
