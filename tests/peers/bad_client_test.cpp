// Clients that have the keys and keep the format, and honest ones that could be taken for them.

#include "peers/rig.hpp"
#include "transport/dialer.hpp"

namespace ft::peers {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr Duration tick = 50ms;
constexpr Duration default_patience = 50s;
constexpr int flood_burst = 4096;
constexpr int flood_a_tick = 52;  // 1,000 a second, and two for each of its 20 ticks.
constexpr std::string_view flooded =
    "the peer broke the protocol: a flood of over 1040 packets a second";

/// A real server with a real bystander, and a client that does only what the test tells it to.
struct Rogue {
    explicit Rogue(bool plaintext = false, const ServerOptions& options = {})
        : network(plaintext),
          server(Server::create(game, network.add_link(), options, seeded_environment(1)).value()),
          bystander(Client::create(game, network.add_link(), {server.address()},
                                   {.check_prediction = true}, seeded_environment(2))
                        .value()) {
        server.on_join(
            [this](Player joined) { (player = joined).control(server.world().spawn("Hero")); });
        server.on_leave([this](Player, const Disconnect& why) { left = why; });
        bystander.sample<Stick>([] { return Stick{}; });
        bystander.world().on_problem(
            [this](const Error& what) { problems.push_back(what.message); });
        run(1s);
        auto own = std::make_unique<FilteredLink>(network.add_link());
        link = own.get();
        dialer =
            Dialer::create(std::move(own), {server.address()}, {}, seeded_environment(3)).value();
        run(1s);
        BitWriter out;
        Hello{Fingerprint(*Catalog::compile(game.description()).value()).hash()}.write(out);
        EXPECT_TRUE(dialer->connection()->send_message(Channel::reliable, out.bytes()));
        run(1s);
        EXPECT_EQ(server.world().players().size(), 2U);
    }

    void listen() const {
        while (dialer->receive(now)) {
            while (dialer->connection()->next_message()) {
            }
        }
    }

    /// Stops early when a player leaves. Returns how long it ran.
    Duration run(Duration limit) {
        const Time start = now;
        while (now - start < limit && !left) {
            server.update(now += tick);
            bystander.update(now);
            if (!dialer) continue;
            most_memory = std::max(most_memory, server.stats(player).memory);
            if (listening) listen();
            if (flushing) dialer->flush(now);
        }
        return now - start;
    }

    void send_empty_packets(int count) const {
        for (; count > 0; --count) dialer->send({}, now);
    }

    /// Both ends know why, and nobody else has suffered.
    void expect_dropped(std::string_view why) const {
        EXPECT_EQ(outcome(left), why);
        for (int round = 0; round < 3; ++round) listen();
        EXPECT_EQ(outcome(dialer->ended()), why);
        EXPECT_TRUE(bystander.playing());
        EXPECT_EQ(bystander.stats().connection.packets_lost, 0U);
    }

