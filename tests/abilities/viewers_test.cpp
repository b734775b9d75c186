// Who is sent what, and the kinds of game.

#include "abilities/bout.hpp"

namespace ft::test {
namespace {

using StepKind = StepRule::Kind;

constexpr Group red{1};
constexpr Group blue{2};

Rules secret_rules(const char* audience = "everyone") {
    return {
        .tags = {"Marked", "Cue.Mark", "Secret.Tag", {"Secret", audience}},
        .attributes = {{"Health", 100}, {.name = "Gold", .visible_to = audience}},
        .effects = {{.name = "Mark",
                     .duration = forever,
                     .modifiers = {{"Health", Op::add, -1}},
                     .grants = {"Marked"},
                     .cues = {"Cue.Mark"},
                     .visible_to = audience}},
        .abilities = {{.name = "Hunt",
                       .cost = {{"Health", 10}},
                       .cooldown = 60s,
                       .steps = {{StepKind::montage, "Point", {}, 30s},
                                 {.amount = 100ms},
                                 {.kind = StepKind::apply, .name = "Mark", .to_target = true}}}}};
}

std::string mark(AbilitySystem it) {
    return fmt::format("{}{:d}{:d}", it.stacks("Mark"), it.has_tag("Marked"), it.has_cue("Cue"));
}

TEST(ReplicationModes, SayWhoIsSentEffects) {
    Bout bout(secret_rules());
    bout.dummy.set_owner(bout.bed.player(bout.owner));
    for (const Actor& actor : {bout.hero, bout.dummy}) abilities(actor).apply("Mark");
    const auto in_mode = [&](ReplicationMode mode) {
        for (const Actor& actor : {bout.hero, bout.dummy}) actor.edit<Abilities>().mode = mode;
        EXPECT_EQ(bout.shown(values_of({"Health"}), bout.dummy), "99");
        return words(bout.shown(mark, bout.hero), bout.shown(mark, bout.dummy));
    };
    EXPECT_EQ(in_mode(ReplicationMode::full), "111 111");
    EXPECT_EQ(in_mode(ReplicationMode::mixed), "111|111|011|011 111|111|011|011");
    EXPECT_EQ(in_mode(ReplicationMode::minimal), "111|111|011|011 111|011|011|011");
    EXPECT_EQ(in_mode(ReplicationMode::full), "111 111");
}

TEST(Audiences, DecideWhoSeesAttributesTagsEffectsAndCues) {
    // The hero is the instigator and is red. The observer owns the dummy, which is blue. The
    // viewers are the hero's owner, the observer, and a red, a blue and a neutral late joiner.
    const std::vector<std::array<std::string, 3>> cases{
        {"everyone", "11111", "11111"}, {"owner", "01000", "01000"},
        {"group", "01010", "01010"},    {"instigator", "10000", "00000"},
        {"nobody", "00000", "00000"},   {"instigator_group", "10100", "00000"},
        {"neutrals", "11001", "11001"}};
    for (const auto& [audience, of_the_effect, without_instigator] : cases) {
        SCOPED_TRACE(audience);
        Bout bout(secret_rules(audience.c_str()), [](Game& game) {
            describe_abilities(game).audience("neutrals", [](Actor actor, Actor, Player viewer) {
                return !viewer.is_in(actor.group()) && !viewer.is_in(red);
            });
        });
        bout.hero.set_group(red);
        bout.dummy.set_group(blue);
        bout.dummy.set_owner(bout.bed.player(bout.observer));
        bout.dummy.edit<Abilities>().mode = ReplicationMode::full;
        const std::array viewers{&bout.owner, &bout.observer, &bout.bed.join(), &bout.bed.join(),
                                 &bout.bed.join()};
        bout.bed.player(*viewers[2]).join(red);
        bout.bed.player(*viewers[3]).join(blue);
        bout.settle();
        const AbilitySystem dummy = abilities(bout.dummy);
        dummy.apply("Mark", {.instigator = bout.hero});
        dummy.set_base("Gold", 1);
        dummy.add_tag("Secret.Tag");
        dummy.cue("Secret.Tag");
        bout.settle();
        for (std::size_t i = 0; i < viewers.size(); ++i) {
            const AbilitySystem seen = Duel::seen(*viewers.at(i), bout.dummy);
            const bool marked = of_the_effect[i] == '1';
            const bool secret = without_instigator[i] == '1';
            EXPECT_EQ(mark(seen), marked ? "111" : "000") << i;
            EXPECT_EQ(words(seen.attribute("Gold"), tags_of(seen).ends_with("Secret.Tag")),
                      secret ? "1 true" : "0 false")
                << i;
            EXPECT_EQ(bout.heard[&viewers.at(i)->world()].size(),
                      (marked ? 2 : 0) + (secret ? 1 : 0))
                << i;
        }
    }
}

TEST(Audiences, GainAndLoseAViewerThatChangesTeam) {
    Bout bout(secret_rules("instigator_group"));
    bout.hero.set_group(red);
    bout.dummy.edit<Abilities>().mode = ReplicationMode::full;
    bout.mine().activate("Hunt", at(bout.dummy));
    EXPECT_EQ(bout.shown(mark, bout.dummy), "111|111|000|000");
    EXPECT_EQ(bout.heard_by(bout.observer), "");

    bout.bed.player(bout.observer).join(red);
    EXPECT_EQ(bout.shown(mark, bout.dummy), "111|111|111|000");
    bout.bed.player(bout.observer).leave(red);
    EXPECT_EQ(bout.shown(mark, bout.dummy), "111|111|000|000");
    EXPECT_EQ(bout.heard_by(bout.observer), "on Cue.Mark; off Cue.Mark");
}

TEST(Audiences, FollowAStackToItsNewestInstigator) {
    Rules rules = secret_rules("instigator");
    rules.effects[0].stacking = Stacking{.limit = 1};
    Bout bout(rules);
    const Actor rival = bout.bed.world().spawn("Hero");
    rival.set_owner(bout.bed.player(bout.observer));
    bout.dummy.edit<Abilities>().mode = ReplicationMode::full;
    abilities(bout.dummy).apply("Mark", {.instigator = bout.hero});
    EXPECT_EQ(bout.shown(mark, bout.dummy), "111|111|000|000");
    abilities(bout.dummy).apply("Mark", {.instigator = rival});
    EXPECT_EQ(bout.shown(mark, bout.dummy), "111|000|111|000");
}

/// What the observer is sent while a secret with this value comes about.
std::vector<std::uint8_t> bytes_around_secret(const char* audience, double value) {
    std::vector<std::uint8_t> bytes;
    Bout bout(secret_rules(audience));
    bout.dummy.edit<Abilities>().mode = ReplicationMode::full;
    bout.bed.tap(bout.observer, [&](Bytes it) { bytes.insert(bytes.end(), it.begin(), it.end()); });
    const AbilitySystem dummy = abilities(bout.dummy);
    dummy.apply("Mark", {.level = value, .instigator = bout.hero});
    dummy.set_base("Gold", value);
    dummy.add_tag("Secret.Tag", static_cast<int>(value));
    dummy.cue("Secret.Tag", {.magnitude = value});
    dummy.add_cue("Secret.Tag", {.magnitude = value});
    bout.settle();
    return bytes;
}

TEST(Audiences, KeepSecretsOutOfOthersBytes) {
    EXPECT_TRUE(bytes_around_secret("instigator", 1) == bytes_around_secret("instigator", 987.654));
    EXPECT_FALSE(bytes_around_secret("everyone", 1) == bytes_around_secret("everyone", 987.654));
}

Game bare_game() {
    Game game({.name = "duel", .tick_rate = 50});
    game.actor<Abilities>("Hero");
    game.actor<Abilities>("Dummy");
    describe_abilities(game);
    return game;
}

TEST(RulesOnJoin, ReplaceWhateverAClientWasBuiltWith) {
    Game stale = bare_game();
    describe_abilities(stale).rules({.attributes = {{"Old", 1}, {"Health", 5}}});
    for (const Game& game : {bare_game(), stale}) {
        Bout bout(secret_rules());
        Client& client = bout.bed.add_client(game);
        bout.bed.run(3s);
        bout.bed.player(client).control(bout.hero);
        bout.settle();
        const AbilitySystem hero = abilities(client.world().find(bout.hero.id()));
        const std::uint64_t corrections = client.stats().corrections;
        hero.activate("Hunt", at(bout.dummy));
        bout.bed.run_ticks(2);
        EXPECT_EQ(words(hero.attribute("Health"), bout.truth().attribute("Health")), "90 100");
        bout.settle();
        EXPECT_EQ(mark(Duel::seen(client, bout.dummy)), "011");
        EXPECT_EQ(client.stats().corrections, corrections);
        EXPECT_EQ(hero.attributes().size(), 2);
    }
}

TEST(RulesOnJoin, ComeWithTheServersOptions) {
    for (const bool predict_on_others : {true, false}) {
        Bout bout(secret_rules(),
                  [=](Game& game) { describe_abilities(game).options({predict_on_others}); });
        Client& client = bout.bed.add_client(bare_game());
        bout.bed.run(3s);
        bout.bed.player(client).control(bout.hero);
        bout.settle();
        abilities(client.world().find(bout.hero.id())).activate("Hunt", at(bout.dummy));
        bout.bed.run_ticks(8);
        EXPECT_EQ(mark(abilities(bout.dummy)), "000");
        EXPECT_EQ(Duel::seen(client, bout.dummy).has_tag("Marked"), predict_on_others);
        EXPECT_EQ(bout.shown(values_of({"Health"}), bout.dummy), "99");
    }
}

TEST(Hosts, OfAListenServerSeeOnlyTheCuesOfTheirTeam) {
    TestBedOptions options = over();
    options.server.host = true;
    Bout bout(secret_rules("instigator_group"), {}, options);
    const Player host = bout.bed.world().find(bout.bed.world().local_player());
    bout.hero.set_group(red);
    abilities(bout.dummy).apply("Mark", {.instigator = bout.hero});
    abilities(bout.dummy).cue("Cue.Mark");
    bout.settle();
    EXPECT_EQ(bout.heard_by_server(), "burst Cue.Mark");
    host.join(red);
    bout.settle();
    EXPECT_EQ(bout.heard_by_server(), "on Cue.Mark");
    host.leave(red);
    bout.settle();
    EXPECT_EQ(bout.heard_by_server(), "off Cue.Mark");
}

TEST(Hosts, OfAStandaloneGamePlayAndHearEverythingOnce) {
    Lines heard;
    Game game = bare_game();
    describe_abilities(game)
        .rules(secret_rules("instigator"))
        .on_cue("Cue",
                [&](const Cue& it) { heard.push_back(words("cue", static_cast<int>(it.kind))); })
        .on_tag("Marked", [&](const TagChange& it) { heard.push_back(words(it.tag, it.after)); })
        .on_attribute("Health",
                      [&](const AttributeChange& it) { heard.push_back(words(it.after)); })
        .on_montage([&](const MontageChange& it) { heard.emplace_back(it.montage.name); })
        .on_ability(
            [&](const AbilityChange& it) { heard.emplace_back(it.ending ? "end" : "start"); });
    Result<Server> server = Server::create(game, nullptr, {.host = true}, {});
    ASSERT_TRUE(server);
    World& world = server->world();
    Time now{};
    const auto run = [&](int ticks) {
        for (const Tick until = world.tick() + ticks; world.tick() < until;)
            server->update(now += one_tick / 2);
        std::ranges::sort(heard);
        return drain(heard);
    };
    run(1);
    const Actor hero = world.spawn("Hero");
    const Actor dummy = world.spawn("Dummy");
    world.players().at(0).control(hero);
    abilities(hero).grant("Hunt");
    run(1);
    EXPECT_EQ(abilities(hero).activate("Hunt", at(dummy)).verdict(), Verdict::accepted);
    EXPECT_EQ(run(4), "90; Point; start");
    EXPECT_EQ(run(1), "99; Marked 1; cue 1; cue 3; end");
    EXPECT_EQ(run(100), "");
}

}  // namespace
}  // namespace ft::test
