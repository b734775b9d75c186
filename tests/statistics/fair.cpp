#include "statistics/fair.hpp"

#include <algorithm>
#include <cmath>

namespace ft::fair {
namespace {

void fly(Actor actor, float turn) {
    Body& body = actor.edit<Body>();
    body.heading += turn;
    body.position += glm::vec2(std::cos(body.heading), std::sin(body.heading)) / 8.0F;
    body.rotation = glm::angleAxis(body.heading * 3, glm::vec3(0.6F, 0, 0.8F));
}

Verdict buy(Actor hero, const Buy& order, Step& /*step*/) {
    if (order.price < 0) return Verdict::rejected;
    if (order.price % 2 == 1 && hero.role() == Role::authority) return sold_out;
    hero.edit<Bag>().coins -= order.price;
    hero.edit<Bag>().items[order.price % 16] = hero.get<Bag>().coins;
    return Verdict::accepted;
}

/// Short, in parts, or too large for a record.
std::size_t scroll_size(Random& random) {
    if (random.chance(0.8)) return random.below(20);
    return random.chance(0.9) ? 1200 + random.below(1500) : 5000;
}

void stir(Actor actor, Random& random) {
    if (actor.has<Body>()) actor.edit<Body>().health = static_cast<int>(random.below(1024));
    if (actor.has<Body>() && random.chance(0.2)) actor.edit<Body>().position.x += 20;
    if (actor.has<Bag>()) {
        const std::size_t size = scroll_size(random);
        const bool fits = actor.class_name() == "Stall" || size < 4000;
        if (fits) actor.edit<Bag>().scroll.assign(size, static_cast<std::uint8_t>(random.next()));
    }
    if (random.chance(0.3)) actor.emit(Bang{});
    if (random.chance(0.3)) {
        EXPECT_TRUE(actor.call(Shout{std::string(random.below(2000), 'o')}));
    }
    if (actor.class_name() == "Hero" || !random.chance(0.2)) return;
    actor.world().spawn(actor.class_name());
    actor.destroy();
}

}  // namespace

Game game() {
    Game game({.name = "fair", .tick_rate = 30});
    game.input<Stick>("Stick").field("turn", &Stick::turn, unit_range);
    game.component<Body>("Body")
        .location("position", &Body::position, Fixed{-5000, 5000, 0.01})
        .field("heading", &Body::heading, Angle{.bits = 10})
        .field("rotation", &Body::rotation, Rotation{})
        .field("health", &Body::health, Range{0, 1023})
        .field("idle", &Body::idle);
    game.component<Bag>("Bag")
        .field("coins", &Bag::coins)
        .field("items", &Bag::items, Keyed{16})
        .field("scroll", &Bag::scroll, MaxBytes{6000});
    game.command<Buy>("Buy").field("price", &Buy::price);
    game.rpc<Shout>("Shout", {.to = To::all}).field("words", &Shout::words, MaxBytes{40'000});
    game.rpc<Wave>("Wave");
    game.event<Bang>("Bang", {.reliable = false});
    game.actor<Body, Bag>("Hero")
        .on_input([](Actor hero, const Stick& stick, Step& /*step*/) { fly(hero, stick.turn); })
        .on_command(buy)
        .on_call([](Actor /*hero*/, const Wave& /*wave*/) {});
    game.actor<Body>("Bee", {.relevant_within = 60, .grace = 100ms})
        .on_tick([](Actor bee, Step& /*step*/) { fly(bee, 0.1F); });
    game.actor<Bag>("Stall");
    game.actor<Body>("Rock");
    return game;
}

Fair::Fair(const TestBedOptions& options) : bed(game(), options), random(options.seed) {
    bed.server().on_join([this](Player player) { player.control(bed.world().spawn("Hero")); });
}

Client& Fair::add_client() {
    Client& client = *clients.emplace_back(&bed.add_client());
    client.sample<Stick>([] { return Stick{0.1F}; });
    return client;
}

Client& Fair::join() {
    Client& client = add_client();
    EXPECT_TRUE(bed.run_until([&] { return static_cast<bool>(client.pawn()); }));
    bed.run(1s);
    return client;
}

void Fair::stir(int ticks) {
    for (const char* name : {"Bee", "Bee", "Bee", "Bee", "Bee", "Stall"}) bed.world().spawn(name);
    for (int tick = 0; tick < ticks; ++tick) {
        std::vector<Actor> chosen;
        for (const Actor actor : bed.world().actors()) {
            if (random.chance(0.05)) chosen.push_back(actor);
        }
        for (const Actor& actor : chosen) fair::stir(actor, random);
        for (const Client* client : clients) {
            if (!client->playing() || !client->pawn() || !random.chance(0.1)) continue;
            client->pawn().command(Buy{static_cast<int>(random.below(40))});
            EXPECT_TRUE(client->pawn().call(Wave{}));
        }
        bed.run_ticks(1);
    }
}

Cost find(const std::vector<Cost>& costs, CostKind kind, std::string_view class_name,
          std::string_view name) {
    const auto found = std::ranges::find_if(costs, [&](const Cost& cost) {
        return cost.kind == kind && cost.class_name == class_name && cost.name == name;
    });
    return found != costs.end() ? *found : Cost{};
}

std::uint64_t bits(const std::vector<Cost>& costs) {
    std::uint64_t sum = 0;
    for (const Cost& cost : costs) sum += cost.bits;
    return sum;
}

}  // namespace ft::fair
