#include "movement/course.hpp"

#include <glm/ext/quaternion_trigonometric.hpp>

namespace course {
namespace {

using namespace std::chrono_literals;

void advance(ft::Actor actor) {
    Deck& deck = actor.edit<Deck>();
    deck.position += deck.rotation * deck.velocity * tick_seconds;
    const double rate = length(deck.spin);
    if (rate > 0) deck.rotation = angleAxis(rate * tick_seconds, deck.spin / rate) * deck.rotation;
}

void describe_messages_and_decks(ft::Game& game, double metre) {
    game.input<Keys>()
        .field("east", &Keys::east, ft::unit_range)
        .field("north", &Keys::north, ft::unit_range)
        .field("jump", &Keys::jump, ft::press)
        .field("sprint", &Keys::sprint)
        .field("crouch", &Keys::crouch)
        .field("act", &Keys::act);
    game.component<Deck>("Deck")
        .location("position", &Deck::position, ft::Fixed{-3e4 * metre, 3e4 * metre, 0.01 * metre})
        .rotation("rotation", &Deck::rotation, ft::Rotation{})
        .field("velocity", &Deck::velocity, ft::when::autonomous)
        .field("spin", &Deck::spin, ft::when::autonomous);
}

}  // namespace

void PrintTo(const Setting& setting, std::ostream* out) { *out << setting.name; }

const std::vector<Setting>& settings() {
    static const std::vector<Setting> all{
        {"z_up", ft::Axis::z, 1, {0, 0, 0}},
        {"y_up", ft::Axis::y, 1, {0, 0, 0}},
        {"z_up_centimetres", ft::Axis::z, 100, {0, 0, 0}},
        {"z_up_20_km_out", ft::Axis::z, 1, {20'000, -20'000, 0}},
        {"y_up_centimetres_20_km_out", ft::Axis::y, 100, {-20'000, 20'000, 0}}};
    return all;
}

testing::AssertionResult near(Metres found, Metres expected, double tolerance) {
    if (length(found - expected) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << "found " << found.x << ", " << found.y << ", " << found.z << " and not " << expected.x
           << ", " << expected.y << ", " << expected.z;
}

Course::Course() : bed(describe(), {.link = {.latency = 100ms}, .encrypted = false}) {}

ft::Game Course::describe() {
    ft::Game game({.name = "course", .up = GetParam().up, .units_per_metre = GetParam().metre});
    describe_messages_and_decks(game, GetParam().metre);
    ft::describe_mover(game);
    game.actor<ft::Mover>("Hero").on_input(
        [this](ft::Actor self, const Keys& keys, ft::Step& step) {
            if (keys.act) action(self, step);
            const ft::Intent intent{.move = direction({keys.east, keys.north, 0}),
                                    .jump = keys.jump,
                                    .sprint = keys.sprint,
                                    .crouch = keys.crouch};
            const ft::Moved moved = ft::move(self, intent, step);
            if (self.role() == ft::Role::autonomous_proxy && !step.resimulating())
                moves.push_back(moved);
        });
    const auto make_solid = [](ft::Actor deck) {
        EXPECT_TRUE(deck.world().context<ft::SolidWorld>()->set(
            deck, {ft::Solid::box(offset({-4, -4, -0.3}), offset({4, 4, 0})),
                   ft::Solid::box(offset({3, -1, 0}), offset({4, 1, 2}))}));
    };
    game.actor<Deck>("Platform").on_begin(make_solid).on_tick([](ft::Actor deck, ft::Step&) {
        advance(deck);
    });
    game.actor<Deck>("Car")
        .on_begin(make_solid)
        .on_input([](ft::Actor deck, const Keys& keys, ft::Step&) {
            if (keys.east > 0) advance(deck);
        });
    game.actor<Deck>("Ferry").on_begin(make_solid).on_tick([](ft::Actor deck, ft::Step& step) {
        const double seconds = static_cast<double>(step.tick().number) * tick_seconds;
        deck.edit<Deck>().position = place({6, std::sin(seconds), 0.3});
    });
    game.level("harbour").place("ferry", "Ferry", ft::Placement::fixed,
                                Deck{.position = place({6, 0, 0.3})});
    return game;
}

void Course::TearDown() {
    if (client == nullptr) return;
    // The client is ahead, but by now that hardly matters to a hero who is left alone.
    play({}, 120);
    EXPECT_EQ(corrections(), 0U);
    EXPECT_TRUE(near(metres(mover().position), metres(hero.get<ft::Mover>().position)));
    for (const ft::Error& problem : bed.problems()) ADD_FAILURE() << problem.message;
}

glm::dvec3 Course::direction(Metres way) {
    return GetParam().up == ft::Axis::z ? way : glm::dvec3{way.x, way.z, -way.y};
}

glm::dvec3 Course::offset(Metres by) { return direction(by) * GetParam().metre; }

glm::dvec3 Course::place(Metres at) { return offset(GetParam().origin + at); }

Metres Course::metres(glm::dvec3 vector) {
    vector /= GetParam().metre;
    return GetParam().up == ft::Axis::z ? vector : Metres{vector.x, -vector.z, vector.y};
}

Metres Course::where(ft::Actor actor) {
    return metres(actor.location().value()) - GetParam().origin;
}

ft::Solid Course::box(Metres from, Metres to) { return ft::Solid::box(place(from), place(to)); }

ft::Solid Course::ramp(Metres foot, Metres top) {
    return ft::Solid::ramp(place(foot), place(top), ft::Axis::x);
}

void Course::furnish(ft::World& world) {
    if (!solids_.empty()) {
        EXPECT_TRUE(solid_worlds.emplace_back(world).set(solids_));
    }
}

void Course::start(const std::vector<ft::Solid>& solids, Metres at, ft::Mover mover) {
    solids_ = solids;
    furnish(bed.world());
    mover.position = place(at);
    hero = bed.world().spawn("Hero", mover);
    client = &join(hero);
    client->sample<Keys>([this] { return keys_; });
    play({}, 60);
    moves.clear();
}

ft::Client& Course::join(ft::Actor pawn) {
    bed.server().on_join([pawn](ft::Player player) { player.control(pawn); });
    ft::Client& joiner = bed.add_client();
    furnish(joiner.world());
    EXPECT_TRUE(bed.run_until([&] { return static_cast<bool>(joiner.pawn()); }));
    return joiner;
}

ft::Actor Course::spawn_deck(const std::string& class_name, Metres at) {
    return bed.world().spawn(class_name, Deck{.position = place(at)});
}

void Course::play(const Keys& keys, int ticks) {
    keys_ = keys;
    const ft::Tick until = client->world().tick() + ticks;
    EXPECT_TRUE(bed.run_until([&] { return client->world().tick() >= until; }, 60s));
    EXPECT_EQ(client->world().tick(), until);
    keys_ = {};
}

void Course::catch_up() {
    play({}, 60);
    excused_ = client->stats().corrections;
}

std::uint64_t Course::corrections() const { return client->stats().corrections - excused_; }

}  // namespace course
