// Random rules and random play, against a model that shares no code with the library. The model
// keeps no current value and no schedule: it works everything out afresh.

#include <cmath>
#include <list>
#include <optional>

#include "abilities/bout.hpp"
#include "foretick/core/random.hpp"

namespace ft::test {
namespace {

/// Mistakes to plant in the model, to show that the comparison would notice each.
enum class Bug : std::uint8_t {
    none,
    no_last_period,
    oldest_override_wins,
    multipliers_compound,
    one_channel,
    compound_stacks_linearly,
    extend_refreshes,
    one_stack_for_all_sources,
    new_stack_executes,
    base_ignores_falling_max,
    snapshots_are_live,
    count,
};

const Lines attribute_names{"Power", "Max", "Health", "Speed"};
const Lines tag_names{"Red", "Green", "Blue"};

template <class T>
T pick(Random& random, const std::vector<T>& choices) {
    return choices[random.below(static_cast<std::uint32_t>(choices.size()))];
}

Modifier random_modifier(Random& random) {
    Modifier modifier{pick(random, attribute_names), static_cast<Op>(random.below(6))};
    const bool scales =
        modifier.op == Op::multiply || modifier.op == Op::divide || modifier.op == Op::compound;
    modifier.value = scales ? pick<double>(random, {0, 0.5, 0.75, 1.25, 1.5, 2})
                            : pick<double>(random, {-40, -7, -1, 3, 12, 90});
    modifier.channel = pick<int>(random, {0, 0, 0, 1, 9});
    if (!scales && modifier.attribute.text != "Power" && random.chance(0.3)) {
        modifier.value = from_attribute("Power", Party::target) * 0.5 + 2;
        modifier.value.pre = -4;
        modifier.value.snapshot = random.chance(0.5);
    }
    return modifier;
}

EffectRule random_effect(Random& random, const std::string& name) {
    EffectRule rule{.name = name};
    for (auto left = 1 + random.below(3); left > 0; --left)
        rule.modifiers.push_back(random_modifier(random));
    if (random.chance(0.15)) rule.removes = {pick(random, tag_names)};
    if (random.chance(0.2)) return rule;

    rule.duration = random.chance(0.2) ? Magnitude(forever) : one_tick * (1 + random.below(24));
    if (random.chance(0.4)) rule.period = one_tick * (1 + random.below(6));
    rule.execute_on_apply = random.chance(0.5);
    if (random.chance(0.5)) rule.grants = {pick(random, tag_names)};
    if (random.chance(0.3)) return rule;

    rule.stacking = {static_cast<Party>(random.below(2)), 1 + static_cast<int>(random.below(4)),
                     static_cast<Stacking::Timer>(random.below(3)), random.chance(0.5),
                     static_cast<Stacking::Expiry>(random.below(3))};
    return rule;
}

Rules random_rules(Random& random) {
    Rules rules{.tags = {"Red", "Green", "Blue"},
                .attributes = {{"Power", 10, -1000, 1000},
                               {"Max", 100, 1, 400},
                               {"Health", 80, 0, from_attribute("Max")},
                               {"Speed", 5, -100'000, 100'000}}};
    for (int i = 0; i < 7; ++i) rules.effects.push_back(random_effect(random, words("Effect", i)));
    return rules;
}

class Model {
public:
    Model(const Rules& rules, Bug bug) : rules_(rules), bug_(bug) {
        for (const AttributeRule& rule : rules.attributes) bases_[rule.name.text] = rule.base;
    }

    [[nodiscard]] double base(const std::string& name) const { return bases_.at(name); }

    [[nodiscard]] double current(const std::string& name) const {
        double value = base(name);
        for (int channel = 0; channel <= 9; ++channel) value = through(channel, name, value);
        return bounded(name, value);
    }

    [[nodiscard]] int stacks(const EffectRule& rule) const {
        int count = 0;
        for (const Active& it : active_) count += it.rule == &rule ? it.stacks : 0;
        return count;
    }

    [[nodiscard]] int tag_count(const std::string& tag) const {
        return static_cast<int>(
            std::ranges::count_if(active_, [&](const Active& it) { return grants(it, tag); }));
    }

    void tick() {
        for (Active& it : active_) {
            --it.left;
            if (!it.rule->period || --it.until_period > 0) continue;
            it.until_period = ticks(*it.rule->period);
            if (it.left > 0 || bug_ != Bug::no_last_period) execute(it);
        }
        for (auto it = active_.begin(); it != active_.end(); hold_bounds())
            it = it->left == 0 && expire(*it) ? active_.erase(it) : std::next(it);
    }

