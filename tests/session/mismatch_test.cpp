#include "world/journal.hpp"

namespace ft::journal {
namespace {

struct Pack {
    int ammo = 30;
    int plan = 0;
};
struct Brain {
    double fear = 0;
};
struct Shout {
    int line = 0;
};

struct Variant {
    int tick_rate = 20;
    std::string ammo = "ammo";
    int most_ammo = 99;
    int most_line = 9;
    int placed_ammo = 1;
    std::string extra_class;
};

Game described(const Variant& variant = {}) {
    Game game({.name = "mismatch", .tick_rate = variant.tick_rate});
    game.component<Pack>("Pack").field(variant.ammo, &Pack::ammo, Range{0, variant.most_ammo});
    game.rpc<Shout>("Shout").field("line", &Shout::line, Range{0, variant.most_line});
    game.actor<Pack>("Hero");
    game.actor<Pack>("Crate");
    if (!variant.extra_class.empty()) game.actor<>(variant.extra_class);
    game.level("Yard").place("crate", "Crate", Placement::no_delete, Pack{variant.placed_ammo});
    return game;
}

void expect_refusal(const Game& on_server, const Game& on_client, const std::string& difference) {
    TestBed bed(on_server, {.link = {.latency = 30ms, .loss = 0.1}});
    Journal journal(bed.world());
    note_players(bed.server());
    bed.server().on_admission([](const JoinRequest&) { ADD_FAILURE() << "the rule was asked"; });
    const Client& client = bed.add_client(on_client);
    bed.run(8s);
    EXPECT_EQ(fate(client), "different_game: " + difference);
    EXPECT_EQ(journal.take(), Lines{"turned away: different_game: " + difference});
}

TEST(Mismatch, BothSidesNameTheFirstDifference) {
    const auto expect = [](const Variant& variant, const std::string& difference) {
        expect_refusal(described(), described(variant), difference);
    };
    expect({.tick_rate = 30}, "the tick rate differs");
    expect({.ammo = "shells"}, "only the server has class Crate, field Pack.ammo");
    expect({.most_ammo = 100, .most_line = 3}, "class Crate, field Pack.ammo differs");
    expect({.most_line = 3}, "rpc Shout, field line differs");
    expect({.placed_ammo = 2}, "level Yard differs");
    expect({.extra_class = "Dog"}, "only the client has class Dog");
    expect_refusal(described({.extra_class = "Dog"}), described(), "only the server has class Dog");
}

TEST(Mismatch, AContextDiffersByItsLayoutAndByItsCodec) {
    const auto with_brain = [](const std::string& layout, const std::string& codec) {
        Game game = described();
        game.context<Brain>("the brain")
            .layout([layout](const Brain& /*brain*/) { return layout; })
            .send_on_join({codec, [](const Brain&, BitWriter&) {}, [](Brain&, BitReader&) {}});
        return game;
    };
    expect_refusal(with_brain("small", "1"), with_brain("large", "1"), "the brain differs");
    expect_refusal(with_brain("small", "1"), with_brain("small", "2"), "the brain differs");
}

TEST(Mismatch, TheDifferenceIsFoundAtTheEndOfALargeGame) {
    const auto large = [](int classes, const Variant& variant) {
        Game game = described(variant);
        for (int i = 0; i < classes; ++i)
            game.actor<Pack>("AClassWithALongName" + std::to_string(i));
        return game;
    };
    expect_refusal(large(2000, {}), large(2000, {.most_line = 3}), "rpc Shout, field line differs");
    expect_refusal(large(4000, {}), large(4000, {.most_line = 3}),
                   "the game is too large to name the difference");
}

TEST(Mismatch, TheServerKnowsItEvenIfTheClientNeverAnswers) {
    TestBed bed(described(), {.encrypted = false});
    Journal journal(bed.world());
    note_players(bed.server());
    const Client& client = bed.add_client(described({.most_line = 3}));
    ASSERT_TRUE(bed.run_until([&] { return client.stats().connection.packets_sent > 0; }));
    bed.pause(client);
    bed.run(11s);
    EXPECT_EQ(journal.take(), Lines{"turned away: different_game"});
}

TEST(Mismatch, ServerOnlyPartsAndTheOrderOfDescriptionDoNotCount) {
    Game game({.name = "mismatch", .tick_rate = 20, .game_state = "Director"});
    game.level("Yard").place("crate", "Crate", Placement::no_delete, Pack{1, 5}, Brain{1});
    game.actor<Brain, Pack>("Crate");
    game.actor<Brain>("Director", {.server_only = true});
    game.actor<Brain, Pack>("Hero").optional<Shout>(when::never);
    game.rpc<Shout>("Shout").field("line", &Shout::line, Range{0, 9});
    game.component<Shout>("Order").field("line", &Shout::line);
    game.component<Brain>("Brain").field("fear", &Brain::fear, when::never);
    game.component<Pack>("Pack")
        .field("plan", &Pack::plan, when::never)
        .field("ammo", &Pack::ammo, Range{0, 99});
    TestBed bed(game);
    ASSERT_TRUE(bed.world().change_level("Yard"));
    const Client& client = bed.add_client(described());
    bed.run(1s);
    ASSERT_EQ(fate(client), "playing");

    const Actor hero = bed.world().spawn("Hero", Pack{7, 8}, Brain{9}, Shout{1});
    bed.player(client).control(hero);
    bed.world().placed("crate").edit<Pack>().ammo = 2;
    bed.run(1s);
    EXPECT_EQ(client.pawn().get<Pack>().ammo, 7);
    EXPECT_EQ(client.pawn().get<Pack>().plan, 0);
    EXPECT_EQ(client.world().placed("crate").get<Pack>().ammo, 2);
    EXPECT_EQ(client.world().actors<>().count(), 2U);
    EXPECT_EQ(complaint(bed.converged()), "");
}

}  // namespace
}  // namespace ft::journal
