// What is limited while a game runs.

#include "foretick/foretick.hpp"
#include "limits/limits.hpp"

namespace ft::limits_test {
namespace {

using namespace std::chrono_literals;

/// As a field or a message, it takes exactly `size` bytes.
template <int>
struct Load {
    std::int64_t size = 4;
};
using Main = Load<0>;
using Extra = Load<1>;
using Ask = Load<2>;
using Tell = Load<3>;
using Hint = Load<4>;
using Bang = Load<5>;
using Order = Load<6>;
using Join = Load<7>;

Codec<std::int64_t> sized() {
    return {"sized",
            [](const std::int64_t& size, BitWriter& out) {
                out.write(static_cast<std::uint64_t>(size), 32);
                out.write_bytes(std::vector<std::uint8_t>(static_cast<std::size_t>(size - 4)));
            },
            [](std::int64_t& size, BitReader& in) {
                size = static_cast<std::int64_t>(in.read(32));
                for (std::int64_t i = 4; i < size && in.ok(); ++i) in.read(8);
            }};
}

/// A server with one hero, and the client that controls it.
struct Stage {
    explicit Stage(const ClientOptions& options = {}) : client(bed.join(options)) {
        bed.player(client).control(hero);
        bed.run(2s);
    }

    Game describe() {
        Game game({.name = "limits"});
        game.component<Main>("Main").field("size", &Main::size, sized());
        game.component<Extra>("Extra").field("size", &Extra::size, sized());
        game.rpc<Ask>("Ask").field("size", &Ask::size, sized());
        game.rpc<Tell>("Tell", {To::owner}).field("size", &Tell::size, sized());
        game.rpc<Hint>("Hint", {To::all, false}).field("size", &Hint::size, sized());
        game.event<Bang>("Bang").field("size", &Bang::size, sized());
        game.command<Order>("Order").field("size", &Order::size, sized());
        game.join_message<Join>().field("size", &Join::size, sized());
        game.actor<>("Speck");
        game.actor<Main, Extra>("Hero")
            .on_begin(
                [this](Actor actor) { first = actor.get<Main>().size + actor.get<Extra>().size; })
            .on_call([this](Actor actor, const Ask& it) { hear(actor, Role::authority, it); })
            .on_call(
                [this](Actor actor, const Tell& it) { hear(actor, Role::autonomous_proxy, it); })
            .on_call(
                [this](Actor actor, const Hint& it) { hear(actor, Role::autonomous_proxy, it); })
            .on_event(
                [this](Actor actor, const Bang& it) { hear(actor, Role::autonomous_proxy, it); })
            .on_command([this](Actor actor, const Order& it, Step& step) {
                hear(actor, Role::authority, it);
                if (obey) obey(step);
                return Verdict::accepted;
            });
        return game;
    }

    void hear(Actor actor, Role where, const auto& load) {
        if (actor.role() == where) heard.push_back(load.size);
    }

    /// After playing on: the first problem that has `text` in it, or else whether all is well.
    std::string outcome(bool (*well)(const Stage&, std::int64_t) = nullptr, std::int64_t count = 0,
                        std::string_view text = "") {
        bed.run(5s);
        for (const Error& problem : bed.problems()) {
            if (problem.message.find(text) != std::string::npos) return problem.message;
        }
        if (client.disconnected()) return std::string(to_string(client.disconnected()->reason));
        return unless(well == nullptr || well(*this, count), "it did not arrive");
    }