    void apply(const EffectRule& rule, int source) {
        const Active fresh{&rule, source, current("Power"), ticks(rule.duration.value_or(0)),
                           ticks(rule.period.value_or(0))};
        const auto stack = std::ranges::find_if(active_, [&](const Active& it) {
            return it.rule == &rule && rule.stacking &&
                   (rule.stacking->by == Party::target || it.source == source ||
                    bug_ == Bug::one_stack_for_all_sources);
        });
        const Active* spared = stack != active_.end() ? &*stack : nullptr;
        for (const Name& tag : rule.removes)
            active_.remove_if(
                [&](const Active& it) { return &it != spared && grants(it, tag.text); });

        if (spared != nullptr) restack(*stack, fresh);
        if (spared == nullptr && rule.duration) active_.push_back(fresh);
        hold_bounds();
        const bool is_new = spared == nullptr || bug_ == Bug::new_stack_executes;
        if (!rule.duration || (is_new && rule.period && rule.execute_on_apply)) execute(fresh);
    }

    void remove(const EffectRule& rule, int stacks) {
        for (Active& it : active_) it.stacks -= it.rule == &rule ? stacks : 0;
        active_.remove_if([](const Active& it) { return it.stacks <= 0; });
        hold_bounds();
    }

private:
    struct Active {
        const EffectRule* rule;
        int source;
        double power_then;
        double left;  // In ticks, like the next.
        double until_period;
        int stacks = 1;
    };

    static double ticks(const Magnitude& time) { return std::round(time.post * 50); }

    static bool grants(const Active& effect, const std::string& tag) {
        return !effect.rule->grants.empty() && effect.rule->grants[0].text == tag;
    }

    [[nodiscard]] double bounded(const std::string& name, double value) const {
        for (const AttributeRule& rule : rules_.attributes) {
            if (rule.name.text != name || !rule.min || !rule.max) continue;
            const double max =
                rule.max->attribute ? current(rule.max->attribute.text) : rule.max->post;
            value = std::clamp(value, rule.min->post, max);
        }
        return value;
    }

    void hold_bounds() {
        if (bug_ == Bug::base_ignores_falling_max) return;
        for (const std::string& name : attribute_names) bases_[name] = bounded(name, base(name));
    }

    [[nodiscard]] double magnitude(const Active& effect, const Modifier& modifier) const {
        const Magnitude& value = modifier.value;
        double m = value.post;
        if (value.attribute) {
            const bool live = !value.snapshot || bug_ == Bug::snapshots_are_live;
            m += value.coefficient * (value.pre + (live ? current("Power") : effect.power_then));
        }
        const int n = effect.stacks;
        if (modifier.op == Op::override) return m;
        if (modifier.op == Op::add || modifier.op == Op::add_final) return m * n;
        const bool linear = modifier.op != Op::compound || bug_ == Bug::compound_stacks_linearly;
        return linear ? 1 + (m - 1) * n : std::pow(m, n);
    }

    [[nodiscard]] double through(int channel, const std::string& name, double value) const {
        std::map<Op, std::vector<double>> terms;
        for (const Active& effect : active_) {
            for (const Modifier& it : effect.rule->modifiers) {
                const bool here = (bug_ == Bug::one_channel ? 0 : it.channel) == channel;
                if (here && !effect.rule->period && it.attribute.text == name)
                    terms[it.op].push_back(magnitude(effect, it));
            }
        }
        if (terms.empty()) return value;
        if (const std::vector<double>& all = terms[Op::override]; !all.empty())
            return bug_ == Bug::oldest_override_wins ? all.front() : all.back();

        double multiplier = 1;
        double divisor = 1;
        for (const double m : terms[Op::add]) value += m;
        for (const double m : terms[Op::multiply])
            multiplier = bug_ == Bug::multipliers_compound ? multiplier * m : multiplier + (m - 1);
        for (const double m : terms[Op::divide]) divisor += m - 1;
        value = value * multiplier / (divisor == 0 ? 1 : divisor);
        for (const double m : terms[Op::compound]) value *= m;
        for (const double m : terms[Op::add_final]) value += m;
        return value;
    }

    void execute(const Active& effect) {
        for (const Modifier& modifier : effect.rule->modifiers) {
            const double m = magnitude(effect, modifier);
            double value = base(modifier.attribute.text);
            if (modifier.op == Op::add || modifier.op == Op::add_final) value += m;
            if (modifier.op == Op::multiply || modifier.op == Op::compound) value *= m;
            if (modifier.op == Op::divide && m != 0) value /= m;
            if (modifier.op == Op::override) value = m;
            bases_[modifier.attribute.text] = bounded(modifier.attribute.text, value);
            hold_bounds();
        }
    }

