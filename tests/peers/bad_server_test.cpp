// Servers that keep the format, but send more than a client can hold or show.

#include <deque>

#include "core/coding.hpp"
#include "peers/rig.hpp"
#include "replication/group.hpp"
#include "replication/ledger.hpp"
#include "replication/packet_layout.hpp"
#include "replication/parts.hpp"
#include "replication/record.hpp"
#include "transport/listener.hpp"

namespace ft::peers {
namespace {

constexpr std::size_t max_memory = std::size_t{1} << 20;
constexpr std::string_view out_of_memory =
    "the connection could not keep up: the server's actors need more than max_memory";

/// A keyed list of that many items of 1,000 bytes.
Buffer list_of(int count) {
    BitWriter text;
    write_buffer(Buffer(1000, 'x'), text);
    std::vector<KeyedItem> items;
    items.reserve(static_cast<std::size_t>(count));
    for (int key = 0; key < count; ++key)
        items.push_back({key, Buffer(text.bytes().begin(), text.bytes().end())});
    BitWriter out;
    write_items(items, out);
    return {out.bytes().begin(), out.bytes().end()};
}

/// A real client, and a server that writes its packets by hand.
class BadServer : public testing::Test, private Listener::Events {
protected:
    void SetUp() override {
        client.world().set_context(tally);
        for (int i = 0; i < 10; ++i) step();
    }

    void welcome(std::int64_t send_interval = 1) {
        BitWriter out;
        Welcome{PlayerId{1}, {}, send_interval, 4095}.write(out);
        ASSERT_TRUE(listener->connection(0).send_message(Channel::reliable, out.bytes()));
    }

    void step() {
        listener->flush(now);
        client.update(now += 50ms);
        (void)client.view();
        listener->receive(now, *this);
        ++tick;
    }

    /// A packet with a record for each of `count` slots.
    void send(SlotIndex first, SlotIndex count,
              const std::function<void(SlotIndex, BitWriter&)>& write_one) {
        BitWriter out;
        out.write_number(static_cast<std::uint64_t>(tick - acknowledged_ - 1), tick_distance_order);
        out.write_flag(false);
        out.write_flag(true);
        out.write(0, gap_order_bits);
        for (SlotIndex i = 0; i < count; ++i) {
            out.write_number(i == 0 ? first : 0);
            write_one(first + i, out);
            out.write_flag(i + 1 < count);
        }
        out.write_flag(false);
        if (listener->send(0, out.bytes(), now)) in_flight_.push_back(tick);
    }

    void send(SlotIndex first, SlotIndex count, RecordHead head) {
        send(first, count, [&](SlotIndex /*slot*/, BitWriter& out) {
            if (head.spawn != nullptr) head.id = {++last_index, 1};
            write_record(head, *catalog, nullptr, never, tick, out);
        });
    }

    /// Runs `misbehave` on each tick until the client leaves. Returns how many ticks that took.
    int repeat(int limit, const std::function<void(SlotIndex)>& misbehave) {
        int ticks = 0;
        for (; ticks < limit && !client.disconnected(); ++ticks, step())
            misbehave(static_cast<SlotIndex>(ticks));
        return ticks;
    }

    /// Spawns a bag with 50 KB in it and ends it, every four ticks.
    void pass_bags(Ending ending) {
        repeat(200, [&](SlotIndex i) {
            if (i % 4 == 1) send(0, 1, {.ending = ending, .calls = i / 4 + 1, .has_state = false});
            if (i % 4 != 0) return;
            send(0, 1, {.spawn = bag});
            BitWriter out;
            write_kind(MessageKind::field, out);
            Subject{tick, 0, {last_index, 1}, notes}.write(out);
            out.write_flag(true);
            out.write_flag(false);
            write_buffer(list_of(50), out);
            ASSERT_TRUE(listener->connection(0).send_message(Channel::reliable, out.bytes()));
        });
    }

    void expect_out_of_memory() {
        EXPECT_EQ(outcome(client.disconnected()), out_of_memory);
        EXPECT_EQ(outcome(farewell_), out_of_memory);
    }

    Game game = walkers();
    std::unique_ptr<const Catalog> catalog = Catalog::compile(game.description()).value();
    const ClassLayout* bag = catalog->find_class("Bag");
    const std::uint32_t notes = static_cast<std::uint32_t>(bag->fields.size() - 1);
    SimNetwork network{true};
    std::unique_ptr<Listener> listener =
        Listener::create(network.add_link(), {}, seeded_environment(1)).value();
    Tally tally;
    Client client = Client::create(game, network.add_link(), {listener->address()},
                                   {.max_memory = max_memory}, seeded_environment(2))
                        .value();
    Time now;
    Tick tick;
    std::uint32_t last_index = 0;

private:
    void connected(PeerIndex /*index*/, const Peer& /*peer*/) override {}
    void disconnected(PeerIndex /*index*/, const Disconnect& why) override { farewell_ = why; }
    void received(PeerIndex index, const Packet& /*packet*/) override {
        for (; listener->connection(index).next_fate(); in_flight_.pop_front())
            acknowledged_ = in_flight_.front();
    }

