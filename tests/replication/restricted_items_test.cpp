#include <map>

#include "field_rig.hpp"
#include "foretick/core/random.hpp"

namespace ft {
namespace {

using namespace field_rig;

/// For everybody if its team is none.
struct Mark {
    Group team = Group::none;
    std::string text;
    bool operator==(const Mark&) const = default;
};

using Marks = std::map<int, Mark>;

struct Target {
    Marks marks;
    int version = 0;
    bool veiled = false;  ///< Makes all marks the red team's.
};

constexpr Group red{1};
constexpr Group blue{2};
constexpr int threat = 99;

Group team_of(Actor target, std::int64_t key) {
    if (target.get<Target>().veiled) return red;
    return target.get<Target>().marks.at(static_cast<int>(key)).team;
}

Game targets() {
    Game game({.name = "targets"});
    const auto mark =
        Struct<Mark>().field("team", &Mark::team).field("text", &Mark::text, MaxBytes{6000});
    game.component<Target>("Target")
        .field("marks", &Target::marks, Keyed{1024, mark})
        .field("version", &Target::version)
        .restrict_items(
            &Target::marks,
            [](Actor target, std::int64_t key) { return team_of(target, key) != Group::none; },
            [](Actor target, Player viewer, std::int64_t key) {
                return viewer.is_in(team_of(target, key));
            });
    game.actor<Target>("Target");
    game.actor<Target>("Slow", {.update_rate = 4});
    game.actor<Target>("Shy", {.visible = !when::switched("away")});
    game.actor<Target>("Hunted").on_tick([](Actor target, Step& /*step*/) {
        target.edit<Target>().marks[threat] = {red, "threat"};
    });
    game.level("Field").place("Post", "Shy", Placement::no_delete);
    return game;
}

Marks only(Marks marks, Group team) {
    std::erase_if(marks, [&](const auto& each) {
        return each.second.team != Group::none && each.second.team != team;
    });
    return marks;
}

Marks mixed() { return {{1, {Group::none, "all"}}, {2, {red, "red"}}, {3, {blue, "blue"}}}; }

class RestrictedItems : public testing::Test {
protected:
    Client& join(Group team) {
        Client& client = bed.join();
        bed.player(client).join(team);
        return client;
    }

    void defect(const Client& client, Group from, Group to) {
        bed.player(client).leave(from);
        bed.player(client).join(to);
    }

    Marks shown(const Client& client, Actor target) {
        bed.run(1s);
        EXPECT_TRUE(converged(bed));
        return seen<Target>(client, target).marks;
    }

