#include "guarantees/random_game.hpp"

namespace ft::test {
namespace {

Rule random_atom(Random& random, const PlayerId& favoured) {
    const auto is_favoured = [&favoured](Actor /*actor*/, Player viewer) {
        return viewer.id() == favoured;
    };
    switch (random.below(4)) {
        case 0: return {when::owner, &Situation::owner};
        case 1: return {when::in_group, &Situation::in_group};
        case 2: return {when::is(&Thing::open, true), &Situation::open};
        default: return {when::viewer(is_favoured), &Situation::favoured};
    }
}

Rule random_rule(Random& random, const PlayerId& favoured) {
    if (random.chance(0.5)) return {when::always, [](const Situation& /*any*/) { return true; }};
    Rule a = random_atom(random, favoured);
    const Rule b = random_atom(random, favoured);
    switch (random.below(4)) {
        case 0:
            return {a.condition && b.condition,
                    [=](const Situation& s) { return a.holds(s) && b.holds(s); }};
        case 1:
            return {a.condition || b.condition,
                    [=](const Situation& s) { return a.holds(s) || b.holds(s); }};
        case 2: return {!a.condition, [=](const Situation& s) { return !a.holds(s); }};
        default: return a;
    }
}

float quarters(Random& random, int most) {
    return static_cast<float>(static_cast<int>(random.below(2 * most + 1)) - most) / 4;
}

}  // namespace

RandomGame::RandomGame(Random& random, const Listeners& listeners, const PlayerId& favoured)
    : game({.name = "random", .tick_rate = 30}) {
    ComponentBuilder<Thing> thing = game.component<Thing>("Thing");
    each_field([&](Field field, const char* name, auto member, const auto& quantiser) {
        const FieldRule& rule =
            fields[field] = {random_rule(random, favoured), random.chance(0.7), random.chance(0.8)};
        const WhenHidden hidden = rule.resets ? WhenHidden::reset : WhenHidden::keep;
        if (field == place) {
            fields[field].predicted = true;
            thing.location(name, member, quantiser, rule.rule.condition, hidden);
        } else if (rule.predicted) {
            thing.field(name, member, quantiser, rule.rule.condition, hidden);
        } else {
            thing.field(name, member, quantiser, rule.rule.condition, hidden, unpredicted);
        }
        thing.on_change(member, [&listeners, field, member](Actor actor, const auto& old) {
            Thing before;
            before.*member = old;
            listeners.changed(actor, field, before);
        });
    });
    game.rpc<Ping>("Ping", {.to = To::all})
        .field("tick", &Ping::tick)
        .field("serial", &Ping::serial);
    game.rpc<LossyPing>("LossyPing", {.to = To::all, .reliable = false})
        .field("tick", &Ping::tick)
        .field("serial", &Ping::serial);

    for (const char* name : {"A", "B", "C"}) {
        const ClassRule& rule = classes.emplace_back(
            ClassRule{name, random_rule(random, favoured), random.chance(0.5) ? 20.0 : 0.0});
        const ClassOptions options{
            .remote_role = random.chance(0.3) ? Role::dumb_proxy : Role::simulated_proxy,
            .visible = rule.visible.condition,
            .relevant_within = rule.radius,
            .grace = from_seconds(0.3 * random.below(2)),
            .priority = static_cast<float>(1 + random.below(4)),
            .update_rate = random.chance(0.25) ? 7.0 : 0.0};
        game.actor<Thing>(name, options)
            .on_call([&listeners](Actor actor, const Ping& ping) {
                listeners.pinged(actor, ping, true);
            })
            .on_call([&listeners](Actor actor, const LossyPing& ping) {
                listeners.pinged(actor, ping, false);
            });
    }
}

void scribble(Thing& thing, Random& random, Tick now, ActorId somebody) {
    const auto byte = static_cast<int>(random.below(256));
    switch (static_cast<Field>(random.below(field_count))) {
        case place: thing.place = {quarters(random, 120), quarters(random, 120)}; break;
        case drift: thing.drift.z = quarters(random, 1'000'000); break;
        case count: thing.count = static_cast<int>(random.below(1024)); break;
        case wide: thing.wide = static_cast<std::int64_t>(random.next()); break;
        case open: thing.open = !thing.open; break;
        case exact: thing.exact = quarters(random, 4000); break;
        case moment: thing.moment = now + byte; break;
        case other: thing.other = somebody; break;
        case maybe: thing.maybe = random.chance(0.3) ? std::nullopt : std::optional(byte); break;
        case text: thing.text = std::to_string(random.next()); break;
        case items:
            for (int i = 0; i < 3; ++i) thing.items[static_cast<int>(random.below(12)) - 4] = byte;
            thing.items.erase(static_cast<int>(random.below(12)) - 4);
            break;
        case blob:
            thing.blob.assign(random.chance(0.15) ? 800 + random.below(5000) : random.below(20),
                              static_cast<std::uint8_t>(byte));
            break;
    }
}

}  // namespace ft::test
