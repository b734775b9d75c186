#include <set>

#include "world/journal.hpp"

namespace ft::journal {
namespace {

struct Score {
    int points = 0;
};
struct Greeting {
    std::string name = "nobody";
};

Game described() {
    Game game({.name = "lobby", .tick_rate = 20, .game_state = "Match", .player_state = "Card"});
    game.component<Score>("Score").field("points", &Score::points);
    game.join_message<Greeting>().field("name", &Greeting::name, MaxBytes{16});
    for (const char* name : {"Match", "Card", "Hero"}) game.actor<Score>(name);
    return game;
}

class Admission : public testing::Test {
protected:
    Admission() { note_players(server); }

    void keep_requests() {
        server.on_admission([this](const JoinRequest& request) { requests.push_back(request); });
    }

    TestBed bed{described(),
                {.link = {.latency = 30ms},
                 .server = {.listen = {.max_clients = 2, .timeout = 2s}, .admission_timeout = 3s}}};
    Server& server = bed.server();
    Journal journal{bed.world()};
    std::vector<JoinRequest> requests;
};

TEST_F(Admission, EverybodySeesTheGameStateAndEachPlayersState) {
    bed.world().game_state().edit<Score>().points = 5;
    const Client& ann = bed.join();
    const Actor card = bed.player(ann).state();
    card.edit<Score>().points = 6;
    const Client& bob = bed.join();
    EXPECT_EQ(bob.world().game_state().get<Score>().points, 5);
    EXPECT_EQ(copy_of(card, bob).get<Score>().points, 6);
    EXPECT_EQ(copy_of(card, bob).owner(), ann.world().local_player());
    EXPECT_TRUE(copy_of(card, ann).owned_here());
    EXPECT_FALSE(copy_of(card, bob).owned_here());
    EXPECT_EQ(journal.take(), (Lines{"1 joins", "2 joins"}));
}

TEST_F(Admission, TheRuleReadsTheJoinMessageAndRefusesInItsOwnWords) {
    server.on_admission([](const JoinRequest& request) {
        EXPECT_EQ(request.message<Score>(), nullptr);
        const std::string& name = request.message<Greeting>()->name;
        name == "Ann" ? request.admit() : request.refuse(name + " is not\n invited {}");
    });
    Client& ann = bed.add_client();
    ASSERT_TRUE(ann.introduce(Greeting{"Ann"}));
    EXPECT_EQ(complaint(ann.introduce(Score{})), "this type is not the game's join message");
    const Client& silent = bed.join();
    bed.run(1s);
    EXPECT_EQ(fate(ann), "playing");
    EXPECT_EQ(fate(silent), "refused: nobody is not invited {}");
    EXPECT_EQ(silent.world().actors<Score>().count(), 0U);
    EXPECT_EQ(journal.take(), (Lines{"1 joins", "turned away: refused: nobody is not invited {}"}));
    EXPECT_EQ(server.request_of(bed.player(ann))->message<Greeting>()->name, "Ann");
    EXPECT_EQ(server.request_of(bed.player(ann))->peer().address, bed.link(ann).address());
    EXPECT_EQ(complaint(ann.introduce(Greeting{})), "the client has asked to join already");
}

TEST_F(Admission, AnAnswerMayComeLaterAndTheFirstCounts) {
    keep_requests();
    const Client& ann = bed.add_client();
    const Client& bob = bed.add_client();
    bed.run(2500ms);
    ASSERT_EQ(requests.size(), 2U);
    EXPECT_EQ(fate(ann), "waiting");
    EXPECT_EQ(ann.world().actors<Score>().count(), 0U);
    requests[0].admit();
    requests[0].refuse("second thoughts");
    requests[1].refuse("banned");
    requests[1].admit();
    bed.run(2s);
    EXPECT_EQ(fate(ann), "playing");
    EXPECT_EQ(fate(bob), "refused: banned");
}

TEST_F(Admission, AnAnswerForAClientThatHasGoneAdmitsNobodyElse) {
    keep_requests();
    const Client& patient = bed.join();
    EXPECT_EQ(fate(patient), "refused: its admission was not decided in time");
    Client& hasty = bed.add_client();
    bed.run(1s);
    hasty.disconnect();
    const Client& next = bed.add_client();
    bed.run(1s);
    ASSERT_EQ(requests.size(), 3U);
    requests[0].admit();
    requests[1].admit();
    bed.run(1s);
    EXPECT_EQ(fate(next), "waiting");
    EXPECT_EQ(journal.take(), (Lines{"turned away: refused: its admission was not decided in time",
                                     "turned away: left"}));
}

TEST_F(Admission, AClientWhoseGreetingIsLostTimesOutAndIsNotRefused) {
    std::set<std::string> fates;
    for (Duration heard = 0ms; heard < 600ms; heard += 20ms) {
        TestBed brief(Game({.name = "brief"}),
                      {.link = {.latency = 50ms}, .server = {.admission_timeout = 1s}});
        Client& client = brief.add_client();
        brief.run(heard);
        brief.link(client).set_faults({.loss = 1}, {});
        brief.run(2s);
        fates.insert(fate(client));
    }
    EXPECT_THAT(fates, testing::ElementsAre("playing", "timed_out: its greeting did not arrive",
                                            "waiting"));
}

TEST_F(Admission, AFullServerSaysSoUntilSomebodyLeaves) {
    Client& first = bed.join();
    bed.join();
    EXPECT_EQ(fate(bed.join()), "server_full");
    first.disconnect();
    EXPECT_EQ(fate(bed.join()), "playing");
}

TEST_F(Admission, LeavingDestroysTheStateAndWhatIsControlledAndFreesTheRest) {
    Client& ann = bed.join();
    const Client& bob = bed.join();
    const Player player = bed.player(ann);
    const Actor card = player.state();
    const std::array actors{bed.world().spawn("Hero"), bed.world().spawn("Hero"),
                            bed.world().spawn("Hero")};
    const Actor spared = actors[1];
    player.control(actors[0]);
    player.control(spared);
    actors[2].set_owner(player);
    server.on_leave([&](Player leaver, const Disconnect&) {
        EXPECT_EQ(leaver.state(), card);
        leaver.release(spared);
    });
    bed.run(1s);
    ann.disconnect();
    bed.run(1s);
    EXPECT_FALSE(player || card || actors[0]);
    EXPECT_EQ(copy_of(spared, bob).owner(), PlayerId::none);
    EXPECT_EQ(copy_of(actors[2], bob).owner(), PlayerId::none);
    EXPECT_EQ(bob.world().actors<Score>().count(), 4U);

    const Client& heir = bed.join();
    player.control(spared);
    server.kick(player, "an old handle");
    bed.run(1s);
    EXPECT_EQ(fate(heir), "playing");
    EXPECT_FALSE(heir.pawn());
}

TEST_F(Admission, BothSidesLearnWhyAPlayerLeft) {
    const auto expect = [&](const std::string& why, const std::function<void(Client&)>& cause) {
        Client& client = bed.join();
        const std::string id = std::to_string(static_cast<int>(client.world().local_player()));
        cause(client);
        bed.run(6s);
        EXPECT_EQ(fate(client), why);
        EXPECT_EQ(journal.take(), (Lines{id + " joins", id + " leaves: " + why}));
        EXPECT_TRUE(bed.world().players().empty());
    };
    expect("left", [](Client& client) { client.disconnect(); });
    expect("kicked: rude", [&](Client& client) { server.kick(bed.player(client), "rude"); });
    expect("kicked: " + std::string(256, 'x'), [&](Client& client) {
        bed.world().after(0s,
                          [&](Step&) { server.kick(bed.player(client), std::string(999, 'x')); });
    });
    expect("timed_out",
           [&](Client& client) { bed.link(client).set_faults({.loss = 1}, {.loss = 1}); });
    expect("server_stopped", [&](Client&) { server.stop(); });
}

TEST_F(Admission, AClientThatIsDestroyedLeaves) {
    Client& client = bed.join();
    bed.link(client).set_faults({}, {});
    bed.run(1s);
    bed.pause(client);
    (void)Client(std::move(client));
    bed.run(100ms);
    EXPECT_EQ(journal.take(), (Lines{"1 joins", "1 leaves: left"}));
}

TEST_F(Admission, APlayerCanBeKickedAsItJoins) {
    server.on_join([&](Player player) { server.kick(player, "closed"); });
    EXPECT_EQ(fate(bed.join()), "kicked: closed");
    EXPECT_EQ(journal.take(), Lines{"1 leaves: kicked: closed"});
}

TEST_F(Admission, StoppingWithinATickFinishesItAndTellsEverybody) {
    const Client& playing = bed.join();
    keep_requests();
    const Client& waiting = bed.add_client();
    bed.run(1s);
    const Tick last = bed.world().tick() + 1;
    bed.world().after(0s, [&](Step&) { server.stop(); });
    bed.world().after(0s, [](Step& step) { note(step.world(), "the tick goes on"); });
    bed.run(1s);
    EXPECT_FALSE(server.running());
    EXPECT_EQ(bed.world().tick(), last);
    EXPECT_EQ(fate(playing), "server_stopped");
    EXPECT_EQ(fate(waiting), "server_stopped");
    EXPECT_EQ(journal.take(), (Lines{"1 joins", "the tick goes on", "1 leaves: server_stopped"}));
}

TEST(AdmissionByBackend, TheRuleSeesTheTokensIdentityAndUserData) {
    const Key key{1};
    TestBed bed(described(), {.server = {.listen = {.backend_key = key}}});
    Peer seen;
    bed.server().on_admission([&](const JoinRequest& request) {
        seen = request.peer();
        request.admit();
    });
    const TokenOptions grant{
        .server = bed.server().address(), .client_id = 42, .user_data = {7, 8}};
    EXPECT_EQ(fate(bed.join({.connect = {.token = *make_token(key, grant, bed.environment())}})),
              "playing");
    EXPECT_EQ(seen.identity, 42U);
    EXPECT_EQ(seen.user_data, (TokenData{7, 8}));
    EXPECT_EQ(fate(bed.join()), "token_required");
}

TEST(ServerOptions, OneThatIsOutOfRangeIsNamed) {
    const auto verdict = [](const ServerOptions& options) {
        return complaint(Server::create(described(), nullptr, options, {}).map([](auto&&) {}));
    };
    EXPECT_EQ(verdict({.rejoin_window = 25h}), "rejoin_window must be from 0 to 24 hours");
    EXPECT_EQ(verdict({.admission_timeout = 0s}),
              "admission_timeout must be above 0 and at most 24 hours");
    EXPECT_EQ(verdict({.first_tick = {-1}}), "first_tick must be from 0 to 2^47");
}

}  // namespace
}  // namespace ft::journal
