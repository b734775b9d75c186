#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "dice.hpp"
#include "foretick/session/game.hpp"
#include "secrets.hpp"

// The half of the game that tests replication: classes and conditions drawn from a seed, each with
// a plain function that says the same.

namespace soak {

/// Every real number in it is a multiple of a quarter, so that quantising loses nothing.
struct Thing {
    glm::vec2 place{0};
    glm::vec3 drift{0};
    int count = 0;
    Token wide = 0;
    bool open = false;
    float exact = 0;
    ft::Tick moment;
    ft::ActorId other;
    std::optional<int> maybe;
    std::string text;
    std::map<int, Token> items;  ///< Those with negative keys are restricted.
    std::vector<std::uint8_t> blob;
};

enum Field : std::uint8_t {
    place,
    drift,
    count,
    wide,
    open,
    exact,
    moment,
    other,
    maybe,
    text,
    items,
    blob
};
inline constexpr std::size_t field_count = blob + 1;

/// A bit for each.
using Fields = unsigned;
inline constexpr Fields all_fields = (1U << field_count) - 1;
constexpr Fields bit(std::size_t field) { return 1U << field; }

/// Calls `visit(field, name, member, quantiser)` for each field.
void each_field(const auto& visit) {
    visit(place, "place", &Thing::place, ft::Fixed{-5000, 5000, 0.25});
    visit(drift, "drift", &Thing::drift, ft::Fixed{-1e6, 1e6, 0.25});
    visit(count, "count", &Thing::count, ft::Range{0, 1023});
    visit(wide, "wide", &Thing::wide, ft::Exact{});
    visit(open, "open", &Thing::open, ft::Exact{});
    visit(exact, "exact", &Thing::exact, ft::Exact{});
    visit(moment, "moment", &Thing::moment, ft::Exact{});
    visit(other, "other", &Thing::other, ft::Exact{});
    visit(maybe, "maybe", &Thing::maybe, ft::Range{0, 255});
    visit(text, "text", &Thing::text, ft::MaxBytes{40});
    visit(items, "items", &Thing::items, ft::Keyed{16});
    visit(blob, "blob", &Thing::blob, ft::MaxBytes{6000});
}

struct Ping {
    ft::Tick tick;
    Token token = 0;
};
struct LossyPing : Ping {};

/// All that a condition here can depend on.
struct Situation {
    bool owner;
    bool in_group;
    bool open;
    bool favoured;
};

/// The server's context for a test of the viewer, which it changes without touching any actor.
struct Favourite {
    ft::PlayerId player = ft::PlayerId::none;
};

/// A client's context, if it wants to hear.
struct ThingListener {
    std::function<void(ft::Actor, Field, const Thing& old)> changed;
    std::function<void(ft::Actor, const Ping&, bool reliable)> pinged;
};

struct Schema {
    using Test = std::function<bool(const Situation&)>;

    struct Class {
        std::string name;
        Test visible;
        double radius = 0;
    };

    std::array<Test, field_count> allowed;
    Test privy;  ///< To the restricted items.
    Fields resetting = 0;
    Fields predicted = 0;
    std::vector<Class> classes;
};

inline constexpr std::array levels{"Yard", "Cellar"};
inline constexpr std::array placed_things{"gate", "barrel"};

Schema describe_things(ft::Game& game, Dice& dice);

/// Makes one random change. A blob takes several packets with the chance `long_blobs`.
Field scribble(ft::Actor actor, ft::ActorId somebody, double long_blobs, Dice& dice, Mint& mint);

}  // namespace soak
