#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>

#include "core/signature.hpp"
#include "wire/tape.hpp"

namespace wire {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view pinned =
#include "wire/pinned.inc"
    ;

/// Notes each datagram as it arrives.
class TapedLink final : public ft::Link {
public:
    TapedLink(std::unique_ptr<Link> inner, Tape& tape, bool from_server)
        : inner_(std::move(inner)), tape_(tape), from_server_(from_server) {}

    void send(const ft::Address& to, ft::Bytes bytes, ft::Time now) override {
        inner_->send(to, bytes, now);
    }
    std::optional<ft::Datagram> receive(ft::Time now) override {
        const std::optional<ft::Datagram> got = inner_->receive(now);
        if (got) tape_.datagrams.push_back({from_server_, {got->bytes.begin(), got->bytes.end()}});
        return got;
    }
    void flush(ft::Time now) override { inner_->flush(now); }
    [[nodiscard]] ft::Address address() const override { return inner_->address(); }
    [[nodiscard]] bool secure() const override { return inner_->secure(); }

private:
    std::unique_ptr<Link> inner_;
    Tape& tape_;
    bool from_server_;
};

ft::Environment seeded(std::uint64_t seed) {
    return {[random = std::make_shared<ft::Random>(seed)](std::span<std::uint8_t> bytes) {
                for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random->next());
            },
            [] { return std::uint64_t{1'800'000'000}; }};
}

struct Scene {
    std::string_view name;
    std::int64_t ticks = 0;
    bool encrypted = false;
    bool same_game = true;
};

constexpr std::array scenes{Scene{"match", match_ticks}, Scene{"mismatch", 0, false, false},
                            Scene{"encrypted", 20, true}};

/// A long silence from the client leaves the server without baselines or acks.
ft::Faults faults_at(std::int64_t age, bool uplink) {
    const bool silent = uplink && age >= 190 && age < 230;
    const double loss = age >= 90 && age < 260 ? 0.1 : 0;
    return {.latency = 25ms, .loss = silent ? 1 : loss, .reordering = loss};
}

ft::Client dial(const Scene& scene, std::unique_ptr<ft::Link> link, const ft::Address& server) {
    ft::Game game = sampler();
    ft::ClientOptions options{.connect = {.password = scene.encrypted ? "sesame" : ""},
                              .check_prediction = true};
    if (!scene.same_game) {
        game.level("Attic");
        options.rejoin = ft::RejoinSecret{1, 2, 3};
    }
    return ft::Client::create(game, std::move(link), {server}, options, seeded(2)).value();
}

Tape play(const Scene& scene) {
    Tape tape;
    std::int64_t age = -1;
    ft::Game game = sampler();
    game.system(ft::Phase::server, [&](ft::Step& step) {
        const std::vector<ft::Player> players = step.world().players();
        if (!players.empty()) direct(step.world(), players.front(), ++age);
    });

    ft::SimNetwork network(!scene.encrypted);
    // The ticks pass 2^16, where the uplink's wrap around.
    const ft::ServerOptions options{.listen = {.password = scene.encrypted ? "sesame" : ""},
                                    .first_tick = {65'500},
                                    .share_side_effects = true};
    auto link = std::make_unique<TapedLink>(network.add_link(), tape, false);
    ft::Server server = ft::Server::create(game, std::move(link), options, seeded(1)).value();
    auto faulty = std::make_unique<ft::FaultyLink>(network.add_link(), faults_at(0, false), 3);
    ft::FaultyLink& route = *faulty;
    link = std::make_unique<TapedLink>(std::move(faulty), tape, true);
    ft::Client client = dial(scene, std::move(link), server.address());
    for (ft::World* world : {&server.world(), &client.world()}) {
        world->set_context(tape);
        world->on_problem([&](const ft::Error& error) { tape.problems.push_back(error.message); });
    }
    introduce(client);

    for (int tick = 0; tick < scene.ticks + 60 && !client.disconnected(); ++tick) {
        const ft::Time now = ft::Time{} + tick * 16'666'667ns;
        route.set_faults(faults_at(age, true), faults_at(age, false));
        if (age == scene.ticks) server.kick(server.world().players().at(0), "That is all");
        if (age == scene.ticks) ++age;
        server.update(now);
        act(client, age);
        client.update(now);
    }
    return tape;
}

std::string line_of(const Tape::Arrival& datagram) {
    return fmt::format("{} {:02x}\n", datagram.from_server ? "server" : "client",
                       fmt::join(datagram.bytes, ""));
}

/// The first few datagrams and then every fiftieth, as far as they fit on a line, and a hash of
/// them all.
std::string digest_of(const Scene& scene, const Tape& tape) {
    std::string all;
    std::string shown;
    for (std::size_t i = 0; i < tape.datagrams.size(); ++i) {
        const std::string line = line_of(tape.datagrams[i]);
        all += line;
        if (i >= 8 && i % 50 != 0) continue;
        shown += fmt::format("{:>4} {}", i, line.size() > 92 ? line.substr(0, 89) + "...\n" : line);
    }
    return fmt::format("\n{}: {} datagrams with the hash {:08x}\n{}", scene.name,
                       tape.datagrams.size(), ft::detail::hash_text(all), shown);
}

/// Writes `text` to the file that an environment variable names, if it is set.
void write_if_asked(const char* variable, const std::string& text) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): the test has one thread.
    const char* const path = std::getenv(variable);
    if (path == nullptr) return;
    EXPECT_TRUE(std::ofstream(path, std::ios::binary) << text << std::flush) << path;
}

TEST(Wire, TheMatchHasItsPinnedBytes) {
    std::string digests;
    std::string transcript;
    for (const Scene& scene : scenes) {
        const Tape tape = play(scene);
        EXPECT_EQ(tape.problems, std::vector<std::string>{}) << scene.name;
        digests += digest_of(scene, tape);
        transcript += fmt::format("scene {}\n", scene.name);
        for (const std::string& fact : tape.facts) transcript += "fact " + fact + "\n";
        for (const Tape::Arrival& datagram : tape.datagrams) transcript += line_of(datagram);
    }
    write_if_asked("FORETICK_WIRE_TRANSCRIPT", transcript);
    write_if_asked("FORETICK_WIRE_PINS", "R\"(" + digests + ")\"\n");
    EXPECT_EQ(digests, std::string(pinned))
        << "Foretick sends other bytes than it did. If Wire.ASecondDecoderReadsTheMatch fails too, "
           "the format has changed: raise wire_version in foretick/core/version.hpp. "
           "docs/wire.md says how to renew the pins.";
}

}  // namespace
}  // namespace wire
