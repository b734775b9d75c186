// The files in kept/ were recorded once, and every later version must show the same in them. Never
// replace one. For a new version of the format, set FORETICK_KEEP to a folder and run these tests.

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>

#include <glm/gtc/quaternion.hpp>

#include "foretick/foretick.hpp"
#include "replay/reel.hpp"

namespace reel {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// One of each kind of value.
struct Chest {
    glm::quat tilt{1, 0, 0, 0};
    float lid = 0;
    double worth = 0;
    std::int64_t serial = 0;
    ft::Tick opens;
    ft::ActorId keeper;
    std::optional<int> key;
    std::vector<int> coins;
    std::map<int, std::string> notes;
    std::vector<std::uint8_t> sand;
};
struct Lock {
    bool rusty = false;
};

ft::Rules rules() {
    return {.tags = {"State.Burning", "Cue.Flames", "Cue.Hit"},
            .attributes = {{.name = "Health", .base = 100}, {.name = "Speed", .base = 4}},
            .effects = {{.name = "Hit",
                         .modifiers = {{"Health", ft::Op::add, -12.5}},
                         .cues = {"Cue.Hit"}},
                        {.name = "Burn",
                         .duration = 10s,
                         .modifiers = {{"Speed", ft::Op::multiply, 0.5}},
                         .grants = {"State.Burning"},
                         .cues = {"Cue.Flames"}}},
            .abilities = {{.name = "Dash", .cooldown = 20s}},
            .montages = {{.name = "Wave", .length = 30}}};
}

ft::Game kept_game(ft::Rules rules = {}) {
    ft::Game game = ball_game({.name = "kept", .tick_rate = 50});
    game.component<Chest>("Chest")
        .field("tilt", &Chest::tilt, ft::Rotation{})
        .field("lid", &Chest::lid, ft::Angle{8, 360})
        .field("worth", &Chest::worth)
        .field("serial", &Chest::serial)
        .field("opens", &Chest::opens)
        .field("keeper", &Chest::keeper)
        .field("key", &Chest::key, ft::Range{-5, 5})
        .field("coins", &Chest::coins, ft::List{4})
        .field("notes", &Chest::notes, ft::Keyed{4, ft::MaxBytes{9}})
        .field("sand", &Chest::sand, ft::MaxBytes{3000});
    game.component<Lock>("Lock").field("rusty", &Lock::rusty);
    game.actor<Chest>("Chest").optional<Lock>();
    game.actor<ft::Abilities>("Mage");
    game.level("cellar").place("chest", "Chest", ft::Placement::no_delete);
    ft::describe_abilities(game)
        .rules(std::move(rules))
        .on_cue("Cue",
                [](const ft::Cue& cue) {
                    const bool on = cue.kind == ft::Cue::Kind::on;
                    write_down(cue.actor, fmt::format("{}{}", cue.tag, on ? " on" : ""));
                })
        .on_attribute("Health", [](const ft::AttributeChange& change) {
            write_down(change.actor, fmt::format("has {} health",
                                                 ft::abilities(change.actor).attribute("Health")));
        });
    return game;
}

Chest full_chest(ft::ActorId keeper) {
    return {.tilt = {0.8F, 0.6F, 0, 0},
            .lid = 90,
            .worth = 0.1,
            .serial = -5'000'000'000,
            .opens = {777},
            .keeper = keeper,
            .key = -3,
            .coins = {3, 1},
            .notes = {{-2, "a"}, {5, "b"}}};
}

/// Four seconds, with enough sand in the first two to need a checkpoint.
std::pair<FileBytes, FileBytes> record_match() {
    ft::TestBed bed(kept_game(rules()),
                    {.link = {.latency = 20ms}, .server = {.first_tick = {1000}}});
    ft::Client& client = bed.join();
    bed.run_ticks(1099 - bed.world().tick().number);
    Reel on_server(bed.world());
    Reel on_client(client.world());
    EXPECT_TRUE(bed.world().change_level("cellar"));
    const ft::Actor chest = bed.world().placed("chest");
    const ft::Actor ball = bed.world().spawn("Ball", Ball{.label = "\xc3\xa9\x1b"});
    const ft::Actor own = bed.world().spawn("Ball");
    const ft::AbilitySystem mage = ft::abilities(bed.world().spawn("Mage"));
    bed.player(client).control(own);
    mage.grant("Dash");
    for (int tick = 0; tick < 200; ++tick) {
        if (tick < 150) ball.edit<Ball>().position = {tick * 0.5, -tick * tick * 0.25};
        if (tick == 1) chest.edit<Chest>() = full_chest(ball.id());
        if (tick < 60) chest.edit<Chest>().sand.assign(3000, static_cast<std::uint8_t>(tick));
        if (tick == 110) chest.edit<Chest>().notes = {{5, "c"}, {6, ""}};
        if (tick == 111) chest.add(Lock{true});
        if (tick == 115) mage.apply("Hit");
        if (tick == 120) mage.apply("Burn");
        if (tick == 121) mage.activate("Dash");
        if (tick == 130) std::ignore = ball.call(Honk{2});
        if (tick == 140) own.edit<Ball>().value = 6;
        if (tick == 170) own.destroy();
        bed.run_ticks(1);
    }
    EXPECT_EQ(on_server.difference(kept_game()), "");
    EXPECT_EQ(on_client.difference(kept_game()), "");
    return {on_server.bytes, on_client.bytes};
}

void expect_state(const ft::ReplayFile& file) {
    const ft::RecordedState state = sure(file.state_at({1285}));
    EXPECT_EQ(state.level, "cellar");
    EXPECT_EQ(state.actors.size(), 3);
    for (const auto& [type, field, text] : std::vector<std::array<const char*, 3>>{
             {"Ball", "Ball.position", "(x: 74.5, y: -5550.25)"},
             {"Ball", "Ball.label", "\"\xc3\xa9\\x1b\""},
             {"Chest", "Chest.tilt", "(x: 0.6, y: 0, z: 0, w: 0.8)"},
             {"Chest", "Chest.lid", "90"},
             {"Chest", "Chest.worth", "0.1"},
             {"Chest", "Chest.serial", "-5000000000"},
             {"Chest", "Chest.opens", "777"},
             {"Chest", "Chest.keeper", "actor 1.1"},
             {"Chest", "Chest.key", "[-3]"},
             {"Chest", "Chest.coins", "[3, 1]"},
             {"Chest", "Chest.notes", R"([5: "c", 6: ""])"},
             {"Chest", "Chest.sand", "3000 bytes"},
             {"Chest", "Lock.rusty", "true"},
             {"Mage", "Abilities.attributes", "[Health: 87.5, Speed: 2 (base 4)]"},
             {"Mage", "Abilities.tags", "[State.Burning]"},
             {"Mage", "Abilities.cues", "[Cue.Flames]"}})
        EXPECT_EQ(text_of(state, type, field), text);
    EXPECT_EQ(text_of(sure(file.state_at({1150})), "Chest", "Lock.rusty"), "-");
}

/// In a game that has no rules of its own.
void expect_playback(const ft::ReplayFile& file) {
    ft::Replay replay = sure(ft::Replay::open(kept_game(), file));
    EXPECT_THAT(replay.differences(), IsEmpty());
    Diary diary;
    replay.world().set_context(diary);
    while (replay.step()) continue;
    EXPECT_THAT(diary,
                ElementsAre("Ball began", "Ball began", "Mage has 87.5 health", "Mage Cue.Hit",
                            "Mage Cue.Flames on", "Mage Cue.Flames", "Ball honked 2 at 0",
                            "Ball went from 0 to 6", "Ball was destroyed"));
    replay.seek({1285});
    const ft::AbilitySystem mage = ft::abilities(*replay.world().actors<ft::Abilities>().begin());
    EXPECT_EQ(mage.attribute("Speed"), 2);
    EXPECT_TRUE(mage.has_tag("State"));
    const Chest& chest = replay.world().placed("chest").get<Chest>();
    EXPECT_EQ(chest.sand, std::vector<std::uint8_t>(3000, 59));
    EXPECT_EQ(replay.world().find(chest.keeper).get<Ball>().position, glm::dvec2(74.5, -5550.25));
}

void expect_server(const ft::ReplayFile& file) {
    EXPECT_EQ(file.info().first_tick, ft::Tick{1100});
    EXPECT_EQ(file.info().ticks, 200);
    expect_state(file);
    expect_playback(file);
    const ft::RecordedState state = sure(file.state_at({1230}));
    EXPECT_EQ(text_of(state, "Ball", "Ball.position"), "(x: 65, y: -4225)");
    EXPECT_EQ(text_of(state, "Mage", "Abilities.effects"), "[Burn until tick 1719]");
    EXPECT_EQ(text_of(state, "Mage", "Abilities.grants"), "[Dash]");
    EXPECT_EQ(text_of(state, "Mage", "Abilities.cooldowns"), "[Dash until tick 2220]");
}

void expect_client(const ft::ReplayFile& file) {
    EXPECT_EQ(file.info().player, ft::PlayerId{1});
    expect_state(file);
    expect_playback(file);
    const ft::ReplaySummary summary = sure(file.summary());
    ASSERT_EQ(summary.corrections.size(), 1);
    EXPECT_EQ(summary.corrections[0].tick, ft::Tick{1240});
    EXPECT_EQ(summary.corrections[0].server, "6");
}

TEST(KeptReplays, Version1StillOpens) {
    const std::filesystem::path kept = FORETICK_SOURCE_DIR "/tests/replay/kept";
    expect_server(sure(ft::ReplayFile::open(kept / "server-1.ftr")));
    expect_client(sure(ft::ReplayFile::open(kept / "client-1.ftr")));
}

TEST(KeptReplays, TheSameMatchRecordedNowShowsTheSame) {
    const auto [server, client] = record_match();
    const ft::ReplayFile of_server = sure(ft::ReplayFile::from_bytes(server));
    expect_server(of_server);
    expect_client(sure(ft::ReplayFile::from_bytes(client)));
    const char* folder = std::getenv("FORETICK_KEEP");
    if (folder == nullptr) return;
    for (const auto& [side, bytes] : {std::pair("server", &server), std::pair("client", &client)}) {
        std::ofstream(fmt::format("{}/{}-{}.ftr", folder, side, of_server.info().version),
                      std::ios::binary)
            << std::string(bytes->begin(), bytes->end());
    }
}

}  // namespace
}  // namespace reel