    void restack(Active& stack, const Active& fresh) const {
        const Stacking policy = stack.rule->stacking.value_or(Stacking{});
        stack.stacks = std::min(stack.stacks + 1, policy.limit);
        stack.power_then = fresh.power_then;
        if (policy.restart_period) stack.until_period = fresh.until_period;
        if (policy.duration == Stacking::Timer::keep) return;
        const bool adds =
            policy.duration == Stacking::Timer::extend && bug_ != Bug::extend_refreshes;
        stack.left = fresh.left + (adds ? stack.left : 0);
    }

    /// Returns whether it is over.
    static bool expire(Active& effect) {
        const Stacking::Expiry expiry = effect.rule->stacking.value_or(Stacking{}).expiry;
        effect.left = ticks(effect.rule->duration.value_or(0));
        if (expiry == Stacking::Expiry::drop_one) return --effect.stacks == 0;
        return expiry == Stacking::Expiry::clear;
    }

    const Rules& rules_;
    Bug bug_;
    std::map<std::string, double> bases_;
    std::list<Active> active_;  // Oldest first.
};

std::string difference(const Rules& rules, const Model& model, AbilitySystem system) {
    std::string found;
    const auto compare = [&](const std::string& name, const char* what, double is, double due) {
        if (!(std::abs(is - due) <= 1e-7 * (1 + std::abs(due))))
            found += fmt::format("{} of {} is {}, not {}. ", what, name, is, due);
    };
    for (const std::string& name : attribute_names) {
        compare(name, "The base", system.base(name), model.base(name));
        compare(name, "The value", system.attribute(name), model.current(name));
    }
    for (const std::string& tag : tag_names)
        compare(tag, "The count", system.tag_count(tag), model.tag_count(tag));
    for (const EffectRule& rule : rules.effects)
        compare(rule.name.text, "The stack", system.stacks(rule.name.text), model.stacks(rule));
    return found;
}

/// Plays on the first actor, and returns the first difference.
std::string play(TestBed& bed, const std::vector<Actor>& actors, const Rules& rules, Model& model,
                 Random& random) {
    const AbilitySystem system = abilities(actors[0]);
    for (int move = 0; move < 120; ++move) {
        const EffectRule& rule = rules.effects[random.below(7)];
        if (random.chance(0.65)) {
            bed.run_ticks(1);
            model.tick();
        } else if (random.chance(0.8)) {
            const std::uint32_t source = random.below(2);
            system.apply(rule.name.text, {.instigator = actors[source]});
            model.apply(rule, static_cast<int>(source));
        } else {
            const int stacks = pick<int>(random, {1, max_stacks});
            system.remove({.name = rule.name.text}, stacks);
            model.remove(rule, stacks);
        }
        if (const std::string found = difference(rules, model, system); !found.empty())
            return fmt::format("After move {}: {}", move, found);
    }
    return {};
}

std::string first_difference(Bug bug) {
    for (std::uint64_t seed = 1; seed <= 150; ++seed) {
        Random random(seed);
        const Rules rules = random_rules(random);
        Game game({.name = "model", .tick_rate = 50});
        game.actor<Abilities>("Hero");
        describe_abilities(game).rules(rules);
        TestBed bed(game, over());
        Model model(rules, bug);
        std::string found =
            play(bed, {bed.world().spawn("Hero"), bed.world().spawn("Hero")}, rules, model, random);
        for (const Error& problem : bed.problems()) found += problem.message;
        if (!found.empty()) return fmt::format("Seed {}. {}", seed, found);
    }
    return {};
}

TEST(EffectModel, AgreesWithTheServerAfterEveryMove) { EXPECT_EQ(first_difference(Bug::none), ""); }

TEST(EffectModel, DisagreesWhenABugIsPlantedInIt) {
    for (int bug = 1; bug < static_cast<int>(Bug::count); ++bug)
        EXPECT_NE(first_difference(static_cast<Bug>(bug)), "") << "bug " << bug;
}

TEST(EffectModel, AgreesWithEveryClientOnceAllIsStill) {
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
        Random random(seed);
        const Rules rules = random_rules(random);
        Bout bout(rules, {}, over({.latency = 60ms, .loss = 0.1}, seed));
        bout.hero.edit<Abilities>().mode = ReplicationMode::full;
        Model model(rules, Bug::none);
        ASSERT_EQ(play(bout.bed, {bout.hero, bout.dummy}, rules, model, random), "") << seed;
        for (const EffectRule& rule : rules.effects) {
            if (!rule.period && rule.duration.value_or(0).post == forever) continue;
            bout.truth().remove({.name = rule.name.text});
            model.remove(rule, max_stacks);
        }
        EXPECT_EQ(bout.shown([&](AbilitySystem it) { return difference(rules, model, it); }), "")
            << seed;
    }
}

}  // namespace
}  // namespace ft::test
