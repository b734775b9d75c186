#include "game.hpp"

namespace ft::fuzz {
namespace {

constexpr std::array ability_names{"Fire", "Hold", "Aim", "Bolt", "Local", "React"};
constexpr std::array effect_names{"Burn", "Haste", "Stun", "Hurt"};

template <class Items>
auto any_of(const Items& items, Random& random) {
    return items[random.below(static_cast<std::uint32_t>(items.size()))];
}

template <class... Components>
Actor any_with(World& world, Random& random) {
    std::vector<Actor> actors;
    for (const Actor actor : world.actors<Components...>()) actors.push_back(actor);
    return actors.empty() ? Actor{} : any_of(actors, random);
}

Item any_item(Random& random) {
    return {std::string(random.below(6), 'x'), static_cast<std::int16_t>(random.below(90))};
}

Note any_note(World& world, Random& random) {
    return {any_item(random), any_with<>(world, random).id(), world.tick()};
}

Actor spawn_hero(World& world) {
    const Actor hero = world.spawn("Hero");
    for (const char* name : ability_names) abilities(hero).grant(name);
    return hero;
}

void scribble(Thing& thing, World& world, Random& random) {
    // Large enough for a record in parts, and then for a field that is sent by itself.
    constexpr std::array<std::size_t, 6> blob_sizes{0, 3, 9, 40, 1300, 4200};
    switch (random.below(6)) {
        case 0: thing.count = static_cast<int>(random.below(1000)); break;
        case 1: thing.wide = static_cast<std::int64_t>(random.next()); break;
        case 2: thing.list.assign(random.below(4), any_item(random)); break;
        case 3: thing.blob.assign(any_of(blob_sizes, random), 7); break;
        case 4:
            thing.items[static_cast<int>(random.below(6))] = any_item(random);
            thing.items.erase(static_cast<int>(random.below(8)));
            break;
        default:
            thing.text = any_item(random).name;
            thing.other = any_with<>(world, random).id();
            thing.moment = world.tick();
    }
}

void disturb_prop(Actor prop, Actor hero, Random& random) {
    World& world = prop.world();
    switch (random.below(14)) {
        case 0: return prop.destroy();
        case 1: return prop.tear_off();
        case 2: prop.edit<Thing>().hidden = !prop.get<Thing>().hidden; return;
        case 3: return prop.set_dormant(random.chance(0.5));
        case 4: return prop.attach_to(hero);
        case 5: return prop.set_owning_actor(hero);
        case 6: return prop.set_switch("talk", random.chance(0.7));
        case 7: return prop.has<Badge>() ? prop.remove<Badge>() : (void)prop.add(Badge{3});
        case 8: prop.edit<Thing>().place.y += 30; return prop.teleport();
        case 9: return (void)prop.call(News{any_note(world, random)});
        case 10: return (void)prop.call(Rumour{any_note(world, random)});
        case 11: return prop.emit(Spark{any_note(world, random)});
        case 12: return abilities(world.game_state()).set_avatar(prop);
        default: return (void)set_base(hero, prop);
    }
}

void disturb_hero(Actor hero, Random& random) {
    World& world = hero.world();
    const AbilitySystem system = abilities(random.chance(0.8) ? hero : world.game_state());
    switch (random.below(8)) {
        case 0: return scribble(hero.edit<Pack>(), world, random);
        case 1: return system.send_event("Hit", {.magnitude = 2.5, .target = at(hero)});
        case 2: return (void)system.activate(any_of(ability_names, random), at(hero));
        case 3: hero.edit<Abilities>().mode = static_cast<ReplicationMode>(random.below(3)); return;
        case 4: return hero.edit<Mover>().add_force({{1, 2, 3}, world.tick() + 5});
        default:
            system.apply(any_of(effect_names, random), {.level = 1.5,
                                                        .instigator = hero,
                                                        .data = UserData::of(any_item(random)),
                                                        .modifiers = {{"Health", Op::add, 1}}});
    }
}

void rearrange(World& world, Random& random) {
    const std::vector<Player> players = world.players();
    if (random.chance(0.15)) world.spawn(random.chance(0.7) ? "Prop" : "Flash");
    if (random.chance(0.03) && !players.empty()) players[0].control(any_with<Pack>(world, random));
    if (!random.chance(0.02)) return;
    std::vector<Actor> heroes;
    for (const Actor hero : world.actors<Pack>()) heroes.push_back(hero);
    (void)world.change_level("Yard", heroes);
}

void request(AbilitySystem system, const Note& note, Random& random) {
    const char* name = any_of(ability_names, random);
    const std::array targets{TargetData{}, TargetData{.actors = {note.about}},
                             TargetData{.hits = {{note.about, {0.25, 0, 1}, {1, 0, 0}}}},
                             TargetData{.places = {{1, 2, 0}}, .data = UserData::of(note.item)}};
    const TargetData target = any_of(targets, random);
    switch (random.below(12)) {
        case 0: system.release(name); break;
        case 1: system.confirm(); break;
        case 2: system.decline(); break;
        case 3: system.send_target("Aim", target); break;
        case 4: system.end(name); break;
        case 5: system.cancel(name); break;
        case 6: system.activate_by_tag("Hit"); break;
        case 7: system.press(name, target); break;
        default: system.activate(name, target);
    }
}

}  // namespace

void begin_match(Server& server) {
    World& world = server.world();
    (void)world.change_level("Hall");
    world.spawn("Prop");
    spawn_hero(world).drive(Steer{.move = {0.5, 0}});
    server.on_join([&world](Player player) { player.control(spawn_hero(world)); });
}

void direct(World& world, Random& random) {
    for (const Actor actor : world.actors<Thing, Avatar>()) {
        Thing& thing = actor.edit<Thing>();
        thing.place.x += static_cast<float>(random.between(0.1, 0.2));
        thing.heading += 0.1F;
        thing.turn = glm::angleAxis(thing.heading, glm::vec3(0, 0.6F, 0.8F));
        if (random.chance(0.2)) scribble(thing, world, random);
    }
    const Actor hero = any_with<Pack>(world, random);
    if (const Actor prop = any_with<Avatar>(world, random); prop && random.chance(0.6))
        disturb_prop(prop, hero, random);
    if (hero) disturb_hero(hero, random);
    rearrange(world, random);
}

Steer act(Actor hero, Random& random) {
    const Note note = any_note(hero.world(), random);
    if (random.chance(0.7)) request(abilities(hero), note, random);
    if (random.chance(0.2)) {
        const Prediction first = hero.command(Shoot{note});
        if (random.chance(0.3)) hero.command(Shoot{note}, first).on_caught_up([] {});
    }
    if (random.chance(0.2)) (void)hero.call(Shout{note});
    if (random.chance(0.3)) (void)hero.call(Mutter{note});
    return {.move = {random.between(-1, 1), 0.5},
            .facing = static_cast<float>(random.between(0, 6)),
            .exact = random.chance(0.2) ? random.between(0, 1) : 0,
            .jump = random.chance(0.1)};
}

std::unique_ptr<SolidWorld> build_walls(World& world) {
    auto walls = std::make_unique<SolidWorld>(world);
    (void)walls->set(
        {Solid::box({-50, -50, -1}, {50, 50, 0}), Solid::ramp({-2, 1, 0}, {2, 4, 1}, Axis::y)});
    return walls;
}

void look_at(const View& view) {
    for (const Actor actor : view.actors<>()) {
        (void)actor.pose();
        const AbilitySystem system = abilities(actor);
        if (!system) continue;
        (void)system.tags();
        (void)system.effects();
        (void)system.montage();
        for (const std::string_view name : system.attributes()) (void)system.attribute(name);
        for (const GrantedAbility& granted : system.granted()) {
            (void)system.cooldown(granted.name);
            (void)system.can_activate(granted.name);
        }
    }
}

}  // namespace ft::fuzz
