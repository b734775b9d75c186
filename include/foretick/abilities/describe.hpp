#pragma once

#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "foretick/abilities/hooks.hpp"

namespace ft {

class Game;

/// The most that the members of an ability in C++ take on the wire.
inline constexpr std::size_t max_member_bytes = 256;

namespace detail::abilities {

struct Setup;

struct AbilityCode {
    struct Step {
        std::string name;
        StepName id;
        std::function<Next(void*, Run&)> run;
    };

    AbilityRule rule;
    TypeKey type = nullptr;
    std::shared_ptr<void> (*make)() = nullptr;
    Format members;
    std::vector<Step> steps;
    std::function<Verdict(AbilitySystem)> check;
    std::function<void(Run&)> pay;
    std::function<bool(AbilitySystem, const TargetData&)> check_target;
    std::function<void(void*, Run&, AbilityEnding)> on_end;
};

AbilityCode& add_code(Game& game, AbilityCode code);

}  // namespace detail::abilities

/// For a whole game.
struct AbilityOptions {
    /// Whether a client shows at once what its effects will do to actors that it does not predict.
    bool predict_on_others = true;
};

/// Describes a game's ability system. It stays valid as long as the game. Names are checked when
/// the server starts, and a client gets the server's rules and options when it joins.
class AbilitySetup {
public:
    explicit AbilitySetup(detail::abilities::Setup& setup) : setup_(&setup) {}

    /// May be called more than once.
    AbilitySetup& rules(Rules rules);
    AbilitySetup& options(const AbilityOptions& options);

    // Code that rules refer to by name.

    AbilitySetup& magnitude(const std::string& name,
                            std::function<double(const Calculation&)> function);
    AbilitySetup& execution(const std::string& name, std::function<void(Execution&)> function);
    /// For a `visible_to`. Only the server runs it, on every tick.
    AbilitySetup& audience(const std::string& name,
                           std::function<bool(Actor actor, Actor instigator, Player)> sees);

    // Part of the simulation: they run on both sides, and again in a resimulation.

    /// May replace a new base, before the bounds apply. It must change nothing else.
    AbilitySetup& before_change(std::string attribute,
                                std::function<double(const Calculation&, double base)> hook);
    /// These three run once the change is complete, and may change anything.
    AbilitySetup& after_change(std::string attribute,
                               std::function<void(const AttributeChange&)> hook);
    AbilitySetup& after_tag(std::string tag, std::function<void(const TagChange&)> hook);
    AbilitySetup& after_effect(std::function<void(const EffectChange&)> hook);

    // For showing the game: they run where it is shown, once, and never in a resimulation. Each
    // may be given several times, and all run.

    AbilitySetup& on_attribute(std::string attribute,
                               std::function<void(const AttributeChange&)> listener);
    AbilitySetup& on_tag(std::string tag, std::function<void(const TagChange&)> listener);
    /// A cue goes to the handlers of its tag or else of its nearest parent that has any. Those of
    /// the empty tag get the rest.
    AbilitySetup& on_cue(std::string tag, std::function<void(const Cue&)> handler);
    AbilitySetup& on_montage(std::function<void(const MontageChange&)> listener);
    /// Once for the start and once for the end, on the server and on the owning client. A predicted
    /// end that is undone is followed by a new start.
    AbilitySetup& on_ability(std::function<void(const AbilityChange&)> listener);

private:
    detail::abilities::Setup* setup_;
};

/// Describes the components `Abilities` and `Avatar`, if that has not been done.
AbilitySetup describe_abilities(Game& game);

/// What `ability` returns. It stays valid as long as the game.
template <class Ability>
class AbilityBuilder {
public:
    explicit AbilityBuilder(detail::abilities::AbilityCode& code) : code_(&code) {}

    /// A member that outlives waits, and is rolled back. Any other starts afresh in each step.
    template <class Member, class Owner, class Spec = Exact>
    AbilityBuilder& field(std::string name, Member Owner::* member, const Spec& spec = {}) {
        code_->members.parts.push_back(
            detail::field_format<Ability>(std::move(name), member, spec));
        return *this;
    }

    /// `Next (Run&)`. The ability starts with the first step that is described.
    template <class Function>
    AbilityBuilder& step(std::string name, Function function) {
        code_->steps.push_back({std::move(name), function, bound(function)});
        return *this;
    }

    /// A cost of its own, such as ammunition. `check` runs with the rule's checks, to activate and
    /// to commit, and `pay` when the cost is committed.
    AbilityBuilder& cost(std::function<Verdict(AbilitySystem)> check,
                         std::function<void(Run&)> pay = {}) {
        code_->check = std::move(check);
        code_->pay = std::move(pay);
        return *this;
    }

    /// A further test of a client's target data, such as line of sight through `Rewind`. It does
    /// not run for an activation that comes without any.
    AbilityBuilder& check_target(std::function<bool(AbilitySystem, const TargetData&)> valid) {
        code_->check_target = std::move(valid);
        return *this;
    }

    /// `void (Run&, AbilityEnding)`. It is part of the simulation, so a rejection needs none: that
    /// is rolled back.
    template <class Function>
    AbilityBuilder& on_end(Function function) {
        code_->on_end = bound(function);
        return *this;
    }

private:
    template <class Function>
    static auto bound(Function function) {
        return [function]([[maybe_unused]] void* self, Run& run, auto... more) {
            if constexpr (std::is_member_function_pointer_v<Function>) {
                return (static_cast<Ability*>(self)->*function)(run, more...);
            } else {
                return function(run, more...);
            }
        };
    }

    detail::abilities::AbilityCode* code_;
};

/// An ability in C++: a plain struct whose member functions are its steps. It pays nothing until it
/// commits. If the game's rules have an ability of this name, that takes the place of `rule`. With
/// `AbilityPolicy::server_only` here, clients may be built without it.
template <class Ability>
AbilityBuilder<Ability> ability(Game& game, std::string name, AbilityRule rule = {}) {
    rule.name = std::move(name);
    return AbilityBuilder<Ability>(detail::abilities::add_code(
        game, {.rule = std::move(rule),
               .type = detail::type_key<Ability>(),
               .make = []() -> std::shared_ptr<void> { return std::make_shared<Ability>(); },
               .members = {},
               .steps = {},
               .check = {},
               .pay = {},
               .check_target = {},
               .on_end = {}}));
}

}  // namespace ft
