#include "things.hpp"

namespace soak {
namespace {

struct Rule {
    ft::Condition condition;
    Schema::Test holds;
};

bool is_favoured(ft::Actor actor, ft::Player viewer) {
    const Favourite* favourite = actor.world().context<Favourite>();
    return favourite != nullptr && favourite->player == viewer.id();
}

Rule draw_term(Dice& dice) {
    switch (dice.below(4)) {
        case 0: return {ft::when::owner, &Situation::owner};
        case 1: return {ft::when::in_group, &Situation::in_group};
        case 2: return {ft::when::is(&Thing::open, true), &Situation::open};
        default: return {ft::when::viewer(is_favoured), &Situation::favoured};
    }
}

Rule draw_rule(Dice& dice) {
    if (dice.chance(0.5)) return {ft::when::always, [](const Situation& /*any*/) { return true; }};
    Rule a = draw_term(dice);
    const Rule b = draw_term(dice);
    switch (dice.below(4)) {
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

void describe_fields(ft::ComponentBuilder<Thing>& thing, Schema& schema, Dice& dice) {
    each_field([&](Field field, const char* name, auto member, const auto& quantiser) {
        const Rule rule = draw_rule(dice);
        const bool resets = dice.chance(0.7);
        const bool predicted = field == place || dice.chance(0.8);
        schema.allowed[field] = rule.holds;
        schema.resetting |= resets ? bit(field) : 0;
        schema.predicted |= predicted ? bit(field) : 0;
        const ft::WhenHidden hidden = resets ? ft::WhenHidden::reset : ft::WhenHidden::keep;
        if (field == place) {
            thing.location(name, member, quantiser, rule.condition, hidden);
        } else if (predicted) {
            thing.field(name, member, quantiser, rule.condition, hidden);
        } else {
            thing.field(name, member, quantiser, rule.condition, hidden, ft::unpredicted);
        }
        thing.on_change(member, [field, member](ft::Actor actor, const auto& old) {
            Thing before;
            before.*member = old;
            if (const auto* listener = actor.world().context<ThingListener>())
                listener->changed(actor, field, before);
        });
    });
}

void describe_restriction(ft::ComponentBuilder<Thing>& thing, Schema& schema, Dice& dice) {
    schema.privy = [](const Situation& /*any*/) { return true; };
    if (dice.chance(0.4)) return;
    schema.privy = [](const Situation& s) { return s.owner != s.favoured; };
    thing.restrict_items(
        &Thing::items, [](ft::Actor /*actor*/, std::int64_t key) { return key < 0; },
        [](ft::Actor actor, ft::Player viewer, std::int64_t /*key*/) {
            return (actor.owner() == viewer.id()) != is_favoured(actor, viewer);
        });
}

void hear(ft::Actor actor, const Ping& ping, bool reliable) {
    if (const auto* listener = actor.world().context<ThingListener>())
        listener->pinged(actor, ping, reliable);
}

Schema::Class describe_class(ft::Game& game, const char* name, Dice& dice) {
    const Rule visible = draw_rule(dice);
    const ft::ClassOptions options{
        .remote_role = dice.chance(0.3) ? ft::Role::dumb_proxy : ft::Role::simulated_proxy,
        .visible = visible.condition,
        .relevant_within = dice.one_of({0.0, 20.0}),
        .grace = dice.one_of({0ms, 300ms}),
        .priority = static_cast<float>(1 + dice.below(4)),
        .update_rate = dice.chance(0.25) ? 7.0 : 0.0};
    game.actor<Thing>(name, options)
        .on_call([](ft::Actor actor, const Ping& ping) { hear(actor, ping, true); })
        .on_call([](ft::Actor actor, const LossyPing& ping) { hear(actor, ping, false); });
    return {name, visible.holds, options.relevant_within};
}

float quarters(Dice& dice, int most) {
    return static_cast<float>(static_cast<int>(dice.below(2 * most + 1)) - most) / 4;
}

void change_items(std::map<int, Token>& list, Dice& dice, Mint& mint) {
    for (int i = 0; i < 4; ++i) {
        const int key = static_cast<int>(dice.below(12)) - 4;
        list[key] = mint.next();
        if (i == 0) list.erase(key);
    }
}

}  // namespace

Schema describe_things(ft::Game& game, Dice& dice) {
    Schema schema;
    ft::ComponentBuilder<Thing> thing = game.component<Thing>("Thing");
    describe_fields(thing, schema, dice);
    describe_restriction(thing, schema, dice);
    game.rpc<Ping>("Ping", {.to = ft::To::all})
        .field("tick", &Ping::tick)
        .field("token", &Ping::token);
    game.rpc<LossyPing>("LossyPing", {.to = ft::To::all, .reliable = false})
        .field("tick", &Ping::tick)
        .field("token", &Ping::token);
    for (const char* name : {"A", "B", "C"})
        schema.classes.push_back(describe_class(game, name, dice));
    for (const char* name : levels) {
        ft::LevelBuilder level = game.level(name);
        level.place(placed_things[0], dice.any(schema.classes).name, ft::Placement::no_delete);
        level.place(placed_things[1], dice.any(schema.classes).name, ft::Placement::destructible);
    }
    return schema;
}

Field scribble(ft::Actor actor, ft::ActorId somebody, double long_blobs, Dice& dice, Mint& mint) {
    Thing& thing = actor.edit<Thing>();
    const auto byte = static_cast<int>(dice.below(256));
    const auto field = static_cast<Field>(dice.below(field_count));
    switch (field) {
        case place: thing.place = {quarters(dice, 120), quarters(dice, 120)}; break;
        case drift: thing.drift.z = quarters(dice, 1'000'000); break;
        case count: thing.count = static_cast<int>(dice.below(1024)); break;
        case wide: thing.wide = byte < 64 ? 0 : mint.next(); break;
        case open: thing.open = !thing.open; break;
        case exact: thing.exact = quarters(dice, 4000); break;
        case moment: thing.moment = actor.world().tick() + byte; break;
        case other: thing.other = somebody; break;
        case maybe: thing.maybe = dice.chance(0.3) ? std::nullopt : std::optional(byte); break;
        case text: {
            const std::vector<std::uint8_t> letters = mint.fill(dice.below(41));
            thing.text.assign(letters.begin(), letters.end());
            break;
        }
        case items: change_items(thing.items, dice, mint); break;
        case blob:
            thing.blob = mint.fill(dice.chance(long_blobs) ? 800 + dice.below(5000) : byte / 8);
            break;
    }
    return field;
}

}  // namespace soak
