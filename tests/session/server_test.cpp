#include "foretick/core/random.hpp"
#include "world/journal.hpp"

namespace ft::journal {
namespace {

struct Input {
    float move = 0;
};
struct Body {
    float x = 0;
    int dashes = 2;
};
struct Score {
    int points = 0;
};
struct Dash {};
struct Cheer {};

Verdict dash(Actor hero, const Dash& /*dash*/, Step& /*step*/) {
    if (hero.get<Body>().dashes == 0) return Verdict::rejected;
    hero.edit<Body>() = {hero.get<Body>().x + 100, hero.get<Body>().dashes - 1};
    return Verdict::accepted;
}

Game described() {
    Game game({.name = "modes", .tick_rate = 20, .game_state = "Match", .player_state = "Card"});
    game.input<Input>().field("move", &Input::move, Fixed{.min = -1, .max = 1, .step = 0.25});
    game.command<Dash>("Dash");
    game.rpc<Cheer>("Cheer");
    game.component<Body>("Body").field("x", &Body::x).field("dashes", &Body::dashes);
    game.component<Score>("Score")
        .field("points", &Score::points)
        .on_change(&Score::points, [](Actor card, int) {
            note(card.world(), "shows " + std::to_string(card.get<Score>().points));
        });
    noted(game.actor<>("Match"));
    game.actor<Score>("Card").on_begin([](Actor card) {
        note(card.world(), card.world().game_state() ? "Card begins" : "Card begins too early");
    });
    game.actor<Body>("Hero")
        .on_input([](Actor hero, const Input& input, Step&) { hero.edit<Body>().x += input.move; })
        .on_command(dash)
        .on_call([](Actor, const Cheer&, Player fan) { fan.state().edit<Score>().points += 1; });
    return game;
}

void give_heroes(Server& server) {
    server.on_join([&server](Player player) { player.control(server.world().spawn("Hero")); });
}

/// Waits a second, walks for two with three tries at a dash, and then cheers.
auto script() {
    return [tick = -20](Actor hero) mutable {
        ++tick;
        if (tick == 10 || tick == 20 || tick == 30) {
            hero.command(Dash{})
                .on_accepted([hero] { note(hero.world(), "dashed"); })
                .on_rejected([hero](Verdict) { note(hero.world(), "no dash left"); });
        }
        if (tick == 50) {
            EXPECT_TRUE(hero.call(Cheer{}));
        }
        return Input{tick > 0 && tick <= 40 ? 0.8F : 0};  // Quantised to 0.75.
    };
}

void expect_outcome(Player player, Journal& shown) {
    EXPECT_EQ(player.controlled().at(0).get<Body>().x, 230);
    EXPECT_EQ(player.state().get<Score>().points, 1);
    EXPECT_EQ(shown.take(), (Lines{"Match begins", "Card begins", "dashed", "dashed",
                                   "no dash left", "shows 1"}));
}

TEST(Modes, ADedicatedServerPlaysTheScriptedGame) {
    TestBed bed(described(), {.link = {.latency = 50ms}});
    give_heroes(bed.server());
    Client& client = bed.add_client();
    Journal shown(client.world());
    client.sample<Input>(script());
    bed.run(6s);
    expect_outcome(bed.player(client), shown);
    EXPECT_EQ(bed.world().local_player(), PlayerId::none);
}

TEST(Modes, AListenServersHostPlaysTheScriptedGameWhileAGuestWatches) {
    TestBed bed(described(), {.link = {.latency = 50ms}, .server = {.host = true}});
    Journal shown(bed.world());
    give_heroes(bed.server());
    bed.server().sample<Input>(script());
    bed.run(6s);
    const Player host = bed.world().players().at(0);
    expect_outcome(host, shown);

    const Client& guest = bed.join();
    const Actor hero = host.controlled().at(0);
    EXPECT_TRUE(host.local() && hero.owned_here());
    EXPECT_EQ(hero.role(), Role::authority);
    EXPECT_EQ(copy_of(hero, guest).role(), Role::simulated_proxy);
    EXPECT_EQ(copy_of(hero, guest).get<Body>().x, 230);
    EXPECT_EQ(bed.server().view().actors<Body>().count(), 2U);
}

TEST(Modes, AStandaloneGamePlaysTheScriptedGameAndItsHostLeavesWhenItStops) {
    auto server = Server::create(described(), nullptr, {.host = true}, {});
    Journal shown(server->world());
    note_players(*server);
    give_heroes(*server);
    server->sample<Input>(script());
    for (Time now; now < Time(6s); now += 7ms) server->update(now);
    expect_outcome(server->world().players().at(0), shown);
    server->stop();
    EXPECT_EQ(shown.take(), Lines{"1 leaves: server_stopped"});
}

TEST(ServerClock, DoesNotDriftAtARateThatDoesNotDivideASecond) {
    auto server = Server::create(Game({.name = "clock", .tick_rate = 60}), nullptr, {}, {});
    for (Time now(1h); now <= Time(1h + 1000s); now += 100ms) server->update(now);
    EXPECT_EQ(server->world().tick(), Tick{60'000});
    EXPECT_EQ(server->next_tick_time(), Time(1h + 1000s + 16'666'666ns));
}

TEST(ServerClock, AfterAStallRunsAQuarterOfASecondAndLetsTheRestGo) {
    for (const auto& [rate, ticks] : {std::pair{20, 5}, std::pair{1000, 250}, std::pair{1, 1}}) {
        auto server = Server::create(Game({.name = "clock", .tick_rate = rate}), nullptr, {}, {});
        server->update(Time(0s));
        server->update(Time(60s));
        EXPECT_EQ(server->world().tick(), Tick{ticks});
        EXPECT_EQ(server->next_tick_time(), Time(60s) + Duration(1s) / rate);
    }
}

TEST(ServerClock, ClientsFindItAgainAfterAStall) {
    for (const Duration stall : {200ms, 1000ms, 4000ms}) {
        SCOPED_TRACE(to_seconds(stall));
        TestBed bed(described(), {.link = {.latency = 50ms}});
        give_heroes(bed.server());
        Client& client = bed.join();
        client.sample<Input>([] { return Input{1}; });
        bed.run(3s);
        bed.pause(bed.server());
        bed.run(stall);
        bed.pause(bed.server(), false);
        bed.run(2 * stall + 4s);

        ASSERT_EQ(fate(client), "playing");
        const std::uint64_t corrections = client.stats().corrections;
        const std::uint64_t missing = bed.server().stats(bed.player(client)).inputs_missing;
        bed.run(2s);
        EXPECT_EQ(client.stats().corrections, corrections);
        EXPECT_EQ(bed.server().stats(bed.player(client)).inputs_missing, missing);
        EXPECT_LE(client.world().tick() - bed.world().tick(), 4);
    }
}

/// After each of a client's datagrams it can send a copy, a cut one, garbage and an oversized one.
class NoisyLink final : public Link {
public:
    explicit NoisyLink(std::unique_ptr<Link> inner) : inner_(std::move(inner)) {}
    std::optional<Datagram> receive(Time now) override { return inner_->receive(now); }
    [[nodiscard]] Address address() const override { return inner_->address(); }

    void send(const Address& to, Bytes bytes, Time now) override {
        inner_->send(to, bytes, now);
        if (!noisy) return;
        ++rounds;
        inner_->send(to, bytes, now);
        inner_->send(to, bytes.first(1 + random_.next() % (bytes.size() - 1)), now);
        std::vector<std::uint8_t> garbage(max_datagram_size + 1);
        for (std::uint8_t& byte : garbage) byte = static_cast<std::uint8_t>(random_.next());
        inner_->send(to, Bytes(garbage).first(1 + random_.next() % max_datagram_size), now);
        inner_->send(to, garbage, now);
    }

    bool noisy = false;
    std::uint64_t rounds = 0;

private:
    std::unique_ptr<Link> inner_;
    Random random_{1};
};

TEST(BadDatagrams, AreCountedAndNoPlayerNotices) {
    TestBed bed(described());
    SimNetwork network;
    auto server = Server::create(described(), network.add_link(), {}, bed.environment());
    give_heroes(*server);
    auto link = std::make_unique<NoisyLink>(network.add_link());
    NoisyLink& noise = *link;
    auto client =
        Client::create(described(), std::move(link), {server->address()}, {}, bed.environment());
    Journal shown(client->world());
    client->sample<Input>(script());
    Time now;
    const auto run = [&](Duration duration) {
        for (const Time until = now + duration; now < until; now += 10ms) {
            client->update(now);
            server->update(now);
        }
    };
    run(500ms);
    const DropStats before = server->drops();
    noise.noisy = true;
    run(5s);

    EXPECT_GE(noise.rounds, 100U);
    EXPECT_EQ(server->drops().oversized, noise.rounds);
    EXPECT_GE(server->drops().replayed - before.replayed, noise.rounds);
    EXPECT_EQ(server->drops().total() - before.total(), 4 * noise.rounds);
    EXPECT_EQ(client->stats().corrections, 0U);
    expect_outcome(server->world().players().at(0), shown);
}

}  // namespace
}  // namespace ft::journal
