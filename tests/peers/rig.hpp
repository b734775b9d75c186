#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "foretick/core/random.hpp"
#include "foretick/session/test_bed.hpp"
#include "session/fingerprint.hpp"
#include "session/greeting.hpp"

/// What the tests of misbehaving peers share.
namespace ft::peers {

using namespace std::chrono_literals;
using namespace detail;

struct Stick {
    bool forward = false;
};
struct Walker {
    int steps = 0;
};
struct Cart {
    glm::vec2 place{0};
};

struct Bag {
    std::map<int, std::string> notes;
};
struct Upload {
    std::string text;
};

/// What a world's game code has done, if the world has one as a context.
struct Tally {
    int uploads = 0;
    int changed_notes = 0;
    int simulated_ticks = 0;
};

inline void add_one(Actor actor, int Tally::* counter) {
    if (auto* tally = actor.world().context<Tally>()) ++(tally->*counter);
}

inline Game walkers(int tick_rate = 20) {
    Game game({.name = "peers", .tick_rate = tick_rate});
    game.input<Stick>().field("forward", &Stick::forward);
    game.component<Walker>("Walker").field("steps", &Walker::steps);
    game.component<Bag>("Bag")
        .field("notes", &Bag::notes, Keyed{120, MaxBytes{1000}})
        .on_item(&Bag::notes, [](Actor bag, int, const std::string*, const std::string*) {
            add_one(bag, &Tally::changed_notes);
        });
    game.rpc<Upload>("Upload", {.max_rate = 10'000}).field("text", &Upload::text, MaxBytes{20'000});
    game.component<Cart>("Cart").location("place", &Cart::place, Fixed{0, 255, 1});
    game.actor<Cart>("Cart");
    game.actor<Bag>("Bag");
    game.actor<Walker>("Ghost").on_tick(
        [](Actor ghost, Step& /*step*/) { add_one(ghost, &Tally::simulated_ticks); },
        {.simulated = true});
    game.actor<Walker>("Hero")
        .on_input([](Actor hero, const Stick& /*stick*/, Step& step) {
            step.note("loot", "secret sword");
            ++hero.edit<Walker>().steps;
        })
        .on_call([](Actor hero, const Upload& /*upload*/) { add_one(hero, &Tally::uploads); });
    return game;
}

inline Environment seeded_environment(std::uint64_t seed) {
    return {[random = std::make_shared<Random>(seed)](std::span<std::uint8_t> bytes) {
                for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random->next());
            },
            [] { return std::uint64_t{1'800'000'000}; }};
}

/// Loses what its filter refuses, and remembers the last datagram that it sent.
class FilteredLink final : public Link {
public:
    explicit FilteredLink(std::unique_ptr<Link> inner) : inner_(std::move(inner)) {}

    void send(const Address& to, Bytes bytes, Time now) override {
        if (passes && !passes(bytes)) return;
        inner_->send(to, bytes, now);
        last = Buffer(bytes.begin(), bytes.end());
    }
    std::optional<Datagram> receive(Time now) override { return inner_->receive(now); }
    [[nodiscard]] Address address() const override { return inner_->address(); }
    [[nodiscard]] bool secure() const override { return inner_->secure(); }

    std::function<bool(Bytes)> passes;
    Buffer last;

private:
    std::unique_ptr<Link> inner_;
};

inline std::string outcome(const std::optional<Disconnect>& end) {
    return end ? end->message() : "connected";
}

}  // namespace ft::peers
