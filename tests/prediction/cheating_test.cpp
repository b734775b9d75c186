#include <gmock/gmock.h>

#include <vector>

#include "foretick/prediction/rewind.hpp"
#include "prediction/shooter.hpp"
#include "prediction/uplink.hpp"
#include "session/fingerprint.hpp"
#include "session/greeting.hpp"
#include "transport/dialer.hpp"

namespace ft::detail {
namespace {

using namespace std::chrono_literals;
using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;

// The default limits, in ticks.
constexpr std::int64_t most_late = 30;
constexpr std::int64_t most_early = 120;
constexpr double most_rewound = 36;

struct Keys {
    bool walk = false;
    bool fire = false;
};

struct Cast {};

/// What the server has let an actor do.
struct Deeds {
    int steps = 0;
    std::vector<Tick> shots;
    std::vector<Tick> stamps;
    std::vector<double> view_ages;  // Of shots and casts, in ticks.
};

void note_view(Actor actor, Step& step) {
    actor.edit<Deeds>().view_ages.push_back(static_cast<double>(step.tick().number) -
                                            Rewind(step, actor).tick());
}

Game game() {
    Game game({.name = "cheating"});
    game.input<Keys>().field("walk", &Keys::walk).field("fire", &Keys::fire, press);
    game.command<Cast>("Cast");
    game.component<Deeds>("Deeds");
    game.actor<Deeds>("Hero")
        .on_input([](Actor actor, const Keys& keys, Step& step) {
            if (keys.walk) ++actor.edit<Deeds>().steps;
            if (!keys.fire) return;
            actor.edit<Deeds>().shots.push_back(step.tick());
            note_view(actor, step);
        })
        .on_command([](Actor actor, const Cast& /*cast*/, Step& step) {
            actor.edit<Deeds>().stamps.push_back(step.stamp());
            note_view(actor, step);
            return Verdict::accepted;
        });
    return game;
}

/// A real server on a perfect wire in memory, and a client that writes its packets by hand.
class Cheating : public testing::Test {
protected:
    /// The same keys for `count` ticks, of which the last is `age` before the packet's newest.
    struct Held {
        Keys keys;
        std::uint32_t count = 1;
        std::uint32_t age = 0;
        ViewLag view;
    };

    void SetUp() override {
        server.on_join([this](Player joined) {
            player = joined;
            player.control(hero = server.world().spawn("Hero"));
        });
        server.on_leave([this](Player, const Disconnect& why) { left = why.reason; });
        for (int i = 0; i < 60 && dialer->connection() == nullptr; ++i) run(1);
        ASSERT_NE(dialer->connection(), nullptr);
        BitWriter out;
        Hello{.game_hash = Fingerprint(*catalog).hash()}.write(out);
        ASSERT_TRUE(dialer->connection()->send_message(Channel::reliable, out.bytes()));
        run(60);
        ASSERT_TRUE(hero);
    }

    void run(std::int64_t ticks) {
        for (; ticks > 0; --ticks) {
            dialer->flush(now);
            server.update(now = server.next_tick_time());
            while (dialer->receive(now)) {
            }
            Connection* connection = dialer->connection();
            while (connection != nullptr &&
                   (connection->next_message() || connection->next_fate())) {
            }
        }
    }

    /// One packet, which the server reads before its next tick.
    void send(Tick newest, const std::vector<Held>& inputs,
              const std::vector<SentCommand>& commands = {}) {
        BitWriter out;
        write_uplink_tick(newest, out);
        for (const SentCommand& command : commands) {
            out.write_flag(true);
            write_command(command, newest, out);
        }
        out.write_flag(false);
        for (const Held& held : inputs) {
            out.write_flag(true);
            write_held(held, newest, out);
        }
        out.write_flag(false);
        ASSERT_LE(out.bytes().size(), max_payload_size);
        ASSERT_TRUE(dialer->send(out.bytes(), now));
    }

    void write_held(const Held& held, Tick newest, BitWriter& out) const {
        const MessageLayout& layout = catalog->inputs[0];
        const TickInput input{{held.keys.walk ? 1U : 0U, held.keys.fire ? 1U : 0U}, held.view};
        InputTrack track(*catalog, layout);
        for (std::uint32_t i = 0; i < held.count; ++i) track.set(newest - held.age - i, input);
        write_input_run({hero.id(), &layout, held.count, held.age}, track, newest, out);
    }

