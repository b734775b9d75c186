#include <gmock/gmock.h>

#include "data/loading.hpp"

namespace ft::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

LoadedRules load_toml(std::string_view text) { return load_rules_from_text(text, "rules.toml"); }
std::string errors_in(std::string_view text) { return lines_of(load_toml(text).errors); }

std::string repeated(std::string_view text, std::size_t times) {
    std::string all;
    for (std::size_t i = 0; i < times; ++i) all += text;
    return all;
}

TEST(RuleFiles, EveryMistakeIsReportedOnceAndInOrder) {
    EXPECT_EQ(errors_in(R"(tags = ["State.Burning", 7]
[attributes]
Health = { base = "full", max = "MaxHelth" }
MaxHealth = { bsae = 100 }
[effects.Burn]
duration = 3
grants = ["State.Burnin"]
modifiers = [
  { attribute = "Health", op = "mulitply", value = nan },
  { atribute = "Health", value = 1 },
  { attribute = "Health", channel = 1.5 },
]
[abilities.Cast]
steps = [
  { aply = "Burn" },
  { apply = "Bunr", length = "1s" },
  { wait = "-1s" },
  { wait = "1s", cue = "State" },
  { commit = false },
  { dash = 5 },
  "wait",
])"),
              R"(1: 'tags' must be a name in quotes, but is 7
3: 'base' must be a number, but is the text 'full'
3: attribute 'Health': there is no attribute 'MaxHelth'; did you mean 'MaxHealth'?
4: an attribute has no key 'bsae'; did you mean 'base'?
6: 'duration' must be a time with a unit, such as "500ms" or "1.5s", but is 3
7: effect 'Burn': there is no tag 'State.Burnin'; did you mean 'State.Burning'?
9: 'op' must be one of add, multiply, divide, compound, add_final, override, but is the text 'mulitply'; did you mean 'multiply'?
9: 'value' must be a finite number, but is nan
10: a modifier has no key 'atribute'; did you mean 'attribute'?
11: 'channel' must be a whole number, but is 1.5
11: a modifier needs the key 'value'
15: a step has no key 'aply'; did you mean 'apply'?
16: a step with 'apply' has no key 'length'
16: ability 'Cast': there is no effect 'Bunr'; did you mean 'Burn'?
17: 'wait' must be a time from 0 to a year, but is the text '-1s'
18: a step takes only one of cue, wait
19: 'commit' must be true, but is false
20: ability 'Cast': a dash needs a length
21: a step must be a table, but is the text 'wait'
)");
}

TEST(RuleFiles, AScenariosTablesAreCheckedToo) {
    EXPECT_EQ(errors_in(R"(do = [
  { at = "9s", actor = "hero", activate = "Cast" },
  { at = "1s", until = "2s", actor = "heor", activate = "Cats" },
  { at = "1s", every = "1ms", actor = "dummy", link = {} },
  { actor = "hero", activate = "Cast", level = 2 },
]
expect = [
  { at = "2s", until = "1s", view = "dummy", actor = "hero", active = "Cast", is = 1 },
  { at = "1s", actor = "hero", activations = "Cast", between = [2, 1] },
  { at = "1s", actor = "hero", count = "correction" },
  { at = "1s", actor = "hero", position = "x", is = 0 },
]
scenario = { length = "5s", tick_rate = 0, link = { rtt = "3s", loss = 5 } }
actors = { hero = { player = true }, dummy = { abilities = ["Fly"] }, server = {} }
abilities = { Cast = {} })"),
              R"(2: 'at' must be within the scenario's length of 5s, but is the text '9s'
3: 'until' needs 'every'
3: there is no actor 'heor'; did you mean 'hero'?
3: there is no ability 'Cats'; did you mean 'Cast'?
4: 'every' must be at least a tick, but is the text '1ms'
4: only a player has a link
5: a do with 'activate' has no key 'level'
5: a do with 'activate' needs the key 'at'
8: 'until' must be no earlier than 'at', but is the text '1s'
8: 'is' must be true or false, but is 1
8: 'dummy' is no player, so it has no view
9: 'between' must have its lower end first
10: 'count' must be one of corrections, but is the text 'correction'; did you mean 'corrections'?
10: an expect with 'count' needs the key 'is'
11: this needs an actor with a position
13: 'tick_rate' must be from 1 to 1000, but is 0
13: 'rtt' must be at most 2s, but is the text '3s'
13: 'loss' must be from 0 to 1, but is 5
14: an actor cannot be called 'server', which is a view
14: actor 'dummy': there is no ability 'Fly'
)");
}

TEST(RuleFiles, ReadingGoesOnAfterWhatIsNotToml) {
    const LoadedRules loaded = load_toml(R"(tags = [
  "A" "B",
]
[effects.Burn]
duration = 3s
grants = ["A"]
colour = "red"
[effects.Burn]

period = "1s"
[effects.Brûlure]
duration = "1s"
[attributes]
Mana = 1
Mana = 2

Health = 1)");
    std::vector<std::uint32_t> lines;
    lines.reserve(loaded.errors.size());
    for (const Diagnostic& error : loaded.errors) lines.push_back(error.where.line);
    EXPECT_THAT(lines, testing::ElementsAre(2, 5, 7, 8, 11, 15)) << lines_of(loaded.errors);
    EXPECT_THAT(lines_of(loaded.errors), HasSubstr("put a name that is not ASCII in quotes"));
}

