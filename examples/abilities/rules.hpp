#pragma once

// What the five abilities share. A rule file could say the same.

#include <chrono>

#include <foretick/foretick.hpp>

namespace spells {

using namespace std::chrono_literals;

/// From a character's feet to where it shoots from.
inline constexpr glm::dvec3 chest{0, 0, 1.2};

inline ft::Rules rules() {
    using ft::Op;
    return {
        .tags = {"Ability.Attack",
                 "State.Stunned",
                 "Cue.Hit",
                 "Cue.Beam",
                 "Cue.Frost",
                 "Cue.Meteor.Shadow",
                 "Cue.Meteor.Impact",
                 {"Cue.Reticle", "owner"}},
        .curves = {{.name = "Arrow.Damage", .points = {{0, 10}, {1, 50}}},
                   {.name = "Blow.Damage", .points = {{1, 5}, {2, 10}, {3, 25}}}},
        .attributes = {{.name = "Health", .base = 200, .min = 0},
                       {.name = "Mana", .base = 100, .min = 0},
                       {.name = "Damage", .meta = true, .drains = {"Health"}},
                       {.name = "Speed", .base = 1, .drives = ft::MoverSpeed::scale}},
        .effects = {{.name = "Pierce",
                     .modifiers = {{"Damage", Op::add, ft::from_curve("Arrow.Damage")}},
                     .cues = {"Cue.Hit"},
                     .predicted = false},  // Only the server lets an arrow hurt.
                    {.name = "Blow",
                     .modifiers = {{"Damage", Op::add, ft::from_curve("Blow.Damage")}},
                     .cues = {"Cue.Hit"}},
                    {.name = "Scorch", .modifiers = {{"Damage", Op::add, 4}}},
                    {.name = "Chill",
                     .duration = 1s,
                     .modifiers = {{"Speed", Op::multiply, 0.5}},
                     .stacking = ft::Stacking{.limit = 1}},
                    {.name = "Crush", .modifiers = {{"Damage", Op::add, 60}}, .on_apply = {"Stun"}},
                    {.name = "Stun", .duration = 1s, .grants = {"State.Stunned"}}},
        .montages = {
            {.name = "Draw", .length = 2},
            {.name = "Combo",
             .length = 3,
             .sections = {{.name = "Jab", .start = 0, .last = true},
                          {.name = "Cross", .start = 1, .last = true},
                          {.name = "Uppercut", .start = 2}},
             .markers = {{"Hit", 0.2}, {"Link", 0.6}, {"Hit", 1.2}, {"Link", 1.6}, {"Hit", 2.4}}}}};
}

/// Attacks take turns, and a stun stops them.
inline ft::AbilityRule attack(ft::AbilityRule rule) {
    rule.tags = rule.blocks = {"Ability.Attack"};
    rule.cancelled_by = {"State.Stunned"};
    return rule;
}

}  // namespace spells
