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

#include "foretick/foretick.hpp"

// A game drawn from a seed, and a plain model of who should see what in it.

namespace ft::test {

/// Every real number in it is a multiple of a quarter, so that quantising loses nothing.
struct Thing {
    glm::vec2 place{0};
    glm::vec3 drift{0};
    int count = 0;
    std::int64_t wide = 0;
    bool open = false;
    float exact = 0;
    Tick moment;
    ActorId other;
    std::optional<int> maybe;
    std::string text;
    std::map<int, int> items;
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
using Fields = std::array<bool, field_count>;

/// Calls `visit(field, name, member, quantiser)` for each field.
void each_field(const auto& visit) {
    visit(place, "place", &Thing::place, Fixed{-500, 500, 0.25});
    visit(drift, "drift", &Thing::drift, Fixed{-1e6, 1e6, 0.25});
    visit(count, "count", &Thing::count, Range{0, 1023});
    visit(wide, "wide", &Thing::wide, Exact{});
    visit(open, "open", &Thing::open, Exact{});
    visit(exact, "exact", &Thing::exact, Exact{});
    visit(moment, "moment", &Thing::moment, Exact{});
    visit(other, "other", &Thing::other, Exact{});
    visit(maybe, "maybe", &Thing::maybe, Range{0, 255});
    visit(text, "text", &Thing::text, MaxBytes{40});
    visit(items, "items", &Thing::items, Keyed{16, Range{0, 255}});
    visit(blob, "blob", &Thing::blob, MaxBytes{6000});
}

struct Ping {
    Tick tick;
    std::uint32_t serial = 0;
};
struct LossyPing : Ping {};

/// All that a condition here can depend on.
struct Situation {
    bool owner;
    bool in_group;
    bool open;
    bool favoured;  ///< By a test of the viewer, which the server changes without touching actors.
};

struct Rule {
    Condition condition;
    std::function<bool(const Situation&)> holds;
};

struct FieldRule {
    Rule rule;
    bool resets = false;
    bool predicted = true;
};

struct ClassRule {
    std::string name;
    Rule visible;
    double radius = 0;
};

struct Listeners {
    std::function<void(Actor, Field, const Thing& old)> changed;
    std::function<void(Actor, const Ping&, bool reliable)> pinged;
};

struct RandomGame {
    /// The listeners and `favoured` must outlive it.
    RandomGame(Random& random, const Listeners& listeners, const PlayerId& favoured);

    Game game;
    std::array<FieldRule, field_count> fields;
    std::vector<ClassRule> classes;
};

/// Makes one small random change.
void scribble(Thing& thing, Random& random, Tick now, ActorId somebody);

}  // namespace ft::test