    TestBed bed{targets(), {.link = slow_link}};
};

TEST_F(RestrictedItems, FollowTheViewersTeamWithNoEditOfTheActor) {
    const Client& owner = join(red);
    const Client& observer = join(red);
    const Actor target = bed.world().spawn("Target", Target{mixed()});
    bed.player(owner).control(target);
    target.set_dormant(true);
    bed.run(1s);
    const Client& late = join(red);
    for (const Client* client : {&owner, &observer, &late}) {
        EXPECT_EQ(shown(*client, target), only(mixed(), red));
        defect(*client, red, blue);
        EXPECT_EQ(shown(*client, target), only(mixed(), blue));
    }
    EXPECT_EQ(problems(bed), Lines{});
}

TEST_F(RestrictedItems, MayBecomeSoAndPublicAgainWithoutChanging) {
    const Client& client = join(blue);
    const Actor target = bed.world().spawn("Target", Target{mixed()});
    for (const bool veiled : {false, true, false}) {
        target.edit<Target>().veiled = veiled;
        EXPECT_EQ(shown(client, target), veiled ? Marks{} : only(mixed(), blue));
    }
}

TEST_F(RestrictedItems, AreJudgedAgainWhenTheActorComesBack) {
    ASSERT_TRUE(bed.world().change_level("Field"));
    const Client& client = join(red);
    for (const Actor target : {*bed.world().actors<Target>().begin(), bed.world().spawn("Shy")}) {
        target.edit<Target>().marks = {{2, {red, "red"}}};
        EXPECT_EQ(shown(client, target).size(), 1U);
        target.set_switch("away", true);
        bed.run(1s);
        defect(client, red, blue);
        target.set_switch("away", false);
        EXPECT_EQ(shown(client, target), Marks{});
        defect(client, blue, red);
        EXPECT_EQ(shown(client, target).size(), 1U);
    }
}

TEST_F(RestrictedItems, OfADormantActorAreNotShownWithAValueThatWasMeantForOthers) {
    const Client& client = join(blue);
    const Actor target = bed.world().spawn("Target", Target{{{2, {red, "plan"}}}});
    bed.run(1s);
    target.set_dormant(true);
    bed.run(1s);
    target.edit<Target>().marks[2] = {blue, "decoy"};
    ASSERT_TRUE(bed.run_until([&] { return !seen<Target>(client, target).marks.empty(); }));
    EXPECT_EQ(seen<Target>(client, target).marks.at(2).text, "decoy");
}

TEST_F(RestrictedItems, ThatTheOwnerPredictsButIsDeniedCauseNoCorrections) {
    const Client& owner = join(blue);
    const Actor target = bed.world().spawn("Hunted", Target{mixed()});
    bed.player(owner).control(target);
    EXPECT_FALSE(shown(owner, target).contains(2));
    bed.run(3s);
    EXPECT_EQ(owner.stats().corrections, 0U);

    target.edit<Target>().marks.erase(1);
    EXPECT_FALSE(shown(owner, target).contains(1));
    EXPECT_EQ(owner.stats().corrections, 1U);
}

TEST_F(RestrictedItems, TravelOneByOneLikeTheRest) {
    const Client& client = join(red);
    Target many;
    for (int key = 0; key < 100; ++key) many.marks[key] = {red, "twelve bytes"};
    const Actor target = bed.world().spawn("Target", many);
    const auto change = [&] { target.edit<Target>().marks[50].text = "other"; };
    EXPECT_LT(cost_of(bed, client, change), 40);
    EXPECT_EQ(shown(client, target).at(50).text, "other");
}

TEST_F(RestrictedItems, CostAViewerNothingOnceTheyHaveGone) {
    const Client& client = join(red);
    const Actor target = bed.world().spawn("Target", Target{{{1, {}}}});
    const auto memory = [&] {
        bed.run(1s);
        return bed.server().stats(bed.player(client)).memory;
    };
    const std::size_t before = memory();
    for (int key = 2; key < 50; ++key) target.edit<Target>().marks[key] = {red, ""};
    EXPECT_GT(memory(), before + 1000);
    target.edit<Target>() = {{{1, {}}}};
    EXPECT_LT(memory(), before + 500);
}

TEST_F(RestrictedItems, AreMissedByTheComparisonUntilTheyArriveOrGo) {
    const Client& client = join(blue);
    bed.world().spawn("Target", Target{{{2, {red, "red"}}}});
    for (const auto& [from, to] : {std::pair{blue, red}, std::pair{red, blue}}) {
        bed.run(1s);
        EXPECT_TRUE(converged(bed));
        defect(client, from, to);
        EXPECT_FALSE(converged(bed));
    }
}

/// All that reaches a player of the blue team while the red team's marks change with `secret`.
std::vector<std::uint8_t> bytes_for_blue(std::uint64_t secret, bool owner) {
    TestBedOptions options = lossy(1);
    options.encrypted = false;
    TestBed bed(targets(), options);
    const Client& client = bed.join();
    const Player player = bed.player(client);
    std::vector<std::uint8_t> bytes;
    bed.tap(client,
            [&](Bytes datagram) { bytes.insert(bytes.end(), datagram.begin(), datagram.end()); });
    const Actor target = bed.world().spawn("Target", Target{mixed()});
    if (owner) player.control(target);
    player.join(blue);
    player.join(red);
    Random random(secret);
    for (int tick = 0; tick < 300; ++tick) {
        if (tick == 50) player.leave(red);
        Marks& marks = target.edit<Target>().marks;
        if (tick % 20 == 0) marks[1].text = marks[3].text = std::to_string(tick);
        if (tick >= 50 && tick < 250 && random.chance(0.3)) {
            marks[2].text = std::to_string(random.next());
            marks[10 + static_cast<int>(random.below(20))] = {red, marks[2].text};
            marks.erase(10 + static_cast<int>(random.below(20)));
        }
        if (tick == 250) marks = only(marks, blue);
        bed.run_ticks(1);
    }
    return bytes;
}

TEST(RestrictedItemBytes, AreTheSameWhateverTheHiddenItemsDo) {
    for (const bool owner : {false, true}) {
        const std::vector<std::uint8_t> bytes = bytes_for_blue(1, owner);
        EXPECT_GT(bytes.size(), 1000U);
        EXPECT_TRUE(bytes == bytes_for_blue(2, owner)) << owner;
    }
}

/// A random match, in which each copy must always be one of the server's versions as one of the
/// teams may see it. The seeds take the list from small to too large for a record.
class Match {
public:
    explicit Match(std::uint32_t seed) : seed_(seed), bed_(targets(), lossy(seed)) {}

