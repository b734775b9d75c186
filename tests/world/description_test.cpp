#include <gtest/gtest.h>

#include <limits>
#include <map>
#include <utility>

#include <glm/vec3.hpp>

#include "foretick/session/test_bed.hpp"

namespace ft {
namespace {

using namespace std::chrono_literals;

struct Item {
    int count = 0;
    int price = 0;
};

struct Body {
    glm::vec3 position{0};
    glm::vec3 velocity{0};
    float speed = 0;
    std::uint8_t level = 0;
    std::string name;
    std::vector<Item> bag;
    std::map<int, int> scores;
};

Game empty_game() { return Game({.name = "test"}); }

std::string mistake_in(const Game& game) {
    const Result<> checked = game.check();
    if (checked) return "none";
    EXPECT_EQ(checked.error().code, ErrorCode::bad_description);
    return checked.error().message;
}

std::string with_body(const std::function<void(ComponentBuilder<Body>)>& describe,
                      const ClassOptions& options = {}) {
    Game game = empty_game();
    describe(game.component<Body>("Body"));
    game.actor<Body>("Hero", options);
    return mistake_in(game);
}

/// What is said of the field `Body.f`, after the names that every such mistake must start with.
template <class Member, class... Options>
std::string with_field(Member Body::* member, const Options&... options) {
    const std::string names = "class Hero, field Body.f";
    const std::string mistake =
        with_body([&](ComponentBuilder<Body> body) { body.field("f", member, options...); });
    EXPECT_EQ(mistake.substr(0, names.size()), names);
    return mistake.substr(std::min(names.size(), mistake.size()));
}

std::string with_rpc(const RpcOptions& options) {
    Game game = empty_game();
    game.rpc<Item>("Buy", options);
    return mistake_in(game);
}

TEST(Description, ABadRangeNamesItsClassAndField) {
    EXPECT_EQ(with_field(&Body::level, Range{5, 1}), ": its range, 5 to 1, is empty");
    EXPECT_EQ(with_field(&Body::level, Range{0, 256}), ": its type cannot hold 0 to 256");
    EXPECT_EQ(with_field(&Body::level, Range{-1, 9}), ": its type cannot hold -1 to 9");
    EXPECT_EQ(with_field(&Body::speed, Range{0, 9}),
              ": ft::Range is for integers and enums; use ft::Fixed");
}

TEST(Description, AHandlerThatWouldReplaceAnotherIsAMistake) {
    const auto twice = [](const std::function<void(ClassBuilder)>& add_handler) {
        Game game = empty_game();
        game.input<Item>().field("count", &Item::count);
        game.component<Body>("Body").in_every_class(add_handler);
        const ClassBuilder hero = game.actor<Body>("Hero");
        EXPECT_EQ(mistake_in(game), "none");
        add_handler(hero);
        return mistake_in(game);
    };
    EXPECT_EQ(twice([](ClassBuilder type) { type.on_tick([](Actor, Step&) {}); }),
              "class Hero: it has two on_tick handlers");
    EXPECT_EQ(twice([](ClassBuilder type) { type.on_input([](Actor, const Item&, Step&) {}); }),
              "class Hero: it has two on_input handlers");
}

TEST(Description, ABadStepNamesItsClassAndField) {
    EXPECT_EQ(with_field(&Body::level, Fixed{0, 9, 1}),
              ": ft::Fixed is for float and double; use ft::Range");
    EXPECT_EQ(with_field(&Body::speed, Fixed{0, std::numeric_limits<double>::quiet_NaN(), 1}),
              ": its range, 0 to nan, is empty");
    EXPECT_EQ(with_field(&Body::position, Fixed{0, 9, 0}),
              ".x: its step, 0, must be above 0 and within its range");
    EXPECT_EQ(with_field(&Body::speed, Fixed{0, 1e6, 1e-4}),
              ": 0 to 1000000 is too wide for a step of 0.0001: the limit is 2^32 steps");
    EXPECT_EQ(with_field(&Body::speed, Angle{.bits = 33}), ": an angle has 2 to 32 bits, not 33");
    EXPECT_EQ(with_field(&Body::speed, Tolerance{-1}), ": its tolerance must be 0 or more");
}

TEST(Description, AMistakeInsideAContainerGivesItsPath) {
    EXPECT_EQ(with_field(&Body::name, MaxBytes{0}),
              ": its greatest size must be 1 to 131072, not 0");
    EXPECT_EQ(with_field(&Body::scores, Keyed{200'000}),
              ": its greatest size must be 1 to 131072, not 200000");
    EXPECT_EQ(with_field(&Body::bag, List{4, Struct<Item>().field("n", &Item::count, Range{1, 0})}),
              ".n: its range, 1 to 0, is empty");
    EXPECT_EQ(with_field(&Body::name, Codec<std::string>{.name = "half"}),
              ": a codec needs both write and read");
}

TEST(Description, NoNameAndNoMemberIsDescribedTwice) {
    EXPECT_EQ(with_body([](auto body) { body.field("f", &Body::speed).field("f", &Body::level); }),
              "component Body, field f: this name is used twice");
    EXPECT_EQ(with_body([](auto body) { body.field("", &Body::speed); }),
              "component Body, a field has no name");
    EXPECT_EQ(with_body([](auto body) { body.field("a", &Body::speed).field("b", &Body::speed); }),
              "component Body, field b: its member is described already, as a");
    const auto same_name = Struct<Item>().field("n", &Item::count).field("n", &Item::price);
    EXPECT_EQ(with_field(&Body::bag, List{4, same_name}), ".n: two fields have this name");
    const auto same_member = Struct<Item>().field("a", &Item::count).field("b", &Item::count);
    EXPECT_EQ(with_field(&Body::bag, List{4, same_member}),
              ".b: its member is described already, as a");
}

TEST(Description, NoTypeOrClassIsDescribedTwice) {
    Game types = empty_game();
    types.component<Body>("Body");
    types.component<Body>("Again");
    EXPECT_EQ(mistake_in(types), "component Again: its C++ type is described twice");

    Game classes = empty_game();
    classes.actor<>("Hero");
    classes.actor<>("Hero");
    EXPECT_EQ(mistake_in(classes), "class Hero: this name is used twice");

    Game parts = empty_game();
    parts.component<Body>("Body");
    parts.actor<Body>("Hero").optional<Body>();
    EXPECT_EQ(mistake_in(parts), "class Hero: it has Body twice");
}

TEST(Description, AClassHasOneLocationOfRealNumbers) {
    EXPECT_EQ(with_body([](auto body) { body.location("at", &Body::speed); }),
              "class Hero, field Body.at: a location has two or three real parts");
    EXPECT_EQ(with_body([](auto body) {
                  body.location("a", &Body::position).location("b", &Body::velocity);
              }),
              "class Hero, field Body.b: the class has a location already");
    EXPECT_EQ(with_body([](auto /*body*/) {}, {.relevant_within = 5}),
              "class Hero: relevant_within needs a location field");
}

TEST(Description, OnlyAKeyedListTellsOfItsItems) {
    using Scores = std::map<int, int>;
    const Codec<Scores> codec{"scores", [](const Scores& /*scores*/, BitWriter& /*out*/) {},
                              [](Scores& /*scores*/, BitReader& /*in*/) {}};
    const auto changed = [](Actor /*actor*/, int /*key*/, const int* /*was*/, const int* /*is*/) {};
    EXPECT_EQ(with_body([&](auto body) {
                  body.field("f", &Body::scores, codec).on_item(&Body::scores, changed);
              }),
              "component Body: field f: on_item needs ft::Keyed");
}

TEST(Description, ANotificationNeedsAFieldOfItsOwn) {
    const auto changed = [](Actor /*actor*/, float /*old*/) {};
    EXPECT_EQ(with_body([&](auto body) { body.on_change(&Body::speed, changed); }),
              "component Body: on_change and on_item must come after the field that they are for");
    EXPECT_EQ(with_body([&](auto body) {
                  body.field("f", &Body::speed).on_change(&Body::speed, changed);
                  body.on_change(&Body::speed, changed);
              }),
              "component Body: field f has two notifications");
}

TEST(Description, ConditionsHaveLimits) {
    EXPECT_EQ(with_field(&Body::speed, when::viewer({})), ": a condition's test is empty");
    Condition switches = when::never;
    for (int i = 0; i < 33; ++i) switches = switches || when::switched(std::to_string(i));
    EXPECT_EQ(with_field(&Body::speed, switches), ": more than 32 switches in the game");
    Condition tests = when::never;
    for (std::uint8_t i = 0; i < 56; ++i) tests = tests || when::is(&Body::level, i);
    EXPECT_EQ(with_field(&Body::speed, tests), ": more than 55 different tests in conditions");
}

TEST(Description, WhatAClassUsesMustBeDescribed) {
    Game component = empty_game();
    component.actor<Body>("Hero");
    EXPECT_EQ(mistake_in(component),
              "class Hero: its component number 1 is not described; call game.component for it");

    Game call = empty_game();
    call.actor<>("Hero").on_call([](Actor /*hero*/, const Item& /*item*/) {});
    EXPECT_EQ(mistake_in(call),
              "class Hero: the type of an on_call is not described; call game.rpc for it");

    Game input = empty_game();
    input.actor<>("Hero").on_input([](Actor /*hero*/, const Item& /*item*/, Step& /*step*/) {});
    EXPECT_EQ(mistake_in(input), "class Hero: its input is not described; call game.input for it");
}

TEST(Description, AMessagesMistakeNamesItsField) {
    Game rpc = empty_game();
    rpc.rpc<Item>("Buy").field("count", &Item::count, Range{1, 0});
    EXPECT_EQ(mistake_in(rpc), "rpc Buy.count: its range, 1 to 0, is empty");

    Game input = empty_game();
    input.input<Body>().field("name", &Body::name, MaxBytes{8});
    EXPECT_EQ(mistake_in(input), "input Input.name: an input's fields must have a fixed size");
}

TEST(Description, AFunctionsOptionsMustSuitItsDirection) {
    for (const double rate : {0.0, 10'001.0, std::numeric_limits<double>::infinity()}) {
        EXPECT_EQ(with_rpc({.max_rate = rate}),
                  "rpc Buy: its max_rate must be above 0 and at most 10000");
    }
    EXPECT_EQ(with_rpc({.to = To::server, .when = when::owner}),
              "rpc Buy: a call to the server takes no condition; use validate");

    Game game = empty_game();
    game.rpc<Item>("Buy", {.to = To::all}).validate([](Actor /*hero*/, const Item& /*item*/) {
        return true;
    });
    EXPECT_EQ(mistake_in(game), "rpc Buy: only a call to the server is validated");
}

TEST(Description, AMistakeStopsAServerAndAClientFromStarting) {
    const Game game({.name = "test", .tick_rate = 0});
    const std::string mistake = "the tick rate must be 1 to 1000, not 0";
    SimNetwork network;
    const Result<Server> server = Server::create(game, network.add_link(), {}, {});
    const Result<Client> client = Client::create(game, network.add_link(), {}, {}, {});
    ASSERT_FALSE(server || client);
    EXPECT_EQ(server.error().message, mistake);
    EXPECT_EQ(client.error().message, mistake);
}

TEST(Description, ItsOrderDoesNotMatter) {
    Game forwards = empty_game();
    forwards.component<Item>("Item").field("count", &Item::count);
    forwards.actor<Item>("Chest");
    forwards.actor<>("Door");
    Game backwards = empty_game();
    backwards.actor<>("Door");
    backwards.actor<Item>("Chest");
    backwards.component<Item>("Item").field("count", &Item::count);

    TestBed bed(forwards);
    const Actor chest = bed.world().spawn("Chest", Item{.count = 3});
    const Client& client = bed.add_client(backwards);
    bed.run(1s);
    EXPECT_EQ(client.world().find(chest.id()).get<Item>().count, 3);
}

TEST(Description, AClientWithAnotherQuantiserIsToldWhichFieldDiffers) {
    const auto game_with = [](Range price) {
        Game game = empty_game();
        game.component<Item>("Item")
            .field("count", &Item::count)
            .field("price", &Item::price, price);
        game.actor<Item>("Chest");
        return game;
    };
    TestBed bed(game_with({0, 100}));
    const Client& client = bed.add_client(game_with({0, 101}));
    bed.run(1s);
    ASSERT_TRUE(client.disconnected());
    EXPECT_EQ(client.disconnected()->reason, DisconnectReason::different_game);
    EXPECT_EQ(client.disconnected()->detail, "class Chest, field Item.price differs");
}

}  // namespace
}  // namespace ft