    std::function<void(Step&)> obey;
    std::vector<std::int64_t> heard;
    std::int64_t first = 0;  // What the last hero to begin had in its fields.
    TestBed bed{describe(), {.encrypted = false}};
    Client& client;
    Actor hero = bed.world().spawn("Hero");
};

bool heard_size(const Stage& stage, std::int64_t size) { return stage.heard == std::vector{size}; }
bool heard_count(const Stage& stage, std::int64_t count) {
    return std::ssize(stage.heard) == count;
}

void expect_message_size(std::int64_t most, void (*send)(Stage&, std::int64_t)) {
    at_most(most, numbered("bytes, and the limit is ", most), [&](std::int64_t size) {
        Stage stage;
        send(stage, size);
        return stage.outcome(heard_size, size);
    });
}

TEST(PlayLimits, TheSizeOfAMessage) {
    expect_message_size(131'072,
                        [](Stage& it, auto size) { (void)it.client.pawn().call(Ask{size}); });
    expect_message_size(131'072, [](Stage& it, auto size) { (void)it.hero.call(Tell{size}); });
    expect_message_size(1000, [](Stage& it, auto size) { (void)it.hero.call(Hint{size}); });
    expect_message_size(1000, [](Stage& it, auto size) { it.hero.emit(Bang{size}); });
    expect_message_size(400, [](Stage& it, auto size) { it.client.pawn().command(Order{size}); });
}

TEST(PlayLimits, TheSizeOfAField) {
    const auto arrived = [](const Stage& stage, std::int64_t size) {
        return stage.client.pawn().get<Main>().size == size;
    };
    for (const auto& [most, text] : {std::pair{4096, "too large to be predicted"},
                                     {131'072, "takes more than 131072 bytes"}}) {
        at_most(most, text, [&, wanted = text](std::int64_t size) {
            Stage stage;
            stage.hero.edit<Main>().size = size;
            return stage.outcome(arrived, size, wanted);
        });
    }
}

TEST(PlayLimits, TheSizeOfARecordAndOfAGroup) {
    // The header takes 40 bytes, and each of these fields 3 more than its own.
    at_most(8192 - 40 - 2 * 3, "it did not arrive", [](std::int64_t size) {
        Stage stage;
        stage.bed.world().spawn("Hero", Main{4096}, Extra{size - 4096});
        return stage.outcome([](const Stage& it, std::int64_t all) { return it.first == all; },
                             size);
    });
    // Verdicts and counters take 140 bytes, and the hero's id and header 12.
    at_most(8192 - 140 - 12, "a prediction group holds at most 8192", [](std::int64_t size) {
        Stage stage;
        stage.hero.edit<Main>().size = 4096;
        stage.hero.edit<Extra>().size = size - 4096;
        return stage.outcome();
    });
}

TEST(PlayLimits, WhatWaitsForOneClient) {
    at_most(8192, "too_slow", [](std::int64_t count) {
        Stage stage;
        repeat(count, [&](int) { (void)stage.hero.call(Tell{}); });
        return stage.outcome(heard_count, count);
    });
    // The server has held 1,025 actors at once. Each call makes it tell of the speck.
    at_most(16'384 + 1025, "too_slow", [](std::int64_t count) {
        Stage stage;
        stage.bed.link(stage.client).set_faults({.loss = 1}, {});
        repeat(count, [&](int i) {
            const Actor speck = stage.bed.world().spawn("Speck");
            (void)speck.call(Hint{});
            speck.destroy();
            if (i % 1024 == 1023) stage.bed.run_ticks(1);
        });
        return stage.outcome();
    });
}

TEST(PlayLimits, UnreliableCallsThatWaitOnAClient) {
    at_most(4096, "it did not arrive", [](std::int64_t count) {
        Stage stage({.interpolation_delay = 1s});
        repeat(count, [&](int) { (void)stage.hero.call(Hint{}); });
        return stage.outcome(heard_count, count);
    });
}

TEST(PlayLimits, PredictedSpawnsOnAClient) {
    at_most(128, "keeps at most 128", [](std::int64_t members) {
        Stage stage;
        stage.obey = [&](Step& step) {
            repeat(members - 1, [&](int) { step.world().spawn("Speck"); });
        };
        stage.client.pawn().command(Order{});
        return stage.outcome(nullptr, 0, "keeps at most");
    });
}

TEST(PlayLimits, SideEffectsThatAreChecked) {
    const auto check = [](std::int64_t windows, std::int64_t effects) {
        Stage stage({.check_prediction = true});
        stage.obey = [&](Step& step) { repeat(effects, [&](int) { step.note("spark", ""); }); };
        repeat(windows, [&](int) { stage.client.pawn().command(Order{}); });
        return stage.outcome();
    };
    at_most(32, "not all side effects are checked", [&](int count) { return check(count, 1); });
    at_most(128, "not all side effects are checked", [&](int count) { return check(1, count); });

    Stage stage({.check_prediction = true});
    int names = 0;
    stage.obey = [&](Step& step) {
        if (&step.world() == &stage.bed.world()) step.note("spark", numbered("", names++));
    };
    repeat(257, [&](int) {
        stage.client.pawn().command(Order{});
        stage.bed.run_ticks(1);
    });
    stage.bed.run(1s);
    EXPECT_EQ(stage.bed.problems().size(), 256U);
}

TEST(PlayLimits, WhatAServerDoesInOneTick) {
    at_most(16'384, "the limit is 16384 calls and events", [](std::int64_t count) {
        Stage stage;
        repeat(count, [&](int) { stage.hero.emit(Bang{}, [](Player) { return false; }); });
        return stage.outcome();
    });
    at_most(65'536, "it did not arrive", [](std::int64_t count) {
        Stage stage;
        repeat(count, [&](int) { stage.hero.command(Order{}); });
        return stage.outcome(heard_count, count);
    });
}

TEST(JoinLimits, TheSizeOfWhatEachSideSays) {
    at_most(4096, "the limit is 4096", [](std::int64_t size) {
        Stage stage;
        Client& late = stage.bed.add_client();
        const std::string refusal = complaint(late.introduce(Join{size}));
        stage.bed.run(1s);
        const auto request = stage.bed.server().request_of(stage.bed.player(late));
        return refusal + unless(request && request->message<Join>()->size == size, " and no more");
    });
    at_most(256'000, "the limit is 256000", [](std::int64_t size) {
        Game game({.name = "limits"});
        game.context<std::int64_t>("size").send_on_join(sized());
        const Game clients = game;
        game.context<std::int64_t>("size").value() = size;
        if (!game.check()) return complaint(game.check());
        TestBed bed(game);
        const Client& client = bed.add_client(clients);
        (void)bed.run_until([&] { return client.playing(); });
        return unless(*client.world().context<std::int64_t>() == size, "it did not arrive");
    });
}

TEST(JoinLimits, ClientsThatWaitAndHowLong) {
    TestBed bed(
        Game({.name = "limits"}),
        {.server = {.listen = {.max_clients = 1}, .rejoin_window = 1s}, .encrypted = false});
    bed.server().on_admission([](const JoinRequest& /*undecided*/) {});
    std::vector<const Client*> clients;
    repeat(1 + 16 + 1, [&](int) { clients.push_back(&bed.add_client()); });
    const auto count = [&](DisconnectReason reason) {
        return std::ranges::count_if(clients, [&](const Client* client) {
            return client->disconnected() && client->disconnected()->reason == reason;
        });
    };
    bed.run(10s);
    EXPECT_EQ(count(DisconnectReason::server_full), 1);
    EXPECT_EQ(count(DisconnectReason::refused), 0);
    bed.run(200ms);
    EXPECT_EQ(count(DisconnectReason::refused), 17);
}

}  // namespace
}  // namespace ft::limits_test
