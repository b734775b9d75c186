#include "foretick/world/field_text.hpp"
#include "statistics/fair.hpp"

namespace ft::fair {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

/// A client whose history both sides keep.
class KeptHistory : public testing::Test {
protected:
    KeptHistory() {
        server.keep_history(true);
        client.keep_history(true);
    }

    Fair fair;
    Server& server = fair.bed.server();
    Client& client = fair.join();
    Player player = fair.bed.player(client);
    Actor hero = player.controlled().front();
};

TEST_F(KeptHistory, IsEmptyWhileOffAndStartsAfresh) {
    client.pawn().command(Buy{1});
    fair.bed.run(1s);
    server.keep_history(true);
    client.keep_history(true);
    EXPECT_EQ(server.history().keys.size() + client.history().keys.size(), 2U);
    for (const bool keep : {false, true}) {
        server.keep_history(keep);
        client.keep_history(keep);
        for (const History& it : {server.history(), server.history(player), client.history()}) {
            EXPECT_EQ(it.readings.size() + it.keys.size() + it.rollbacks.size(), 0U);
            EXPECT_EQ(it.sent.size() + it.received.size(), 0U);
            EXPECT_EQ(it.tick_rate, 30);
        }
        fair.bed.run(1s);
    }
    EXPECT_THAT(server.history(Player{}).readings, IsEmpty());
}

TEST_F(KeptHistory, ReadingsFollowTheLink) {
    fair.bed.run(2s);
    fair.bed.link(client).set_faults({.latency = 150ms, .loss = 0.6}, {.latency = 150ms});
    fair.bed.run(8s);
    for (const History& history : {server.history(player), client.history()}) {
        EXPECT_NEAR(to_seconds(history.readings.at(10).round_trip), 0.1, 0.04);
        EXPECT_NEAR(to_seconds(history.readings.back().round_trip), 0.3, 0.06);
        EXPECT_EQ(history.readings.at(10).loss, 0);
        EXPECT_GT(history.readings.at(10).lead, 0ms);
    }
    const std::vector<Reading> readings = client.history().readings;
    EXPECT_NEAR(readings.back().loss, 0.6, 0.2);
    EXPECT_GT(readings.back().lead, readings.at(10).lead + 150ms);
    double bytes = 0;
    for (std::size_t i = 1; i < readings.size(); ++i)
        bytes += readings[i].bytes_received * to_seconds(readings[i].time - readings[i - 1].time);
    EXPECT_NEAR(bytes, static_cast<double>(bits(client.history().received)) / 8, bytes * 0.03);
}

TEST_F(KeptHistory, TheServersReadingsAreSumsAndMeans) {
    Client& far = fair.join();
    fair.bed.link(far).set_faults({.loss = 1}, {.latency = 200ms});
    fair.bed.run(1s);
    const Reading a = server.history(player).readings.back();
    const Reading b = server.history(fair.bed.player(far)).readings.back();
    const Reading all = server.history().readings.back();
    EXPECT_DOUBLE_EQ(all.bytes_sent, a.bytes_sent + b.bytes_sent);
    EXPECT_NEAR(to_seconds(all.round_trip), to_seconds(a.round_trip + b.round_trip) / 2, 1e-6);
    EXPECT_EQ(a.inputs_missing, 0);
    EXPECT_NEAR(all.inputs_missing, 30, 5);
}

TEST_F(KeptHistory, AKeyIsFollowedOnBothSides) {
    const Prediction sent = client.pawn().command(Buy{2});
    fair.bed.run_ticks(2);
    ASSERT_EQ(client.history().keys.size(), 1U);
    EXPECT_FALSE(client.history().keys[0].verdict);
    EXPECT_FALSE(client.history().keys[0].caught_up);
    fair.bed.run(1s);

    const KeyLife ours = client.history().keys.at(0);
    const KeyLife theirs = server.history().keys.at(0);
    for (const KeyLife& life : {ours, theirs}) {
        EXPECT_EQ(life.key, sent.key());
        EXPECT_EQ(life.command, "Buy(price: 2)");
        EXPECT_EQ(life.actor, hero.id());
        EXPECT_EQ(life.player, player.id());
        EXPECT_EQ(life.verdict, Verdict::accepted);
        EXPECT_EQ(life.stamp, ours.stamp);
        EXPECT_EQ(life.decided, life.stamp);
        EXPECT_TRUE(life.sent);
        EXPECT_THAT(life.caught_up.value_or(Tick{}) - life.stamp, testing::AnyOf(3, 4, 5, 6));
    }
    EXPECT_THAT(client.history().rollbacks, IsEmpty());
}

TEST_F(KeptHistory, EveryWayOfFailingIsTold) {
    client.pawn().command(Buy{-1});
    client.pawn().command(Buy{3});
    fair.bed.run(1s);
    fair.bed.link(client).set_faults({.loss = 1}, {});
    client.pawn().command(Buy{4});
    fair.bed.run(1s);
    fair.bed.link(client).set_faults({}, {});
    fair.bed.run(1s);
    const std::vector<KeyLife> theirs = server.history(player).keys;
    client.pawn().command(Buy{6});
    fair.bed.run_ticks(2);
    fair.bed.link(client).set_faults({.loss = 1}, {.loss = 1});
    client.pawn().command(Buy{8});
    fair.bed.run_ticks(2);
    client.disconnect();

    const std::vector<KeyLife> ours = client.history().keys;
    ASSERT_EQ(ours.size(), 5U);
    EXPECT_EQ(ours[0].verdict, Verdict::rejected);
    EXPECT_FALSE(ours[0].sent);
    EXPECT_EQ(ours[1].verdict, sold_out);
    EXPECT_EQ(ours[2].verdict, Verdict::too_late);
    EXPECT_EQ(ours[4].verdict, Verdict::disconnected);
    EXPECT_FALSE(ours[4].caught_up);
    ASSERT_EQ(theirs.size(), 2U);
    EXPECT_EQ(theirs[0].verdict, sold_out);
    EXPECT_EQ(theirs[1].verdict, Verdict::too_late);
    EXPECT_GT(theirs[1].decided - theirs[1].stamp, 15);
}

TEST_F(KeptHistory, ARollbackNamesItsCause) {
    const ClientStats before = client.stats();
    hero.edit<Bag>().coins = 99;
    const Tick tick = fair.bed.world().tick() + 1;
    fair.bed.run(1s);
    const History history = client.history();
    ASSERT_EQ(history.rollbacks.size(), 1U);
    const Rollback& rollback = history.rollbacks[0];
    EXPECT_EQ(rollback.from, tick);
    EXPECT_EQ(rollback.to - rollback.from,
              client.stats().ticks_resimulated - before.ticks_resimulated);
    EXPECT_EQ(rollback.correction->field, "Bag.coins");
    EXPECT_THAT(rollback.cause,
                HasSubstr("Hero, field Bag.coins: predicted 0, but the server had 99"));
    EXPECT_THAT(history.readings,
                testing::Contains(testing::Field(&Reading::corrections, testing::Gt(5))).Times(1));

    fair.bed.player(client).control(fair.bed.world().spawn("Rock"));
    fair.bed.run(1s);
    EXPECT_FALSE(client.history().rollbacks.at(1).correction);
}

TEST_F(KeptHistory, OnlyTheNewestEntriesStay) {
    const Player other = fair.bed.player(fair.join());
    const auto buy = [&](std::size_t number) {
        client.pawn().command(Buy{static_cast<int>(2 * number + 1)});
        fair.bed.run_ticks(1);
    };
    client.keep_history(false);
    client.keep_history(true);
    for (std::size_t i = 0; i < max_history_entries; ++i) buy(i);
    fair.bed.run(1s);
    const History full = client.history();
    ASSERT_EQ(full.rollbacks.size(), max_history_entries);
    EXPECT_EQ(full.keys.at(0).command, "Buy(price: 1)");
    buy(max_history_entries);
    fair.bed.run(1s);
    for (const History& history : {client.history(), server.history(player), server.history()}) {
        EXPECT_EQ(history.keys.size(), max_history_entries);
        EXPECT_EQ(history.keys.at(0).command, "Buy(price: 3)");
    }
    EXPECT_EQ(client.history().rollbacks.size(), max_history_entries);
    EXPECT_EQ(client.history().rollbacks[0].from, full.rollbacks[1].from);

    fair.clients.back()->pawn().command(Buy{2});
    fair.bed.run(1s);
    EXPECT_EQ(server.history().keys.at(0).command, "Buy(price: 5)");
    EXPECT_EQ(server.history().keys.back().player, other.id());
}

TEST_F(KeptHistory, OnlyTheNewestReadingsStay) {
    fair.bed.run(29s);
    const auto full = [&] { return client.history().readings.size() == max_history_readings; };
    ASSERT_TRUE(fair.bed.run_until(full));
    const Time second = client.history().readings[1].time;
    fair.bed.run(reading_interval + 20ms);
    EXPECT_EQ(client.history().readings[0].time, second);
    fair.bed.run(6s);
    for (const History& history : {client.history(), server.history(player), server.history()})
        EXPECT_EQ(history.readings.size(), max_history_readings);
}

struct Switch {
    bool on = false;
};

TEST(History, ACommandMayLabelItselfAndEvenEndTheHistory) {
    Game described = game();
    std::function<void(bool)> keep = [](bool /*on*/) {};
    described.command<Switch>("Switch").field("on", &Switch::on);
    described.actor<Bag>("Lamp").on_command([&](Actor /*lamp*/, const Switch& it, Step& step) {
        keep(it.on);
        label_command(step, "switch", it.on ? "on" : "off");
        return Verdict::accepted;
    });
    TestBed bed(described, {.link = {.latency = 50ms}});
    Client& client = bed.join();
    bed.player(client).control(bed.world().spawn("Lamp"));
    bed.run(1s);
    keep = [&](bool on) {
        bed.server().keep_history(on);
        client.keep_history(on);
    };
    for (const bool on : {true, false, true, true}) {
        client.pawn().command(Switch{on});
        bed.run(1s);
    }
    EXPECT_EQ(client.history().keys.at(0).command, "switch on");
    EXPECT_EQ(bed.server().history().keys.back().command, "switch on");
    EXPECT_EQ(bed.server().history().keys.size(), 2U);
}

TEST(FieldsAsText, ListWhatTheActorHas) {
    Game described = game();
    described.actor<Bag>("Pedlar").optional<Body>();
    TestBed bed(described);
    const Actor pedlar = bed.world().spawn("Pedlar", Bag{.coins = -3, .items = {{1, 2}}});
    std::vector<std::string> lines;
    for (const FieldText& field : fields_as_text(pedlar))
        lines.push_back(field.name + " = " + field.value);
    EXPECT_THAT(lines, testing::ElementsAre("Bag.coins = -3", "Bag.items = [1: 2]",
                                            "Bag.scroll = 0 bytes"));
    pedlar.add(Body{});
    EXPECT_EQ(fields_as_text(pedlar).size(), 8U);
    pedlar.destroy();
    EXPECT_THAT(fields_as_text(pedlar), IsEmpty());
}

}  // namespace
}  // namespace ft::fair