TEST(RuleFiles, TomlsUsualTrapsAreExplained) {
    EXPECT_THAT(errors_in("[effects.Fire.Burn]\n"), HasSubstr("with a dot, put that in quotes"));
    EXPECT_THAT(errors_in("[abilities.Cast]\nexpect = []\n"), HasSubstr("above the file's first"));
    EXPECT_THAT(lines_of(load_toml("attributes.Gold.visible_to = 'onwer'").warnings),
                HasSubstr("did you mean 'owner'?"));
}

TEST(RuleFiles, MarksLineEndsAndAnyLettersWork) {
    const LoadedRules loaded = load_toml(
        "\xEF\xBB\xBFtags = ['État.Brûlé', '状態']\r\n\r\n[attributes]\r\n'Größe' = 2\r\n");
    EXPECT_EQ(summary_of(loaded), "État.Brûlé 状態 Größe=2");
    EXPECT_EQ(loaded.rules.attributes.at(0).name.where.line, 4);
}

TEST(RuleFiles, AUsersTextStaysOnItsLine) {
    for (const Diagnostic& error : load_toml("\"a\\nb\\u001b\" = 1\n[x\x1b]").errors)
        EXPECT_EQ(error.text().find_first_of("\n\x1b"), std::string::npos) << error.text();
    EXPECT_THAT(errors_in(R"("a\nb" = 1)"), HasSubstr(R"('a\x0ab')"));
}

TEST(RuleFiles, DepthsAndSizesHaveLimits) {
    const std::string too_deep = "2: this is nested more than 64 deep\n";
    EXPECT_EQ(errors_in("\n" + repeated("a.", 200'000) + "a = 1"), too_deep);
    EXPECT_EQ(errors_in("\n[" + repeated("a.", 200'000) + "a]"), too_deep);
    EXPECT_EQ(errors_in("\na = " + repeated("[", 200'000)), too_deep);
    EXPECT_EQ(errors_in("\na = " + repeated("{ a.a = ", 40) + "1" + repeated("}", 40)), too_deep);
    EXPECT_EQ(errors_in("tags = ['" + repeated("[", 99) + "'] # " + repeated("{.", 99)), "");
    EXPECT_THAT(errors_in(repeated("a = = 1\n", 99)), StartsWith("0: reading stopped after 20"));
    EXPECT_EQ(errors_in("a = 1" + std::string(32 << 20, ' ')),
              "0: a rule file may have at most 32 MiB\n");
}

TEST(RuleFiles, NoDamageToAFileGoesFurtherThanAnError) {
    const std::string good = R"(tags = ["A.B", { name = "C" }]
do = [{ at = "1s", actor = "x", apply = "E" }]  # note
[actors]
x.player = true
[effects."E"]
modifiers = [{ attribute = '''H''', value = -1.5e1 }]
[[expect]]
at = "0s"
)";
    std::size_t refused = 0;
    for (std::size_t at = 0; at < good.size(); ++at) {
        for (const char* damage :
             {"", "[", "]", "{", ".", "=", "\"", "\\", "\n", ",", "é", "\u3000", "0"})
            refused += load_toml(std::string(good).replace(at, 1, damage)).ok() ? 0 : 1;
        refused += load_toml(good.substr(0, at)).ok() ? 0 : 1;
    }
    EXPECT_GT(refused, 13 * good.size());
}

TEST(RuleFiles, ImportsAreRelativeToTheirFileAndReadOnce) {
    const Scratch scratch;
    scratch.write("common.toml", "attributes.Health = 5");
    scratch.write("parts/one.toml", "import = ['../common.toml', 'two.toml']\ntags = ['One']");
    scratch.write("parts/two.toml", "import = '../parts/../common.toml'\ntags = ['Two']\n[actors]");
    const LoadedRules loaded =
        load_rules({scratch.write("top.toml", "import = ['parts/one.toml']")});
    EXPECT_EQ(summary_of(loaded), "Two One Health=5");
    EXPECT_THAT(lines_of(loaded.warnings), HasSubstr("its scenario is left out"));
}

TEST(RuleFiles, AMissingImportAndACycleAreErrorsWhereTheyAreNamed) {
    const Scratch scratch;
    scratch.write("b.toml", "\n\nimport = ['a.toml']");
    const LoadedRules loaded =
        load_rules({scratch.write("a.toml", "import = ['b.toml',\n'c.toml']")});
    ASSERT_EQ(loaded.errors.size(), 2);
    EXPECT_THAT(loaded.errors[0].text(),
                testing::ContainsRegex("b.toml:3: .* cycle: .*a.toml -> .*b.toml -> .*a.toml"));
    EXPECT_THAT(loaded.errors[1].text(), HasSubstr("a.toml:2: error: cannot read"));
}

}  // namespace
}  // namespace ft::test
