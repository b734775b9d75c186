#include "arena/window/sparks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include <glm/geometric.hpp>

namespace arena {
namespace {

constexpr std::size_t most_sparks = 512;
constexpr double trail_time = 0.3;                     // In seconds, like the next.
constexpr std::array lives{0.3, 0.45, 0.5, 1.1, 4.0};  // In the order of the shapes.
constexpr double longest_stride = 5;  // In metres. Further in one frame is a respawn.

/// The cues that show as a ring around their hero.
struct Halo {
    std::string_view tag;
    ImU32 colour;
};
constexpr std::array<Halo, 6> halos{{{"Cue.Cleanse", colour::text},
                                     {"Cue.Stealth", colour::magic},
                                     {"Cue.Frenzy", colour::magic},
                                     {"Cue.Heal", colour::health},
                                     {"Cue.Mana", colour::mana},
                                     {"Cue.Respawn", colour::text}}};

void draw_burst(const Pen& pen, double age, ImU32 tint) {
    const double reach = 1 - (1 - age) * (1 - age);
    pen.glow({0, 0}, 1.2, tint);
    for (int ray = 0; ray < 11; ++ray) {
        const Point way = towards(ray * 2.4) * (0.6 + 0.1 * (ray % 5));
        pen.line(way * (0.2 + 0.8 * reach), way * (0.45 + 0.7 * reach), tint, 2);
    }
}

}  // namespace

/// A cue comes between two frames, and waits for the next, which says where its hero is drawn.
void Sparks::listen_to(ft::Game& game) {
    ft::describe_abilities(game).on_cue("Cue", [](const ft::Cue& cue) {
        if (cue.kind == ft::Cue::Kind::on || cue.kind == ft::Cue::Kind::off) return;
        Sparks* sparks = cue.actor.world().context<Sparks>();
        if (sparks != nullptr && sparks->heard_.size() < most_sparks) sparks->heard_.push_back(cue);
    });
}

void Sparks::hear(const ft::Cue& cue, const Frame& frame) {
    using Shape = Spark::Shape;
    const ft::Actor hero = frame.view.find(cue.actor.id());
    if (!hero) return;
    const Point here = frame.place_of(hero);
    const Point there = cue.place ? Point(*cue.place) : here;
    const auto hurt = [&](ImU32 tint) {
        add({Shape::number,
             here,
             tint,
             1,
             {},
             fmt::format("{:.0f}", cue.magnitude),
             hero.id(),
             cue.outcome});
    };
    if (cue.tag == "Cue.Shot") add({Shape::beam, there, frame.colour_of(hero), 1, here});
    if (cue.tag == "Cue.Zap") add({Shape::beam, here, colour::danger, 1, Sentry::position});
    if (cue.tag == "Cue.Blast") add({Shape::burst, there, colour::fire, 1.5});
    if (cue.tag == "Cue.Shockwave") add({Shape::wave, here, colour::gold, cue.magnitude});
    if (cue.tag == "Cue.Hit") hurt(hero.id() == frame.me ? colour::danger : colour::text);
    if (cue.tag == "Cue.Burn" && cue.kind == ft::Cue::Kind::pulse) hurt(colour::fire);
    if (cue.tag == "Cue.Death") {
        const ft::Actor killer = frame.view.find(cue.instigator);
        add({Shape::burst, here, frame.colour_of(hero), 2.6});
        announce(name_of(killer) + " defeated " + name_of(hero), frame.colour_of(killer));
    }
    for (const Halo& halo : halos) {
        if (cue.tag == halo.tag) add({Shape::wave, here, halo.colour, 1.5});
    }
}

void Sparks::announce(std::string news, ImU32 colour) {
    add({.shape = Spark::Shape::news, .colour = colour, .text = std::move(news)});
}

void Sparks::add(Spark spark) {
    spark.born = clock_;
    if (sparks_.size() == most_sparks) sparks_.pop_front();
    sparks_.push_back(std::move(spark));
}

double Sparks::age_of(const Spark& spark) const {
    return (clock_ - spark.born) / lives.at(static_cast<std::size_t>(spark.shape));
}

void Sparks::follow(const Frame& frame) {
    clock_ = frame.clock();
    std::erase_if(sparks_,
                  [&](const Spark& spark) { return age_of(spark) < 0 || age_of(spark) > 1; });
    for (const ft::Cue& cue : std::exchange(heard_, {})) hear(cue, frame);

    for (const ft::Actor hero : frame.view.actors<Hero>()) {
        const ft::AbilitySystem system = ft::abilities(hero);
        const bool fast = system.has_tag("State.Dashing") || system.has_tag("State.Sprinting");
        extend_trail(frame, hero, fade(frame.colour_of(hero), fast ? 0.6 : 0.25), 0.42);
    }
    for (const ft::Actor ball : frame.view.actors<Fireball>())
        extend_trail(frame, ball, fade(colour::fire, 0.8), Fireball::radius);
    std::erase_if(trails_, [&](const auto& entry) { return !frame.view.find(entry.first); });
}

void Sparks::extend_trail(const Frame& frame, ft::Actor actor, ImU32 colour, double radius) {
    Trail& trail = trails_[actor.id()];
    const Point place = frame.place_of(actor);
    const bool unbroken = !trail.points.empty() && trail.times.back() <= clock_ &&
                          glm::distance(trail.points.back(), place) < longest_stride;
    if (!unbroken) trail = {};
    if (!unbroken || trail.times.back() < clock_) {
        trail.points.push_back(place);
        trail.times.push_back(clock_);
    }
    const auto old =
        std::ranges::lower_bound(trail.times, clock_ - trail_time) - trail.times.begin();
    trail.points.erase(trail.points.begin(), trail.points.begin() + old);
    trail.times.erase(trail.times.begin(), trail.times.begin() + old);
    trail.colour = colour;
    trail.radius = radius;
}

void Sparks::draw_trails(const Pen& pen) const {
    for (const auto& [actor, trail] : trails_) pen.streak(trail.points, trail.radius, trail.colour);
}

double Sparks::flash_of(ft::ActorId hero) const {
    double flash = 0;
    for (const Spark& spark : sparks_) {
        if (spark.victim == hero) flash = std::max(flash, 1 - 6 * age_of(spark));
    }
    return flash;
}

void Sparks::draw(const Pen& pen) const {
    double news_row = 0;
    for (const Spark& spark : std::views::reverse(sparks_)) {
        const double age = age_of(spark);
        const ImU32 tint = fade(spark.colour, 1 - age * age);
        const Point place = spark.place;
        if (spark.shape == Spark::Shape::beam) {
            pen.line(spark.from, place, fade(tint, 0.18), 8);
            pen.line(spark.from, place, mix(tint, fade(colour::text, 1 - age), 0.4), 2);
            draw_burst(pen.at(place, 0.7), age, tint);
        } else if (spark.shape == Spark::Shape::wave) {
            const double radius = spark.size * (1 - std::pow(1 - age, 3));
            pen.disc(place, radius, fade(tint, 0.1));
            pen.ring(place, radius, tint, 3);
        } else if (spark.shape == Spark::Shape::burst) {
            draw_burst(pen.at(place, spark.size), age, tint);
        } else if (spark.shape == Spark::Shape::number) {
            // A hit that this client predicted may turn out to have been none.
            const bool real =
                spark.outcome.verdict().value_or(ft::Verdict::accepted) == ft::Verdict::accepted;
            pen.text(place + Point(0.9, -0.3 - 1.3 * age),
                     real ? spark.text : "missed on the server",
                     real ? tint : fade(colour::danger, 3 - 3 * age), Font::bold, 0);
        } else if (news_row < 4) {
            pen.in_pixels({half_floor.x, -half_floor.y})
                .text({-12, 18 + 20 * news_row++}, spark.text, fade(spark.colour, 4 - 4 * age),
                      Font::small, 1);
        }
    }
}

}  // namespace arena