    Game game = walkers();
    SimNetwork network;
    Server server;
    Client bystander;
    std::vector<std::string> problems;  // The bystander's.
    FilteredLink* link = nullptr;
    std::unique_ptr<Dialer> dialer;
    Player player;
    Time now;
    bool listening = true;
    bool flushing = true;
    std::optional<Disconnect> left;
    std::size_t most_memory = 0;
};

TEST(BadClient, ABurstPassesUpToItsLimitAndOneMoreIsAFlood) {
    for (const bool plaintext : {false, true}) {
        for (const int over : {0, 1}) {
            Rogue rogue(plaintext);
            rogue.flushing = false;
            rogue.run(2 * tick);
            rogue.send_empty_packets(flood_burst + over);
            rogue.run(tick);
            if (over != 0) rogue.expect_dropped(flooded);
            EXPECT_EQ(rogue.left.has_value(), over != 0);
        }
    }
}

TEST(BadClient, ASteadyStreamPassesUpToItsLimitAndAnyMoreIsAFlood) {
    Rogue rogue;
    rogue.flushing = false;
    rogue.run(2 * tick);
    rogue.send_empty_packets(flood_burst);
    for (int i = 0; i < 100; ++i) {
        rogue.run(tick);
        rogue.send_empty_packets(flood_a_tick);
    }
    EXPECT_EQ(outcome(rogue.left), "connected");
    rogue.send_empty_packets(1);
    rogue.run(tick);
    rogue.expect_dropped(flooded);
}

TEST(BadClient, NobodyIsDroppedForCopiesOrForgeriesOfItsPackets) {
    Rogue rogue;
    Buffer copy = rogue.link->last;
    for (int i = 0; i < 3 * flood_burst; ++i) {
        if (i == flood_burst + 100) copy[1] = 0xff;  // A sequence that has not been seen.
        rogue.link->send(rogue.server.address(), copy, rogue.now);
    }
    rogue.run(1s);
    EXPECT_EQ(outcome(rogue.left), "connected");
    EXPECT_GT(rogue.server.drops().replayed, std::uint64_t{flood_burst});
    EXPECT_GT(rogue.server.drops().unauthentic, std::uint64_t{flood_burst});
}

TEST(BadClient, OneThatNeverAcknowledgesIsDroppedWhenPatienceEnds) {
    Rogue rogue;
    rogue.listening = false;
    rogue.run(default_patience - tick);
    EXPECT_EQ(outcome(rogue.left), "connected");
    rogue.run(4 * tick);
    rogue.expect_dropped("the connection timed out: packets were left unacknowledged");
    EXPECT_LT(rogue.most_memory, 512U << 10);
}

TEST(BadClient, OneThatNeverAcknowledgesStopsCostingMoreHoweverLongTheTimeout) {
    Rogue rogue(true, {.listen = {.timeout = 24h}});
    rogue.listening = false;
    rogue.run(60s);
    const std::size_t memory = rogue.most_memory;
    rogue.run(60s);
    EXPECT_EQ(outcome(rogue.left), "connected");
    EXPECT_EQ(rogue.most_memory, memory);
}

TEST(BadClient, OneThatAcknowledgesWhatWasNeverSentIsDroppedAtOnce) {
    Rogue rogue(true);
    rogue.send_empty_packets(1);
    const Connection& connection = *rogue.dialer->connection();
    const Sequence sent = rogue.server.stats(rogue.player).connection.packets_sent;
    BitWriter header;
    write_header(header, {connection.next_sequence(), connection.settled(), Acks{0, sent + 1}});
    Buffer forged{rogue.link->last.front()};  // The connection's mark.
    forged.insert(forged.end(), header.bytes().begin(), header.bytes().end());
    rogue.link->send(rogue.server.address(), forged, rogue.now);
    rogue.run(tick);
    rogue.expect_dropped("the peer broke the protocol: a packet acknowledges what was never sent");
}

TEST(BadClient, OneThatLeavesAMessageUnfinishedIsDroppedWhenPatienceEnds) {
    // Without its first fragment all the others wait, and without its second the first does.
    for (const std::size_t withheld : {0, 1}) {
        Rogue rogue(true);
        const Buffer brand(32, 0xab);
        rogue.link->passes = [&](Bytes bytes) { return std::ranges::search(bytes, brand).empty(); };
        Buffer message(withheld == 0 ? max_reliable_size : 2 * max_fragment_size);
        std::ranges::copy(brand, &message[withheld * max_fragment_size]);
        for (int i = 0; i < (withheld == 0 ? 3 : 1); ++i)
            ASSERT_TRUE(rogue.dialer->connection()->send_message(Channel::reliable, message));
        rogue.run(default_patience + tick);
        EXPECT_EQ(outcome(rogue.left), "connected");
        rogue.run(2 * tick);
        rogue.expect_dropped("the connection timed out: a message was left unfinished");
        EXPECT_LT(rogue.most_memory, 640U << 10);
    }
}

TEST(BadClient, GetsSideEffectsOnlyFromAServerThatSharesThem) {
    const auto bytes_received = [](Rogue& rogue) {
        return rogue.bystander.stats().connection.bytes_received;
    };
    Rogue reticent;
    Rogue sharing(false, {.share_side_effects = true});
    const std::uint64_t names = 40 * std::string_view("secret sword").size();
    EXPECT_GT(bytes_received(sharing), bytes_received(reticent) + names);
    EXPECT_THAT(sharing.problems, IsEmpty());
    EXPECT_THAT(reticent.problems,
                ElementsAre("side effects are not checked: the server lacks share_side_effects"));
}

/// Plays a hero, and uploads `size` bytes in every update for which the queue has room.
struct Uploader {
    Uploader(int tick_rate, const TestBedOptions& options, Duration timeout = 10s)
        : bed(walkers(tick_rate), options) {
        bed.world().set_context(tally);
        bed.server().on_join([this](Player player) { player.control(bed.world().spawn("Hero")); });
        client = &bed.join({.connect = {.timeout = timeout}});
        client->sample<Stick>([] { return Stick{}; });
    }

