#include "field_rig.hpp"
#include "foretick/core/random.hpp"

namespace ft {
namespace {

using namespace field_rig;

using Blob = std::vector<std::uint8_t>;

constexpr std::size_t kilobyte = 1024;

struct Canvas {
    Blob pixels;
    int strokes = 0;
};

struct Unveil {};
struct Glance {};

Blob blob_of(std::size_t size, std::uint64_t seed = 1) {
    Random random(seed);
    Blob blob(size);
    for (std::uint8_t& byte : blob) byte = static_cast<std::uint8_t>(random.next());
    return blob;
}

void write_size(Actor canvas) {
    Journal::write(canvas, std::to_string(canvas.get<Canvas>().pixels.size()));
}

Game canvases(const Condition& condition = {}) {
    Game game({.name = "canvases"});
    game.component<Canvas>("Canvas")
        .field("pixels", &Canvas::pixels, MaxBytes{max_value_bytes}, condition)
        .field("strokes", &Canvas::strokes);
    game.rpc<Unveil>("Unveil", {.to = To::all});
    game.rpc<Glance>("Glance", {.to = To::all, .reliable = false});
    game.actor<Canvas>("Canvas")
        .on_call([](Actor canvas, const Unveil& /*call*/) { write_size(canvas); })
        .on_call([](Actor canvas, const Glance& /*call*/) { write_size(canvas); });
    return game;
}

TEST(LargeFields, EverySizeAroundAPacketArrivesWholeInDatagramsOfLegalSize) {
    TestBed bed(canvases());
    const Client& owner = bed.join();
    const Client& observer = bed.join();
    std::size_t largest = 0;
    for (const Client* client : {&owner, &observer})
        bed.tap(*client, [&](Bytes datagram) { largest = std::max(largest, datagram.size()); });
    for (std::size_t size = 800; size <= 4300; size += size < 1300 ? 1 : 7) {
        const Actor canvas = bed.world().spawn("Canvas", Canvas{blob_of(size, size)});
        bed.player(owner).control(canvas);
        const auto has_it = [&](const Client& client) {
            return client.world().find(canvas.id()) &&
                   seen<Canvas>(client, canvas).pixels == canvas.get<Canvas>().pixels;
        };
        ASSERT_TRUE(bed.run_until([&] { return has_it(owner) && has_it(observer); })) << size;
        canvas.destroy();
    }
    EXPECT_GT(largest, 1100U);
    EXPECT_LE(largest, max_datagram_size);
}

TEST(LargeFields, SixtyFourKilobytesArriveWholeOrNotAtAllUnderLoss) {
    const Blob pixels = blob_of(64 * kilobyte);
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
        TestBed bed(canvases(), lossy(seed));
        const Actor canvas = bed.world().spawn("Canvas");
        const std::array clients{&bed.join(), &bed.join()};
        bed.player(*clients[0]).control(canvas);
        canvas.edit<Canvas>().pixels = pixels;
        for (const Client* client : {clients[0], clients[1], &bed.join()}) {
            const auto arrived = [&] { return !seen<Canvas>(*client, canvas).pixels.empty(); };
            ASSERT_TRUE(bed.run_until(arrived, 30s));
            EXPECT_TRUE(seen<Canvas>(*client, canvas).pixels == pixels);
        }
    }
}

TEST(LargeFields, DoNotHoldBackTheSmallOnes) {
    TestBed bed(canvases(), {.link = {.latency = 20ms, .bits_per_second = 256'000}});
    const Actor canvas = bed.world().spawn("Canvas");
    const Client& client = bed.join();
    canvas.edit<Canvas>() = {blob_of(64 * kilobyte), 1};
    ASSERT_TRUE(bed.run_until([&] { return seen<Canvas>(client, canvas).strokes == 1; }, 1s));
    EXPECT_TRUE(seen<Canvas>(client, canvas).pixels.empty());
    bed.run(10s);
    EXPECT_TRUE(converged(bed));
}

TEST(LargeFields, OneThatChangesOnEveryTickSkipsVersionsAndEndsRight) {
    TestBed bed(canvases(), lossy(1));
    const Actor canvas = bed.world().spawn("Canvas");
    const Client& client = bed.join();
    Random random(1);
    for (int tick = 0; tick < 200; ++tick) {
        const std::size_t size = random.chance(0.3) ? 10 : 20 * kilobyte;
        canvas.edit<Canvas>().pixels = blob_of(size, random.next());
        bed.run_ticks(1);
    }
    bed.run(10s);
    EXPECT_TRUE(seen<Canvas>(client, canvas).pixels == canvas.get<Canvas>().pixels);
    EXPECT_LT(client.stats().connection.bytes_received, 1000 * kilobyte);
}

template <int number>
struct Page {
    Blob bytes;
};

template <int... numbers>
void expect_a_book_to_arrive(std::integer_sequence<int, numbers...> /*pages*/) {
    Game game({.name = "books"});
    (game.component<Page<numbers>>("Page" + std::to_string(numbers))
         .field("bytes", &Page<numbers>::bytes, MaxBytes{max_value_bytes}),
     ...);
    game.actor<Page<numbers>...>("Book");
    TestBed bed(game);
    bed.join();
    bed.world().spawn("Book", Page<numbers>{blob_of(127 * kilobyte, numbers)}...);
    bed.run(20s);
    EXPECT_TRUE(converged(bed));
}

TEST(LargeFields, AnActorMayHoldMoreThanTheReliableQueueDoes) {
    expect_a_book_to_arrive(std::make_integer_sequence<int, 9>());
}

TEST(LargeFields, OneOverTheLimitIsReportedAndTheLastGoodValueStays) {
    TestBed bed(canvases());
    const Actor canvas = bed.world().spawn("Canvas", Canvas{blob_of(3)});
    const Client& client = bed.join();
    canvas.edit<Canvas>() = {blob_of(max_value_bytes), 1};
    bed.run(2s);
    EXPECT_EQ(seen<Canvas>(client, canvas).pixels, blob_of(3));
    EXPECT_EQ(seen<Canvas>(client, canvas).strokes, 1);
    EXPECT_EQ(problems(bed), Lines{"class Canvas, field Canvas.pixels takes more than 131072 "
                                   "bytes, and was not sent"});
}

TEST(LargeFields, FollowTheirOwner) {
    TestBed bed(canvases(when::owner), lossy(1));
    const Actor canvas = bed.world().spawn("Canvas", Canvas{blob_of(4 * kilobyte)});
    const std::array clients{&bed.join(), &bed.join()};
    for (const std::size_t owner : {0U, 1U, 0U}) {
        canvas.set_owner(bed.player(*clients.at(owner)));
        bed.run(3s);
        EXPECT_TRUE(seen<Canvas>(*clients.at(owner), canvas).pixels == blob_of(4 * kilobyte));
        EXPECT_TRUE(seen<Canvas>(*clients.at(1 - owner), canvas).pixels.empty());
    }
}

TEST(LargeFields, MayBeForTheFirstSendOnly) {
    TestBed bed(canvases(when::initial), lossy(1));
    const Client& early = bed.join();
    const Actor canvas = bed.world().spawn("Canvas", Canvas{blob_of(5000)});
    bed.run(3s);
    canvas.edit<Canvas>().pixels = blob_of(6000);
    const Client& late = bed.join();
    bed.run(3s);
    EXPECT_TRUE(seen<Canvas>(early, canvas).pixels == blob_of(5000));
    EXPECT_TRUE(seen<Canvas>(late, canvas).pixels == blob_of(6000));
}

TEST(LargeFields, ArriveBeforeACallThatFollowsThem) {
    Journal journal;
    TestBed bed(canvases(), {.link = slow_link});
    join(bed, journal);
    const Actor canvas = bed.world().spawn("Canvas", Canvas{blob_of(5000)});
    ASSERT_TRUE(canvas.call(Glance{}));
    bed.run(2s);
    canvas.edit<Canvas>().pixels = blob_of(50'000);
    ASSERT_TRUE(canvas.call(Unveil{}));
    canvas.destroy();
    bed.run(5s);
    EXPECT_EQ(journal.lines, (Lines{"5000", "50000"}));
}

TEST(LargeFields, AnUnreliableCallIsLostRatherThanOvertakeThem) {
    Journal on_server;
    Journal on_client;
    TestBed bed(canvases(), lossy(1));
    bed.world().set_context(on_server);
    const Actor canvas = bed.world().spawn("Canvas");
    join(bed, on_client);
    for (std::size_t size = 5000; size < 5020; ++size) {
        canvas.edit<Canvas>().pixels = blob_of(size);
        ASSERT_TRUE(canvas.call(Glance{}));
        bed.run(3s);
    }
    EXPECT_GT(on_client.lines.size(), 5U);
    EXPECT_TRUE(std::ranges::includes(on_server.lines, on_client.lines));
}

}  // namespace
}  // namespace ft
