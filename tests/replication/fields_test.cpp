#include <cmath>
#include <limits>
#include <map>

#include <glm/ext/quaternion_float.hpp>
#include <glm/vec3.hpp>

#include "field_rig.hpp"
#include "foretick/core/random.hpp"

namespace ft {
namespace {

using namespace field_rig;

enum class Stance : std::int8_t { prone = -1, crouched, upright };

struct OwnVector {
    double x = 0, y = 0;
    bool operator==(const OwnVector&) const = default;
};

struct OwnQuaternion {
    float w = 1, x = 0, y = 0, z = 0;
    bool operator==(const OwnQuaternion&) const = default;
};

struct Socket {
    std::string gem;
    std::optional<int> charge;
    bool operator==(const Socket&) const = default;
};

/// Kinds that every viewer gets without rounding.
struct Whole {
    bool flag = false;
    int ranged = 0;
    std::int64_t wide = 0;
    std::uint64_t mask = 0;
    Stance stance = Stance::upright;
    float single = 0;
    double precise = 0;
    Tick tick;
    ActorId target;
    std::string text;
    std::vector<std::byte> blob;
    std::optional<int> maybe;
    std::array<std::int16_t, 3> trio{};
    std::array<int, 40> table{};
    Socket socket;
    std::vector<std::vector<Socket>> grid;
    std::map<Stance, std::vector<Tick>> history;
    std::pair<int, int> coded;
    bool operator==(const Whole&) const = default;
};

struct Rounded {
    float speed = 0;
    float heading = 0;
    glm::vec3 position{0};
    OwnVector spot;
    glm::quat facing{1, 0, 0, 0};
    OwnQuaternion aim;
    std::vector<OwnVector> path;
    bool operator==(const Rounded&) const = default;
};

Codec<std::pair<int, int>> pair_codec() {
    return {.name = "pair",
            .write =
                [](const std::pair<int, int>& pair, BitWriter& out) {
                    out.write_signed(pair.first);
                    out.write_signed(pair.second);
                },
            .read =
                [](std::pair<int, int>& pair, BitReader& in) {
                    pair.first = static_cast<int>(in.read_signed());
                    pair.second = static_cast<int>(in.read_signed());
                }};
}

Game every_kind() {
    Game game({.name = "fields"});
    const auto socket = Struct<Socket>()
                            .field("gem", &Socket::gem, MaxBytes{8})
                            .field("charge", &Socket::charge, Range{0, 9});
    game.component<Whole>("Whole")
        .field("flag", &Whole::flag)
        .field("ranged", &Whole::ranged, Range{-50, 50})
        .field("wide", &Whole::wide)
        .field("mask", &Whole::mask)
        .field("stance", &Whole::stance, Range{-1, 1})
        .field("single", &Whole::single)
        .field("precise", &Whole::precise)
        .field("tick", &Whole::tick)
        .field("target", &Whole::target)
        .field("text", &Whole::text, MaxBytes{16})
        .field("blob", &Whole::blob, MaxBytes{16})
        .field("maybe", &Whole::maybe)
        .field("trio", &Whole::trio)
        .field("table", &Whole::table, Range{0, 99})
        .field("socket", &Whole::socket, socket)
        .field("grid", &Whole::grid, List{3, List{3, socket}})
        .field("history", &Whole::history, Keyed{3, List{4}})
        .field("coded", &Whole::coded, pair_codec());
    const Fixed quarters{.min = -100, .max = 100, .step = 0.25};
    game.component<Rounded>("Rounded")
        .field("speed", &Rounded::speed, quarters)
        .field("heading", &Rounded::heading, Angle{.bits = 3, .turn = 360})
        .location("position", &Rounded::position, quarters)
        .field("spot", &Rounded::spot, quarters)
        .field("facing", &Rounded::facing, Rotation{0.1})
        .field("aim", &Rounded::aim, Rotation{0.1})
        .field("path", &Rounded::path, List{4, quarters});
    game.actor<Whole, Rounded>("Thing");
    return game;
}

Whole random_whole(Random& random) {
    const auto below = [&](std::uint32_t count) { return static_cast<int>(random.below(count)); };
    const auto some_socket = [&] {
        return Socket{std::string(random.below(9), 'g'),
                      random.chance(0.5) ? std::optional(below(10)) : std::nullopt};
    };
    Whole whole{.flag = random.chance(0.5),
                .ranged = below(101) - 50,
                .wide = static_cast<std::int64_t>(random.next()),
                .mask = random.next(),
                .stance = static_cast<Stance>(below(3) - 1),
                .single = static_cast<float>(random.between(-1e9, 1e9)),
                .precise = random.between(-1e200, 1e200),
                .tick = {static_cast<std::int64_t>(random.next()) >> random.below(64)},
                .target = {random.below(1000), 1 + random.below(1000)},
                .text = std::string("a\0\xc3\xa9", 4) + std::to_string(below(1000)),
                .blob = std::vector(random.below(17), static_cast<std::byte>(below(256))),
                .maybe = random.chance(0.5) ? std::optional(-below(1000)) : std::nullopt,
                .trio = {-32768, static_cast<std::int16_t>(below(1000)), 32767},
                .socket = some_socket(),
                .grid = {{}, std::vector(random.below(4), some_socket())},
                .coded = {below(1000), -below(1000)}};
    whole.table.at(random.below(40)) = below(100);
    whole.history[whole.stance] = {Tick{-1}, whole.tick};
    return whole;
}

Rounded unrounded() {
    return {.speed = 1.3F,
            .heading = -100,
            .position = {0.1F, -7.4F, 99.9F},
            .spot = {2.2, -2.2},
            .facing = {0.02F, 0.999F, 0.01F, 0},
            .aim = {0.01F, 0, 0.02F, -0.999F},
            .path = {{0.3, 0.4}, {-0.6, 50}}};
}

Rounded rounded() {
    return {.speed = 1.25F,
            .heading = 270,
            .position = {0, -7.5F, 100},
            .spot = {2.25, -2.25},
            .facing = {0, 1, 0, 0},
            .aim = {0, 0, 0, 1},
            .path = {{0.25, 0.5}, {-0.5, 50}}};
}

TEST(Fields, EveryKindReachesAnObserverAnOwnerAndALateJoinerUnderLoss) {
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        TestBed bed(every_kind(), lossy(seed));
        const Client& owner = bed.join();
        const Client& observer = bed.join();
        const Actor thing = bed.world().spawn("Thing");
        bed.player(owner).control(thing);
        for (int i = 0; i < 60; ++i) {
            thing.edit<Whole>() = random_whole(random);
            thing.edit<Rounded>() = i % 2 == 0 ? Rounded{} : unrounded();
            bed.run_ticks(1 + random.below(2));
        }
        const Client& late = bed.join();
        bed.run(2s);

        for (const Client* client : {&owner, &observer, &late}) {
            EXPECT_TRUE(seen<Whole>(*client, thing) == thing.get<Whole>());
            EXPECT_TRUE(seen<Rounded>(*client, thing) ==
                        (client == &owner ? unrounded() : rounded()));
        }
        EXPECT_TRUE(converged(bed));
        EXPECT_EQ(problems(bed), Lines{});
    }
}

TEST(Fields, AnObserverOnlyEverShowsAStateThatTheServerHad) {
    Random random(1);
    TestBed bed(every_kind(), lossy(1));
    const Client& client = bed.join();
    const Actor thing = bed.world().spawn("Thing");
    bed.run(1s);
    std::vector<Whole> states{Whole{}};
    for (int i = 0; i < 300; ++i) {
        Whole& whole = thing.edit<Whole>();
        const Whole next = random_whole(random);
        if (random.chance(0.9)) whole.single = next.single;
        if (random.chance(0.3)) whole.text = next.text;
        if (random.chance(0.3)) whole.history = next.history;
        if (random.chance(0.1)) whole = next;
        states.push_back(whole);
        bed.run_ticks(1);
        ASSERT_NE(std::ranges::find(states, seen<Whole>(client, thing)), states.end()) << i;
    }
    EXPECT_FALSE(seen<Whole>(client, thing) == Whole{});
}

TEST(Fields, AValueThatDoesNotFitIsClampedOrCutAndReportedOnceByName) {
    TestBed bed(every_kind());
    const Client& client = bed.join();
    const Actor thing = bed.world().spawn("Thing");
    for (int excess = 1; excess <= 3; ++excess) {
        thing.edit<Whole>().ranged = 50 + excess;
        thing.edit<Whole>().text = std::string(16 + excess, 'x');
        thing.edit<Whole>().socket.charge = -excess;
        thing.edit<Rounded>().position.y = -200.0F * static_cast<float>(excess);
        bed.run(200ms);
    }
    EXPECT_EQ(seen<Whole>(client, thing).ranged, 50);
    EXPECT_EQ(seen<Whole>(client, thing).text, std::string(16, 'x'));
    EXPECT_EQ(seen<Whole>(client, thing).socket.charge, 0);
    EXPECT_EQ(seen<Rounded>(client, thing).position.y, -100);
    EXPECT_EQ(thing.get<Whole>().ranged, 53);
    EXPECT_EQ(problems(bed),
              (Lines{"class Thing, field Whole.ranged was out of range, and was clamped",
                     "class Thing, field Whole.text was too long, and was cut",
                     "class Thing, field Whole.socket was out of range, and was clamped",
                     "class Thing, field Rounded.position was out of range, and was clamped"}));
}

TEST(Fields, NanReachesNeitherAnObserverNorTheOwner) {
    TestBed bed(every_kind());
    const Client& owner = bed.join();
    const Client& observer = bed.join();
    const Actor thing = bed.world().spawn("Thing", Whole{.single = 1}, Rounded{.speed = 1});
    bed.player(owner).control(thing);
    bed.run(500ms);
    thing.edit<Whole>().single = thing.edit<Rounded>().speed = std::nanf("");
    bed.run(500ms);
    for (const Client* client : {&owner, &observer}) {
        EXPECT_EQ(seen<Whole>(*client, thing).single, 0);
        EXPECT_EQ(seen<Rounded>(*client, thing).speed, 0);
    }
    EXPECT_EQ(problems(bed),
              (Lines{"class Thing, field Whole.single was out of range, and was clamped",
                     "class Thing, field Rounded.speed was out of range, and was clamped"}));
}

struct Pair {
    int x = 0;
    int y = 0;
    int undescribed = 0;
    ActorId partner;
};

Game pairs() {
    Game game({.name = "pairs"});
    game.component<Pair>("Pair")
        .field("x", &Pair::x)
        .field("y", &Pair::y)
        .field("partner", &Pair::partner);
    game.actor<Pair>("Pair", {.visible = !when::switched("hidden")});
    game.actor<>("Marker");
    return game;
}

TEST(Fields, OnlyChangesToDescribedMembersCostBytes) {
    TestBed bed(pairs());
    const Actor pair = bed.world().spawn("Pair", Pair{.x = 5});
    const Client& client = bed.join();
    EXPECT_EQ(cost_of(bed, client, [&] { pair.edit<Pair>() = {.x = 5, .undescribed = 1}; }), 0);
    EXPECT_EQ(seen<Pair>(client, pair).undescribed, 0);
    EXPECT_GE(cost_of(bed, client, [&] { pair.edit<Pair>().x = 6; }), 4);
}

TEST(Fields, ActorsThatReferToEachOtherResolveInEitherOrderOfArrival) {
    for (const std::size_t later : {0U, 1U}) {
        TestBed bed(pairs(), lossy(1 + later));
        const std::array actors{bed.world().spawn("Pair"), bed.world().spawn("Pair")};
        actors[0].edit<Pair>().partner = actors[1].id();
        actors[1].edit<Pair>().partner = actors[0].id();
        actors.at(later).set_switch("hidden", true);
        const Client& client = bed.join();
        const auto partner_of = [&](Actor actor) {
            return client.world().find(seen<Pair>(client, actor).partner);
        };
        EXPECT_FALSE(partner_of(actors.at(1 - later)));
        actors.at(later).set_switch("hidden", false);
        bed.run(2s);
        EXPECT_EQ(partner_of(actors[0]).id(), actors[1].id());
        EXPECT_EQ(partner_of(actors[1]).id(), actors[0].id());
    }
}

TEST(Fields, AnActorWithoutFieldsAppearsToALateJoiner) {
    TestBed bed(pairs());
    const Actor marker = bed.world().spawn("Marker");
    bed.run(1s);
    EXPECT_EQ(bed.join().world().find(marker.id()).class_name(), "Marker");
}

TEST(Fields, ALostLastValueArrivesWithTheNextChangeToAnotherField) {
    TestBed bed(pairs(), {.link = slow_link});
    const Actor pair = bed.world().spawn("Pair");
    const Client& client = bed.join();
    bed.run(1s);
    bed.link(client).set_faults(slow_link, dead_link);
    pair.edit<Pair>().x = 1;
    bed.run_ticks(2);
    bed.link(client).set_faults(slow_link, slow_link);
    pair.edit<Pair>().y = 2;
    ASSERT_TRUE(bed.run_until([&] { return seen<Pair>(client, pair).y == 2; }));
    EXPECT_EQ(seen<Pair>(client, pair).x, 1);
    EXPECT_GT(bed.link(client).incoming_stats().lost, 0U);
}

TEST(Fields, AChangeThatIsUndoneBeforeItsAckEndsUndone) {
    TestBed bed(pairs(), {.link = slow_link});
    const Actor pair = bed.world().spawn("Pair");
    const Client& client = bed.join();
    bed.run(1s);
    bed.link(client).set_faults(dead_link, slow_link);
    for (const int x : {1, 0}) {
        pair.edit<Pair>().x = x;
        ASSERT_TRUE(bed.run_until([&] { return seen<Pair>(client, pair).x == x; }, 1s));
    }
    bed.link(client).set_faults(slow_link, slow_link);
    bed.run(1s);
    EXPECT_EQ(seen<Pair>(client, pair).x, 0);
}

}  // namespace
}  // namespace ft