    std::deque<Tick> in_flight_;
    Tick acknowledged_ = Ledger().newest();
    std::optional<Disconnect> farewell_;
};

TEST_F(BadServer, ActorsArriveUpToMaxMemoryAndOneMoreEndsTheConnection) {
    welcome();
    const int actors = repeat(5000, [&](SlotIndex slot) { send(slot, 1, {.spawn = bag}); });
    RecordProperty("bytes_for_an_actor", static_cast<int>(max_memory) / actors);
    expect_out_of_memory();
    EXPECT_GT(actors * std::size_t{2048}, max_memory);
    EXPECT_LT(actors * sizeof(ActorRecord), max_memory);
}

TEST_F(BadServer, EndingsThatWaitForCallsThatNeverComeCannotPileUp) {
    welcome();
    repeat(200, [&](SlotIndex /*i*/) {
        send(0, 50, {.ending = Ending::destroyed, .calls = 1, .spawn = bag});
    });
    expect_out_of_memory();
}

TEST_F(BadServer, EndingsThatAreShownCostNothingLasting) {
    welcome();
    repeat(200, [&](SlotIndex /*i*/) { send(0, 50, {.ending = Ending::destroyed, .spawn = bag}); });
    EXPECT_EQ(outcome(client.disconnected()), "connected");
}

TEST_F(BadServer, StatesWithoutAWelcomeCannotPileUp) {
    send(0, 1, {.spawn = bag});
    ASSERT_LE(bag->fields.size(), 8U) << "a longer mask has another form";
    const int packets = repeat(2000, [&](SlotIndex /*i*/) {
        send(0, 1, [&](SlotIndex /*slot*/, BitWriter& out) {
            out.write_flag(false);
            out.write(field_bit(notes), notes + 1);
            out.write_flag(false);
            write_buffer(list_of(1), out);
        });
    });
    expect_out_of_memory();
    EXPECT_LT(packets * std::size_t{1000}, max_memory);
}

TEST_F(BadServer, LargeFieldsOfTornOffActorsCannotPileUp) {
    welcome();
    pass_bags(Ending::torn_off);
    expect_out_of_memory();
}

TEST_F(BadServer, LargeFieldsOfDestroyedActorsCostNothingLasting) {
    welcome();
    pass_bags(Ending::destroyed);
    EXPECT_EQ(outcome(client.disconnected()), "connected");
    EXPECT_GT(tally.changed_notes * std::size_t{1000}, max_memory);
}

TEST_F(BadServer, FieldsThatWaitForAnActorThatNeverComesAreKeptUpToThirtyTwoMegabytes) {
    welcome();
    BitWriter out;
    write_kind(MessageKind::field, out);
    Subject{tick, 0, {1, 1}, notes}.write(out);
    out.write_flag(true);
    out.write_flag(false);
    write_buffer(Buffer(max_value_bytes - 256), out);  // The rest is for its place in the queue.
    const auto deliver = [&](int count) {
        Connection& connection = listener->connection(0);
        while ((count > 0 || connection.reliable_backlog() > 0) && !client.disconnected()) {
            while (count > 0 && connection.send_message(Channel::reliable, out.bytes())) --count;
            step();
        }
    };
    deliver(256);
    EXPECT_EQ(outcome(client.disconnected()), "connected");
    deliver(1);
    EXPECT_EQ(outcome(client.disconnected()), "the peer broke the protocol: a malformed message");
}

TEST_F(BadServer, ASlotIsBelowTwiceMaxActorsAndItsTableCountsAsMemory) {
    send(max_slots - 1, 1, {.spawn = bag});
    step();
    expect_out_of_memory();
}

TEST_F(BadServer, ASlotPastThatIsMalformed) {
    send(max_slots, 1, {.spawn = bag});
    step();
    EXPECT_EQ(outcome(client.disconnected()), "the peer broke the protocol: malformed state");
}

TEST_F(BadServer, TicksThatLeapByYearsCostASecondOfSimulationEach) {
    welcome(4096);
    send(0, 1, {.spawn = catalog->find_class("Ghost")});
    step();
    repeat(100, [&](SlotIndex /*i*/) {
        tick = tick + (std::int64_t{1} << 40);
        send(0, 1, [&](SlotIndex /*slot*/, BitWriter& out) {
            out.write(0, 1 + static_cast<unsigned>(catalog->find_class("Ghost")->fields.size()));
        });
    });
    EXPECT_EQ(outcome(client.disconnected()), "connected");
    EXPECT_GT(tally.simulated_ticks, 100);
    EXPECT_LE(tally.simulated_ticks, 100 * 2 * 20);
}

// Under UBSan, this also shows that no count of ticks is made a duration.
TEST_F(BadServer, AnActorThatMovesOverALeapOfYearsIsStillDrawn) {
    welcome();
    send(0, 1, {.spawn = catalog->find_class("Cart")});
    step();
    const std::size_t fields = catalog->find_class("Cart")->fields.size();
    repeat(20, [&](SlotIndex i) {
        tick = tick + (std::int64_t{1} << 40);
        send(0, 1, [&](SlotIndex /*slot*/, BitWriter& out) {
            out.write_flag(false);
            out.write(std::uint64_t{1} << (fields - 1), static_cast<unsigned>(fields));
            for (int axis = 0; axis < 2; ++axis) out.write(i + 1, 8);
        });
    });
    for (int i = 0; i < 20; ++i) step();
    EXPECT_EQ(outcome(client.disconnected()), "connected");
    ASSERT_EQ(client.view().actors<Cart>().count(), 1);
    for (const Actor cart : client.view().actors<Cart>()) EXPECT_EQ(cart.get<Cart>().place.x, 20);
}

TEST(MuchToShow, IsSpreadOverSeveralUpdates) {
    constexpr int changes = 180;
    Tally tally;
    TestBed bed(walkers(60), {.encrypted = false});
    Bag full;
    for (int key = 0; key < 120; ++key) full.notes[key] = std::string(1000, 'x');
    const Actor bag = bed.world().spawn("Bag", full);
    Client& client = bed.join();
    bed.run(2s);
    client.world().set_context(tally);

    // Each costs the server a few bytes, and the client the decoding of the whole list.
    bed.pause(client);
    for (int i = 0; i < changes; ++i, bed.run_ticks(1))
        bag.edit<Bag>().notes[0] = std::to_string(i);
    bed.run(500ms);
    bed.pause(client, false);
    int most_at_once = 0;
    int before = 0;
    EXPECT_TRUE(bed.run_until([&] {
        most_at_once = std::max(most_at_once,
                                tally.changed_notes - std::exchange(before, tally.changed_notes));
        return tally.changed_notes == changes;
    }));
    // Four MB of lists are 36 of these, and states and calls each have that much.
    EXPECT_GE(most_at_once, 35);
    EXPECT_LE(most_at_once, 72);
    EXPECT_TRUE(bed.converged());
}

TEST(Parts, OfOneRecordAreAtMostTwentyFour) {
    for (const std::uint32_t count : {24, 25}) {
        BitWriter out;
        Part{.count = count}.write({}, out);
        BitReader in(out.bytes());
        (void)Part::read({}, in);
        EXPECT_EQ(in.ok(), count == 24);
    }
}

TEST(Parts, OfAtMost4096RecordsAreUnfinished) {
    BitWriter out;
    write_buffer(Buffer(10), out);
    PartReceiver receiver;
    for (SlotIndex slot = 0; slot <= 4096; ++slot) {
        BitReader in(out.bytes());
        ASSERT_FALSE(receiver.read({.slot = slot, .count = 2}, in));
        ASSERT_EQ(in.ok(), slot < 4096);
    }
}

TEST(ListUpdates, OfGroupsThatAreNeverReadAreKeptUpToSixteenMegabytes) {
    GroupListReceiver receiver;
    std::size_t kept = 0;
    for (bool taken = true; taken && kept < 3000; kept += taken ? 1 : 0) {
        BitWriter out;
        out.write_flag(true);
        out.write_number(kept, 3);
        out.write_flag(false);
        write_buffer(Buffer(max_group_bytes), out);
        out.write_flag(false);
        BitReader in(out.bytes());
        taken = receiver.apply(in);
    }
    // Each also has an entry of a few words.
    EXPECT_GE(kept, (16U << 20) / (max_group_bytes + 64));
    EXPECT_LT(kept, (16U << 20) / max_group_bytes);
}

TEST(ListUpdates, MustBeInTheOrderOfTheirKeys) {
    const auto removes = [](std::initializer_list<std::int64_t> keys) {
        BitWriter out;
        for (const std::int64_t key : keys) {
            out.write_flag(true);
            out.write_signed(key, 3);
            out.write_flag(false);
        }
        out.write_flag(false);
        Buffer list = list_of(3);
        const PackedUpdate update{.partial = true,
                                  .bytes = {out.bytes().begin(), out.bytes().end()}};
        return apply_list_update(update, list, out) && list == list_of(1);
    };
    EXPECT_TRUE(removes({1, 2}));
    EXPECT_FALSE(removes({2, 1}));
    EXPECT_FALSE(removes({1, 2, 2}));
}

TEST(ListUpdates, InOneGroupComeToNoMoreThanAGroupHolds) {
    for (const std::size_t over : {0, 1}) {
        BitWriter out;
        for (const std::size_t size : {max_group_bytes / 2, max_group_bytes / 2 + over}) {
            out.write_flag(true);
            out.write_number(0, 3);
            out.write_flag(false);
            write_buffer(Buffer(size), out);
        }
        out.write_flag(false);
        BitReader in(out.bytes());
        EXPECT_EQ(GroupListReceiver().apply(in), over == 0);
    }
}

}  // namespace
}  // namespace ft::peers
