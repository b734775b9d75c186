#include "foretick/foretick.hpp"
#include "limits/limits.hpp"

namespace ft::limits_test {
namespace {

using namespace std::chrono_literals;

std::string mistake_in(const Rules& rules) {
    const std::vector<Diagnostic> mistakes = check(rules);
    return mistakes.empty() ? "" : mistakes.front().message;
}

/// Of one too many, each on a line of its own, the last is the only mistake.
template <class Rule>
void expect_most(std::uint32_t most, std::vector<Rule> Rules::* list, const Rule& rule) {
    const auto file = std::make_shared<const std::string>("rules");
    Rules rules;
    for (std::uint32_t line = 1; line <= most + 1; ++line)
        (rules.*list).emplace_back(rule).name = {numbered("R", line), {file, line}};
    const std::vector<Diagnostic> mistakes = check(rules);
    ASSERT_EQ(mistakes.size(), 1U);
    EXPECT_EQ(mistakes[0].where.line, most + 1) << mistakes[0].message;
    EXPECT_THAT(mistakes[0].message, testing::StartsWith(numbered("the limit is ", most)));
}

TEST(RuleLimits, OfEachKind) {
    expect_most(60'000, &Rules::attributes, {});
    expect_most(60'000, &Rules::effects, {});
    expect_most(60'000, &Rules::abilities, {});
    expect_most(60'000, &Rules::montages, {.length = 1});
    at_most(60'000, "the limit is 60000 tags", [](int count) {
        Rules rules;
        repeat(count - 1, [&](int i) { rules.tags.emplace_back(numbered("Parent.T", i)); });
        return mistake_in(rules);
    });
    at_most(60'000, "the limit is 60000 redirects", [](int count) {
        Rules rules{.tags = {"New"}};
        repeat(count, [&](int i) { rules.redirects.push_back({numbered("Old", i), "New"}); });
        return mistake_in(rules);
    });
}

TEST(RuleLimits, OfCurves) { expect_most(1'000'000, &Rules::curves, {.points = {{0, 0}}}); }

TEST(RuleLimits, OfNames) {
    at_most(255, "is over 255 bytes", [](std::size_t size) {
        return mistake_in({.attributes = {{std::string(size, 'x')}}});
    });
    at_most(16, "more than 16 parts", [](int parts) {
        std::string tag = "a";
        repeat(parts - 1, [&](int) { tag += ".a"; });
        return mistake_in({.tags = {Name(tag)}});
    });
    at_most(128 - 6, "the limit is 128 audiences", [](int count) {
        Rules rules;
        repeat(count, [&](int i) { rules.tags.emplace_back(numbered("T", i), numbered("A", i)); });
        return mistake_in(rules);
    });
    at_most(65'535, "too many abilities and shared cooldowns", [](int names) {
        Rules rules;
        repeat(names, [&](int i) {
            if (i % 256 == 0) return rules.abilities.push_back({numbered("A", i)});
            rules.abilities.back().shared_cooldowns.push_back({numbered("C", i), 1});
        });
        return mistake_in(rules);
    });
}

TEST(RuleLimits, WithinOneRule) {
    const auto effect = [](const EffectRule& rule) {
        return mistake_in({.tags = {"T"}, .attributes = {{"A"}}, .effects = {rule}});
    };
    const auto ability = [](const AbilityRule& rule) { return mistake_in({.abilities = {rule}}); };
    const auto montage = [](const MontageRule& rule) { return mistake_in({.montages = {rule}}); };
    at_most(255, "the limit is 255",
            [&](std::size_t count) { return effect({.name = "E", .tags = Names(count, "T")}); });
    at_most(255, "the limit is 255", [&](std::size_t count) {
        return ability({.name = "A", .steps = std::vector(count, StepRule{.amount = 1})});
    });
    at_most(255, "the limit is 255", [&](std::size_t count) {
        return montage({"M", 1, {}, std::vector(count, MontageRule::Marker{"Hit"})});
    });
    at_most(16, "nested more than 16 deep", [&](int levels) {
        TagQuery query;
        repeat(levels - 1, [&](int) { query = {.all_of = {query}}; });
        return effect({.name = "E", .needs = query});
    });
    between(0, 9, "channel must be", [&](int channel) {
        return effect({.name = "E", .duration = 1, .modifiers = {{"A", Op::add, 1, channel}}});
    });
    between(1, 1'000'000, "stacking limit must be", [&](int limit) {
        return effect({.name = "E", .duration = 1, .stacking = Stacking{.limit = limit}});
    });
    between(1, 10'000, "charges must be",
            [&](int count) { return ability({.name = "A", .cooldown = 1, .charges = count}); });
    between(1, 600, "patience must be",
            [&](double seconds) { return ability({.name = "A", .patience = seconds}); });
    between(1, 86'400, "at most a day", [&](double seconds) { return montage({"M", seconds}); });
}

TEST(RuleLimits, AClientTakesAListOfAnyLengthThatItsServerDoes) {
    Game game({.name = "limits"});
    describe_abilities(game).rules({.tags = std::vector<TagRule>(70'000, "A")});
    TestBed bed(game);
    EXPECT_TRUE(bed.join().playing());
}

struct Note {
    std::string text;
};
void describe(Struct<Note>& note) { note.field("text", &Note::text, MaxBytes{999}); }

/// An ability whose one step each test writes.
struct Act {
    Next step(Run& run) { return (*run.step().world().context<Plan>())(*this, run); }
    using Plan = std::function<Next(Act&, Run&)>;
    std::string text;
};

/// The first problem, if any, after `play`.
std::string problem_in(const std::function<void(AbilitySystem)>& play, const Act::Plan& plan = {},
                       const Rules& more = {}) {
    Game game({.name = "limits"});
    describe_abilities(game).rules(more).rules({.tags = {"T"},
                                                .attributes = {{"A"}},
                                                .effects = {{"E", forever}},
                                                .montages = {{"M", 1}}});
    game.context<Act::Plan>("plan").value() = plan;
    ability<Act>(game, "Act").field("text", &Act::text, MaxBytes{999}).step("step", &Act::step);
    game.actor<Abilities>("Hero");
    TestBed bed(game);
    const AbilitySystem system = abilities(bed.world().spawn("Hero"));
    system.grant("Act");
    play(system);
    return bed.problems().empty() ? "" : bed.problems().front().message;
}

std::string problem_in_step(const Act::Plan& plan) {
    return problem_in([](AbilitySystem system) { system.activate("Act"); }, plan);
}

/// A text that takes this many bytes with its length, from 34 to 257.
std::string text_of(std::size_t bytes) { return std::string(bytes - 2, 'x'); }

TEST(AbilityLimits, OfAStep) {
    at_most(256, "its members take more than 256 bytes", [](std::size_t bytes) {
        return problem_in_step([&](Act& act, ft::Run& run) {
            act.text = text_of(bytes);
            return run.wait(1s);
        });
    });
    at_most(6, "waits for at most 6 things", [](int count) {
        return problem_in_step([&](Act& /*act*/, ft::Run& run) {
            Next waits = run.wait(1s);
            repeat(count - 1, [&](int) { waits = waits || run.wait_press(); });
            return waits;
        });
    });
    between(0, 1000, "clamped", [](double rate) {
        double played = 0;
        problem_in_step([&](Act& /*act*/, ft::Run& run) {
            run.play_montage("M", {.rate = rate});
            played = run.self().montage().value_or(Montage{}).rate;
            return run.end();
        });
        return unless(played == rate, "clamped");
    });
}

TEST(AbilityLimits, OfWhatACallerGives) {
    const auto apply = [](const ApplyOptions& options) {
        return problem_in([&](AbilitySystem system) { system.apply("E", options); });
    };
    const auto aim = [](const TargetData& target) {
        return problem_in([&](AbilitySystem system) { system.activate("Act", target); },
                          [](Act& /*act*/, ft::Run& run) { return run.end(); });
    };
    at_most(128, "the limit is 128",
            [&](std::size_t bytes) { return apply({.data = UserData::of(Note{text_of(bytes)})}); });
    at_most(255, "at most 255 values and modifiers", [&](std::size_t count) {
        return apply({.modifiers = std::vector(count, Modifier{"A", Op::add, 1})});
    });
    between(1, 1'000'000, "its stacks must be",
            [&](int count) { return apply({.stacks = count}); });
    // Beside 14 such places, which take 66 bits for each number, a struct has room for 31 bytes.
    at_most(31, "381 bytes; the limit is 380", [&](std::size_t bytes) {
        return aim({.places = std::vector(14, glm::dvec3(0.1)),
                    .data = {.bytes = std::vector<std::uint8_t>(bytes - 1)}});
    });
    at_most(1'000'000'000'000, "is past 1e12", [&](double x) { return aim(at({x, 0, 0})); });
    at_most(1'000'000, "clamped", [](int count) {
        int held = 0;
        problem_in([&](AbilitySystem system) {
            system.add_tag("T", count);
            held = system.tag_count("T");
        });
        return unless(held == count, "clamped");
    });
}

TEST(AbilityLimits, OfChangesThatCauseEachOther) {
    // The call that begins it all counts as one.
    at_most(64 - 1, "stopped at a depth of 64", [](int depth) {
        Rules rules;
        repeat(depth, [&](int i) {
            rules.effects.push_back({numbered("E", i)});
            if (i + 1 < depth) rules.effects.back().on_apply = {numbered("E", i + 1)};
        });
        return problem_in([](AbilitySystem system) { system.apply("E0"); }, {}, rules);
    });
    at_most(50'000 - 1, "or after 50000 changes", [](int changes) {
        // The first effect brings others, and each of those up to 250 more.
        Rules rules{.effects = {{"Root"}, {"Leaf"}}};
        for (int left = changes - 1; left > 0; left -= 251) {
            const Name name = numbered("Branch", left);
            rules.effects[0].on_apply.push_back(name);
            rules.effects.push_back(
                {.name = name, .on_apply = Names(std::min(left - 1, 250), "Leaf")});
        }
        return problem_in([](AbilitySystem system) { system.apply("Root"); }, {}, rules);
    });
    at_most(63, "keep switching or changing each other", [](int links) {
        // Each effect switches on the one that was applied before it, so each takes a pass.
        Rules rules{.tags = {"T0"}};
        repeat(links, [&](int i) {
            rules.tags.emplace_back(numbered("T", i + 1));
            rules.effects.push_back({.name = numbered("E", i),
                                     .duration = forever,
                                     .grants = {numbered("T", i + 1)},
                                     .active_while = {.all = {numbered("T", i)}}});
        });
        const auto play = [&](AbilitySystem system) {
            repeat(links, [&](int i) { system.apply(numbered("E", links - 1 - i)); });
            system.add_tag("T0");
        };
        return problem_in(play, {}, rules);
    });
}

}  // namespace
}  // namespace ft::limits_test
