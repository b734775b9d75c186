#include "foretick/platform/panels.hpp"

#include <gmock/gmock.h>
#include <imgui.h>

#include <regex>

#include "foretick/abilities/describe.hpp"
#include "foretick/session/test_bed.hpp"

namespace ft {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* odd_name = "%s%n##a###b";

struct Body {
    glm::dvec3 position{0};
    std::string name;
};

Game described() {
    Game game({.name = "panels", .tick_rate = 50});
    game.component<Body>("Body")
        .location("position", &Body::position, Fixed{-1000, 1000, 0.01})
        .field("name", &Body::name, MaxBytes{40});
    game.actor<Body, Abilities>("Hero");
    game.actor<Body>("Crate", {.relevant_within = 100});
    game.actor<Body>(odd_name);
    describe_abilities(game).rules({
        .tags = {"State.Hasted", "State.Stunned"},
        .attributes = {{.name = "Speed", .base = 6}},
        .effects = {{.name = "Haste",
                     .duration = 10s,
                     .modifiers = {{"Speed", Op::add, 1.5}},
                     .grants = {"State.Hasted"}}},
        .abilities = {{.name = "Dash", .cooldown = 5s, .blocked_by = {"State.Stunned"}}},
    });
    return game;
}

/// A hero and its client, and an ImGui that draws to nothing.
class Panels : public testing::Test {
protected:
    Panels() {
        ImGui::CreateContext();
        ImGuiIO& io = ImGui::GetIO();
        io.IniFilename = nullptr;
        io.DisplaySize = {1000, 2000};
        io.Fonts->Build();
        io.ClipboardUserData = &log_;
        io.SetClipboardTextFn = [](void* log, const char* text) {
            *static_cast<std::string*>(log) = text;
        };
        bed.player(client).control(hero);
        abilities(hero).grant("Dash");
        bed.run(1s);
        server.keep_history(true);
        client.keep_history(true);
    }
    ~Panels() override { ImGui::DestroyContext(); }

    /// The text of one frame, up to any tooltip's, with one space for each run of spaces and
    /// borders.
    std::string frame(const std::function<void()>& draw) {
        ImGui::NewFrame();
        ImGui::SetNextWindowPos({0, 0});
        ImGui::SetNextWindowSize(size);
        ImGui::Begin("test");
        log_.clear();
        ImGui::LogToClipboard();
        draw();
        ImGui::End();
        ImGui::Render();
        return std::regex_replace(log_, std::regex("[ |\n]+"), " ");
    }

    /// Once the layout has settled.
    std::string shown(const std::function<void()>& draw) {
        frame(draw);
        frame(draw);
        return frame(draw);
    }

    /// Clicks along a line until `wanted` shows.
    bool click_for(const std::function<void()>& draw, std::string_view wanted, ImVec2 from,
                   ImVec2 step) {
        ImGuiIO& io = ImGui::GetIO();
        for (int i = 0; i < 30; ++i, from = {from.x + step.x, from.y + step.y}) {
            io.MousePos = from;
            for (const bool down : {false, true, false}) {
                io.MouseDown[0] = down;
                frame(draw);
            }
            if (frame(draw).find(wanted) != std::string::npos) return true;
        }
        return false;
    }

