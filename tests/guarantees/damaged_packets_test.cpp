// A peer that has the keys can still send anything. On links that carry plaintext, this damages
// datagrams at random: the connection may end, with a reason, but neither side may crash or hang.

#include <gtest/gtest.h>

#include <algorithm>

#include "guarantees/random_game.hpp"

namespace ft::test {
namespace {

using namespace std::chrono_literals;

class DamagingLink final : public Link {
public:
    DamagingLink(std::unique_ptr<Link> inner, std::uint64_t seed, const double& share)
        : inner_(std::move(inner)), random_(seed), share_(share) {}

    void send(const Address& to, Bytes bytes, Time now) override {
        constexpr std::uint32_t transport_header = 4;
        std::vector<std::uint8_t> copy(bytes.begin(), bytes.end());
        const auto size = static_cast<std::uint32_t>(copy.size());
        if (size > transport_header && random_.chance(share_)) {
            const std::uint32_t at = transport_header + random_.below(size - transport_header);
            copy[at] ^= static_cast<std::uint8_t>(1U << random_.below(8));
            if (random_.chance(0.1)) copy.resize(at);
        }
        inner_->send(to, copy, now);
    }

    std::optional<Datagram> receive(Time now) override { return inner_->receive(now); }
    [[nodiscard]] Address address() const override { return inner_->address(); }
    [[nodiscard]] bool secure() const override { return true; }

private:
    std::unique_ptr<Link> inner_;
    Random random_;
    const double& share_;
};

struct Steer {
    int amount = 0;
};
struct Poke {
    std::string text;
};
struct Shout : Poke {};

void add_hero(Game& game) {
    game.input<Steer>().field("amount", &Steer::amount, Range{0, 5});
    game.command<Poke>("Poke").field("text", &Poke::text, MaxBytes{20});
    game.rpc<Shout>("Shout").field("text", &Poke::text, MaxBytes{20});
    game.actor<Thing>("Hero")
        .on_input([](Actor hero, const Steer& steer, Step& /*step*/) {
            hero.edit<Thing>().exact += static_cast<float>(steer.amount);
        })
        .on_command([](Actor hero, const Poke& poke, Step& /*step*/) {
            hero.edit<Thing>().text = poke.text;
            return Verdict::accepted;
        });
}

/// Returns why the client was disconnected, if it was.
std::optional<Disconnect> play(std::uint64_t seed, bool damage_server) {
    Random random(seed);
    const Listeners listeners{[](Actor, Field, const Thing&) {}, [](Actor, const Ping&, bool) {}};
    const PlayerId favoured{1};
    RandomGame described(random, listeners, favoured);
    add_hero(described.game);
    const Environment environment{
        [&](std::span<std::uint8_t> bytes) {
            std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random.next()); });
        },
        [] { return std::uint64_t{0}; }};
    SimNetwork network(true);
    double server_share = 0;
    double client_share = 0;
    Server server = *Server::create(
        described.game, std::make_unique<DamagingLink>(network.add_link(), seed, server_share), {},
        environment);
    Client client = *Client::create(
        described.game, std::make_unique<DamagingLink>(network.add_link(), seed, client_share),
        {server.address()}, {}, environment);
    server.on_join([&](Player player) { player.control(server.world().spawn("Hero")); });
    client.sample<Steer>([&](Actor hero) {
        if (random.chance(0.2)) hero.command(Poke{"poke"});
        if (random.chance(0.2)) (void)hero.call(Shout{{"shout"}});
        return Steer{static_cast<int>(random.below(6))};
    });
    for (int tick = 0; tick < 150 && !client.disconnected(); ++tick) {
        if (tick == 30) (damage_server ? server_share : client_share) = 0.3;
        if (random.chance(0.2)) server.world().spawn(described.classes[random.below(3)].name);
        for (const Actor actor : server.world().actors<Thing>()) {
            actor.edit<Thing>().drift.x += 1;
            if (random.chance(0.2))
                scribble(actor.edit<Thing>(), random, server.world().tick(), actor.id());
            if (random.chance(0.02)) (void)actor.call(Ping{});
            if (random.chance(0.02) && actor.class_name() != "Hero") actor.destroy();
        }
        const Time now = Time{} + tick * 34ms;
        server.update(now);
        client.update(now);
        (void)client.view();
    }
    return client.disconnected();
}

TEST(DamagedPackets, EndTheConnectionWithAReasonOrPassUnnoticed) {
    for (const bool damage_server : {true, false}) {
        int ended = 0;
        for (std::uint64_t seed = 1; seed <= 300; ++seed) {
            const std::optional<Disconnect> end = play(seed, damage_server);
            if (!end) continue;
            ++ended;
            EXPECT_EQ(end->reason, DisconnectReason::protocol_error)
                << "seed " << seed << ": " << end->message();
        }
        EXPECT_GT(ended, 100);
    }
}

}  // namespace
}  // namespace ft::test
