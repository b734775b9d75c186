#include "foretick/session/test_bed.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "foretick/core/random.hpp"

namespace ft {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t unix_seconds_at_start = 1'800'000'000;
constexpr int max_updates_per_tick = 1000;

ServerOptions for_tests(ServerOptions options) {
    options.share_side_effects = true;
    return options;
}

template <class T>
T must(Result<T> result) {
    if (!result) detail::panic(result.error().message);
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// Lets a test see what a link delivers.
class TappedLink final : public Link {
public:
    explicit TappedLink(std::shared_ptr<Link> inner) : inner_(std::move(inner)) {}

    void send(const Address& to, Bytes bytes, Time now) override { inner_->send(to, bytes, now); }
    void flush(Time now) override { inner_->flush(now); }
    [[nodiscard]] Address address() const override { return inner_->address(); }
    [[nodiscard]] bool secure() const override { return inner_->secure(); }
    [[nodiscard]] std::uint64_t identity(const Address& peer) const override {
        return inner_->identity(peer);
    }

    std::optional<Datagram> receive(Time now) override {
        const std::optional<Datagram> datagram = inner_->receive(now);
        if (datagram && observe) observe(datagram->bytes);
        return datagram;
    }

    std::function<void(Bytes)> observe;

private:
    std::shared_ptr<Link> inner_;
};

}  // namespace

struct TestBed::State {
    struct Guest {
        Client client;
        std::shared_ptr<FaultyLink> faults;  // A test may move the client away and destroy it.
        TappedLink* tap;
        bool paused = false;
    };

    State(Game described, const TestBedOptions& chosen)
        : game(std::move(described)),
          options(chosen),
          random(chosen.seed),
          network(!chosen.encrypted),
          server(must(
              Server::create(game, network.add_link(), for_tests(options.server), environment()))) {
        must(check(options.link));
        detail::require(
            options.updates_per_tick >= 1 && options.updates_per_tick <= max_updates_per_tick,
            "updates_per_tick must be from 1 to 1,000");
        collect_problems(server.world());
    }

    Environment environment() {
        const auto entropy =
            [source = std::make_shared<Random>(random.next())](std::span<std::uint8_t> bytes) {
                for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(source->next());
            };
        return {entropy, [this] {
                    return unix_seconds_at_start +
                           static_cast<std::uint64_t>(now.time_since_epoch() / 1s);
                }};
    }

    void collect_problems(World& world) { detail::Access::state(world).problem_list = &problems; }

    Guest& guest(const Client& client) {
        const auto found =
            std::ranges::find(guests, &client, [](const Guest& each) { return &each.client; });
        detail::require(found != guests.end(), "this client is not on the test bed");
        return *found;
    }

    void step() {
        const std::int64_t per_second =
            std::int64_t{game.options().tick_rate} * options.updates_per_tick;
        now = Time{} + steps / per_second * Duration(1s) +
              steps % per_second * Duration(1s) / per_second;
        ++steps;
        if (!server_paused) server.update(now);
        // NOLINTNEXTLINE(modernize-loop-convert): a callback may add a client.
        for (std::size_t i = 0; i != guests.size(); ++i) {
            // What a paused client has sent is on its way all the same.
            guests[i].paused ? guests[i].faults->flush(now) : guests[i].client.update(now);
        }
    }

    Game game;
    TestBedOptions options;
    Random random;
    Time now;
    std::int64_t steps = 0;
    bool server_paused = false;
    std::vector<Error> problems;
    SimNetwork network;
    Server server;
    std::deque<Guest> guests;
};

TestBed::TestBed(const Game& game, const TestBedOptions& options)
    : state_(std::make_unique<State>(game, options)) {}

TestBed::~TestBed() = default;

Server& TestBed::server() { return state_->server; }

World& TestBed::world() { return server().world(); }

Client& TestBed::add_client(const ClientOptions& options) {
    return add_client(state_->game, options);
}

Client& TestBed::add_client(const Game& game, const ClientOptions& options) {
    auto faults = std::make_shared<FaultyLink>(state_->network.add_link(), state_->options.link,
                                               state_->random.next());

    auto tap = std::make_unique<TappedLink>(faults);
    TappedLink* tapped = tap.get();
    Client client = must(
        Client::create(game, std::move(tap), {server().address()}, options, state_->environment()));
    state_->collect_problems(client.world());
    return state_->guests.emplace_back(State::Guest{std::move(client), faults, tapped}).client;
}

Client& TestBed::join(const ClientOptions& options) {
    Client& client = add_client(options);
    (void)run_until([&] { return client.progress() == 1 || client.disconnected(); }, 30s);
    return client;
}

Player TestBed::player(const Client& client) { return world().find(client.world().local_player()); }

FaultyLink& TestBed::link(const Client& client) { return *state_->guest(client).faults; }

void TestBed::tap(const Client& client, std::function<void(Bytes)> observe) {
    state_->guest(client).tap->observe = std::move(observe);
}

void TestBed::pause(const Client& client, bool paused) { state_->guest(client).paused = paused; }

void TestBed::pause(const Server& server, bool paused) {
    detail::require(&server == &state_->server, "this server is not on the test bed");
    state_->server_paused = paused;
}

void TestBed::run(Duration duration) {
    (void)run_until([] { return false; }, duration);
}

void TestBed::run_ticks(std::int64_t ticks) {
    const Tick until = world().tick() + ticks;
    while (world().tick() < until && server().running() && !state_->server_paused) state_->step();
}

bool TestBed::run_until(const std::function<bool()>& done, Duration limit) {
    for (const Time until = now() + limit; !done(); state_->step()) {
        if (now() >= until) return false;
    }
    return true;
}

Result<> TestBed::converged() {
    Result<> result = failure(ErrorCode::disconnected, "no client is playing");
    for (const State::Guest& guest : state_->guests) {
        if (!guest.client.playing()) continue;
        if (result = compare(server(), guest.client); !result) break;
    }
    return result;
}

const std::vector<Error>& TestBed::problems() const { return state_->problems; }

Time TestBed::now() const { return state_->now; }

Environment TestBed::environment() { return state_->environment(); }

}  // namespace ft
