#pragma once

#include "abilities/bout.hpp"

namespace ft::test {

/// What the steps of `Scripted` do. One that is not given ends the ability.
struct Plan {
    std::function<Next(Run&)> first;
    std::function<Next(Run&)> second;
    std::function<void(Run&, AbilityEnding)> last;
    /// Where the server notes the later steps, as "second@3" on the third tick after the start.
    Lines* steps = nullptr;
};

/// An ability in C++ whose steps each test writes for itself.
struct Scripted {
    static Next first(Run& run) { return plan_of(run).first(run); }
    static Next second(Run& run) { return note(run, "second", plan_of(run).second); }
    static Next third(Run& run) { return note(run, "third", {}); }
    static Next undescribed(Run& run) { return run.end(); }
    static void last(Run& run, AbilityEnding ending) {
        if (plan_of(run).last) plan_of(run).last(run, ending);
    }

    static const Plan& plan_of(Run& run) { return *run.step().world().context<Plan>(); }

    static Next note(Run& run, const char* step, const std::function<Next(Run&)>& then) {
        run.on_server([&] {
            const auto ticks = run.elapsed() / one_tick + (run.step().tick() - run.tick());
            if (Lines* steps = plan_of(run).steps)
                steps->push_back(fmt::format("{}@{}", step, ticks));
        });
        return then ? then(run) : run.end();
    }
};

inline constexpr auto second = &Scripted::second;
inline constexpr auto third = &Scripted::third;

/// Describes it as the code of the ability "Act".
inline AbilityBuilder<Scripted> script(Game& game, const Plan& plan) {
    game.context<Plan>("plan").value() = plan;
    return ability<Scripted>(game, "Act")
        .step("first", &Scripted::first)
        .step("second", second)
        .step("third", third)
        .on_end(&Scripted::last);
}

inline Duel::Describe following(Plan plan) {
    return [plan = std::move(plan)](Game& game) { script(game, plan); };
}

}  // namespace ft::test
