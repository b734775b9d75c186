#include <algorithm>
#include <cmath>

#include "arena/window/scene.hpp"

// What stands still: the floor, pickups, walls, doors and the sentry.

namespace arena {
namespace {

void draw_floor(const Pen& pen) {
    const ImU32 grid = mix(colour::floor, colour::edge, 0.12);
    pen.box(-half_floor, half_floor, colour::floor);
    const Point pixel = pen.place_of({1, 1}) - pen.place_of({0, 0});
    for (int metre = -14; metre <= 14; metre += 2) {
        const double at = metre;
        pen.box({at, -half_floor.y}, {at + pixel.x, half_floor.y}, grid);
        if (std::abs(at) < half_floor.y)
            pen.box({-half_floor.x, at}, {half_floor.x, at + pixel.y}, grid);
    }
    pen.ring({0, 0}, 5.2, grid, 2);
    pen.frame(-half_floor - 0.1, half_floor + 0.1, fade(colour::edge, 0.25), 7);
    pen.frame(-half_floor, half_floor, colour::edge, 4);
}

void draw_pickup(const Frame& frame, const Pen& floor, const Pickup& pickup) {
    constexpr std::array colours{colour::health, colour::mana, colour::magic};
    const ImU32 tint = colours.at(static_cast<std::size_t>(pickup.kind));
    const bool ready = frame.view.tick() >= static_cast<double>(pickup.ready_at.number);
    const Pen pen = floor.at(pickup.position, ready ? 1 + 0.06 * std::sin(4 * frame.clock()) : 0.8);
    const ImU32 ink = fade(tint, ready ? 1 : 0.2);
    if (ready) pen.glow({0, 0}, 1.7, fade(tint, 0.5));
    pen.ring({0, 0}, 0.58, fade(ink, 0.6), 1.5F);
    if (pickup.kind == Pickup::Kind::health) {
        pen.box({-0.3, -0.1}, {0.3, 0.1}, ink);
        pen.box({-0.1, -0.3}, {0.1, 0.3}, ink);
    } else if (pickup.kind == Pickup::Kind::mana) {
        pen.polygon({{0, -0.36}, {0.24, 0}, {0, 0.36}, {-0.24, 0}}, ink);
    } else {
        pen.polygon({{0.12, -0.4}, {0.04, 0.07}, {-0.24, 0.07}}, ink);
        pen.polygon({{-0.12, 0.4}, {-0.04, -0.07}, {0.24, -0.07}}, ink);
    }
}

/// Its leaves have parted by the tick on which heroes can pass, and meet when it shuts.
void draw_door(const Frame& frame, const Pen& pen, const Door& door) {
    const double opening = 1 - frame.seconds_until(door.opens_at) / ft::to_seconds(Door::slide);
    const double shutting = frame.seconds_until(door.shuts_at) / 0.15;
    const double open = std::clamp(std::min(opening, shutting), 0.0, 1.0);
    const Box& way = doorway_of(door);
    const double leaf = (way.to.y - way.from.y) / 2 * (1 - 0.9 * open) - 0.03;
    const ImU32 tint = mix(colour::gold, colour::health, open);
    pen.glow(way.centre(), 1.6, fade(tint, 0.16));
    for (const double top : {way.from.y, way.to.y - leaf}) {
        pen.box({way.from.x, top}, {way.to.x, top + leaf}, mix(colour::floor, tint, 0.35));
        pen.frame({way.from.x, top}, {way.to.x, top + leaf}, tint);
    }
}

void draw_sentry(const Frame& frame, const Pen& pen, const Sentry& sentry) {
    const bool loaded = frame.seconds_until(sentry.loaded_at) <= 0;
    const ImU32 eye = loaded ? colour::danger : colour::edge;
    if (loaded) pen.glow({0, 0}, 2.2 + 0.3 * std::sin(7 * frame.clock()), fade(eye, 0.6));
    pen.disc({0, 0}, 0.62, colour::night);
    pen.ring({0, 0}, 0.62, eye, 2);
    pen.disc({0, 0}, loaded ? 0.3 : 0.14, eye);
    pen.text({0, 1.05}, loaded ? "Sentry: stuns the next dash" : "Sentry",
             fade(loaded ? eye : colour::dim, 0.8), Font::small);
}

}  // namespace

void draw_ground(const Frame& frame, const Pen& pen) {
    draw_floor(pen);
    for (const ft::Actor pickup : frame.view.actors<Pickup>())
        draw_pickup(frame, pen, pickup.get<Pickup>());
}

void draw_walls(const Frame& frame, const Pen& pen) {
    // One layer after the other, so that boxes which touch look like one wall.
    const auto layer = [&](Point shift, double grow, ImU32 tint) {
        for (const Box& wall : fixed_walls()) {
            const Point centre = wall.centre();
            if (std::abs(centre.x) > half_floor.x || std::abs(centre.y) > half_floor.y) continue;
            pen.box(wall.from + shift - grow, wall.to + shift + grow, tint);
        }
    };
    layer({0.12, 0.22}, 0.04, colour::night);
    layer({0, 0}, 0.05, colour::edge);
    layer({0, 0}, 0.002, colour::wall);
    for (const ft::Actor door : frame.view.actors<Door>()) draw_door(frame, pen, door.get<Door>());
    for (const ft::Actor sentry : frame.view.actors<Sentry>())
        draw_sentry(frame, pen.at(Sentry::position), sentry.get<Sentry>());
}

}  // namespace arena
