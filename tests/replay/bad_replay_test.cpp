#include <filesystem>
#include <fstream>
#include <iterator>

#include "foretick/core/random.hpp"
#include "replay/forgery.hpp"

namespace reel {
namespace {

using testing::HasSubstr;

/// Three seconds and a bit of two balls.
struct Sample {
    Sample() {
        const ft::Actor ball = bed.world().spawn("Ball", Ball{.label = "red"});
        for (int tick = 0; tick < 160; ++tick) {
            ball.edit<Ball>().position.x = tick;
            if (tick == 70) bed.world().spawn("Ball").set_lifespan(1s);
            if (tick % 40 == 0) std::ignore = ball.call(Honk{tick});
            bed.run_ticks(1);
        }
        std::ignore = reel.file();
    }

    ft::Game game = ball_game();
    ft::TestBed bed{game};
    Reel reel{bed.world()};
};

/// A path that is free, and is removed afterwards.
struct Scratch {
    Scratch() = default;
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { std::filesystem::remove(path); }

    [[nodiscard]] std::string contents() const {
        std::ifstream file(path, std::ios::binary);
        return {std::istreambuf_iterator<char>(file), {}};
    }

    std::filesystem::path path =
        std::filesystem::path(testing::TempDir()) /
        std::to_string(std::chrono::steady_clock::now().time_since_epoch().count()).append(".ftr");
};

TEST(BadReplay, EveryCutOpensUpToItsLastWholeBlock) {
    const Sample sample;
    const FileBytes& whole = sample.reel.bytes;
    const std::vector<std::size_t>& ends = sample.reel.block_ends;
    constexpr std::array ticks_by_block{0, 0, 50, 100, 150, 160};
    ASSERT_EQ(ends.size(), ticks_by_block.size() + 1);
    for (std::size_t size = 1; size < whole.size(); ++size) {
        SCOPED_TRACE(size);
        const auto file = ft::ReplayFile::from_bytes({whole.data(), whole.data() + size});
        if (size < ends.front()) {
            ASSERT_THAT(error_of(file),
                        HasSubstr("is cut short before the end of its first block"));
            continue;
        }
        ASSERT_EQ(error_of(file), "");
        const int ticks =
            ticks_by_block.at(std::ranges::upper_bound(ends, size) - ends.begin() - 1);
        ASSERT_EQ(file->info().ticks, ticks);
        ASSERT_TRUE(file->info().cut_short);
        ASSERT_EQ(error_of(file->summary()), "");
        ft::Replay replay = sure(ft::Replay::open(sample.game, *file));
        replay.seek({1000});
        ASSERT_TRUE(replay.finished() && !replay.error());
        if (ticks == 0) continue;
        ASSERT_EQ((*replay.world().actors<Ball>().begin()).get<Ball>().position.x, ticks - 1);
    }
}

TEST(BadReplay, ZerosInPlaceOfItsEndCountAsACut) {
    const Sample sample;
    FileBytes bytes = sample.reel.bytes;
    bytes.resize(sample.reel.block_ends.at(3));
    bytes.resize(100'000);
    EXPECT_EQ(sure(ft::ReplayFile::from_bytes(bytes)).info().ticks, 100);
    bytes.back() = 1;
    EXPECT_THAT(error_of(ft::ReplayFile::from_bytes(bytes)), HasSubstr("is damaged"));
}

TEST(BadReplay, EveryFlippedBitIsRefusedForWhatItIs) {
    const Sample sample;
    for (std::size_t bit = 0; bit < 8 * sample.reel.bytes.size(); ++bit) {
        FileBytes bytes = sample.reel.bytes;
        bytes[bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
        const char* cause = "is damaged";
        if (bit < 64) cause = "is not a Foretick replay";
        if (bit > 64 && bit < 96) cause = "newer than the 1 that this build reads";
        ASSERT_THAT(error_of(ft::ReplayFile::from_bytes(bytes)), HasSubstr(cause)) << bit;
    }
}

TEST(BadReplay, AMissingBlockOrAnAdditionIsDamage) {
    const Sample sample;
    const auto at = [&](std::size_t block) {
        return static_cast<std::ptrdiff_t>(sample.reel.block_ends.at(block));
    };
    FileBytes shorter = sample.reel.bytes;
    shorter.erase(shorter.begin() + at(2), shorter.begin() + at(3));
    EXPECT_EQ(error_of(ft::ReplayFile::from_bytes(shorter)),
              "the replay is damaged: the block at byte " + std::to_string(at(2)) +
                  " fails its checksum");
    FileBytes longer = sample.reel.bytes;
    longer.push_back('\n');
    EXPECT_THAT(error_of(ft::ReplayFile::from_bytes(longer)), HasSubstr("more follows"));
}

TEST(BadReplay, WhatIsNoReplayIsNamedAsSuch) {
    const Scratch scratch;
    EXPECT_THAT(error_of(ft::ReplayFile::open(scratch.path)), HasSubstr(".ftr cannot be read: "));
    std::ofstream(scratch.path).flush();
    EXPECT_THAT(error_of(ft::ReplayFile::open(scratch.path)), HasSubstr(".ftr is empty"));
    std::ofstream(scratch.path) << "hi";
    EXPECT_THAT(error_of(ft::ReplayFile::open(scratch.path)),
                HasSubstr("is not a Foretick replay"));
    EXPECT_THAT(error_of(ft::ReplayFile::open(testing::TempDir())),
                HasSubstr("not a regular file"));
    EXPECT_EQ(error_of(ft::Replay::open(ball_game({.name = "\x1b"}), Sample().reel.file())),
              R"(the replay is of the game "balls", not "\x1b")");
}

TEST(BadReplay, OneThatWasTakenForTextIsRefusedWithAHint) {
    const Sample sample;
    const std::string sound(as_text(sample.reel.bytes));
    for (const auto& [before, after] : std::vector<std::pair<std::string, std::string>>{
             {"\r\n", "\n"}, {"\n", "\r\n"}, {"\x89", "\xef\xbf\xbd"}, {"", "\xef\xbb\xbf"}}) {
        const std::string text =
            std::string(sound).replace(sound.find(before), before.size(), after);
        EXPECT_THAT(error_of(ft::ReplayFile::from_bytes({text.begin(), text.end()})),
                    HasSubstr("copied as text"));
    }
}

TEST(BadReplay, ScrambledContentsWithRightChecksumsPlayOrFailCleanly) {
    const Sample sample;
    const Forgery sound = Forgery::of(sample.reel.bytes);
    ft::Random random(1);
    int refused = 0;
    constexpr int rounds = 600;
    for (int round = 0; round < rounds; ++round) {
        Forgery forgery = sound;
        FileBytes& plain = forgery.blocks[random.below(6)].plain;
        plain[random.below(static_cast<std::uint32_t>(plain.size()))] =
            static_cast<std::uint8_t>(random.next());
        const auto file = ft::ReplayFile::from_bytes(forgery.bytes());
        auto replay =
            file.and_then([&](const auto& it) { return ft::Replay::open(sample.game, it); });
        while (replay && replay->step()) std::ignore = replay->view();
        const bool readable = replay && file->summary() && file->state_at(file->info().last_tick());
        refused += !readable || replay->error() ? 1 : 0;
    }
    EXPECT_GT(refused, rounds / 4);
    EXPECT_LT(refused, rounds);
}

TEST(BadReplay, AFileThatIsReplacedWhileItPlaysStopsThePlayback) {
    const Sample sample;
    const Scratch scratch;
    std::ofstream(scratch.path, std::ios::binary) << as_text(sample.reel.bytes);
    ft::Replay replay = sure(ft::Replay::open(sample.game, scratch.path));
    ASSERT_TRUE(replay.step());
    std::ofstream(scratch.path, std::ios::binary) << std::string(sample.reel.bytes.size(), 'x');
    while (replay.step()) continue;
    ASSERT_TRUE(replay.error());
    EXPECT_THAT(replay.error()->message, HasSubstr("fails its checksum"));
}

TEST(BadDisk, AnExistingFileIsReplacedOnlyWhenAsked) {
    ft::TestBed bed(ball_game());
    const Scratch scratch;
    std::ofstream(scratch.path) << "precious";
    EXPECT_THAT(error_of(ft::Recording::start(bed.world(), scratch.path)),
                HasSubstr("exists already"));
    EXPECT_EQ(scratch.contents(), "precious");

    ft::Recording recording =
        sure(ft::Recording::start(bed.world(), scratch.path, {.overwrite = true}));
    bed.run_ticks(60);
    EXPECT_EQ(sure(ft::ReplayFile::open(scratch.path)).info().ticks, 50);
    EXPECT_THAT(error_of(ft::Recording::start(bed.world(), scratch.path, {.overwrite = true})),
                HasSubstr("being recorded already"));
    EXPECT_EQ(error_of(recording.stop()), "");
    EXPECT_EQ(sure(ft::ReplayFile::open(scratch.path)).info().ticks, 60);
    EXPECT_THAT(error_of(ft::Recording::start(bed.world(), scratch.path / "below")),
                HasSubstr("cannot write"));
}

TEST(BadDisk, AFullOneStopsTheRecordingAndNotTheMatch) {
    if (!std::filesystem::exists("/dev/full")) GTEST_SKIP() << "there is no /dev/full";
    ft::TestBed bed(ball_game());
    ft::Recording recording = sure(ft::Recording::start(bed.world(), "/dev/full"));
    EXPECT_FALSE(recording.running());
    EXPECT_THAT(error_of(recording.stop()), HasSubstr("cannot write /dev/full: No space left"));
    EXPECT_TRUE(bed.join().playing());
}

TEST(BadDisk, OneThatFailsLaterLeavesWhatWasWrittenPlayable) {
    ft::TestBed bed(ball_game());
    ft::Client& client = bed.join();
    for (ft::World* world : {&bed.world(), &client.world()}) {
        FileBytes bytes;
        int writes = 0;
        const ft::Recording recording =
            sure(ft::Recording::start(*world, [&](ft::Bytes more) -> ft::Result<> {
                const bool full = ++writes == 5;
                bytes.insert(bytes.end(), more.begin(), more.end() - (full ? 3 : 0));
                if (full) return ft::failure(ft::ErrorCode::system, "the disk is full");
                return {};
            }));
        bed.world().spawn("Ball");
        bed.run(5s);
        EXPECT_EQ(writes, 5);
        EXPECT_FALSE(recording.running());
        EXPECT_EQ(recording.ticks(), 100);
        EXPECT_EQ(sure(ft::ReplayFile::from_bytes(bytes)).info().ticks, 100);
        EXPECT_EQ(error_of(bed.converged()), "");
    }
    ASSERT_EQ(bed.problems().size(), 2);
    EXPECT_EQ(bed.problems()[1].message, "the recording has stopped: the disk is full");
}

TEST(BadReplay, PlayersTextIsEscapedInAState) {
    ft::TestBed bed(ball_game());
    Reel reel(bed.world());
    bed.world().spawn("Ball", Ball{.label = "\x1b[2J\n\x9b\xff\" \xc3\xa9"});
    bed.run_ticks(1);
    const std::string text = text_of(sure(reel.file().state_at({0})), "Ball", "Ball.label");
    EXPECT_EQ(text, "\"\\x1b[2J\\n\\x9b\\xff\\\" \xc3\xa9\"");
}

}  // namespace
}  // namespace reel
