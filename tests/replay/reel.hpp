#pragma once

#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <vector>

#include "foretick/data/recording.hpp"
#include "foretick/data/replay.hpp"
#include "foretick/session/test_bed.hpp"

// What the tests of replays share.

namespace reel {

using namespace std::chrono_literals;
using FileBytes = std::vector<std::uint8_t>;

/// Ends the test program with the error's message, since nothing after it could run.
template <class T>
T sure(ft::Result<T> result) {
    if (!result) ft::detail::panic(result.error().message);
    return std::move(*result);
}

template <class T>
std::string error_of(const ft::Result<T>& result) {
    return result ? "" : result.error().message;
}

/// An audited recording into memory.
struct Reel {
    explicit Reel(ft::World& world)
        : recording(sure(ft::Recording::start(world,
                                              [this](ft::Bytes more) {
                                                  bytes.insert(bytes.end(), more.begin(),
                                                               more.end());
                                                  block_ends.push_back(bytes.size());
                                                  return ft::Result<>{};
                                              },
                                              {.audited = true}))) {}
    Reel(const Reel&) = delete;
    Reel& operator=(const Reel&) = delete;

    ft::ReplayFile file() {
        EXPECT_EQ(error_of(recording.stop()), "");
        return sure(ft::ReplayFile::from_bytes(bytes));
    }

    ft::Replay replay(const ft::Game& game) { return sure(ft::Replay::open(game, file())); }

    /// What `compare` finds, or nothing.
    std::string difference(const ft::Game& game) {
        ft::Replay played = replay(game);
        return error_of(compare(recording, played));
    }

    FileBytes bytes;
    std::vector<std::size_t> block_ends;
    ft::Recording recording;
};

/// What game code has seen in a world that has one as a context.
using Diary = std::vector<std::string>;

inline void write_down(const ft::Actor& actor, const std::string& what) {
    if (auto* diary = actor.world().context<Diary>())
        diary->push_back(std::string(actor.class_name()) + " " + what);
}

struct Ball {
    glm::dvec2 position{0};
    int value = 0;
    int secret = 0;
    std::string label;
};

struct Honk {
    int times = 0;
};

struct Spark {
    int size = 0;
};

struct Push {
    float x = 0;
};

/// The class `Ball`, and any more from `add_class`, write down all that happens to them.
ft::Game ball_game(ft::GameOptions options = {.name = "balls", .tick_rate = 50});
ft::ClassBuilder add_class(ft::Game& game, std::string name, ft::ClassOptions options = {});

/// Plays it to its end.
inline Diary diary_of(ft::Replay replay) {
    Diary diary;
    replay.world().set_context(diary);
    while (replay.step()) continue;
    EXPECT_FALSE(replay.error());
    return diary;
}

/// A ball that is at x = its tick, for 200 ticks.
struct Rolling {
    Rolling() {
        for (int tick = 0; tick < 200; ++tick) {
            ball.edit<Ball>().position.x = tick;
            bed.run_ticks(1);
        }
    }

    [[nodiscard]] double drawn(const ft::Replay& replay) const {
        return replay.view().find(ball.id()).get<Ball>().position.x;
    }

    ft::Game game = ball_game();
    ft::TestBed bed{game};
    Reel reel{bed.world()};
    ft::Actor ball = bed.world().spawn("Ball");
};

/// The text of a field of the first actor of that class, or "-" if there is none.
std::string text_of(const ft::RecordedState& state, std::string_view class_name,
                    std::string_view field);

}  // namespace reel
