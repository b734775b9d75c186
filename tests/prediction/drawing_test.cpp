#include "prediction/shooter.hpp"

namespace ft::shooter {
namespace {

const TestBedOptions fine_frames{
    .link = {.latency = 100ms}, .encrypted = false, .updates_per_tick = 4};
constexpr float stride = 6.0F / 240;  // Of a hero, in one of those frames.

/// How far `x` moves from each frame to the next.
std::vector<float> steps(TestBed& bed, Duration duration, const std::function<float()>& x) {
    std::vector<float> all;
    (void)bed.run_until([&] { return all.push_back(x()), false; }, duration);
    for (std::size_t i = 0; i + 1 < all.size(); ++i) all[i] = all[i + 1] - all[i];
    all.pop_back();
    return all;
}

std::vector<float> steps(Range& range, Duration duration, Actor actor) {
    return steps(range.bed, duration, [&] { return range.drawn_x(actor); });
}

auto all_between(float low, float high) {
    return testing::Each(testing::AllOf(testing::Ge(low), testing::Le(high)));
}

TEST(Drawing, OwnActorsMoveEvenlyBetweenTicks) {
    Range range(fine_frames);
    range.input.move = 1;
    range.bed.run(100ms);
    EXPECT_THAT(steps(range, 1s, range.hero), all_between(0.94F * stride, 1.06F * stride));
}

TEST(Drawing, AFrameMayHaveATimeOfItsOwn) {
    Range range(fine_frames);
    const Actor other = range.bed.world().spawn("Hero");
    other.drive(Input{.move = 1});
    range.input.move = 1;
    range.bed.run(1s);
    for (const Actor actor : {range.hero, other}) {
        const float later =
            range.client.view(range.bed.now() + 10ms).find(actor.id()).get<Body>().position.x;
        EXPECT_NEAR(later - range.drawn_x(actor), 0.06, 0.011);
    }
}

TEST(Drawing, TheHostDrawsBetweenTicksToo) {
    TestBed bed(game(), {.server = {.host = true}, .updates_per_tick = 4});
    const Actor hero = bed.world().spawn("Hero");
    hero.drive(Input{.move = 1});
    bed.run(100ms);
    EXPECT_THAT(
        steps(bed, 1s, [&] { return bed.server().view().find(hero.id()).get<Body>().position.x; }),
        all_between(0.99F * stride, 1.01F * stride));
}

TEST(Drawing, ACorrectionIsFadedOut) {
    Range range(fine_frames);
    range.hero.edit<Body>().position.x = 1;
    EXPECT_THAT(steps(range, 1s, range.hero), all_between(0, 0.09F));
    EXPECT_EQ(range.corrections(), 1U);
    EXPECT_EQ(range.drawn_x(range.hero), 1);

    Range abrupt(fine_frames, {.correction_fade = 0s});
    abrupt.hero.edit<Body>().position.x = 1;
    EXPECT_EQ(std::ranges::max(steps(abrupt, 1s, abrupt.hero)), 1);
}

TEST(Drawing, ATeleportCutsForEveryViewer) {
    for (const bool predicted : {true, false}) {
        Range range(fine_frames);
        Client& observer = range.bed.join();
        if (predicted) {
            range.client.pawn().command(Blink{});
        } else {
            range.hero.edit<Body>().position.x = 20;
            range.hero.teleport();
        }
        range.watch(1s, [&] {
            for (const Client* client : {&range.client, &observer}) {
                ASSERT_THAT(client->view().find(range.hero.id()).get<Body>().position.x,
                            testing::AnyOf(0, 20));
            }
        });
        EXPECT_EQ(observer.view().find(range.hero.id()).get<Body>().position.x, 20);
        EXPECT_EQ(range.corrections(), predicted ? 0U : 1U);
    }
}

TEST(Drawing, OthersCarryOnThroughAShortGapAndStopInALongOne) {
    Range range(fine_frames);
    const Actor other = range.bed.world().spawn("Hero");
    other.drive(Input{.move = 1});
    range.bed.run(1s);
    range.bed.link(range.client)
        .set_faults(fine_frames.link, {.latency = 100ms, .blackout = 150ms, .blackout_every = 1s});
    EXPECT_THAT(steps(range, 3s, other), all_between(0.5F * stride, 1.5F * stride));

    range.bed.link(range.client).set_faults(fine_frames.link, {.loss = 1});
    range.bed.run(1s);
    const float received = range.client.world().find(other.id()).get<Body>().position.x;
    EXPECT_NEAR(range.drawn_x(other) - received, 6 * 0.2, 0.13);
}

TEST(Drawing, AWrongExtrapolationSlidesBack) {
    Range range(fine_frames);
    const Actor other = range.bed.world().spawn("Hero");
    other.drive(Input{.move = 1});
    range.bed.run(1s);
    range.bed.link(range.client).set_faults(fine_frames.link, {.loss = 1});
    other.drive(Input{});
    range.bed.run(300ms);
    range.bed.link(range.client).set_faults(fine_frames.link, fine_frames.link);
    EXPECT_THAT(steps(range, 1s, other), all_between(-0.12F, 1.5F * stride));
    EXPECT_NEAR(range.drawn_x(other), other.get<Body>().position.x, 0.006);
}

TEST(Drawing, TheDelayFollowsTheJitter) {
    const Range steady({.link = {.latency = 100ms}, .updates_per_tick = 8});
    Range shaky({.link = {.latency = 100ms, .jitter = 40ms}, .updates_per_tick = 8});
    shaky.bed.run(5s);
    EXPECT_LT(steady.client.stats().interpolation_delay, 40ms);
    EXPECT_GT(shaky.client.stats().interpolation_delay, 55ms);
}

struct Shell {
    glm::vec2 position{0};
    glm::vec2 velocity{0};
};

TEST(Drawing, AStraightProjectileCostsOneSpawn) {
    Game gunnery({.name = "gunnery"});
    gunnery.component<Shell>("Shell")
        .location("position", &Shell::position, Fixed{-500, 500, 0.01}, when::initial)
        .field("velocity", &Shell::velocity, Fixed{-50, 50, 0.01}, when::initial);
    const auto fly = [](Actor shell, Step& step) {
        shell.edit<Shell>().position += shell.get<Shell>().velocity * step.seconds();
    };
    gunnery.actor<Shell>("Shell").on_tick(fly, {.simulated = true});

    for (const bool late : {false, true}) {
        TestBed bed(gunnery, fine_frames);
        Client& client = bed.join();
        bed.run(2s);
        const auto bytes_in_two_seconds = [&] {
            const std::uint64_t before = client.stats().connection.bytes_received;
            bed.run(2s);
            return static_cast<double>(client.stats().connection.bytes_received - before);
        };
        const double idle = bytes_in_two_seconds();
        if (late) bed.link(client).set_faults(fine_frames.link, {.latency = 180ms});
        const Tick fired = bed.world().tick();
        const Actor shell = bed.world().spawn("Shell", Shell{.velocity = {6, 0}});
        const double flying = bytes_in_two_seconds();
        if (!late) {
            EXPECT_LT(flying - idle, 20);
        }

        const auto x = [&] { return client.view().find(shell.id()).get<Shell>().position.x; };
        EXPECT_NEAR(x(), 0.1 * (client.view().tick() - static_cast<double>(fired.number)), 0.01);
        EXPECT_THAT(steps(bed, 1s, x), all_between(0.9F * stride, 1.1F * stride));
    }
}

}  // namespace
}  // namespace ft::shooter
