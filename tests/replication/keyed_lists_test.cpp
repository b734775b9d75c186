#include <fmt/format.h>

#include <map>

#include "field_rig.hpp"
#include "foretick/core/random.hpp"

namespace ft {
namespace {

using namespace field_rig;

struct Stack {
    std::string name;
    int count = 0;
    bool operator==(const Stack&) const = default;
};

using Stacks = std::map<int, Stack>;

struct Bag {
    Stacks stacks;
};

constexpr std::size_t most_stacks = 2000;

void write_change(Actor bag, int key, const Stack* before, const Stack* after) {
    const auto count = [](const Stack* stack) {
        return stack != nullptr ? std::to_string(stack->count) : "none";
    };
    Journal::write(bag, fmt::format("{}: {} to {}", key, count(before), count(after)));
    auto* rebuilt = bag.world().context<Stacks>();
    if (rebuilt == nullptr) return;
    EXPECT_TRUE(before != nullptr ? rebuilt->at(key) == *before : !rebuilt->contains(key));
    rebuilt->erase(key);
    if (after != nullptr) rebuilt->emplace(key, *after);
}

Game bags(const Condition& condition = {}) {
    Game game({.name = "bags"});
    const auto stack =
        Struct<Stack>().field("name", &Stack::name, MaxBytes{32}).field("count", &Stack::count);
    game.component<Bag>("Bag")
        .field("stacks", &Bag::stacks, Keyed{most_stacks, stack}, condition)
        .on_item(&Bag::stacks, write_change);
    game.actor<Bag>("Bag");
    return game;
}

/// Each stack takes about 20 bytes, so 30 fit in a record and 1,000 do not.
Bag bag_of(int stacks) {
    Bag bag;
    for (int key = 0; key < stacks; ++key) bag.stacks[key] = {"twelve bytes", key};
    return bag;
}

TEST(KeyedLists, ReportEachAddChangeAndRemovalInTheOrderOfTheKeys) {
    Journal journal;
    TestBed bed(bags());
    const Actor bag = bed.world().spawn("Bag", bag_of(3));
    join(bed, journal);
    EXPECT_EQ(journal.take(), (Lines{"0: none to 0", "1: none to 1", "2: none to 2"}));

    Stacks& stacks = bag.edit<Bag>().stacks;
    stacks[2].count = 20;
    stacks.erase(0);
    stacks[-7] = {"new", 7};
    bed.run(500ms);
    EXPECT_EQ(journal.take(), (Lines{"-7: none to 7", "0: 0 to none", "2: 2 to 20"}));
}

TEST(KeyedLists, SendOnlyTheItemsThatChanged) {
    for (const int size : {30, 1000}) {
        SCOPED_TRACE(size);
        TestBed bed(bags());
        const Client& client = bed.join();
        Actor bag;
        const auto stacks = [&]() -> Stacks& { return bag.edit<Bag>().stacks; };
        EXPECT_GT(cost_of(bed, client, [&] { bag = bed.world().spawn("Bag", bag_of(size)); }),
                  size * 17);
        EXPECT_LT(cost_of(bed, client, [&] { stacks()[5].count = -1; }), 45);
        EXPECT_LT(cost_of(bed, client, [&] { stacks()[-1] = {"twelve bytes", 1}; }), 45);
        EXPECT_LT(cost_of(bed, client, [&] { stacks().erase(9); }), 25);
        EXPECT_EQ(seen<Bag>(client, bag).stacks, bag.get<Bag>().stacks);
    }
}

void edit_at_random(Stacks& stacks, std::uint32_t keys, Random& random) {
    if (random.chance(0.01)) stacks.clear();
    for (std::uint32_t edits = random.below(keys / 8); edits > 0; --edits) {
        const auto key = static_cast<int>(random.below(keys));
        if (random.chance(0.4)) {
            stacks.erase(key);
        } else {
            stacks[key] = {std::string(random.below(20), 'n'), static_cast<int>(random.below(3))};
        }
    }
}

// The seeds take the list from small to too large for a record.
TEST(KeyedLists, CanBeRebuiltFromTheirReportsThroughLossAndHiding) {
    for (std::uint32_t seed = 1; seed <= 12; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        std::array<Stacks, 3> rebuilt;
        TestBed bed(bags(when::owner || !when::switched("private")), lossy(seed));
        const std::array clients{&bed.add_client(), &bed.add_client()};
        clients[0]->world().set_context(rebuilt[0]);
        clients[1]->world().set_context(rebuilt[1]);
        bed.run(3s);
        const Actor bag = bed.world().spawn("Bag");
        for (int tick = 0; tick < 200; ++tick) {
            edit_at_random(bag.edit<Bag>().stacks, 16 * seed, random);
            if (random.chance(0.05)) bag.set_switch("private", random.chance(0.5));
            if (random.chance(0.03)) bed.player(*clients.at(random.below(2))).control(bag);
            if (tick == 100) bed.add_client().world().set_context(rebuilt[2]);
            bed.run_ticks(1);
        }
        bag.set_switch("private", false);
        bed.run(5s);
        for (const Stacks& stacks : rebuilt) EXPECT_TRUE(stacks == bag.get<Bag>().stacks);
        EXPECT_TRUE(converged(bed));
    }
}

TEST(KeyedLists, CatchUpAfterMoreChangesThanTheServerRemembers) {
    TestBed bed(bags(), {.link = slow_link});
    const Actor bag = bed.world().spawn("Bag", bag_of(20));
    const Client& client = bed.join();
    bed.run(500ms);
    bed.link(client).set_faults(dead_link, dead_link);
    bag.edit<Bag>().stacks.erase(0);
    for (int key = 100; key < 200; ++key) {
        bag.edit<Bag>().stacks.erase(key - 1);
        bag.edit<Bag>().stacks[key] = {};
        bed.run_ticks(1);
    }
    bed.link(client).set_faults(slow_link, slow_link);
    bed.run(2s);
    EXPECT_EQ(seen<Bag>(client, bag).stacks, bag.get<Bag>().stacks);
}

TEST(KeyedLists, DoNotTellOfItemsThatCameAndWentWhileTheyWereHidden) {
    const auto cost_of_showing_again = [](int secret_items) {
        TestBed bed(bags(!when::switched("private")));
        const Actor bag = bed.world().spawn("Bag", bag_of(100));
        const Client& client = bed.join();
        bed.run(1s);
        bag.set_switch("private", true);
        bag.edit<Bag>() = bag_of(100 + secret_items);
        bed.run_ticks(1);
        bag.edit<Bag>() = bag_of(100);
        return cost_of(bed, client, [&] { bag.set_switch("private", false); });
    };
    EXPECT_EQ(cost_of_showing_again(20), cost_of_showing_again(0));
}

TEST(KeyedLists, KeepTheLowestKeysWhenOverTheirLimit) {
    TestBed bed(bags());
    const Actor bag = bed.world().spawn("Bag", bag_of(most_stacks + 1));
    const Client& client = bed.join();
    bed.run(2s);
    EXPECT_TRUE(seen<Bag>(client, bag).stacks == bag_of(most_stacks).stacks);
    EXPECT_EQ(problems(bed), Lines{"class Bag, field Bag.stacks was too long, and was cut"});
}

}  // namespace
}  // namespace ft