    ImVec2 size{900, 1900};
    TestBed bed{described(), {.link = {.latency = 50ms}}};
    Server& server = bed.server();
    Client& client = bed.join();
    Actor hero = bed.world().spawn("Hero");

private:
    std::string log_;
};

TEST_F(Panels, GraphsGiveTheNewestReadingAndTheOnePointedAt) {
    History history;
    const auto draw = [&] { panels::graphs(history); };
    EXPECT_THAT(shown(draw), HasSubstr("No readings yet."));
    history.readings = {{.tick = {7}, .round_trip = 30ms},
                        {.time = Time{20s},
                         .round_trip = 120ms,
                         .lead = 140ms,
                         .loss = 0.025,
                         .bytes_sent = 900,
                         .bytes_received = 2560,
                         .corrections = 3}};
    EXPECT_THAT(shown(draw),
                AllOf(HasSubstr("Round trip 120 ms Jitter 0 ms up to 160 ms"),
                      HasSubstr("Loss 2.5%"), HasSubstr("Lead 140 ms"),
                      HasSubstr("Sent 900 B/s Received 2.5 KB/s"), HasSubstr("Corrections 3/s")));
    history.of_server = true;
    EXPECT_THAT(shown(draw), AllOf(HasSubstr("Missing inputs"), Not(HasSubstr("Corrections"))));
    ImGui::GetIO().MousePos = {100, 80};
    EXPECT_THAT(shown(draw), HasSubstr("tick 7, Round trip 30 ms"));
}

TEST_F(Panels, TheBandwidthTableSumsEachClass) {
    History history;
    history.received = {{CostKind::call, "", "Shout", 3200, 4, 800},
                        {CostKind::motion, "Bee", "Body.position", 2400, 200, 1600},
                        {CostKind::record, "Bee", "", 1600, 100, 0},
                        {CostKind::transport, "", "", 800, 0, 80}};
    history.sent = {{CostKind::input, "", "Stick", 80, 1, 0}};
    const auto draw = [&] { panels::bandwidth(history); };
    EXPECT_THAT(shown(draw), AllOf(HasSubstr("Received 310 B/s"),
                                   ContainsRegex("Bee 200 B/s 500 B 50.0% "
                                                 "Body.position motion 12.0 200 B/s 300 B 30.0% .*"
                                                 "Shout call 800.0 .*headers and acks transport"),
                                   Not(HasSubstr("Stick"))));
    EXPECT_TRUE(click_for(draw, "Stick input 80.0", {16, 24}, {0, 4}));
}

TEST_F(Panels, TheTimelineTellsOfKeysAndRollbacksNewestFirst) {
    abilities(hero).add_tag("State.Stunned");
    abilities(client.pawn()).activate("Dash");
    bed.run(1s);
    abilities(hero).remove_tag("State.Stunned");
    bed.run(1s);
    abilities(client.pawn()).activate("Dash");
    bed.run_ticks(2);
    const auto draw = [&] { panels::timeline(client.history()); };
    EXPECT_THAT(shown(draw), HasSubstr("activate Dash waiting"));
    bed.run(1s);
    EXPECT_THAT(shown(draw), ContainsRegex("activate Dash accepted \\+0 \\+[5-8] .*"
                                           "activate Dash blocked \\+0 .*"
                                           "Hero, field Abilities.tags: .* rollback of [5-8]"));
    EXPECT_THAT(shown([&] { panels::timeline(server.history()); }),
                HasSubstr("player 1: activate Dash blocked"));
}

TEST_F(Panels, AnActorShowsItsRolesFieldsAndAbilitySystem) {
    abilities(hero).apply("Haste");
    hero.edit<Body>().position.x = 2;
    abilities(client.pawn()).activate("Dash");
    bed.run(2s);
    EXPECT_THAT(shown([&] { panels::actor(client.pawn()); }),
                AllOf(HasSubstr("Role autonomous proxy Remote role authority Owner player 1, here"),
                      HasSubstr("State.Hasted 1"), HasSubstr("Speed 6 7.5"),
                      ContainsRegex("Haste x1 7\\.[89] s"), ContainsRegex("Dash 1 in 3\\.[01] s"),
                      ContainsRegex("Body.position [^A-Z]*2")));
    EXPECT_THAT(shown([&] { panels::actor(Actor{}, server); }), HasSubstr("No actor."));
}

TEST_F(Panels, OnAServerAnActorSaysWhyEachPlayerLacksIt) {
    const Actor crate = bed.world().spawn("Crate", Body{.position = {250, 0, 0}});
    bed.player(bed.join()).view_from(crate);
    bed.run(1s);
    const auto draw = [&] { panels::actors(server); };
    EXPECT_THAT(shown(draw), HasSubstr("Owner player 1"));
    ASSERT_TRUE(click_for(draw, "Owner nobody", {60, 56}, {0, 6}));
    EXPECT_THAT(shown(draw), HasSubstr("player 1 lacks it: it is 250 away, and relevant within 100 "
                                       "player 2 has it"));
    crate.destroy();
    EXPECT_THAT(shown(draw), HasSubstr("Owner player 1"));
}

TEST_F(Panels, NamesStayText) {
    const Actor odd = bed.world().spawn(odd_name, Body{.name = "%n%s##x\n"});
    bed.run(1s);
    EXPECT_THAT(shown([&] { panels::actor(odd); }),
                AllOf(HasSubstr(odd_name), HasSubstr("\"%n%s##x\\n\"")));
    EXPECT_THAT(shown([&] { panels::actors(client.world()); }), HasSubstr(odd_name));
    EXPECT_THAT(shown([&] { panels::bandwidth(client.history()); }), HasSubstr(odd_name));
    History history;
    history.keys = {{.command = std::string(odd_name) + "\n\x1b"}};
    history.rollbacks = {{.cause = "100%d##"}};
    EXPECT_THAT(shown([&] { panels::timeline(history); }),
                AllOf(HasSubstr(std::string(odd_name) + "??"), HasSubstr("100%d##")));
}

TEST_F(Panels, EachTabCanBeReachedAndSurvivesATinyWindow) {
    const std::function<void()> of_client = [&] { panels::tabs(client); };
    const std::function<void()> of_server = [&] { panels::tabs(server); };
    for (const auto& [draw, y] : {std::pair(of_client, 36.0F), std::pair(of_server, 58.0F)}) {
        bed.run(1s);
        for (const char* wanted : {"Round trip", "Bits each", "No commands", "Remote role"}) {
            EXPECT_TRUE(click_for(draw, wanted, {20, y}, {20, 0})) << wanted;
            const ImVec2 large = std::exchange(size, {40, 90});
            shown(draw);
            size = large;
        }
    }
}

TEST_F(Panels, AWindowKeepsHistoryOnlyOnceItIsOpen) {
    for (bool open : {false, true}) {
        server.keep_history(false);
        client.keep_history(false);
        shown([&] {
            panels::window(server, &open);
            panels::window(client, &open);
        });
        bed.run(1s);
        EXPECT_EQ(server.history().readings.empty(), !open);
        EXPECT_EQ(client.history().readings.empty(), !open);
    }
}

}  // namespace
}  // namespace ft
