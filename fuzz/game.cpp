#include "game.hpp"

#include "foretick/data/load.hpp"

namespace ft::fuzz {
namespace {

using namespace std::chrono_literals;

constexpr Fixed metres{.min = -100, .max = 100, .step = 0.01};

Struct<Item> item_format() {
    Struct<Item> item;
    describe(item);
    return item;
}

template <class Builder>
void describe_note(Builder note) {
    note.field("item", &Note::item, item_format())
        .field("about", &Note::about)
        .field("moment", &Note::moment)
        .field("aim", &Note::aim);
}

void describe_messages(Game& game) {
    game.input<Steer>()
        .field("move", &Steer::move, unit_range)
        .field("facing", &Steer::facing, Angle{10})
        .field("exact", &Steer::exact)
        .field("jump", &Steer::jump, press);
    describe_note(game.join_message<Greeting>());
    describe_note(game.command<Shoot>("Shoot"));
    describe_note(game.event<Spark>("Spark"));
    describe_note(game.rpc<Shout>("Shout"));
    describe_note(game.rpc<Mutter>("Mutter", {.reliable = false, .max_rate = 4}));
    describe_note(game.rpc<News>("News", {.to = To::all}));
    describe_note(game.rpc<Rumour>("Rumour", {.to = To::all, .reliable = false}));
}

template <class Component>
void describe_contents(ComponentBuilder<Component> thing) {
    const auto changed = [](Actor /*actor*/, const auto&... /*how*/) {};
    thing.field("heading", &Thing::heading, Angle{12})
        .field("count", &Thing::count, Range{0, 1000}, unpredicted)
        .on_change(&Thing::count, changed)
        .field("wide", &Thing::wide, when::owner)
        .field("exact", &Thing::exact)
        .field("hidden", &Thing::hidden)
        .field("moment", &Thing::moment)
        .field("other", &Thing::other)
        .on_change(&Thing::other, changed)
        .field("pair", &Thing::pair, unit_range, when::initial)
        .field("text", &Thing::text, MaxBytes{20}, when::switched("talk"), WhenHidden::reset)
        .field("list", &Thing::list, List{4, item_format()})
        .field("items", &Thing::items, Keyed{8, item_format()})
        .on_item(&Thing::items, changed)
        .field("blob", &Thing::blob, MaxBytes{5000});
}

void steer(Actor hero, const Steer& input, Step& step) {
    hero.edit<Pack>().exact = input.exact;
    if (!hero.has<Mover>()) return;
    const Intent intent{.move = {input.move, 0}, .facing = input.facing, .jump = input.jump};
    if (move(hero, intent, step).jumped) hero.emit(Spark{});
}

Verdict shoot(Actor hero, const Shoot& shot, Step& step) {
    if (shot.item.name.empty()) return Verdict::rejected;
    hero.edit<Pack>().items[static_cast<int>(shot.item.name.size() % 4)] = shot.item;
    hero.emit(Spark{shot});
    step.world().spawn("Shot", Thing{.other = shot.about});
    const glm::dvec3 from = hero.location().value_or(glm::dvec3(0));
    const Trace trace{.from = from, .to = from + glm::dvec3(shot.aim), .radius = 8};
    for (const TraceHit& hit : Rewind(step, hero).trace_all(trace)) {
        abilities(hit.actor).apply("Burn", {.instigator = hero, .hit = hit_of(hit)});
        if (hit.actor.has<Thing>()) hit.actor.overlay<Thing>([](Thing& it) { it.count = 0; });
    }
    return Verdict::accepted;
}

/// An ability in C++.
struct Bolt {
    Item carried;

    Next draw(Run& run) {
        carried.name = "bolt";
        run.hold_cue("Cue.Fire", {.place = run.location(), .data = UserData::of(carried)});
        return run.wait_release(&Bolt::loose).or_after(150ms, &Bolt::loose);
    }

    Next loose(Run& run) {
        carried = run.target().data.as<Item>().value_or(carried);
        if (!run.commit()) return run.cancel();
        for (const Hit& hit : run.target().hits) run.cue("Cue.Fire", {.place = hit.point});
        (void)run.elapsed();
        return run.end();
    }
};

void describe_classes(Game& game) {
    const auto hear = [](ClassBuilder type) {
        return type.on_call([](Actor /*actor*/, const News& /*news*/) {})
            .on_call([](Actor /*actor*/, const Rumour& /*rumour*/) {})
            .on_event([](Actor /*actor*/, const Spark& /*spark*/) {})
            .hitbox("body", HitShape::capsule({0, 0, 0.4}, {0, 0, 1.4}, 0.4));
    };
    const auto fly = [](Actor shot, Step& step) { shot.edit<Thing>().place.x += step.seconds(); };
    hear(game.actor<Mover, Abilities, Pack>("Hero"))
        .on_input(steer)
        .on_command(shoot)
        .on_call([](Actor hero, const Shout& shout) { (void)hero.call(News{shout}); })
        .on_call([](Actor hero, const Mutter& mutter) { hero.edit<Pack>().other = mutter.about; });
    hear(game.actor<Thing, Avatar>(
             "Prop",
             {.visible = when::is(&Thing::hidden, false), .relevant_within = 40, .grace = {}}))
        .optional<Badge>();
    game.actor<Thing>("Shot", {.remote_role = Role::autonomous_proxy, .lifespan = 200ms})
        .on_tick(fly, {.simulated = true});
    game.actor<Badge>("Flash", {.send_once = true});
    game.actor<Badge, Abilities>("Match");
    for (const char* level : {"Hall", "Yard"}) {
        game.level(level)
            .place("door", "Prop", Placement::no_delete)
            .place("crate", "Prop", Placement::destructible);
    }
}

Game described() {
    Game game({.name = "fuzz", .tick_rate = 30, .game_state = "Match"});
    describe_messages(game);
    describe_mover(game, {.share_velocity = true});
    describe_contents(game.component<Thing>("Thing")
                          .location("place", &Thing::place, metres)
                          .rotation("turn", &Thing::turn, Rotation{}));
    describe_contents(game.component<Pack>("Pack"));
    game.component<Badge>("Badge").field("rank", &Badge::rank);
    describe_classes(game);

    const auto listen = [](const auto& /*change*/) {};
    describe_abilities(game)
        .rules(load_rules_from_text(rule_file(), "rules.toml").rules)
        .on_attribute("Health", listen)
        .on_tag("State", listen)
        .on_cue("", [](const Cue& cue) { (void)cue.data.as<Item>(); })
        .on_montage(listen)
        .on_ability(listen);
    ability<Bolt>(game, "Bolt", {.cooldown = 100ms})
        .field("carried", &Bolt::carried, item_format())
        .step("draw", &Bolt::draw)
        .step("loose", &Bolt::loose);
    return game;
}

}  // namespace

void describe(Struct<Item>& item) {
    item.field("name", &Item::name, MaxBytes{12}).field("count", &Item::count, Range{-5, 90});
}

const Game& rich_game() {
    static const Game game = described();
    return game;
}

}  // namespace ft::fuzz
