// Records random games on a server and a client, and checks playback on every tick and after seeks
// against a plain model of what each could see.

#include <cmath>
#include <cstdlib>
#include <map>

#include "data/replay/archive.hpp"
#include "guarantees/random_game.hpp"
#include "replay/reel.hpp"

namespace ft::test {
namespace {

using namespace reel;

constexpr int recorded_ticks = 250;

struct Copy {
    std::string class_name;
    Thing thing;
};
using Copies = std::map<ActorId, Copy>;

/// What a recording should hold on each tick that it has.
struct Expectation {
    struct Moment {
        std::string level;
        Copies actors;
    };

    std::map<Tick, Moment> moments;
    bool interpolated = false;  ///< Then its real numbers are left to `compare`.

    void check(const Replay& replay) const {
        const World& world = replay.world();
        const Moment& moment = std::prev(moments.upper_bound(world.tick()))->second;
        SCOPED_TRACE(world.tick().number);
        EXPECT_EQ(world.level(), moment.level);
        EXPECT_EQ(world.actors<Thing>().count(), moment.actors.size());
        for (const auto& entry : moment.actors) {
            const Actor actor = world.find(entry.first);
            ASSERT_EQ(actor.class_name(), entry.second.class_name);
            each_field([&](Field field, const char* name, auto member, const auto& /*quantiser*/) {
                if (interpolated && (field == place || field == drift || field == exact)) return;
                EXPECT_TRUE(actor.get<Thing>().*member == entry.second.thing.*member) << name;
            });
        }
    }
};

class RecordedMatch {
public:
    explicit RecordedMatch(std::uint64_t seed)
        : random_(seed),
          game_(random_, listeners_, favoured_),
          bed_(with_levels(game_.game),
               {.seed = seed,
                .link = {.latency = 40ms, .jitter = 10ms, .loss = random_.between(0, 0.2)},
                .server = {.send_rate = random_.chance(0.3) ? 10.0 : 0.0},
                .encrypted = false,
                .updates_per_tick = 1}),
          client_(bed_.join()) {
        bed_.player(client_).view_from({Viewpoint{}});
        for (int i = 0; i < 30; ++i) meddle({});
        bed_.run_ticks(3);
    }

    void run() {
        Reel on_server(bed_.world());
        Reel on_client(client_.world());
        pings_.clear();
        sent_.clear();
        last_drawn_ = {-1};
        for (int tick = 0; tick < recorded_ticks; ++tick) {
            play_tick(on_server.recording.viewer());
            note_server(on_server.recording.viewer());
            note_client();
        }
        check(on_server, of_server_, pings_of_server_);
        check(on_client, of_client_, pings_[&client_.world()]);
        const auto archive = sure(detail::replay::Archive::open(on_server.bytes));
        for (const auto& block : archive->blocks)
            checkpoints += block.kind == detail::replay::BlockKind::checkpoint ? 1 : 0;
    }

    int checkpoints = 0;
    std::size_t calls = 0;

private:
    using Serials = std::vector<std::uint32_t>;

    static const Game& with_levels(Game& game) {
        game.level("east")
            .place("gate", "A", Placement::no_delete)
            .place("crate", "B", Placement::destructible);
        game.level("west").place("barrel", "C", Placement::destructible);
        return game;
    }

    std::vector<Actor> living() {
        const auto all = bed_.world().actors<Thing>();
        return {all.begin(), all.end()};
    }

    void play_tick(Player recorder) {
        for (std::uint32_t left = random_.below(6); left > 0; --left) meddle(recorder);
        for (const Actor& actor : living()) {
            if (actor.id().index % 3 == 0) actor.edit<Thing>().drift.x += 0.5F;
        }
        const std::vector<Actor> actors = living();
        if (!actors.empty() && random_.chance(0.3)) {
            const Actor actor = actors[random_.below(static_cast<std::uint32_t>(actors.size()))];
            EXPECT_TRUE(actor.call(Ping{bed_.world().tick(), ++serial_}));
            sent_.emplace_back(actor, serial_);
        }
        bed_.run_ticks(1);
    }

    void meddle(Player recorder) {
        World& world = bed_.world();
        if (living().empty() || (living().size() < 12 && random_.chance(0.2)))
            world.spawn(game_.classes[random_.below(3)].name);
        const std::vector<Actor> actors = living();
        const auto any = [&] {
            return actors[random_.below(static_cast<std::uint32_t>(actors.size()))];
        };
        const Actor actor = any();
        const Player player = random_.chance(0.5) ? recorder : bed_.player(client_);
        const Group group{random_.below(3)};
        switch (random_.below(30)) {
            case 0:
            case 1: actor.destroy(); break;
            case 2: bed_.player(client_).control(actor); break;
            case 3: actor.set_owner(Player{}); break;
            case 4: actor.set_group(group); break;
            case 5: player.is_in(group) ? player.leave(group) : player.join(group); break;
            case 6: favoured_ = player.id(); break;
            case 7: actor.set_dormant(random_.chance(0.3)); break;
            case 8:
                if (random_.chance(0.2))
                    std::ignore = world.change_level(random_.chance(0.5) ? "east" : "west");
                break;
            case 9:
            case 10:
            case 11:
            case 12:
                actor.edit<Thing>().blob.assign(3000 + random_.below(3000),
                                                static_cast<std::uint8_t>(serial_));
                break;
            default: scribble(actor.edit<Thing>(), random_, world.tick(), any().id());
        }
    }

