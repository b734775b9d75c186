#include "world/journal.hpp"

namespace ft::journal {
namespace {

struct Walk {
    int steps = 0;
};
struct Input {
    int pace = 0;
};

enum class Proof : std::uint8_t { secret, token, secret_on_secure_link };

constexpr Key backend_key{1};
constexpr Faults dead{.loss = 1};

Game described() {
    Game game({.name = "rejoin", .tick_rate = 20, .player_state = "Card"});
    game.input<Input>().field("pace", &Input::pace, Range{0, 1});
    game.component<Walk>("Walk").field("steps", &Walk::steps, when::owner);
    game.actor<>("Card");
    game.actor<Walk>("Hero").on_input(
        [](Actor hero, const Input& input, Step&) { hero.edit<Walk>().steps += input.pace; });
    return game;
}

TestBedOptions options_for(Proof proof) {
    TestBedOptions options{
        .link = {.latency = 30ms},
        .server = {.listen = {.max_clients = 2, .timeout = 2s}, .rejoin_window = 10s},
        .encrypted = proof != Proof::secret_on_secure_link};
    if (proof == Proof::token) options.server.listen.backend_key = backend_key;
    return options;
}

/// A full server, on which Ann has a hero and has just lost her network.
class Rejoin : public testing::TestWithParam<Proof> {
protected:
    Rejoin() {
        note_players(bed.server());
        player.control(hero);
        ann.sample<Input>([] { return Input{1}; });
        bed.run(1s);
        bed.link(ann).set_faults(dead, dead);
    }

    ClientOptions as(std::uint64_t account, std::optional<RejoinSecret> secret = {}) {
        if (GetParam() != Proof::token) return {.rejoin = secret};
        const TokenOptions grant{
            .server = bed.server().address(), .client_id = account, .timeout = 2s};
        return {.connect = {.token = *make_token(backend_key, grant, bed.environment())}};
    }

    ClientOptions as_ann() { return as(1, ann.rejoin_secret()); }

    void expect_ann(Client& client) {
        ASSERT_EQ(fate(client), "playing");
        EXPECT_EQ(bed.player(client), player);
        bed.run(1s);
        const int steps = hero.get<Walk>().steps;
        EXPECT_EQ(client.pawn().id(), hero.id());
        EXPECT_EQ(client.pawn().get<Walk>().steps, steps);
        int left = 5;
        client.sample<Input>([&] { return Input{left-- > 0 ? 1 : 0}; });
        bed.run(1s);
        client.sample<Input>([] { return Input{}; });
        EXPECT_EQ(hero.get<Walk>().steps, steps + 5);
    }

