#include "kit.hpp"

#include "../numbered.hpp"
#include "foretick/session/game.hpp"

namespace {

using namespace std::chrono_literals;
using Does = ft::StepRule::Kind;

constexpr int hero_attributes = 20;
constexpr int hero_effects = 10;
constexpr int hero_abilities = 3;

ft::Rules kit_rules() {
    const auto pace = [](const char* name, ft::Magnitude time, double factor) {
        return ft::EffectRule{.name = name,
                              .duration = std::move(time),
                              .modifiers = {{"Pace", ft::Op::compound, factor}}};
    };
    return {.attributes = {{.name = "Pace",
                            .base = 1,
                            .only_strongest = true,
                            .drives = ft::MoverSpeed::scale}},
            .effects = {pace("Haste", ft::forever, 1.5), pace("Recoil", 200ms, 0.8),
                        pace("Winded", 1s, 0.6)},
            .abilities = {{.name = "Sprint",
                           .steps = {{.kind = Does::apply, .name = "Haste", .lasting = true},
                                     {Does::wait_release}}},
                          {.name = "Dash",
                           .cooldown = 1s,
                           .steps = {{.kind = Does::dash, .amount = 20, .length = 150ms},
                                     {.kind = Does::wait, .amount = 150ms},
                                     {Does::apply, "Winded"}}}}};
}

/// Each effect modifies two attributes, and the first has a period. Each ability applies an instant
/// effect ten times a second.
ft::Rules hero_rules() {
    ft::Rules rules{.effects = {{.name = "Pulse", .modifiers = {{"Stat2", ft::Op::add, 0.25}}}}};
    for (int i = 0; i < hero_attributes; ++i)
        rules.attributes.push_back({.name = numbered("Stat", i), .base = 100, .min = 0});
    for (int i = 0; i < hero_effects; ++i) {
        rules.effects.push_back({.name = numbered("Buff", i),
                                 .duration = 1h,
                                 .modifiers = {{numbered("Stat", 2 * i), ft::Op::add, 1.5},
                                               {numbered("Stat", 2 * i + 1), ft::Op::add, 0.1}}});
        if (i == 0) rules.effects.back().period = 100ms;
    }
    for (int i = 0; i < hero_abilities; ++i) {
        rules.abilities.push_back({.name = numbered("Channel", i),
                                   .steps = {{.kind = Does::wait, .amount = 100ms},
                                             {Does::apply, "Pulse"},
                                             {.kind = Does::repeat, .amount = ft::forever}}});
    }
    return rules;
}

struct Blast {
    static ft::Next fire(ft::Run& run) {
        if (!run.commit()) return run.cancel();
        run.on_server([&] { ++run.avatar().edit<Blasts>().fired; });
        return run.end();
    }
};

}  // namespace

void describe_kit(ft::Game& game) {
    game.component<Blasts>("Blasts");
    ft::describe_abilities(game).rules(kit_rules()).rules(hero_rules());
    ft::ability<Blast>(game, "Blast", {.cooldown = 500ms}).step("fire", &Blast::fire);
}

void hand_out_kit(ft::Actor player) {
    for (const char* ability : {"Sprint", "Dash", "Blast"}) ft::abilities(player).grant(ability);
}

void make_hero(ft::Actor player) {
    const ft::AbilitySystem hero = ft::abilities(player);
    for (int i = 0; i < hero_effects; ++i) hero.apply(numbered("Buff", i));
    for (int i = 0; i < hero_abilities; ++i) {
        hero.grant(numbered("Channel", i));
        hero.activate(numbered("Channel", i));
    }
}
