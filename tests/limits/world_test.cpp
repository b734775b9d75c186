// Worlds, movers, and what lies under a connection.

#include "foretick/foretick.hpp"
#include "limits/limits.hpp"
#include "replication/receipts.hpp"
#include "transport/connection.hpp"
#include "transport/netcode/ledger.hpp"

namespace ft::limits_test {
namespace {

using namespace std::chrono_literals;

TEST(WorldLimits, ActorsAndProblems) {
    Game game({.name = "limits"});
    game.actor<>("Speck");
    TestBed bed(game);
    repeat(1'048'576, [&](int) { bed.world().spawn("Speck"); });
    EXPECT_TRUE(bed.problems().empty());
    EXPECT_FALSE(bed.world().spawn("Speck"));
    repeat(1000, [&](int i) { bed.world().report({ErrorCode::bad_argument, numbered("", i)}); });
    ASSERT_EQ(bed.problems().size(), 1000U);
    EXPECT_EQ(bed.problems()[0].message,
              "cannot spawn Speck: a world holds at most 1048576 actors");
}

TEST(MovementLimits, SolidsAndModes) {
    Game game({.name = "limits"});
    describe_mover(game);
    game.actor<Mover>("Hero");
    TestBed bed(game);
    // The last is flat, which is found after the count and spares the building of a tree.
    at_most(1'048'576, "solids are more than 1048576", [&](std::size_t count) {
        std::vector solids(count, Solid::box({0, 0, 0}, {1, 1, 1}));
        solids.back().to.z = 0;
        const std::string refusal = complaint(SolidWorld(bed.world()).set(solids));
        return refusal == "solid 1048575 is flat" ? "" : refusal;
    });
    at_most(13, "Mover.mode was out of range", [&](std::uint8_t modes) {
        bed.world().spawn("Hero", Mover{.mode = user_mode(modes - 1)});
        bed.run_ticks(2);
        return bed.problems().empty() ? "" : bed.problems().back().message;
    });
}

/// Halfway along each sweep there is a wall that the motion only grazes, until they run out.
struct Walls final : Collision {
    [[nodiscard]] std::optional<Contact> sweep(const Body& /*body*/,
                                               glm::dvec3 /*motion*/) const override {
        return left-- > 0 ? std::optional(Contact{0.5, {0, 1, 0}, {}}) : std::nullopt;
    }
    [[nodiscard]] std::optional<Overlap> overlap(const Body& /*body*/) const override { return {}; }

    mutable int left = 0;
};

TEST(MovementLimits, SurfacesInASlide) {
    const auto travel = [](int surfaces) {
        Game game({.name = "limits"});
        describe_mover(game);
        game.actor<Mover>("Hero").on_tick([](Actor hero, Step& step) { move(hero, {}, step); });
        TestBed bed(game);
        Walls walls;
        walls.left = surfaces;
        bed.world().set_context<Collision>(walls);
        Mover mover{.shape = {.space = MoveSpace::top_down}};
        mover.add_force({.velocity = {60, 0, 0}, .end = {100}});
        const Actor hero = bed.world().spawn("Hero", mover);
        bed.run_ticks(1);
        return hero.get<Mover>().position.x;
    };
    at_most(5, "fell short",
            [&](int surfaces) { return unless(travel(surfaces) > 0.999, "fell short"); });
}

TEST(ConnectionLimits, PacketsInSizeAndNumber) {
    // A header of 3 bytes, a fragment's 3, a message of 94 and a full payload.
    Connection sender{Time{}};
    ASSERT_TRUE(sender.send_message(Channel::reliable, std::vector<std::uint8_t>(94)));
    const Bytes packet = sender.write(std::vector<std::uint8_t>(1100), {});
    ASSERT_EQ(packet.size(), 1200U);
    at_most(1200, "a packet is over the size limit", [&](std::size_t size) {
        std::vector<std::uint8_t> bytes(packet.begin(), packet.end());
        bytes.resize(size);
        return complaint(Connection(Time{}).read(bytes, {}));
    });
    at_most(1024, "refused", [](int count) {
        Connection unanswered{Time{}};
        bool taken = false;
        repeat(count,
               [&](int) { taken = !unanswered.write(std::array<std::uint8_t, 1>{}, {}).empty(); });
        return unless(taken, "refused");
    });
}

TEST(ConnectionLimits, TokensThatAreRemembered) {
    using transport::netcode::Ledger;
    at_most(32'768, "refused", [](int count) {
        Ledger ledger;
        Ledger::Claim last{};
        repeat(count, [&](std::uint64_t i) { last = ledger.claim({.expires = i}, {}, {}); });
        return unless(last == Ledger::Claim::granted, "refused");
    });
}

TEST(ConnectionLimits, DatagramsInAFaultyLink) {
    at_most(16'384, "lost", [](int count) {
        FaultyLink link(SimNetwork().add_link(), {.latency = 1s}, 1);
        repeat(count, [&](int) { link.send(link.address(), {}, {}); });
        return unless(link.outgoing_stats().overflowed == 0, "lost");
    });
}

TEST(ConnectionLimits, ReceiptsInARecord) {
    at_most(32, "the oldest gave way", [](int count) {
        detail::PendingReceipts pending;
        repeat(count, [&](std::uint32_t i) { pending.add(0, detail::Receipt{i}, {}); });
        BitWriter out;
        write_receipts(pending.of(0), out);
        BitReader in(out.bytes());
        return unless(detail::read_receipts(in).front() == detail::Receipt{},
                      "the oldest gave way");
    });
}

}  // namespace
}  // namespace ft::limits_test
