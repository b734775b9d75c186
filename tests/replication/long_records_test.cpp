#include <map>
#include <set>

#include "field_rig.hpp"

namespace ft {
namespace {

using namespace field_rig;

struct Item {
    std::uint64_t count = 0;
    std::string filling = std::string(90, 'f');
    bool operator==(const Item&) const = default;
};

using Items = std::map<int, Item>;

/// About 3 KB. Each item that `work` changes has the count of `work`.
struct Sheet {
    Items attributes;
    Items effects;
    Items runs;
    std::uint64_t work = 0;
    bool working = false;
    float heading = 0;
};

void write_item(const Item& item, BitWriter& out) {
    out.write_number(item.count);
    out.write_number(item.filling.size());
    for (const char letter : item.filling) out.write(static_cast<std::uint8_t>(letter), 8);
}

void read_item(Item& item, BitReader& in) {
    item.count = in.read_number();
    item.filling.resize(in.read_below(1000));
    for (char& letter : item.filling) letter = static_cast<char>(in.read(8));
}

void work(Actor hero, Step& /*step*/) {
    if (!hero.get<Sheet>().working) return;
    Sheet& sheet = hero.edit<Sheet>();
    sheet.attributes[0].count = sheet.runs[0].count = ++sheet.work;
    sheet.heading += 0.01F;
}

Game heroes() {
    Game game({.name = "heroes"});
    const Keyed items{1024, Codec<Item>{"Item", write_item, read_item}};
    game.component<Sheet>("Sheet")
        .field("attributes", &Sheet::attributes, items)
        .field("effects", &Sheet::effects, items)
        .field("runs", &Sheet::runs, items)
        .field("work", &Sheet::work)
        .field("working", &Sheet::working)
        .field("heading", &Sheet::heading, Angle{12});
    game.actor<Sheet>("Hero").on_tick(work);
    return game;
}

Items items_of(int count) {
    Items items;
    for (int key = 0; key < count; ++key) items[key] = {};
    return items;
}

Sheet sheet_of(bool working) { return {items_of(20), items_of(10), items_of(3), 0, working}; }

TEST(LongRecords, AHeroOfThreeKilobytesIsPredictedWhole) {
    TestBed bed(heroes(), {.link = slow_link});
    const Client& owner = bed.join({.check_prediction = true});
    const Actor hero = bed.world().spawn("Hero", sheet_of(true));
    bed.player(owner).control(hero);
    bed.run(3s);
    const Sheet& predicted = seen<Sheet>(owner, hero);
    EXPECT_GT(predicted.work, hero.get<Sheet>().work);
    EXPECT_EQ(predicted.attributes.at(0).count, predicted.work);
    EXPECT_EQ(predicted.runs.at(0).count, predicted.work);
    EXPECT_EQ(owner.stats().corrections, 0U);
    EXPECT_EQ(problems(bed), Lines{});
}

TEST(LongRecords, ACodecItemThatDiffersIsOneCorrection) {
    TestBed bed(heroes(), {.link = slow_link});
    Client& owner = bed.join();
    const Actor hero = bed.world().spawn("Hero", sheet_of(true));
    bed.player(owner).control(hero);
    bed.run(1s);
    hero.edit<Sheet>().effects[7].filling = "f";
    bed.run(1s);
    Lines lines;
    owner.on_correction([&](const Correction& why) {
        lines.push_back(why.message().substr(why.message().find("Sheet")));
    });
    hero.edit<Sheet>().effects[7].filling = "g";
    bed.run(1s);
    EXPECT_EQ(lines,
              Lines{"Sheet.effects: predicted [7: Item 3503], but the server had [7: Item 3d03]"});
    EXPECT_EQ(seen<Sheet>(owner, hero).effects, hero.get<Sheet>().effects);
}

TEST(LongRecords, OwnerAndObserverAreSentOnlyTheItemsThatChanged) {
    for (const bool owns : {true, false}) {
        SCOPED_TRACE(owns);
        TestBed bed(heroes());
        const Client& client = bed.join();
        const Actor hero = bed.world().spawn("Hero", sheet_of(false));
        if (owns) bed.player(client).control(hero);
        const auto attributes = [&]() -> Items& { return hero.edit<Sheet>().attributes; };
        // Each of these would move all that comes after the item, if items had places.
        EXPECT_LT(cost_of(bed, client, [&] { attributes()[0].count = 1ULL << 60; }), 250);
        EXPECT_LT(cost_of(bed, client, [&] { attributes()[-1] = {}; }), 250);
        EXPECT_LT(cost_of(bed, client, [&] { attributes().erase(1); }), 30);
        EXPECT_TRUE(converged(bed));
        EXPECT_LT(cost_of(bed, client, [&] { hero.edit<Sheet>().working = true; }), 60 * 240);
    }
}

/// Changes every item now and then, so that moving heroes too have records of several packets.
TEST(LongRecords, AreShownWholeOrNotAtAllUnderLoss) {
    for (std::uint64_t seed = 1; seed <= 6; ++seed) {
        SCOPED_TRACE(seed);
        TestBed bed(heroes(), lossy(seed));
        const std::array heroes{bed.world().spawn("Hero", sheet_of(true)),
                                bed.world().spawn("Hero", sheet_of(seed % 2 == 0))};
        const std::array clients{&bed.join(), &bed.join()};
        bed.player(*clients[0]).control(heroes[0]);
        const auto torn = [&] {
            for (const Client* client : clients) {
                for (const Actor hero : client->world().actors<Sheet>()) {
                    const Sheet& sheet = hero.get<Sheet>();
                    if (sheet.attributes.at(0).count != sheet.work ||
                        sheet.attributes.at(19) != sheet.effects.at(9))
                        return true;
                }
            }
            return false;
        };
        for (std::uint64_t round = 1; round <= 10; ++round) {
            for (const Actor hero : heroes) {
                Sheet& sheet = hero.edit<Sheet>();
                for (int key = 1; key < 20; ++key)
                    sheet.attributes[key].count = sheet.effects[key / 2].count = round;
            }
            ASSERT_FALSE(bed.run_until(torn, 700ms));
        }
        for (const Actor hero : heroes) hero.edit<Sheet>().working = false;
        bed.run(10s);
        EXPECT_TRUE(converged(bed));
    }
}

TEST(LongRecords, GetThroughANarrowLink) {
    TestBed bed(heroes(), {.link = {.latency = 50ms, .bits_per_second = 256'000}});
    const Client& client = bed.join();
    bed.player(client).control(bed.world().spawn("Hero", sheet_of(false)));
    for (int i = 0; i < 4; ++i) bed.world().spawn("Hero", sheet_of(false));
    EXPECT_TRUE(bed.run_until([&] { return client.pawn() && converged(bed); }, 3s));
}

/// A hero of about that size, whose client controls it or looks on, at a link with a short queue.
struct Strait {
    bool owns;
    int kilobytes;
    double kilobits_per_second;
    double loss;
    std::uint64_t seed;

    [[nodiscard]] TestBedOptions options() const {
        return {.seed = seed,
                .link = {.latency = 50ms,
                         .loss = loss,
                         .bits_per_second = kilobits_per_second * 1000,
                         .queue = 100ms}};
    }

    [[nodiscard]] Actor spawn(TestBed& bed, const Client& client, bool working) const {
        const Items items = items_of(kilobytes * 1024 / 3 / 94);
        const Actor hero = bed.world().spawn("Hero", Sheet{items, items, items, 0, working});
        if (owns) bed.player(client).control(hero);
        return hero;
    }
};

void in_every_strait(const auto& check) {
    std::uint64_t seed = 0;
    for (const bool owns : {true, false}) {
        for (const int kilobytes : {3, 7}) {
            for (const int rate : {64, 128, 256, 0}) {
                for (const double loss : {0.0, 0.25}) {
                    SCOPED_TRACE(testing::Message()
                                 << (owns ? "owner of " : "observer of ") << kilobytes << " KB at "
                                 << rate << " kbit/s, loss " << loss);
                    check(Strait{owns, kilobytes, static_cast<double>(rate), loss, ++seed});
                }
            }
        }
    }
}

/// Changes every item but those that `work` does.
void rewrite(Actor hero, std::uint64_t count) {
    Sheet& sheet = hero.edit<Sheet>();
    for (Items* items : {&sheet.attributes, &sheet.effects, &sheet.runs}) {
        for (auto& [key, item] : *items) item.count = key != 0 ? count : item.count;
    }
}

TEST(LongRecords, ArriveOnNarrowAndLossyLinks) {
    in_every_strait([](const Strait& strait) {
        TestBed bed(heroes(), strait.options());
        const Client& client = bed.join();
        const Actor hero = strait.spawn(bed, client, false);
        const auto arrived = [&] {
            return client.world().find(hero.id()) && (client.pawn() || !strait.owns) &&
                   converged(bed);
        };
        ASSERT_TRUE(bed.run_until(arrived, 8s));
        rewrite(hero, 1);
        EXPECT_TRUE(bed.run_until(arrived, 8s));
        EXPECT_EQ(problems(bed), Lines{});
    });
}

TEST(LongRecords, ThatChangeWhollyOnEveryTickNeitherStarveNorStarveOthers) {
    in_every_strait([](const Strait& strait) {
        TestBed bed(heroes(), strait.options());
        const Client& client = bed.join();
        const std::array actors{strait.spawn(bed, client, true),
                                bed.world().spawn("Hero", Sheet{items_of(2), {}, items_of(2)})};
        std::array<std::set<std::uint64_t>, 2> shown;
        for (std::uint64_t tick = 1; tick <= 15 * 60; ++tick) {
            for (const Actor actor : actors) rewrite(actor, tick);
            bed.run_ticks(1);
            for (std::size_t i = 0; i < actors.size(); ++i) {
                const Actor copy = client.world().find(actors[i].id());
                if (!copy) continue;
                const Sheet& sheet = copy.get<Sheet>();
                ASSERT_EQ(sheet.attributes.at(1), sheet.runs.rbegin()->second);
                ASSERT_EQ(sheet.attributes.at(0).count, sheet.work);
                shown[i].insert(sheet.attributes.at(1).count);
            }
        }
        for (const auto& states : shown) EXPECT_GE(states.size(), 3U);
        actors[0].edit<Sheet>().working = false;
        EXPECT_TRUE(bed.run_until([&] { return converged(bed); }, 15s));
    });
}

TEST(LongRecords, DoNotPauseAnActorOnAWideLink) {
    TestBed bed(heroes(), {.link = slow_link});
    const Client& client = bed.join();
    const Actor hero = bed.world().spawn("Hero", Sheet{items_of(14), {}, items_of(2), 0, true});
    bed.run(2s);
    rewrite(hero, 1);
    // Waiting for the parts to be acknowledged would stop it for a round trip, which is six ticks.
    for (int tick = 0; tick < 30; tick += 2) {
        const std::uint64_t before = seen<Sheet>(client, hero).work;
        bed.run_ticks(2);
        ASSERT_GT(seen<Sheet>(client, hero).work, before) << tick;
    }
}

TEST(LongRecords, AGroupThatArrivesLateBringsBackNoMemberThatHasLeft) {
    for (const bool destroys : {false, true}) {
        SCOPED_TRACE(destroys);
        const Strait strait{true, 7, 64, 0, 1};
        TestBed bed(heroes(), strait.options());
        const Client& client = bed.join();
        const Actor hero = strait.spawn(bed, client, false);
        const Actor pet = bed.world().spawn("Hero", Sheet{items_of(1), {}, items_of(1), 0, true});
        const ActorId id = pet.id();
        bed.player(client).control(pet);
        bed.run(8s);
        rewrite(hero, 1);
        bed.run_ticks(1);
        pet.edit<Sheet>().working = false;
        destroys ? pet.destroy() : bed.player(client).release(pet);
        const auto predicted = [&] {
            const Actor copy = client.world().find(id);
            return copy && copy.role() == Role::autonomous_proxy;
        };
        ASSERT_TRUE(predicted());
        ASSERT_TRUE(bed.run_until([&] { return !predicted(); }));
        EXPECT_FALSE(bed.run_until(predicted, 8s));
        EXPECT_TRUE(converged(bed));
    }
}

TEST(LongRecords, OnlyAFieldOverItsLimitLeavesTheGroupAndThatIsReported) {
    TestBed bed(heroes(), {.link = slow_link});
    const Client& owner = bed.join();
    const Actor hero = bed.world().spawn("Hero", sheet_of(true));
    bed.player(owner).control(hero);
    hero.edit<Sheet>().effects = items_of(42);
    bed.run(1s);
    EXPECT_EQ(problems(bed), Lines{});
    hero.edit<Sheet>().effects = items_of(44);
    bed.run(2s);
    EXPECT_EQ(problems(bed), Lines{"class Hero, field Sheet.effects is too large to be predicted: "
                                   "the limit is 4096 bytes for a field and 8192 for an actor"});
    const Sheet& predicted = seen<Sheet>(owner, hero);
    EXPECT_EQ(predicted.effects.size(), 44U);
    EXPECT_EQ(predicted.attributes.at(0).count, predicted.work);
}

}  // namespace
}  // namespace ft
