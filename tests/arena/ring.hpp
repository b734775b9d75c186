#pragma once

#include <gtest/gtest.h>

#include <map>
#include <string>

#include "arena/game/game.hpp"
#include "arena/game/rules.hpp"

namespace arena {

using namespace std::chrono_literals;

/// A client, what it is pressing, and its hero on the server.
struct Fighter {
    Fighter(ft::TestBed& bed, const std::string& name) : client(bed.add_client(game())) {
        EXPECT_TRUE(client.introduce(Introduction{name}));
        client.sample<Input>([this] { return input; });
        EXPECT_TRUE(bed.run_until([&] { return static_cast<bool>(client.pawn()); }));
        hero = bed.player(client).controlled().at(0);
    }

    /// On its own machine, which is where the buttons are.
    [[nodiscard]] ft::AbilitySystem buttons() const { return ft::abilities(client.pawn()); }
    [[nodiscard]] ft::AbilitySystem truth() const { return ft::abilities(hero); }
    [[nodiscard]] double health() const { return truth().attribute("Health"); }
    [[nodiscard]] glm::dvec3 position() const { return hero.get<ft::Mover>().position; }
    [[nodiscard]] const Contender& score() const { return contender_of(hero).get<Contender>(); }

    ft::Client& client;
    Input input;
    ft::Actor hero;
};

inline ft::Rules shipped_rules() {
    const ft::LoadedRules loaded = load_rules();
    for (const ft::Diagnostic& error : loaded.errors) ADD_FAILURE() << error.text();
    return loaded.rules;
}

/// A running match with a round trip of 200 ms and a sleeping sentry. In the open south of the
/// floor, `red` aims at `blue`, 3 m to its east.
struct Ring {
    explicit Ring(ft::Rules rules = shipped_rules())
        : bed(game(std::move(rules)), {.link = {.latency = 100ms}, .encrypted = false}),
          red(opened(), "Red"),
          blue(bed, "Blue") {
        start_match(bed.world(), 10min);
        sentry().loaded_at = bed.world().tick() + 1'000'000;
        place(red, {-6, -8.5});
        place(blue, {-3, -8.5});
    }
    Ring(const Ring&) = delete;
    Ring& operator=(const Ring&) = delete;
    ~Ring() {
        for (const ft::Error& problem : bed.problems()) ADD_FAILURE() << problem.message;
    }

    void place(const Fighter& fighter, glm::dvec2 where) {
        ft::teleport(fighter.hero, {where, 0});
        bed.run(1s);
    }

    /// Presses, and waits until all have seen what came of it.
    void use(const Fighter& fighter, std::string_view power, ft::Duration wait = 500ms) {
        fighter.buttons().press(power);
        bed.run(wait);
    }

    Sentry& sentry() { return bed.world().placed("sentry").edit<Sentry>(); }

    ft::TestBed bed;
    Fighter red;
    Fighter blue;

private:
    ft::TestBed& opened() {
        EXPECT_TRUE(open_arena(bed.world()));
        bed.server().on_join([this](ft::Player player) {
            const auto* hello = bed.server().request_of(player)->message<Introduction>();
            player.control(enter(bed.world(), *hello));
        });
        return bed;
    }
};

}  // namespace arena