    void run(Duration duration, std::size_t size) {
        const auto upload = [&] {
            if (client->pawn()) (void)client->pawn().call(Upload{std::string(size, 'x')});
            return client->disconnected().has_value();
        };
        EXPECT_FALSE(bed.run_until(upload, duration)) << outcome(client->disconnected());
    }

    Tally tally;
    TestBed bed;
    Client* client;
};

TEST(HonestClient, IsNoFloodAtAnyTickRateOrFrameRateEvenIfTheLinkRepeatsEverything) {
    for (const auto& [tick_rate, updates] : {std::pair{20, 100}, {1000, 3}}) {
        Uploader uploader(
            tick_rate,
            {.link = {.duplicates = 1}, .encrypted = false, .updates_per_tick = updates});
        uploader.run(4s, 1);
        EXPECT_GT(uploader.tally.uploads, 7000);
    }
}

TEST(HonestClient, PacesItsMessagesAtTwoHundredPacketsASecond) {
    Uploader uploader(20, {.encrypted = false, .updates_per_tick = 50});
    uploader.run(3s, 1);
    const std::uint64_t before = uploader.client->stats().connection.packets_sent;
    uploader.run(1s, 1);
    const std::uint64_t sent = uploader.client->stats().connection.packets_sent - before;
    EXPECT_NEAR(static_cast<double>(sent), 200 + 20, 2);
}

TEST(HonestClient, IsNoFloodWhenAFrozenServerReadsTenMinutesOfItsPackets) {
    Uploader uploader(20, {.server = {.listen = {.timeout = 1h}}, .updates_per_tick = 1}, 1h);
    uploader.bed.pause(uploader.bed.server());
    const std::uint64_t before = uploader.bed.link(*uploader.client).outgoing_stats().delivered;
    uploader.bed.run(10min);
    ASSERT_GT(uploader.bed.link(*uploader.client).outgoing_stats().delivered - before, 5000U);
    uploader.bed.pause(uploader.bed.server(), false);
    uploader.run(3s, 1);
    EXPECT_GT(uploader.tally.uploads, 0);
}

TEST(HonestClient, OutlastsAnOutageInEachDirectionInTurn) {
    const Faults slow{.latency = 1s};
    Uploader uploader(20, {.link = slow, .encrypted = false});
    for (int i = 0; i < 3; ++i) {
        uploader.run(3s, 20'000);
        uploader.bed.link(*uploader.client).set_faults(slow, {.loss = 1});
        uploader.run(8s, 20'000);
        uploader.bed.link(*uploader.client).set_faults({.loss = 1}, slow);
        uploader.run(8s, 20'000);
        uploader.bed.link(*uploader.client).set_faults(slow, slow);
    }
    EXPECT_GT(uploader.tally.uploads, 0);
}

TEST(HonestClient, IsNotDroppedOnAnyBadLinkWhileItsMessagesTakeMinutes) {
    for (std::uint64_t seed = 1; seed <= 6; ++seed) {
        Random random(seed);
        const Faults link{.latency = from_seconds(random.between(0.3, 1)),
                          .jitter = 100ms,
                          .loss = 0.3,
                          .burst = random.between(1, 4),
                          .duplicates = 0.1,
                          .reordering = 0.1,
                          .bits_per_second = random.between(32e3, 128e3),
                          .queue = 1s};
        SCOPED_TRACE(seed);
        Uploader uploader(20,
                          {.seed = seed, .link = link, .encrypted = false, .updates_per_tick = 1});
        for (int i = 0; i < 24; ++i) {
            uploader.run(tick, 20'000);
            uploader.bed.run(5s);
        }
        EXPECT_EQ(outcome(uploader.client->disconnected()), "connected");
        EXPECT_GT(uploader.tally.uploads, 0);
    }
}

}  // namespace
}  // namespace ft::peers