    void play() {
        for (int tick = 0; tick < 400 && !testing::Test::HasFailure(); ++tick) {
            if (tick % 150 == 0) bed_.player(*clients_.emplace_back(&bed_.join())).join(red);
            if (random_.chance(0.4)) edit();
            meddle(
                bed_.player(*clients_[random_.below(static_cast<std::uint32_t>(clients_.size()))]));
            bed_.run_ticks(1);
            for (const Client* client : clients_) check(*client);
        }
        target_.set_dormant(false);
        bed_.run(15s);
        EXPECT_TRUE(converged(bed_));
        for (const Client* client : clients_) {
            const Group team = bed_.player(*client).is_in(red) ? red : blue;
            EXPECT_TRUE(seen<Target>(*client, target_).marks == only(versions_.back(), team));
        }
    }

private:
    void edit() {
        Target& target = target_.edit<Target>();
        const auto key = [&] { return static_cast<int>(random_.below(4 * seed_)); };
        target.marks.erase(key());
        for (int i = 0; i < 2; ++i) {
            target.marks[key()] = {Group{random_.below(3)},
                                   std::string(random_.below(12 * seed_), 'm')};
        }
        target.version = static_cast<int>(versions_.size());
        versions_.push_back(target.marks);
    }

    void meddle(Player player) {
        if (random_.chance(0.03)) target_.set_dormant(random_.chance(0.5));
        if (random_.chance(0.02)) player.control(target_);
        if (!random_.chance(0.08)) return;
        const bool was_red = player.is_in(red);
        player.leave(was_red ? red : blue);
        player.join(was_red ? blue : red);
    }

    void check(const Client& client) {
        const Actor copy = client.world().find(target_.id());
        if (!copy || seed_ > most_seed_in_a_record) return;
        const Target& target = copy.get<Target>();
        const Marks& version = versions_.at(static_cast<std::size_t>(target.version));
        const auto as_for = [&](Group team) { return target.marks == only(version, team); };
        EXPECT_TRUE(as_for(red) || as_for(blue) || as_for(Group::none)) << target.version;
    }

    static constexpr std::uint32_t most_seed_in_a_record = 12;

    std::uint32_t seed_;
    Random random_{seed_};
    TestBed bed_;
    Actor target_ = bed_.world().spawn(seed_ % 2 == 0 ? "Target" : "Slow");
    std::vector<Client*> clients_;
    std::vector<Marks> versions_{Marks{}};
};

TEST(RestrictedItemsAtRandom, AreOfOneTickWithTheOtherFieldsAndEndRight) {
    for (std::uint32_t seed = 1; seed <= 20 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Match(seed).play();
    }
}

}  // namespace
}  // namespace ft
