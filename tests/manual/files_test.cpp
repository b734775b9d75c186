// The samples of the pages on rule files, scenarios and replays.

#include <filesystem>
#include <fstream>
#include <random>

#include "foretick/data/recording.hpp"
#include "foretick/data/replay.hpp"
#include "foretick/data/scenario.hpp"
#include "manual/stage.hpp"
#include "unreal-files/2.1.inc"

namespace manual {
namespace {

namespace fs = std::filesystem;

// Runs in an empty folder of its own.
class ManualFiles : public testing::Test {
protected:
    void SetUp() override {
        fs::create_directory(folder_);
        fs::current_path(folder_);
    }
    void TearDown() override {
        fs::current_path(before_);
        fs::remove_all(folder_);
    }
    static void write(const fs::path& file, std::string_view text) {
        fs::create_directories(fs::absolute(file).parent_path());
        std::ofstream(file) << text;
    }

private:
    fs::path before_ = fs::current_path();
    fs::path folder_ =
        fs::temp_directory_path() / ("manual-" + std::to_string(std::random_device()()));
};

constexpr std::string_view rule_file =
#include "rule-files/1.inc"
    ;

TEST_F(ManualFiles, TheRuleFileLoads) {
    write("rules/game.toml", rule_file);
    ft::Game game = new_game();
    game.actor<ft::Abilities>("Hero");
#include "rule-files/2.inc"
    Stage stage(game);
    EXPECT_EQ(ft::abilities(stage.copy(stage.control("Hero"))).attribute("Mana"), 50);
}

void describe_archery(ft::Game& /*game*/) { note("described"); }

int run_the_scenario() {
#include "scenarios/2.inc"
}

TEST_F(ManualFiles, TheScenarioPasses) {
    write("tests/rules.toml", rule_file);
    write("tests/bow.toml",
#include "scenarios/1.inc"
    );
    EXPECT_EQ(run_the_scenario(), 0);
}

void use(const ft::Rules& rules) { note(rules.curves.at(0).name.text); }

TEST_F(ManualFiles, UnrealsFilesLoad) {
    write("MyGame/Config/DefaultGameplayTags.ini",
#include "unreal-files/3.inc"
          R"(+GameplayTagList=(Tag="State.Stunned")
+GameplayTagList=(Tag="GameplayCue.Burn"))");
    write("MyGame/Data/Damage.csv",
#include "unreal-files/4.inc"
    );
    write("MyGame/Data/Attributes.csv",
          "---,BaseValue,MinValue,MaxValue\nVitals.Health,100,0,100\nVitals.Mana,50,0,50\n");
    calls().clear();
#include "unreal-files/2.2.inc"
    EXPECT_THAT(calls(), ElementsAre("Burn.Damage"));

    write("MyGame/imports.toml",
#include "unreal-files/1.inc"
    );
    write("MyGame/rules.toml",
#include "unreal-files/5.inc"
    );
    EXPECT_EQ(ft::load_rules({"MyGame/imports.toml"}).rules.redirects.size(), 1U);
    EXPECT_TRUE(ft::load_rules({"MyGame/rules.toml"}).ok());
}

ft::Game arena() {
    struct Pack {};
    ft::Game game = game_with_body();
    game.component<Pack>("Pack");
#include "replays/2.inc"
    return game;
}

void warn(const std::string& message) { ADD_FAILURE() << message; }
void draw(glm::vec3 position) { note(std::to_string(static_cast<int>(position.x))); }

TEST_F(ManualFiles, AReplayShowsTheSpy) {
    ft::Server server = ft::standalone(arena()).value();
    server.world().spawn("Spy", Body{.position = {4, 0, 0}});
    server.world().after(100ms, [&](ft::Step&) { server.stop(); });
    auto now = [time = ft::Time{}]() mutable { return time += 10ms; };
    calls().clear();
#include "replays/1.inc"
    for (const ft::Actor spy : replay->view().actors<Body>()) draw(spy.get<Body>().position);
    EXPECT_THAT(calls(), testing::Contains("4"));
}

}  // namespace
}  // namespace manual
