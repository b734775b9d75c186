#include <fmt/format.h>
#include <gmock/gmock.h>
#include <regex>

#include "foretick/core/random.hpp"
#include "foretick/prediction/events.hpp"
#include "replication/field_rig.hpp"

namespace ft {
namespace {

using namespace field_rig;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Controls {
    bool walk = false;
    bool jump = false;
};

struct Caster {
    int steps = 0;
    int mana = 1000;
    bool stunned = false;
    Tick lands_at;
    std::uint64_t spell = 0;  ///< The key of the one that is in the air.
};

struct Bolt {};
struct Cast {};
struct Flash {};

void nothing(Actor /*hero*/, Step& /*step*/) {}

/// Game code that a test adds: to the command, to the input, and to the spell's landing.
struct Extras {
    std::function<void(Actor, Step&)> in_cast = nothing;
    std::function<void(Actor, Step&)> in_walk = nothing;
    std::function<void(Actor, Step&)> after_landing = nothing;
};

bool on_server(Actor hero) { return hero.role() == Role::authority; }

Verdict cast(Actor hero, Step& step) {
    step.note("cost", "mana");
    hero.emit(Flash{});
    if (hero.get<Caster>().stunned) return Verdict::rejected;
    Caster& caster = hero.edit<Caster>();
    --caster.mana;
    caster.lands_at = step.stamp() + 20;
    caster.spell = step.key().dependent(100).current;
    step.world().spawn("Bolt");
    return Verdict::accepted;
}

void walk(Actor hero, const Controls& controls, Step& step) {
    if (hero.get<Caster>().stunned) return;
    if (controls.jump) hero.emit(Flash{});
    if (controls.walk && step.tick().number % 3 == 0) step.note("sound", "rustle");
    if (controls.walk && ++hero.edit<Caster>().steps % 5 == 0) step.note("sound", "step");
}

Game casters(const Extras& extras = {}) {
    Game game({.name = "casters"});
    game.input<Controls>().field("walk", &Controls::walk).field("jump", &Controls::jump, press);
    game.component<Caster>("Caster")
        .field("steps", &Caster::steps)
        .field("mana", &Caster::mana)
        .field("stunned", &Caster::stunned)
        .field("lands_at", &Caster::lands_at)
        .field("spell", &Caster::spell);
    game.component<Bolt>("Bolt");
    game.command<Cast>("Cast");
    game.event<Flash>("Flash");
    game.actor<Bolt>("Bolt", {.remote_role = Role::autonomous_proxy, .lifespan = 300ms})
        .on_begin([](Actor bolt) { bolt.emit(Flash{}); });
    game.actor<Caster>("Hero")
        .on_command([extras](Actor hero, const Cast& /*cast*/, Step& step) {
            extras.in_cast(hero, step);
            return cast(hero, step);
        })
        .on_input([extras](Actor hero, const Controls& controls, Step& step) {
            walk(hero, controls, step);
            extras.in_walk(hero, step);
        });
    game.system(Phase::abilities, [extras](Step& step) {
        for (const Actor hero : step.actors<Caster>()) {
            const Caster& caster = hero.get<Caster>();
            if (caster.lands_at != step.tick()) continue;
            {
                const ScopedPredictionWindow window(step, {caster.spell}, hero);
                step.note("effect", "burn");
            }
            extras.after_landing(hero, step);
        }
    });
    return game;
}

/// Ten seconds of random play, in which the server stuns the hero now and then.
Lines problems_in_play(const Extras& extras, const TestBedOptions& options = {.link = slow_link}) {
    Random random(options.seed);
    TestBed bed(casters(extras), options);
    Client& client = bed.join({.check_prediction = true});
    const Actor hero = bed.world().spawn("Hero");
    bed.player(client).control(hero);
    client.sample<Controls>([&] { return Controls{random.chance(0.6), random.chance(0.05)}; });
    for (int tick = 0; tick < 600; ++tick) {
        if (random.chance(0.04)) client.pawn().command(Cast{});
        if (random.chance(0.1)) hero.edit<Caster>().stunned = random.chance(0.2);
        bed.run_ticks(1);
    }
    bed.run(2s);
    EXPECT_GT(client.stats().commands_accepted, 5U);
    return problems(bed);
}

TEST(Completeness, ACorrectGameIsNotReportedThroughLossLatenessAndStuns) {
    for (std::uint64_t seed = 1; seed <= 12; ++seed) {
        TestBedOptions options = lossy(seed);
        if (seed % 2 == 0) options.link.jitter = 80ms;
        if (seed % 3 == 0) options.link.loss = 0.5;
        if (seed % 4 == 0) options.server.send_rate = 20;
        EXPECT_THAT(problems_in_play({}, options), IsEmpty()) << seed;
    }
}

TEST(Completeness, EachKindThatOneSideHadIsReportedOnceWithItsKey) {
    const std::array<std::pair<std::string, std::function<void(Actor, Step&)>>, 3> kinds{{
        {R"("loot" "sword")", [](Actor /*hero*/, Step& step) { step.note("loot", "sword"); }},
        {R"("event" "Flash")", [](Actor hero, Step& /*step*/) { hero.emit(Flash{}); }},
        {R"("spawn" "Bolt")", [](Actor /*hero*/, Step& step) { step.world().spawn("Bolt"); }},
    }};
    for (const auto& [what, action] : kinds) {
        for (const std::string side : {"server", "client"}) {
            const auto fault = [&, act = action](Actor hero, Step& step) {
                if (on_server(hero) == (side == "server")) act(hero, step);
            };
            const std::regex message(fmt::format(
                "tick [0-9]+, command key [0-9a-f]{{16}}: only the {} had the side effect {}", side,
                what));
            const auto fits = [&](const std::string& text) { return regex_match(text, message); };
            EXPECT_THAT(problems_in_play({.in_cast = fault}, lossy(1)),
                        ElementsAre(testing::Truly(fits)));
        }
    }
}

TEST(Completeness, AFaultIsFoundAlthoughItChangesTheState) {
    const auto fault = [](Actor hero, Step& step) {
        if (!on_server(hero) || step.tick().number % 50 != 0) return;
        ++hero.edit<Caster>().mana;
        step.note("effect", "regain\n");
    };
    EXPECT_THAT(problems_in_play({.in_walk = fault}),
                ElementsAre(ContainsRegex(R"(input key .* server .* "effect" "regain\\n"$)")));
}

TEST(Completeness, AWindowThatOnlyOneSideOpensIsReported) {
    for (const std::string side : {"server", "client"}) {
        const auto fault = [&](Actor hero, Step& step) {
            if (on_server(hero) != (side == "server")) return;
            const ScopedPredictionWindow window(step, {hero.get<Caster>().spell}, hero);
            step.note("cue", "smoke");
        };
        EXPECT_THAT(problems_in_play({.after_landing = fault}),
                    ElementsAre(HasSubstr("only the " + side + R"( had the side effect "cue")")));
    }
}

TEST(Completeness, WhatIsDoneUnderAServersKeyOrByARejectedCommandIsExempt) {
    const auto one_sided = [](Actor hero, Step& step) {
        if (on_server(hero) && hero.get<Caster>().stunned) step.note("log", "rejection");
        const ScopedPredictionWindow window(step, new_server_key, hero);
        step.note("loot", on_server(hero) ? "sword" : "glitter");
    };
    EXPECT_THAT(problems_in_play({.in_cast = one_sided}), IsEmpty());
}

TEST(Completeness, TooManySideEffectsAreReportedAsUncheckedAndLongNamesAreCut) {
    const auto flood = [](Actor hero, Step& step) {
        for (int i = 0; i < 200 && on_server(hero); ++i) step.note("spark", "");
    };
    EXPECT_THAT(problems_in_play({.in_cast = flood}),
                ElementsAre(HasSubstr("not all side effects are checked")));
    const auto wordy = [](Actor hero, Step& step) {
        if (on_server(hero)) step.note("tale", std::string(5000, 'a'));
    };
    EXPECT_THAT(problems_in_play({.in_cast = wordy}),
                ElementsAre(testing::EndsWith('"' + std::string(64, 'a') + '"')));
}

TEST(Completeness, NothingIsSentToAClientThatDoesNotCheck) {
    const auto is_told = [](bool checking) {
        const auto secret = [](Actor /*hero*/, Step& step) { step.note("xxxxxxxx", ""); };
        TestBed bed(casters({.in_walk = secret}));
        const Client& client = bed.join({.check_prediction = checking});
        const auto control = [&] { bed.player(client).control(bed.world().spawn("Hero")); };
        return cost_of(bed, client, control) > 60 * 8;
    };
    EXPECT_TRUE(is_told(true));
    EXPECT_FALSE(is_told(false));
}

}  // namespace
}  // namespace ft
