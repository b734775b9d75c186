#include "arena/window/scene.hpp"

#include <cmath>

#include <glm/geometric.hpp>

namespace arena {
namespace {

void draw_conditions(const Frame& frame, const Pen& pen, const ft::AbilitySystem& hero) {
    const double time = frame.clock();
    if (hero.has_tag("State.Frenzied")) pen.glow({0, 0}, 2.2, fade(colour::magic, 0.7));
    if (hero.has_tag("Immune")) pen.ring({0, 0}, 0.85, fade(colour::text, 0.7), 1.5F);
    if (hero.has_tag("Debuff.Burning")) {
        for (int flame = 0; flame < 7; ++flame) {
            const double age = std::fmod(1.8 * time + flame / 7.0, 1);
            const Point place = towards(flame * 2.4) * 0.45 - Point(0, age * 0.8);
            pen.glow(place, 0.55 * (1 - age) + 0.1, mix(colour::gold, colour::fire, 2 * age));
        }
    }
    if (hero.has_tag("Debuff.Stunned")) {
        pen.ring({0, 0}, 0.8, fade(colour::gold, 0.4));
        for (int star = 0; star < 3; ++star)
            pen.disc(towards(7 * time + star * full_turn / 3) * 0.8, 0.12, colour::gold);
    }
}

void draw_hero(const Frame& frame, const Pen& floor, ft::Actor actor, double flash) {
    const ft::AbilitySystem hero = ft::abilities(actor);
    const Pen pen = floor.at(frame.place_of(actor));
    if (hero.has_tag("Out.Dead")) {
        const ImU32 ash = fade(frame.colour_of(actor), 0.35);
        pen.line({-0.3, -0.3}, {0.3, 0.3}, ash, 3);
        return pen.line({-0.3, 0.3}, {0.3, -0.3}, ash, 3);
    }
    const double solid = hero.has_tag("State.Hidden") ? 0.3 : 1;
    const ImU32 tint = fade(mix(frame.colour_of(actor), colour::text, flash), solid);
    const double facing = frame.facing_of(actor);
    pen.glow({0, 0}, 1.9, fade(tint, 0.5));
    pen.polygon(
        {towards(facing - 0.42) * 0.62, towards(facing) * 0.95, towards(facing + 0.42) * 0.62},
        tint);
    pen.disc({0, 0}, hero_radius, fade(mix(colour::night, tint, 0.3 + 0.4 * flash), solid));
    pen.ring({0, 0}, hero_radius - 0.03, tint, 2.5F);
    pen.disc({0, 0}, 0.24, tint);
    draw_conditions(frame, pen, hero);
}

void draw_plate(const Frame& frame, const Pen& floor, ft::Actor actor) {
    const ft::AbilitySystem hero = ft::abilities(actor);
    if (hero.has_tag("Out.Dead")) return;
    const Point place = frame.place_of(actor);
    const bool fits_above = place.y > 1.4 - half_floor.y;
    const Pen pen = floor.in_pixels(place + Point(0, fits_above ? -1.05 : 1.7));
    const double health = hero.attribute("Health") / hero.attribute("MaxHealth");
    pen.bar({-20, -2}, {20, 2}, health, health > 0.34 ? colour::health : colour::danger);
    pen.text({0, -12}, name_of(actor), colour::text, Font::small);
}

void draw_ghost(const Frame& frame, const Pen& pen, ft::Actor hero, Point place) {
    const Point drawn = frame.place_of(hero);
    const double apart = glm::distance(place, drawn);
    if (ft::abilities(hero).has_tag("Out.Dead") || apart < 0.05) return;
    const bool mine = hero.id() == frame.me;
    const ImU32 tint = fade(frame.colour_of(hero), mine ? 0.9 : 0.4);
    const Point rim = (drawn - place) / apart * hero_radius;
    if (apart > 2 * hero_radius) pen.line(place + rim, drawn - rim, fade(tint, 0.5));
    pen.disc(place, hero_radius, fade(tint, 0.14));
    for (int dash = 0; dash < 10; ++dash)
        pen.arc(place, hero_radius, dash / 10.0, (dash + 0.6) / 10, tint, 1.5F);
    if (mine) pen.text(place + Point(0, 0.9), "server", fade(tint, 2 * apart), Font::small);
}

}  // namespace

void draw_scene(const Frame& frame, Sparks& sparks) {
    const Pen pen = Layout::floor_pen();
    sparks.follow(frame);
    draw_ground(frame, pen);
    sparks.draw_trails(pen);
    draw_walls(frame, pen);
    for (const ft::Actor hero : frame.view.actors<Hero>())
        draw_hero(frame, pen, hero, sparks.flash_of(hero.id()));
    for (const ft::Actor ball : frame.view.actors<Fireball>()) {
        const Point place = frame.place_of(ball);
        pen.glow(place, 1.6, fade(colour::fire, 0.85));
        pen.disc(place, Fireball::radius, colour::gold);
        pen.disc(place, Fireball::radius * 0.6, colour::text);
    }
    for (const ft::Actor hero : frame.view.actors<Hero>()) draw_plate(frame, pen, hero);
    sparks.draw(pen);
}

void draw_ghosts(const Frame& frame, const ft::World* server) {
    const Pen pen = Layout::floor_pen();
    for (const ft::Actor hero : frame.view.actors<Hero>()) {
        if (server == nullptr) {
            if (hero.id() == frame.me) draw_ghost(frame, pen, hero, hero.get<Hero>().confirmed);
        } else if (const auto truth = server->find(hero.id()).location()) {
            draw_ghost(frame, pen, hero, *truth);
        }
    }
}

}  // namespace arena
