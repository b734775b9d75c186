#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <set>

#include "data/loader.hpp"
#include "data/loading.hpp"
#include "foretick/abilities/describe.hpp"
#include "foretick/data/scenario.hpp"
#include "foretick/session/game.hpp"

namespace ft::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::HasSubstr;

const fs::path project = FORETICK_SOURCE_DIR;

std::vector<fs::path> scenarios_in(const fs::path& folder) {
    std::vector<fs::path> files;
    for (const fs::path& file : fs::directory_iterator(folder)) {
        if (file.extension() == ".toml") files.push_back(file);
    }
    std::ranges::sort(files);
    return files;
}

std::string complaints_of(const ScenarioResult& result) {
    std::string text;
    for (const Diagnostic& each : result.errors) text += each.text() + '\n';
    for (const Diagnostic& each : result.warnings) text += each.text() + '\n';
    for (const Diagnostic& each : result.failures) text += each.text() + '\n';
    return text;
}

struct Quiver {
    int arrows = 2;
};

struct Shoot {
    Next loose(Run& run) const {
        if (!run.commit()) return run.cancel();
        const Payload payload = run.payload();
        run.cue("Cue.Twang", {.magnitude = payload.instigator ? payload.magnitude : 0});
        return run.end();
    }
};

/// What code.toml names.
void describe_archery(Game& game) {
    game.component<Quiver>("Quiver").field("arrows", &Quiver::arrows);
    game.actor<Abilities, Quiver>("Archer");
    ability<Shoot>(game, "Shoot", {.cost = {{"Mana", 10}}})
        .step("loose", &Shoot::loose)
        .cost(
            [](AbilitySystem self) {
                return self.actor().get<Quiver>().arrows > 0 ? Verdict::accepted : refusal::cost;
            },
            [](Run& run) { --run.self().actor().edit<Quiver>().arrows; });
    describe_abilities(game)
        .magnitude("Double", [](const Calculation& in) { return 2 * in.target("Mana"); })
        .execution("Drain", [](Execution& out) { out.modify("Mana", Op::multiply, 0.5); })
        .audience("Landlord",
                  [](Actor actor, Actor, Player viewer) { return actor.owner() == viewer.id(); })
        .on_cue("Cue", [](const Cue&) {});
}

void expect_to_pass(const fs::path& file, ScenarioOptions options) {
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        options.seed = seed;
        options.check_prediction = seed == 4;
        const ScenarioResult result = run_scenario(file, options);
        ASSERT_EQ(complaints_of(result), "") << "with the seed " << seed;
        EXPECT_GT(result.expectations, 0);
    }
}

class OwnScenario : public testing::TestWithParam<fs::path> {};

TEST_P(OwnScenario, Passes) {
    expect_to_pass(GetParam(),
                   {.describe = GetParam().stem() == "code" ? describe_archery : nullptr});
}

INSTANTIATE_TEST_SUITE_P(, OwnScenario,
                         testing::ValuesIn(scenarios_in(project / "tests/scenarios")),
                         [](const auto& each) { return each.param.stem().string(); });

TEST(Scenarios, ThoseOfAnOutsideFolderPass) {
    const char* folder = std::getenv("FORETICK_SCENARIOS");
    if (folder == nullptr) GTEST_SKIP() << "FORETICK_SCENARIOS does not name a folder of scenarios";
    ASSERT_THAT(scenarios_in(folder), testing::Not(testing::IsEmpty()));
    for (const fs::path& file : scenarios_in(folder)) expect_to_pass(file, {});
}

detail::data::Vocabulary own_vocabulary() {
    detail::data::Vocabulary vocabulary;
    for (const fs::path& file : scenarios_in(project / "tests/scenarios")) {
        detail::data::Loader loader;
        loader.vocabulary = &vocabulary;
        loader.load(file, {});
    }
    return vocabulary;
}

TEST(Scenarios, UseEveryKeyAndWordThatTheReaderKnows) {
    const detail::data::Vocabulary vocabulary = own_vocabulary();
    EXPECT_TRUE(vocabulary.contains("stacking: clear_on_overflow"));
    for (const auto& [word, is_used] : vocabulary) EXPECT_TRUE(is_used) << word;
}