    [[nodiscard]] Situation situation(const Actor& actor, Player recorder) const {
        return {false, recorder.is_in(actor.group()), actor.get<Thing>().open,
                favoured_ == recorder.id()};
    }

    [[nodiscard]] bool sees(const Actor& actor, Player recorder) const {
        return std::ranges::find(game_.classes, actor.class_name(), &ClassRule::name)
            ->visible.holds(situation(actor, recorder));
    }

    void note_server(Player recorder) {
        World& world = bed_.world();
        Copies now;
        for (const Actor& actor : living()) {
            const bool visible = sees(actor, recorder);
            const bool placed = actor == world.placed("gate") || actor == world.placed("crate") ||
                                actor == world.placed("barrel");
            if (!visible && !placed) continue;
            Copy& copy =
                now[actor.id()] = {std::string(actor.class_name()), seen_[actor.id()].thing};
            each_field([&](Field field, const char* /*name*/, auto member, const auto& /*spec*/) {
                const FieldRule& rule = game_.fields[field];
                if (visible && rule.rule.holds(situation(actor, recorder))) {
                    copy.thing.*member = actor.get<Thing>().*member;
                } else if (rule.resets) {
                    copy.thing.*member = Thing{}.*member;
                }
            });
        }
        of_server_.moments[world.tick()] = {std::string(world.level()), seen_ = now};
        for (const auto& [actor, serial] : std::exchange(sent_, {})) {
            if (sees(actor, recorder)) pings_of_server_.push_back(serial);
        }
    }

    void note_client() {
        const Tick drawn{static_cast<std::int64_t>(std::floor(client_.view().tick()))};
        if (drawn <= last_drawn_) return;
        Expectation::Moment& moment = of_client_.moments[last_drawn_ = drawn];
        moment.level = client_.world().level();
        for (const Actor& actor : client_.world().actors<Thing>())
            moment.actors[actor.id()] = {std::string(actor.class_name()), actor.get<Thing>()};
    }

    void check(Reel& reel, const Expectation& expected, const Serials& pings) {
        Replay replay = reel.replay(game_.game);
        const ReplayInfo& info = replay.info();
        ASSERT_EQ(info.first_tick, expected.moments.begin()->first);
        ASSERT_EQ(info.last_tick(), expected.moments.rbegin()->first);
        pings_[&replay.world()].clear();
        while (!testing::Test::HasFailure() && replay.step()) expected.check(replay);
        // A client's last calls may have come after its last tick.
        const Serials& played = pings_[&replay.world()];
        EXPECT_LE(pings.size() - played.size(), expected.interpolated ? 2U : 0U);
        EXPECT_TRUE(played.size() <= pings.size() &&
                    std::equal(played.begin(), played.end(), pings.begin()));
        calls += played.size();

        for (int seek = 0; seek < 12 && !testing::Test::HasFailure(); ++seek) {
            replay.seek(info.first_tick + random_.below(static_cast<std::uint32_t>(info.ticks)));
            expected.check(replay);
            for (int tick = 0; tick < 3 && replay.step(); ++tick) expected.check(replay);
        }
        EXPECT_EQ(error_of(compare(reel.recording, replay)), "");
    }

    Random random_;
    std::map<const World*, Serials> pings_;
    Listeners listeners_{[](Actor, Field, const Thing&) {},
                         [this](Actor actor, const Ping& ping, bool /*reliable*/) {
                             pings_[&actor.world()].push_back(ping.serial);
                         }};
    PlayerId favoured_ = PlayerId::none;
    RandomGame game_;
    TestBed bed_;
    Client& client_;
    std::uint32_t serial_ = 0;
    std::vector<std::pair<Actor, std::uint32_t>> sent_;
    Serials pings_of_server_;
    Copies seen_;
    Tick last_drawn_;
    Expectation of_server_;
    Expectation of_client_{.interpolated = true};
};

TEST(RandomReplays, PlaybackEqualsWhatWasRecordedOnEveryTick) {
    const char* setting = std::getenv("FORETICK_SEEDS");
    const int seeds = setting != nullptr ? std::stoi(setting) : 6;
    int checkpoints = 0;
    std::size_t calls = 0;
    for (int seed = 1; seed <= seeds && !HasFailure(); ++seed) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        RecordedMatch match(seed);
        match.run();
        checkpoints += match.checkpoints;
        calls += match.calls;
    }
    EXPECT_GE(checkpoints, seeds / 2);
    EXPECT_GT(calls, 20 * seeds);
}

}  // namespace
}  // namespace ft::test
