#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "foretick/abilities/describe.hpp"
#include "foretick/session/test_bed.hpp"

namespace ft::test {

using namespace std::chrono_literals;

inline TestBedOptions over(Faults faults = {.latency = 100ms}, std::uint64_t seed = 1) {
    return {.seed = seed, .link = faults, .encrypted = false};
}

/// A server with a hero and a dummy, the hero's owner, and an observer, at 50 Hz and 200 ms.
class Duel {
public:
    using Describe = std::function<void(Game&)>;

    explicit Duel(Rules rules, const Describe& more = {}, const TestBedOptions& options = over(),
                  const ClientOptions& owners = {.check_prediction = true})
        : bed(game(std::move(rules), more), options),
          owner(bed.join(owners)),
          observer(bed.join()),
          hero(bed.world().spawn("Hero")),
          dummy(bed.world().spawn("Dummy")) {
        bed.player(owner).control(hero);
        for (const std::string& name : ability_names_) abilities(hero).grant(name);
        bed.run(2s);
        corrections_before_ = owner.stats().corrections;
    }

    /// The hero on the server, and as its owner predicts it.
    [[nodiscard]] AbilitySystem truth() const { return abilities(hero); }
    [[nodiscard]] AbilitySystem mine() const { return abilities(owner.world().find(hero.id())); }

    /// As a client's view shows it.
    static AbilitySystem seen(const Client& by, const Actor& actor) {
        return abilities(by.view().find(actor.id()));
    }

    /// Since the start, or since `settle`.
    [[nodiscard]] std::uint64_t corrections() const {
        return owner.stats().corrections - corrections_before_;
    }

    /// Lets everybody catch up with the server.
    void settle() {
        bed.run(1s);
        corrections_before_ = owner.stats().corrections;
    }

    /// Until the owner has predicted this many more ticks.
    void predict(std::int64_t ticks = 1) {
        const Tick until = owner.world().tick() + ticks;
        ASSERT_TRUE(bed.run_until([&] { return owner.world().tick() >= until; }));
    }

    [[nodiscard]] std::vector<std::string> problems() const {
        std::vector<std::string> messages;
        messages.reserve(bed.problems().size());
        for (const Error& problem : bed.problems()) messages.push_back(problem.message);
        return messages;
    }

    /// What the listeners of each world have heard, such as "start Dash" and "burst Cue.Fire".
    std::map<const World*, std::vector<std::string>> heard;

private:
    Game game(Rules rules, const Describe& more) {
        Game game({.name = "duel", .tick_rate = 50});
        for (const AbilityRule& rule : rules.abilities) ability_names_.push_back(rule.name.text);
        game.actor<Abilities>("Hero");
        game.actor<Abilities>("Dummy");
        describe_abilities(game)
            .rules(std::move(rules))
            .on_cue("",
                    [this](const Cue& cue) {
                        constexpr std::array kinds{"burst ", "began ", "pulse ", "on ", "off "};
                        note(cue.actor, kinds.at(static_cast<std::size_t>(cue.kind)), cue.tag);
                    })
            .on_ability([this](const AbilityChange& change) {
                constexpr std::array endings{"ended ", "cancelled ", "timed out ", "rejected "};
                note(
                    change.actor,
                    change.ending ? endings.at(static_cast<std::size_t>(*change.ending)) : "start ",
                    change.ability);
            });
        if (more) more(game);
        return game;
    }

    void note(const Actor& actor, const std::string& what, std::string_view name) {
        heard[&actor.world()].push_back(what + std::string(name));
    }

    std::vector<std::string> ability_names_;
    std::uint64_t corrections_before_ = 0;

public:
    TestBed bed;
    Client& owner;
    Client& observer;
    Actor hero;
    Actor dummy;
};

}  // namespace ft::test
