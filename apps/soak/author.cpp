#include "author.hpp"

namespace soak {
namespace {

using namespace ft;
using Kind = StepRule::Kind;

Rules fixed_rules() {
    return {.tags = {"Stunned", "Hurt", "Echo", "Flash", "Curse", {"Whisper", "owner"}},
            .attributes = {{.name = "Power", .base = 50, .min = 0, .max = 100},
                           {.name = "Pace", .base = 1, .drives = MoverSpeed::scale},
                           {.name = "Coins", .base = funds}},
            .effects = {{.name = "Stun", .duration = 200ms, .grants = {"Stunned"}},
                        {.name = "Cut", .modifiers = {{"Power", Op::add, -3}}, .cues = {"Hurt"}},
                        {.name = "Curse", .duration = 1s, .period = 300ms, .cues = {"Curse"}}},
            .abilities = {{.name = "Pay", .cost = {{"Coins", 1}}, .blocked_by = {"Stunned"}}},
            .montages = {{.name = "Wave", .length = 1}}};
}

class Author {
public:
    Author(Dice dice, bool predicted) : dice_(dice), predicted_(predicted) {}

    Rules write() {
        Rules rules = fixed_rules();
        for (std::uint32_t n = 0; n < kinds; ++n) {
            for (const char* stem : {"Tag.", "Cast.", "Step.", "Glow.", "News."})
                rules.tags.emplace_back(Name(numbered(stem, n)));
            rules.attributes.push_back({.name = numbered("Purse", n), .base = funds});
            rules.effects.push_back(effect(n));
            rules.abilities.push_back(ability(n));
        }
        rules.abilities.push_back({.name = "Echo",
                                   .triggers = {{any("Tag."), Trigger::On::tag_added}},
                                   .steps = {{Kind::cue, "Echo"}, {Kind::spawn, "Spark"}}});
        return rules;
    }

private:
    Name any(const char* stem) { return numbered(stem, dice_.below(kinds)); }
    Names maybe(const char* stem, double chance) {
        return dice_.chance(chance) ? Names{any(stem)} : Names{};
    }
    Magnitude time() { return 0.02 * (1 + dice_.below(30)); }

    EffectRule effect(std::uint32_t n) {
        EffectRule rule{.name = numbered("Effect", n),
                        .modifiers = {{"Power", Op::add, dice_.between(-10, 10)}},
                        .cues = {numbered("Glow.", n)},
                        .predicted = predicted_ || dice_.chance(0.85)};
        if (dice_.chance(0.15)) rule.chance = 0.5;
        if (dice_.chance(0.25)) return rule;
        rule.duration = time();
        rule.grants = maybe("Tag.", 0.6);
        if (dice_.chance(0.4)) rule.period = time();
        if (!rule.period && dice_.chance(0.4)) rule.modifiers.push_back({"Pace", Op::add, 0.3});
        if (dice_.chance(0.4)) rule.stacking = Stacking{.limit = 3};
        if (n + 1 < kinds && dice_.chance(0.2)) rule.on_expire = {numbered("Effect", n + 1)};
        if (dice_.chance(0.3)) rule.on_remove = {"Cut"};
        return rule;
    }

    StepRule step(std::uint32_t n) {
        switch (dice_.below(12)) {
            case 0:
                return {.kind = Kind::apply, .name = any("Effect"), .lasting = dice_.chance(0.4)};
            case 1: return {.kind = Kind::apply, .name = any("Effect"), .to_target = true};
            case 2: return {Kind::remove, any("Effect")};
            case 3: return {.kind = Kind::cue, .name = any("Step."), .lasting = dice_.chance(0.5)};
            case 4: return {Kind::montage, "Wave"};
            case 5: return {.kind = Kind::wait_release, .length = time()};
            case 6: return {.kind = Kind::wait_tag, .name = any("Tag."), .length = time()};
            case 7:
                return {predicted_ || dice_.chance(0.5) ? Kind::wait_client : Kind::wait_server};
            case 8: return {.kind = Kind::dash, .amount = 8, .length = time()};
            case 9:
                if (n + 1 < kinds) return {Kind::activate, numbered("Ability", n + 1)};
                [[fallthrough]];
            default: return {.kind = Kind::wait, .amount = time()};
        }
    }

    AbilityRule ability(std::uint32_t n) {
        AbilityRule rule{.name = numbered("Ability", n),
                         .predicted = predicted_ || dice_.chance(0.9),
                         .instancing = static_cast<Instancing>(dice_.below(3)),
                         .cost = {{numbered("Purse", n), 1}},
                         .tags = {any("Tag.")},
                         .blocked_by = maybe("Tag.", 0.3),
                         .cancelled_by = maybe("Tag.", 0.2),
                         .cancels = maybe("Tag.", 0.2),
                         .owns = maybe("Tag.", 0.3),
                         .patience = 2,
                         .steps = {{Kind::cue, numbered("Cast.", n)}}};
        rule.blocked_by.emplace_back("Stunned");
        if (!predicted_ && dice_.chance(0.25))
            rule.policy =
                dice_.one_of({AbilityPolicy::server_only, AbilityPolicy::server_initiated});
        if (dice_.chance(0.6)) rule.cooldown = time();
        if (dice_.chance(0.2)) rule.triggers = {{any("News.")}};
        for (std::uint32_t left = dice_.below(6); left > 0; --left) rule.steps.push_back(step(n));
        return rule;
    }

    Dice dice_;
    bool predicted_;
};

}  // namespace

ft::Rules write_rules(Dice dice, bool predicted) { return Author(dice, predicted).write(); }

}  // namespace soak