    SentCommand cast(Tick stamp, ViewLag view = {}) {
        const auto key =
            PredictionKey::root(PredictionKey::Origin::command, first_key_number + ordinal);
        return {{hero.id(), &catalog->commands[0], {}, key, stamp, {}, view}, ordinal++};
    }

    void flood(int packets, Tick stamp) {
        for (int packet = 0; packet < packets; ++packet) {
            std::vector<SentCommand> commands(32);
            for (SentCommand& command : commands) command = cast(stamp);
            send(tick(), {}, commands);
        }
    }

    [[nodiscard]] Tick tick() const { return server.world().tick(); }
    [[nodiscard]] const Deeds& deeds() const { return hero.get<Deeds>(); }
    [[nodiscard]] PlayerStats stats() const { return server.stats(player); }

    static constexpr Keys everything{.walk = true, .fire = true};

    SimNetwork network{true};
    std::unique_ptr<const Catalog> catalog = *Catalog::compile(game().description());
    Server server = *Server::create(game(), network.add_link(),
                                    {.first_tick = {std::int64_t{1} << 33}}, system_environment());
    std::unique_ptr<Dialer> dialer =
        *Dialer::create(network.add_link(), {server.address()}, {}, system_environment());
    Time now;
    Player player;
    Actor hero;
    std::optional<DisconnectReason> left;
    std::uint32_t ordinal = 0;
};

TEST(CheatingClock, ARealClientThatRunsFastGoesNoFurther) {
    for (const Duration frame : {17ms, 25ms, 50ms, 170ms}) {
        shooter::Range range;
        range.input.move = 1;
        range.bed.run(1s);
        range.bed.pause(range.client);
        Time hurried = range.bed.now();
        const float start = range.hero.get<shooter::Body>().position.x;
        for (int ticks = 1; ticks <= 180; ++ticks) {
            range.client.update(hurried += frame);
            range.bed.run_ticks(1);
            ASSERT_LE(range.hero.get<shooter::Body>().position.x - start, 0.1 * ticks + 1e-3);
        }
        EXPECT_GT(range.hero.get<shooter::Body>().position.x, start + 1);
    }
}

TEST_F(Cheating, FourInputsForEachTickRunOneATick) {
    Tick claimed = tick();
    for (int ticks = 1; ticks <= 30; ++ticks) {
        send(claimed = claimed + 4, {{everything, 4}});
        run(1);
        ASSERT_EQ(deeds().steps, ticks);
        ASSERT_EQ(deeds().shots.size(), ticks);
    }
}

TEST_F(Cheating, InputsFromTheFarFutureAreNotKept) {
    for (const std::int64_t ahead : {most_early + 1, std::int64_t{300}, std::int64_t{32'767}})
        send(tick() + ahead, {{everything}});
    const Tick furthest = tick() + most_early;
    send(furthest, {{{.fire = true}}});
    run(400);
    EXPECT_EQ(stats().inputs_received, 1);
    EXPECT_EQ(deeds().steps, 0);
    EXPECT_THAT(deeds().shots, ElementsAre(furthest));
}

TEST_F(Cheating, AncientInputsAreNotKept) {
    send(tick() - most_late, {{everything, max_inputs_in_run}});
    send(tick() - 32'768, {{everything, max_inputs_in_run}});
    send(tick() + 1, {{everything, 1, 65'536}, {everything, max_inputs_in_run, ~std::uint32_t{0}}});
    run(300);
    EXPECT_FALSE(left);
    EXPECT_EQ(stats().inputs_received, 0);
    EXPECT_EQ(deeds().steps, 0);
    EXPECT_THAT(deeds().shots, IsEmpty());
}

TEST_F(Cheating, AFloodOfInputsFillsOnlyTheWindowAndRunsOneATick) {
    std::vector<Held> flood;
    for (std::uint32_t age = 0; age < 10 * max_inputs_in_run; age += max_inputs_in_run)
        flood.push_back({everything, max_inputs_in_run, age});
    for (int repeat = 0; repeat < 5; ++repeat) send(tick() + 320, flood);
    run(20);
    EXPECT_EQ(stats().inputs_received, most_late + most_early);
    EXPECT_EQ(deeds().steps, 20);
    EXPECT_EQ(deeds().shots.size(), 20);
}

TEST_F(Cheating, ThePastCannotBeRewritten) {
    const Tick start = tick();
    send(start + 10, {{{}, 10}});
    run(10);
    send(start + 10, {{everything, 10}});
    run(30);
    EXPECT_EQ(deeds().steps, 0);
    EXPECT_THAT(deeds().shots, IsEmpty());
}

TEST_F(Cheating, APressCannotBeSlippedInBeforeOneThatHasRun) {
    const Tick pressed = tick() + 1;
    send(pressed, {{{.fire = true}}});
    run(1);
    send(pressed, {{{.fire = true}, 20}});
    run(30);
    EXPECT_THAT(deeds().shots, ElementsAre(pressed));
}

TEST_F(Cheating, AnActorOfSomebodyElsesTakesNeitherInputsNorCommands) {
    hero = server.world().spawn("Hero");
    send(tick() + 1, {{everything}}, {cast(tick() + 1)});
    run(5);
    EXPECT_EQ(deeds().steps, 0);
    EXPECT_THAT(deeds().view_ages, IsEmpty());
    EXPECT_EQ(stats().commands_rejected, 1);
}

TEST_F(Cheating, AFloodOfCommandsRunsThirtyTwoATick) {
    flood(4, tick() + 1);
    for (const std::size_t done : {32U, 64U, 96U, 128U, 128U}) {
        run(1);
        ASSERT_EQ(deeds().stamps.size(), done);
    }
    EXPECT_FALSE(left);
}

TEST_F(Cheating, MoreCommandsThanMayBeUndecidedEndTheConnection) {
    flood(4, tick() + 60);
    run(1);
    EXPECT_FALSE(left);
    send(tick(), {}, {cast(tick() + 60)});
    run(2);
    EXPECT_EQ(left, DisconnectReason::protocol_error);
}

TEST_F(Cheating, ARepeatedCommandRunsOnceAndARepeatedKeyEndsTheConnection) {
    SentCommand command = cast(tick() + 1);
    for (int repeat = 0; repeat < 10; ++repeat) {
        send(tick(), {}, {command, command});
        run(1);
    }
    EXPECT_EQ(deeds().stamps.size(), 1);
    ++command.ordinal;
    send(tick(), {}, {command});
    run(2);
    EXPECT_EQ(left, DisconnectReason::protocol_error);
}

TEST_F(Cheating, CommandsFromTheFarPastOrFutureAreRejectedAndHoldNothingUp) {
    const Tick next = tick() + 1;
    send(next, {},
         {cast(next - 1'000'000'000), cast(next - most_late - 1), cast(next + most_early + 1),
          cast(next + 1'000'000'000), cast(next - most_late)});
    run(1);
    EXPECT_EQ(stats().commands_rejected, 4);
    EXPECT_THAT(deeds().stamps, ElementsAre(next - most_late));
}

TEST_F(Cheating, AStampCannotGoBackBehindAnEarlierOne) {
    const Tick next = tick() + 1;
    send(next, {}, {cast(next), cast(next - 20)});
    run(1);
    EXPECT_THAT(deeds().stamps, ElementsAre(next, next));
}

TEST_F(Cheating, AViewThatIsTooOldIsClampedAndCounted) {
    const ViewLag oldest{ViewLag::limit - 1};
    const ViewLag half_a_second{static_cast<std::uint32_t>(30 * ViewLag::per_tick)};
    send(tick() + 1, {{.keys = everything, .view = oldest}}, {cast(tick() + 1, oldest)});
    run(60);
    // Lateness and age are each within their limits here, but not together.
    send(tick() - 20, {{.keys = everything, .view = half_a_second}},
         {cast(tick() - 20, half_a_second)});
    run(1);
    EXPECT_THAT(deeds().view_ages, testing::AllOf(testing::SizeIs(4), Each(most_rewound)));
    EXPECT_EQ(stats().views_clamped, 4);
}

TEST_F(Cheating, AnEarlyCommandCannotSeeTheFuture) {
    const Tick stamp = tick() + 50;
    send(tick(), {}, {cast(stamp)});
    run(49);
    EXPECT_THAT(deeds().stamps, IsEmpty());
    run(1);
    EXPECT_THAT(deeds().view_ages, ElementsAre(0));
}

TEST_F(Cheating, AViewAheadOfItsTickEndsTheConnection) {
    send(tick() + 1, {{.keys = everything, .view = {static_cast<std::uint32_t>(-32)}}});
    run(2);
    EXPECT_EQ(left, DisconnectReason::protocol_error);
}

}  // namespace
}  // namespace ft::detail
