#include <gmock/gmock.h>

#include <cstdlib>
#include <utility>

#include "data/loading.hpp"

namespace ft::test {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

std::string settings(std::string_view lines) {
    return fmt::format("[/Script/GameplayTags.GameplayTagsSettings]\n{}", lines);
}

TEST(TagList, ReadsTagsAndRedirectsAndIgnoresOtherSettings) {
    const LoadedRules loaded = load(R"ini(;METADATA=(Diff=true, UseCommands=true)
[Core.Log]
LogTags=1

[/Script/GameplayTags.GameplayTagsSettings]
InvalidTagCharacters="\"\',"
+CommonlyReplicatedTags=Not.Declared
;+GameplayTagList=(Tag="Commented.Out",DevComment="")
+GameplayTagList=(Tag="State.Dead",DevComment="Say \"(Tag=\"No\")\"; then, go \\")
+GameplayTagRedirects=(OldTagName="Gone",NewTagName="Dead")
+GameplayTagRedirects=(OldTagName="Dead",NewTagName="State.Dead")
[/Script/GameplayTags.GameplayTagsList]
GameplayTagList=(Tag="状態.毒",DevComment="")
GameplayTagList=(Tag="Caf\u00e9")
[/Script/GameplayTags.RestrictedGameplayTagsList]
RestrictedGameplayTagList=(bAllowNonRestrictedChildren=True,Tag="Core",Owners=("a)",(b)))
)ini");
    EXPECT_EQ(summary_of(loaded), "State.Dead 状態.毒 Café Core Gone>Dead Dead>State.Dead");
    EXPECT_EQ(lines_of(loaded.warnings), "");
    EXPECT_EQ(loaded.rules.tags.at(0).name.where.line, 9);
}

TEST(TagList, ReadsTheSameHoweverALineIsTyped) {
    for (const std::string_view line :
         {R"x(+GameplayTagList=(Tag=A.B))x",
          R"x(  + gameplaytaglist = ( TAG = " A.B " , DevComment = "" , )  )x",
          R"x(+GameplayTagList=(DevComment="x",Tag="A.B") ; checked)x",
          R"x(.GameplayTagList=(Tag="A.B") # checked)x", R"x(+GameplayTagList="(Tag=\"A.B\")")x",
          R"x(GameplayTagList[0]=(Tag="A.B"))x"})
        EXPECT_EQ(read(settings(line)), "A.B") << line;
    EXPECT_EQ(read("\xEF\xBB\xBF [/script/gameplaytags.gameplaytagslist] "
                   "\r\nGameplayTagList=(Tag=\"A\")\r\n"),
              "A");
}

TEST(TagList, PrefixesAddRemoveAndClear) {
    EXPECT_EQ(read(settings(R"(+GameplayTagList=(Tag="Cleared")
+GameplayTagRedirects=(OldTagName="Old",NewTagName="B")
!GameplayTagList=ClearArray
+GameplayTagList=(Tag="B",DevComment="new")
+GameplayTagList=(Tag="B",DevComment="old")
-GameplayTagList=(Tag="B",DevComment="old")
+GameplayTagList=(Tag="Removed",DevComment="")
-GameplayTagList=(Tag="removed")
.GameplayTagList=(Tag="A")
+GameplayTagList=(Tag="A"))")),
              "B A Old>B");
}

TEST(TagList, WhatIsNotTakenGetsAWarning) {
    for (const auto& [line, warning] :
         std::initializer_list<std::pair<std::string_view, std::string>>{
             {"+GameplayTagTableList=/Game/DT_Tags.DT_Tags",
              "2: the tags in the binary asset '/Game/DT_Tags.DT_Tags'"},
             {"-GameplayTagList=(Tag=\"A\")", "2: this removes nothing"},
             {"GameplayTagList=", "2: GameplayTagList has no value"},
             {"+GameplayTagLst=(Tag=\"A\")", "2: 'GameplayTagLst' is no known setting"},
             {"+RestrictedConfigFiles=(RestrictedConfigName=\"Absent.ini\")",
              "2: the restricted tags are not read"},
             {"[Other]\n+GameplayTagList=(Tag=\"A\")", "3: GameplayTagList is ignored outside"}}) {
        EXPECT_EQ(read(settings(line)), "");
        EXPECT_THAT(warnings_of(settings(line)), StartsWith(warning));
    }
}

TEST(TagList, EveryBrokenLineIsReported) {
    EXPECT_EQ(read(settings(R"(+GameplayTagList=(Tag="A
+GameplayTagList=(Tag="A"
+GameplayTagList=(Tag="A" DevComment="")
+GameplayTagList=(Tag="A",Tag="B")
+GameplayTagList=(Tag="A")+GameplayTagList
+GameplayTagList(Tag="A")
+GameplayTagList=A
+GameplayTagList=(Tag="A",X=)" +
                            std::string(100, '(') + R"(
+GameplayTagList=(Tag="")
+GameplayTagRedirects=(OldTagName="A"))")),
              R"x(2: GameplayTagList: a quote is not closed
3: GameplayTagList: a bracket is not closed
4: GameplayTagList: expected a comma or a closing bracket before 'DevComment="")'
5: GameplayTagList: there are two members named 'Tag'
6: GameplayTagList: there is text after the closing bracket: '+GameplayTagList'
7: expected = after GameplayTagList
8: GameplayTagList: expected (Name="value",...), but found 'A'
9: GameplayTagList: the nesting is past the limit of 64 levels
10: Tag is missing or empty
11: NewTagName is missing or empty
)x");
    EXPECT_THAT(read("[/Script/Engine.Engine]\nA=1\n"), HasSubstr("there is no section"));
}

TEST(TagList, RedirectsInACircleAreRefused) {
    EXPECT_FALSE(load(settings("+GameplayTagRedirects=(OldTagName=A,NewTagName=B)\n"
                               "+GameplayTagRedirects=(OldTagName=B,NewTagName=A)"))
                     .ok());
}

class Project : public testing::Test {
protected:
    Project() {
        folder.write("Config/DefaultGameplayTags.ini",
                     settings("+GameplayTagList=(Tag=\"Main\")\n+RestrictedConfigFiles=("
                              "RestrictedConfigName=\"Core.ini\",Owners=(\"me\"))"));
        folder.write(
            "Config/Tags/Core.ini",
            "[/Script/"
            "GameplayTags.RestrictedGameplayTagsList]\nRestrictedGameplayTagList=(Tag=\"Core\")");
        folder.write("Data/a.csv", R"([{"Name": "Set.Mana", "BaseValue": 5}])");
        folder.write("Data/b.dat", "---,1,2\nHero.Set.Mana,6,9\n");
        folder.write("Data/c.JSON", "---,Tag,DevComment\n0,Listed,\n");
    }

    static constexpr std::string_view content =
        "Main Core Listed Hero.Set.Mana[1:6 2:9] Set.Mana=5";
    Scratch folder;
};

TEST_F(Project, KindsAreToldByContentAndEachFileIsReadOnce) {
    const LoadedRules loaded = load_rules({folder.path, folder.path / "Config/../Data/b.dat"});
    EXPECT_EQ(summary_of(loaded), content);
    std::vector<std::string> taken;
    taken.reserve(loaded.files.size());
    for (const LoadedFile& file : loaded.files) {
        const std::filesystem::path below = file.path.substr(folder.path.string().size());
        taken.push_back(fmt::format("{} {} {}{}{}", below.generic_string(), to_string(file.kind),
                                    file.tags, file.curves, file.attributes));
    }
    EXPECT_THAT(taken,
                ElementsAre("/Config/DefaultGameplayTags.ini tag list 100",
                            "/Config/Tags/Core.ini tag list 100", "/Data/a.csv attribute table 001",
                            "/Data/b.dat curve table 010", "/Data/c.JSON tag table 100"));
}

TEST_F(Project, UnrelatedFilesArePassedOverInSilence) {
    folder.write("Game.uproject", R"({"FileVersion": 3})");
    folder.write("Config/DefaultEngine.ini", "[/Script/Engine.Engine]\nSize=1,2\nMore=3,4\n");
    folder.write("Content/Hero.uasset", "\xC1\x83\x2A\x9E\0\0"sv);
    folder.write("Content/Icon.png", "\x89PNG\r\n\x1A\n\0\0\0\rIHDR"sv);
    folder.write("Content/Items.csv", "---,Tag,Price,Weight\nSword,Item.Sword,10,3\n");
    folder.write("Content/Loot.csv", "---,BaseValue,Icon\nGem,10,gem\n");
    folder.write("Content/Shop.csv", "---,Title,Price\nGem,A gem,10\n");
    folder.write("Content/Strings.csv",
                 "Key,SourceString\nHello,\"Hello, you\"\nYear,2024\nBye,Bye\n");
    folder.write("Content/Frames.csv", "0,16.6,3\n1,16.7,3\n");
    folder.write("Content/Prices.json", R"([{"Name": "Gem", "Price": 10}])");
    folder.write("Content/Broken.json", R"([{"Title": )");
    folder.write("Content/Empty.csv", "");
    folder.write("Notes.txt", "To do\nBuy milk, eggs\n");
    folder.write("README.md", settings("+GameplayTagList=(Tag=\"Example\")"));
    for (const std::string copy : {"Saved/b.csv", ".git/b.csv", "Data/b.csv.bak"})
        folder.write(copy, "---,1,2\nHero.Set.Mana,6,9\n");
#ifndef _WIN32  // MinGW cannot make one.
    std::filesystem::create_directory_symlink(folder.path, folder.path / "Loop");
#endif

    const LoadedRules loaded = load_rules({folder.path});
    EXPECT_EQ(summary_of(loaded), content);
    EXPECT_EQ(lines_of(loaded.warnings), "");
}

TEST_F(Project, ABrokenTableIsNotPassedOver) {
    const std::filesystem::path file =
        folder.write("Data/d.csv", "Level,1,2\nIce,1\n").make_preferred();
    const LoadedRules loaded = load_rules({folder.path});
    ASSERT_EQ(loaded.errors.size(), 1);
    EXPECT_THAT(loaded.errors[0].text(), StartsWith(file.string() + ":2: error: 'Ice' has fewer"));
}

TEST_F(Project, ARowInTwoTablesIsAWarningInAFolderAndAnErrorInNamedFiles) {
    const std::filesystem::path twin = folder.write("Data/d.csv", "---,1\nHero.Set.Mana,1\n");
    folder.write("Data/e.csv", "---,BaseValue\nset.mana,1\n");
    const LoadedRules loaded = load_rules({folder.path});
    EXPECT_EQ(summary_of(loaded), content);
    ASSERT_EQ(loaded.warnings.size(), 2);
    EXPECT_THAT(loaded.warnings[0].text(),
                HasSubstr("d.csv:2: warning: 'Hero.Set.Mana' is left out"));
    EXPECT_THAT(summary_of(load_rules({folder.path / "Data/b.dat", twin})),
                HasSubstr("defined already"));

    const std::filesystem::path both = folder.write(
        "both.toml", R"(import = ["Data/b.dat", { file = "Data/d.csv", prefix = "Orc" }])");
    EXPECT_EQ(summary_of(load_rules({both})), "Hero.Set.Mana[1:6 2:9] Orc.Hero.Set.Mana[1:1]");
}

TEST_F(Project, DefaultsSetTheBaseOfAnAttributeThatATableDeclares) {
    EXPECT_THAT(
        summary_of(load_rules({folder.path}, {.defaults_group = "Hero", .defaults_level = 2})),
        testing::EndsWith("] Set.Mana=9"));
}

TEST_F(Project, ASettingsFileBringsItsRestrictedLists) {
    EXPECT_EQ(summary_of(load_rules({folder.path / "Config/DefaultGameplayTags.ini"})),
              "Main Core");
}

TEST_F(Project, AFileThatIsAbsentOrTooLargeIsRefusedUnread) {
    EXPECT_THAT(summary_of(load_rules({folder.path / "absent.csv"})),
                StartsWith("0: cannot read the file"));
    const std::filesystem::path large = folder.write("large.csv", "");
    std::filesystem::resize_file(large, (256 << 20) + 1);
    EXPECT_THAT(summary_of(load_rules({large})), HasSubstr("the limit is 256 MiB"));
}

TEST(UnrealSamples, FilesOfRealProjectsLoad) {
    const char* samples = std::getenv("FORETICK_UNREAL_SAMPLES");
    if (samples == nullptr)
        GTEST_SKIP() << "FORETICK_UNREAL_SAMPLES does not name a folder of other projects' files, "
                        "and the repository holds none";
    const LoadedRules loaded = load_rules({samples});
    EXPECT_EQ(lines_of(loaded.warnings), "");
    EXPECT_EQ(loaded.files.size(), 5);
    EXPECT_EQ(loaded.rules.tags.size(), 19 + 8 + 32);
    EXPECT_EQ(loaded.rules.curves.size(), 8 + 2);
    EXPECT_THAT(all_tags(loaded.rules),
                testing::IsSupersetOf(
                    {"Effect.Generic.1", "State.Aiming.Blocked", "State.Debuff", "Ability.Jump"}));
    EXPECT_THAT(summary_of(loaded), HasSubstr("Player.MaxHealth[0:100 1:110 2:150 3:300]"));
    EXPECT_THAT(summary_of(loaded), HasSubstr("Global.EffectPeriod.Base[0:0.5]"));
}

}  // namespace
}  // namespace ft::test