    TestBed bed{described(), options_for(GetParam())};
    Journal journal{bed.world()};
    Client& ann = bed.join(as(1));
    Client& bob = bed.join(as(2));
    Player player = bed.player(ann);
    Actor hero = bed.world().spawn("Hero");
};

TEST_P(Rejoin, WorksBeforeTheOldConnectionHasTimedOut) {
    expect_ann(bed.join(as_ann()));
    bed.run(20s);
    EXPECT_EQ(journal.take(), Lines{"1 rejoins"});
}

TEST_P(Rejoin, WorksAfterTheOldConnectionHasTimedOutAndAgainLater) {
    bed.run(11s);
    EXPECT_TRUE(copy_of(hero, bob));
    Client& second = bed.join(as_ann());
    expect_ann(second);
    bed.link(second).set_faults(dead, dead);
    bed.run(11s);
    expect_ann(bed.join(as_ann()));
    EXPECT_EQ(journal.take(), (Lines{"1 drops", "1 rejoins", "1 drops", "1 rejoins"}));
}

TEST_P(Rejoin, AnOldConnectionThatStillWorksIsToldThatItWasReplaced) {
    bed.link(ann).set_faults({}, {});
    expect_ann(bed.join(as_ann()));
    EXPECT_EQ(fate(ann), "replaced");
}

TEST_P(Rejoin, AStrangerCannotTakeThePlaceThatIsKept) {
    EXPECT_EQ(fate(bed.join(as(3, RejoinSecret{}))), "server_full");
    bed.run(3s);
    EXPECT_EQ(fate(bed.join(as(3, RejoinSecret{1}))), "server_full");
    expect_ann(bed.join(as_ann()));
    EXPECT_EQ(journal.take(), (Lines{"turned away: server_full", "1 drops",
                                     "turned away: server_full", "1 rejoins"}));
}

TEST_P(Rejoin, AfterTheWindowThePlayerHasLeftAndJoinsAsANewOne) {
    bed.run(13s);
    EXPECT_FALSE(player || hero);
    EXPECT_EQ(fate(bed.join(as_ann())), "playing");
    EXPECT_EQ(journal.take(), (Lines{"1 drops", "1 leaves: timed_out", "3 joins"}));
}

TEST_P(Rejoin, AKickOrLeavingOnPurposeKeepsNothing) {
    bed.run(3s);
    bed.server().kick(player, "idle");
    bob.disconnect();
    bed.run(1s);
    bed.join(as_ann());
    bed.join(as(2, bob.rejoin_secret()));
    EXPECT_EQ(journal.take(),
              (Lines{"1 drops", "1 leaves: kicked: idle", "2 leaves: left", "3 joins", "4 joins"}));
}

TEST_P(Rejoin, TheRuleKnowsWhoIsComingBackAndARefusalLeavesThePlayerAlone) {
    std::vector<Player> returning;
    bed.server().on_admission([&](const JoinRequest& request) {
        returning.push_back(request.returning());
        returning.size() == 1 ? request.refuse("not yet") : request.admit();
    });
    EXPECT_EQ(fate(bed.join(as_ann())), "refused: not yet");
    expect_ann(bed.join(as_ann()));
    EXPECT_EQ(returning, std::vector(2, player));
}

TEST_P(Rejoin, TheRuleMayResumeAPlayerOnAProofOfItsOwn) {
    bed.server().on_admission([&](const JoinRequest& request) {
        EXPECT_FALSE(request.returning());
        request.resume(player);
    });
    expect_ann(bed.join(as(9)));
}

TEST_P(Rejoin, TheRuleMayMakeRoomByKicking) {
    bed.server().on_admission([&](const JoinRequest& request) {
        bed.server().kick(bed.player(bob), "for a friend");
        request.admit();
    });
    EXPECT_EQ(fate(bed.join(as(3))), "playing");
    EXPECT_EQ(fate(bob), "kicked: for a friend");
}

TEST_P(Rejoin, StoppingEndsTheWait) {
    bed.run(3s);
    bed.server().stop();
    EXPECT_EQ(journal.take(),
              (Lines{"1 drops", "1 leaves: server_stopped", "2 leaves: server_stopped"}));
}

std::string name_of(const testing::TestParamInfo<Proof>& proof) {
    return std::array{"Secret", "Token", "SecretOnASecureLink"}.at(proof.index);
}

INSTANTIATE_TEST_SUITE_P(By, Rejoin,
                         testing::Values(Proof::secret, Proof::token, Proof::secret_on_secure_link),
                         name_of);

TEST(RejoinByIdentity, TwoClientsOfOneAccountThatAskTogetherAreOnePlayer) {
    TestBed bed(described(), options_for(Proof::token));
    const TokenOptions grant{.server = bed.server().address(), .client_id = 1};
    const auto add = [&] {
        return &bed.add_client(
            {.connect = {.token = *make_token(backend_key, grant, bed.environment())}});
    };
    const std::array clients{add(), add()};
    bed.run(1s);
    EXPECT_EQ(bed.world().players().size(), 1U);
    EXPECT_EQ(fate(*clients[0]), "replaced");
    EXPECT_EQ(fate(*clients[1]), "playing");
}

/// Lets one client after another use the same address.
class BorrowedLink final : public Link {
public:
    explicit BorrowedLink(Link& inner) : inner_(&inner) {}
    void send(const Address& to, Bytes bytes, Time now) override { inner_->send(to, bytes, now); }
    std::optional<Datagram> receive(Time now) override { return inner_->receive(now); }
    [[nodiscard]] Address address() const override { return inner_->address(); }
    [[nodiscard]] bool secure() const override { return inner_->secure(); }

private:
    Link* inner_;
};

TEST(RejoinByIdentity, ARestartedClientOnASecureLinkComesBackFromTheSameAddress) {
    TestBed bed(described(), options_for(Proof::secret_on_secure_link));
    const Client& crashed = bed.join();
    bed.pause(crashed);
    Journal journal(bed.world());
    note_players(bed.server());
    auto restarted = Client::create(described(), std::make_unique<BorrowedLink>(bed.link(crashed)),
                                    {bed.server().address()}, {}, bed.environment());
    ASSERT_TRUE(bed.run_until([&] {
        restarted->update(bed.now());
        return restarted->playing();
    }));
    EXPECT_EQ(journal.take(), (Lines{"1 drops", "1 rejoins"}));
}

}  // namespace
}  // namespace ft::journal
