// What is checked before anything runs: a game's description, and options.

#include <glm/gtc/quaternion.hpp>

#include "foretick/foretick.hpp"
#include "limits/limits.hpp"
#include "platform/host_port.hpp"

namespace ft::limits_test {
namespace {

using namespace std::chrono_literals;

struct Thing {
    glm::vec2 place{0};
    double real = 0;
    glm::quat turn{1, 0, 0, 0};
    std::string text;
};
template <int>
struct Part {};
template <std::size_t Count>
struct Stick {
    std::array<int, Count> axes{};
};

std::string mistake_in(const std::function<void(Game&)>& describe) {
    Game game({.name = "limits"});
    describe(game);
    return complaint(game.check());
}

std::string with_field(auto member, const auto& how) {
    return mistake_in([&](Game& game) {
        game.component<Thing>("Thing").field("it", member, how);
        game.actor<Thing>("A");
    });
}

TEST(GameLimits, TickRate) {
    between(1, 1000, "the tick rate must be", [](int rate) {
        return complaint(Game({.name = "limits", .tick_rate = rate}).check());
    });
}

TEST(GameLimits, ComponentsAndFields) {
    at_most(31, "more than 31 components", [](int count) {
        return mistake_in([&](Game& game) {
            ClassBuilder type = game.actor<>("A");
            [&]<int... I>(std::integer_sequence<int, I...>) {
                (game.component<Part<I>>(numbered("Part", I)), ...);
                ((I < count ? type.optional<Part<I>>() : type), ...);
            }(std::make_integer_sequence<int, 32>());
        });
    });
    at_most(63, "at most 63 fields", [](int count) {
        // No C++ names 64 members in a loop, so these are made from the description of one.
        Game game({.name = "limits"});
        game.component<Stick<64>>("Stick").field("0", &Stick<64>::axes);
        game.actor<Stick<64>>("A");
        auto& fields = const_cast<detail::Description&>(game.description()).components[0].fields;
        const detail::FieldInfo whole = std::exchange(fields, {}).front();
        repeat(count, [&](int i) { fields.push_back({whole.format.parts[i], whole.type}); });
        return complaint(game.check());
    });
}

TEST(GameLimits, Quantisers) {
    at_most((std::int64_t{1} << 32) - 1, "the limit is 2^32 steps", [](std::int64_t top) {
        return with_field(&Thing::real, Fixed{0, static_cast<double>(top), 1});
    });
    between(2, 32, "2 to 32 bits",
            [](unsigned bits) { return with_field(&Thing::real, Angle{bits}); });
    between(10, 1'000'000'000, "a rotation's step is", [](std::int64_t step) {
        return with_field(&Thing::turn, Rotation{static_cast<double>(step) / 1e10});
    });
    between(1, 131'072, "its greatest size must be",
            [](std::size_t size) { return with_field(&Thing::text, MaxBytes{size}); });
}

TEST(GameLimits, Conditions) {
    const auto any_of = [](int count, const std::function<Condition(int)>& test) {
        Condition any = when::never;
        repeat(count, [&](int i) { any = any || test(i); });
        return with_field(&Thing::real, any);
    };
    at_most(32, "more than 32 switches", [&](int count) {
        return any_of(count, [](int i) { return when::switched(numbered("switch", i)); });
    });
    at_most(55, "more than 55 different tests", [&](int count) {
        return any_of(count, [](int i) { return when::is(&Thing::real, i); });
    });
}

TEST(GameLimits, InputsCallsAndHitboxes) {
    at_most(16, "more than 16 numbers", [](int count) {
        return mistake_in([&](Game& game) {
            if (count == 16) game.input<Stick<16>>().field("axes", &Stick<16>::axes);
            if (count == 17) game.input<Stick<17>>().field("axes", &Stick<17>::axes);
        });
    });
    between(1, 10'000, "its max_rate must be", [](double rate) {
        return mistake_in([&](Game& game) { game.rpc<Thing>("Ask", {.max_rate = rate}); });
    });
    at_most(64, "more than 64 hitboxes", [](int count) {
        return mistake_in([&](Game& game) {
            game.component<Thing>("Thing").location("place", &Thing::place);
            ClassBuilder type = game.actor<Thing>("A");
            repeat(count, [&](int i) { type.hitbox(numbered("", i), HitShape::sphere({}, 1)); });
        });
    });
}

/// Tries one member of `Options`, counted in the member's own unit.
template <class Options, class Member>
void expect_range(Member Options::* member, const char* name, std::int64_t least, std::int64_t most,
                  const std::function<std::string(const Options&)>& create) {
    between(least, most, name, [&](std::int64_t count) {
        Options options;
        if constexpr (std::same_as<Member, Tick>) {
            options.*member = {count};
        } else {
            options.*member = Duration(count);
        }
        return create(options);
    });
}

constexpr std::int64_t second = Duration(1s).count();
constexpr std::int64_t day = Duration(24h).count();

TEST(OptionLimits, OfAServer) {
    const std::function create = [](const ServerOptions& options) {
        return complaint(Server::create(Game({.name = "limits"}), nullptr, options, {}));
    };
    expect_range(&ServerOptions::rejoin_window, "rejoin_window", 0, day, create);
    expect_range(&ServerOptions::admission_timeout, "admission_timeout", 1, day, create);
    expect_range(&ServerOptions::command_lateness, "command_lateness", 0, 2 * second, create);
    expect_range(&ServerOptions::max_rewind, "max_rewind", 0, 2 * second, create);
    expect_range(&ServerOptions::first_tick, "first_tick", 0, std::int64_t{1} << 47, create);
    expect_edge(100, 99, "send_rate",
                [&](double rate) { return create({.send_rate = rate / 100}); });
}

TEST(OptionLimits, OfAClient) {
    const std::function create = [](const ClientOptions& options) {
        return complaint(Client::create(Game({.name = "limits"}), SimNetwork().add_link(),
                                        {*Address::parse("10.0.0.2:7777")}, options,
                                        system_environment()));
    };
    expect_range(&ClientOptions::interpolation_delay, "interpolation_delay", 0, second, create);
    expect_range(&ClientOptions::extrapolation, "extrapolation", 0, second, create);
    expect_range(&ClientOptions::correction_fade, "correction_fade", 0, second, create);
    expect_range(&ClientOptions::input_delay, "input_delay", 0, second, create);
    expect_edge(400, 399, "send_rate",
                [&](double rate) { return create({.send_rate = rate / 100}); });
}

TEST(OptionLimits, OfTheLoopAndOfAHostName) {
    Server server = standalone(Game({.name = "limits"})).value();
    between(1, 1000, "frame_rate", [&](double rate) {
        return complaint(run(server, {}, {.duration = 0s, .frame_rate = rate}));
    });
    at_most(253, "not a host name", [](std::size_t size) {
        return complaint(HostPort::parse(std::string(size, 'a') + ":7777"));
    });
}

TEST(OptionLimits, OfASimulation) {
    const std::function valid = [](const Faults& faults) { return complaint(check(faults)); };
    for (const auto member : {&Faults::latency, &Faults::jitter, &Faults::reorder_delay})
        expect_range(member, "from 0 to 86400 seconds", 0, day, valid);
    TestBed(Game({.name = "limits"}), {.updates_per_tick = 1000}).run_ticks(1);
    EXPECT_DEATH(TestBed(Game({.name = "limits"}), {.updates_per_tick = 1001}), "updates_per_tick");
}

}  // namespace
}  // namespace ft::limits_test