TEST(Scenarios, TheManualHasEveryKeyAndWordThatTheReaderKnows) {
    std::string manual;
    for (const char* page : {"docs/rule-files.md", "docs/scenarios.md"}) {
        std::ifstream in(project / page);
        manual.append(std::istreambuf_iterator<char>(in), {});
    }
    for (const auto& [entry, is_used] : own_vocabulary()) {
        const std::string word = entry.substr(entry.find(": ") + 2);
        EXPECT_TRUE(manual.find('`' + word + '`') != std::string::npos) << entry;
    }
}

/// The hero is stunned just before its first cast, and casts again later.
constexpr std::string_view duel = R"(
tags = ["Stunned"]
do = [
  { at = "980ms", actor = "hero", apply = "Stun" },
  { at = "1s", every = "2s", actor = "hero", activate = "Cast" },
]
scenario = { tick_rate = 50, length = "4s", link = { rtt = "200ms" } }
actors = { hero = { player = true, abilities = ["Cast"] } }
attributes = { Mana = 100 }
effects = { Stun = { duration = "1s", grants = ["Stunned"] } }
abilities = { Cast = { cost = { Mana = 20 }, blocked_by = ["Stunned"] } }
)";

ScenarioResult run_duel(std::string_view first_line, const ScenarioOptions& options = {}) {
    const Scratch scratch;
    return run_scenario(scratch.write("duel.toml", fmt::format("{}{}", first_line, duel)), options);
}

std::vector<TimelineEntry> timeline_of_duel(ScenarioOptions options) {
    std::vector<TimelineEntry> entries;
    options.timeline = [&](const TimelineEntry& entry) { entries.push_back(entry); };
    EXPECT_EQ(complaints_of(run_duel("", options)), "");
    return entries;
}

Duration time_of_rejection(const ScenarioOptions& options) {
    const std::vector<TimelineEntry> entries = timeline_of_duel(options);
    const auto found = std::ranges::find(entries, "rejected", &TimelineEntry::kind);
    return found != entries.end() ? found->at : Duration{};
}

TEST(Scenarios, AFailureHasItsLineItsFirstMomentAndTheValueFound) {
    const ScenarioResult result = run_duel(R"(expect = [
        { at = "0s", actor = "hero", attribute = "Mana", is = 100.0009 },
        { at = "0s", actor = "hero", attribute = "Mana", is = 100.002 },
        { at = "2s", until = "3s", view = "hero", actor = "hero", base = "Mana", between = [90, 100] },
        { at = "1s", actor = "hero", tag = "Stunned", is = false },
        { at = "0s", until = "4s", view = "hero", actor = "hero", rejections = "Cast", is = 1 }])");
    EXPECT_FALSE(result.passed());
    EXPECT_EQ(result.expectations, 5);
    EXPECT_EQ(
        lines_of({result.failures.begin(), result.failures.end()}),
        "3: at 0s on the server, attribute 'Mana' of hero: expected 100.002, but found 100\n"
        "4: at 3s on the client of hero, base 'Mana' of hero: expected 90 to 100, but found 80\n"
        "5: at 1s on the server, tag 'Stunned' of hero: expected false, but found true\n"
        "6: at 0s on the client of hero, rejections 'Cast' of hero: expected 1, but found 0\n");
    EXPECT_EQ(result.failures.at(1).at, 3s);
    EXPECT_EQ(result.failures.at(1).found, 80);
}

TEST(Scenarios, AClientThatHasLostItsConnectionMeetsNoExpectation) {
    const ScenarioResult result = run_duel(
        R"(expect = [{ at = "4s", view = "hero", actor = "hero", changes = "Mana", between = [0, 9] }])",
        {.loss = 1});
    EXPECT_THAT(complaints_of(result), HasSubstr("the client had lost its connection"));
}

