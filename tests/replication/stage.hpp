#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "foretick/core/random.hpp"
#include "foretick/session/test_bed.hpp"

/// What the tests of relevancy, concealment, priority and dormancy share.
namespace stage {

using namespace std::chrono_literals;

struct Body {
    glm::dvec3 position{0};
    int value = 0;
};

/// A reliable multicast.
struct Shout {
    int line = 0;
};

/// What has happened on one client to actors of the classes from `add_class`.
struct Log {
    std::vector<ft::ActorId> begun;
    std::vector<ft::EndReason> ended;
    std::vector<int> values_at_ends;
    std::vector<int> shouts;
    std::vector<int> values_at_shouts;
    std::vector<ft::ActorId> changed;  ///< Once for each new `Body::value`.
};

inline ft::Game make_game(ft::GameOptions options = {.name = "stage"}) {
    ft::Game game(std::move(options));
    game.component<Body>("Body")
        .location("position", &Body::position, ft::Fixed{-100'000, 100'000, 0.01})
        .field("value", &Body::value)
        .on_change(&Body::value, [](ft::Actor actor, int /*old*/) {
            if (Log* log = actor.world().context<Log>()) log->changed.push_back(actor.id());
        });
    game.rpc<Shout>("Shout", {.to = ft::To::all}).field("line", &Shout::line);
    return game;
}

template <class... More>
ft::ClassBuilder add_class(ft::Game& game, std::string name, ft::ClassOptions options = {}) {
    return game.actor<Body, More...>(std::move(name), std::move(options))
        .on_begin([](ft::Actor actor) {
            if (Log* log = actor.world().context<Log>()) log->begun.push_back(actor.id());
        })
        .on_end([](ft::Actor actor, ft::EndReason reason) {
            Log* log = actor.world().context<Log>();
            if (log == nullptr) return;
            log->ended.push_back(reason);
            log->values_at_ends.push_back(actor.get<Body>().value);
        })
        .on_call([](ft::Actor actor, const Shout& shout) {
            Log* log = actor.world().context<Log>();
            if (log == nullptr) return;
            log->shouts.push_back(shout.line);
            log->values_at_shouts.push_back(actor.get<Body>().value);
        });
}

/// A client that has joined, with its player and its log.
struct Guest {
    explicit Guest(ft::TestBed& bed) : client(bed.join()), player(bed.player(client)) {
        client.world().set_context(log);
    }

    [[nodiscard]] ft::Actor copy(ft::Actor actor) const { return client.world().find(actor.id()); }
    [[nodiscard]] bool has(ft::Actor actor) const { return static_cast<bool>(copy(actor)); }
    [[nodiscard]] int value(ft::Actor actor) const { return copy(actor).get<Body>().value; }

    void look_from(double x) const { player.view_from({ft::Viewpoint{.position = {x, 0, 0}}}); }

    Log log;
    ft::Client& client;
    ft::Player player;
};

inline Body at(double x) { return {.position = {x, 0, 0}}; }

/// Enough for a change to be shown over a perfect link, and far less than the default grace.
inline constexpr ft::Duration moment = 150ms;

inline testing::AssertionResult converged(ft::TestBed& bed) {
    const ft::Result<> result = bed.converged();
    if (result) return testing::AssertionSuccess();
    return testing::AssertionFailure() << result.error().message;
}

/// Runs until the client's clock goes back, as it does after the server has stalled.
[[nodiscard]] inline bool run_until_turned_back(ft::TestBed& bed, const ft::Client& client) {
    ft::Tick newest = client.world().tick();
    return bed.run_until([&] {
        const ft::Tick tick = client.world().tick();
        return tick < std::exchange(newest, tick);
    });
}

/// Changes the value of every actor of the class on every tick, to one that cannot be guessed.
inline void churn(ft::ClassBuilder actors) {
    actors.on_tick([](ft::Actor actor, ft::Step& step) {
        const auto tick = static_cast<std::uint64_t>(step.tick().number);
        ft::Random random(tick << 20 | actor.id().index);
        actor.edit<Body>().value = static_cast<int>(random.below(1U << 31));
    });
}

/// About a quarter of what 300 churning actors want.
inline constexpr ft::Faults narrow_link{.latency = 25ms, .bits_per_second = 200'000};

inline std::vector<ft::Actor> spawn_many(ft::TestBed& bed, std::string_view name, int count,
                                         const Body& body = {}) {
    std::vector<ft::Actor> actors(static_cast<std::size_t>(count));
    for (ft::Actor& actor : actors) actor = bed.world().spawn(name, body);
    return actors;
}

}  // namespace stage