TEST(Scenarios, ARequestArrivesOnItsTickAndItsVerdictARoundTripLater) {
    using enum ScenarioMessage::Kind;
    std::vector<ScenarioMessage> messages;
    run_duel("", {.messages = [&](const ScenarioMessage& each) { messages.push_back(each); }});
    std::vector<std::string> story;
    for (const ScenarioMessage& each : messages) {
        const Duration taken = each.arrived - each.sent;
        EXPECT_EQ(each.player, "hero");
        EXPECT_TRUE(each.kind == request ? taken == 0s : taken >= 200ms && taken <= 300ms);
        story.push_back(fmt::format("{}s {}", to_seconds(each.sent), each.text));
    }
    EXPECT_THAT(story, testing::IsSupersetOf({"0.98s Abilities.tags", "1s activate Cast",
                                              "1s blocked", "3s activate Cast", "3s accepted"}));
    EXPECT_EQ(std::ranges::count(messages, rejection, &ScenarioMessage::kind), 1);
    EXPECT_EQ(std::ranges::count(messages, acceptance, &ScenarioMessage::kind), 1);
}

TEST(Scenarios, EachMachineGivesAnAttributesFirstValueAndItsChanges) {
    std::map<std::string, std::vector<double>> values;
    run_duel("", {.attributes = [&](const AttributeSample& each) {
                 values[std::string(each.view)].push_back(each.value);
             }});
    EXPECT_THAT(values["server"], testing::ElementsAre(100, 80));
    EXPECT_THAT(values["hero"], testing::ElementsAre(100, 80, 100, 80));
}

TEST(Scenarios, TheTimelineTellsWhatWasPredictedAndWhatBecameOfIt) {
    const std::vector<TimelineEntry> entries = timeline_of_duel({});
    std::vector<std::string> story;
    for (const TimelineEntry& entry : entries) {
        for (const char* kind : {"predicted", "rejected", "confirmed", "started"}) {
            if (entry.kind == kind) story.push_back(entry.view + ": " + entry.text);
        }
    }
    EXPECT_THAT(story, testing::ElementsAre(
                           "hero: Cast predicted", HasSubstr("hero: Cast rejected: "),
                           "hero: Cast predicted", "server: Cast started", "hero: Cast confirmed"));
    EXPECT_GT(std::ranges::count(entries, "corrected", &TimelineEntry::kind), 0);
    EXPECT_TRUE(std::ranges::is_sorted(entries, {}, &TimelineEntry::at));
}

TEST(Scenarios, OptionsTakeThePlaceOfTheFilesLink) {
    EXPECT_NEAR(to_seconds(time_of_rejection({})), 1.3, 0.1);
    EXPECT_NEAR(to_seconds(time_of_rejection({.round_trip = 600ms})), 1.7, 0.1);
    EXPECT_THAT(complaints_of(run_duel("", {.round_trip = 3s, .loss = 2})),
                testing::AllOf(HasSubstr("from 0 to 2 seconds"), HasSubstr("from 0 to 1")));
}

TEST(Scenarios, ARunRepeatsFromItsSeed) {
    const auto rejected_at = [](std::uint64_t seed) {
        return time_of_rejection({.loss = 0.4, .seed = seed});
    };
    std::set<Duration> times;
    for (std::uint64_t seed = 1; seed <= 6; ++seed)
        EXPECT_EQ(*times.insert(rejected_at(seed)).first, rejected_at(seed));
    EXPECT_GT(times.size(), 1);
}

TEST(Scenarios, NamesOfCodeThatTheGameLacksAreErrorsWithTheirLines) {
    const ScenarioResult result = run_scenario(project / "tests/scenarios/code.toml");
    EXPECT_THAT(lines_of(result.errors),
                HasSubstr("39: there is no magnitude in C++ named 'Double'"));
    EXPECT_EQ(result.expectations, 0);
}

TEST(Scenarios, RulesAloneAreNoScenario) {
    EXPECT_THAT(complaints_of(run_scenario(project / "tests/scenarios/imports/frost.toml")),
                HasSubstr("frost.toml: error: this is no scenario"));
}

}  // namespace
}  // namespace ft::test
