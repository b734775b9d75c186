#include "herd.hpp"

#include <algorithm>
#include <utility>

namespace soak {
namespace {

constexpr std::size_t most_things = 12;

}  // namespace

Herd::Herd(const Stage& stage, Mint& mint, ft::World& world, const std::vector<Guest*>& guests,
           Dice dice)
    : stage_(stage), mint_(mint), world_(world), guests_(guests), dice_(dice) {
    world.set_context(favourite_);
}

void Herd::add(ft::Actor actor, bool placed) {
    const auto type =
        std::ranges::find(stage_.schema.classes, actor.class_name(), &Schema::Class::name);
    beasts_.push_back({actor, &*type, placed});
    stage_.log.note("thing {} of class {} begins", name(actor.id()), type->name);
}

void Herd::change_level(std::vector<ft::Actor> carried) {
    for (const Beast& beast : beasts_) {
        if (beast.actor && dice_.chance(0.3)) carried.push_back(beast.actor);
    }
    stage_.log.note("the level changes");
    level_changed_ = true;
    if (const ft::Result<> changed = world_.change_level(dice_.any(levels), carried); !changed)
        return stage_.log.fail(Check::problems, "{}", changed.error().message);
    for (const char* placed : placed_things) add(world_.placed(placed), true);
}

void Herd::play() {
    for (const Beast& beast : beasts_) {
        if (!beast.actor || beast.velocity == glm::vec2(0)) continue;
        Thing& thing = beast.actor.edit<Thing>();
        thing.place += beast.velocity;
        thing.drift += glm::vec3(beast.velocity * 8.0F, 0);
        thing.count = (thing.count + 3) % 1024;
    }
    for (std::uint32_t left = dice_.below(5); left > 0; --left) {
        if (beasts_.empty() || (beasts_.size() < most_things && dice_.chance(0.15)))
            add(world_.spawn(dice_.any(stage_.schema.classes).name), false);
        if (Beast& beast = dice_.any(beasts_); beast.actor) meddle(beast);
    }
}

void Herd::meddle(Beast& beast) {
    const std::uint32_t choice = dice_.below(24);
    if (choice == 0) return destroy(beast);
    if (choice <= 2) return call(beast);
    if (choice <= 4) {
        beast.velocity = glm::vec2{dice_.below(3), dice_.below(3)} * 0.25F - 0.25F;
    } else if (choice <= 5) {
        beast.velocity = {0, 0};
    } else if (choice <= 13) {
        const std::vector<ft::Player> players = world_.players();
        if (!players.empty()) rearrange(beast, dice_.any(players));
    } else {
        const ft::ActorId somebody = dice_.any(beasts_).actor.id();
        const Field field = scribble(beast.actor, somebody, stage_.plan.long_blobs, dice_, mint_);
        stage_.log.note("thing {}: {} changes; the blob has {} bytes; secrets so far: {}",
                        name(beast.actor.id()), names(bit(field)),
                        beast.actor.get<Thing>().blob.size(), mint_.count());
    }
}

void Herd::rearrange(Beast& beast, ft::Player player) {
    const ft::Actor actor = beast.actor;
    const ft::Group group{dice_.below(3)};
    const bool on = dice_.chance(0.3);
    const Beast& parent = dice_.any(beasts_);
    const bool attaches = &parent < &beast && !parent.placed && !beast.placed && parent.actor;
    const std::uint32_t choice = dice_.below(8);
    constexpr std::array actions{"owner",          "control",   "release", "group",
                                 "player's group", "favourite", "dormant", "parent"};
    stage_.log.note("thing {}: {}, with player {}, {}", name(actor.id()), actions.at(choice),
                    static_cast<unsigned>(player.id()), on);
    beast.was_attached |= choice == 7 && attaches;
    switch (choice) {
        case 0: return actor.set_owner(on ? ft::Player{} : player);
        case 1: return stage_.plan.calm() ? actor.set_owner(player) : player.control(actor);
        case 2: return player.release(actor);
        case 3: return actor.set_group(group);
        case 4: return player.is_in(group) ? player.leave(group) : player.join(group);
        case 5: favourite_.player = player.id(); return;
        case 6: return actor.set_dormant(on);
        default: return actor.attach_to(attaches ? parent.actor : ft::Actor{});
    }
}

void Herd::call(Beast& beast) {
    const Ping ping{world_.tick() + (world_.in_tick() ? 0 : 1), mint_.next()};
    const bool reliable = dice_.chance(0.7);
    stage_.log.note("thing {}: call {}", name(beast.actor.id()), number_of(ping.token));
    const ft::Result<> made = reliable ? beast.actor.call(ping) : beast.actor.call(LossyPing{ping});
    if (made) calls_.push_back({beast.actor, ping.token, reliable});
    if (dice_.chance(0.2)) destroy(beast);
}

void Herd::destroy(const Beast& beast) {
    if (beast.actor == world_.placed(placed_things[0])) return;
    stage_.log.note("thing {} is destroyed", name(beast.actor.id()));
    beast.actor.destroy();
}

void Herd::wake() {
    for (const Beast& beast : beasts_) beast.actor.set_dormant(false);
}

Sight Herd::sight(ft::Actor actor, ft::Player player) const {
    const Thing& thing = actor.get<Thing>();
    const Beast& beast = *std::ranges::find(beasts_, actor, &Beast::actor);
    const Schema::Class& type = *beast.type;
    const Situation situation{actor.owner() == player.id(), player.is_in(actor.group()), thing.open,
                              player.id() == favourite_.player};
    const ft::Actor parent = actor.parent();
    const Sight above = parent ? sight(parent, player) : Sight{.visible = true};
    const bool in_range =
        type.radius == 0 ||
        thing.place.x * thing.place.x + thing.place.y * thing.place.y <= type.radius * type.radius;
    Sight seen{.member = situation.owner && std::ranges::count(player.controlled(), actor) != 0,
               .privy = stage_.schema.privy(situation)};
    seen.visible = seen.member || (above.visible && type.visible(situation));
    seen.wanted = seen.visible && (situation.owner || (parent ? above.wanted : in_range));
    // What ends while it is attached stays with those who had it, and need not reach anybody else.
    seen.wanted &= actor || !beast.was_attached;
    for (std::size_t i = 0; i < field_count; ++i)
        seen.allowed |= stage_.schema.allowed[i](situation) ? bit(i) : 0;
    return seen;
}

void Herd::record() {
    for (Call& call : calls_) {
        if (std::exchange(call.judged, true)) continue;
        for (const Guest* guest : guests_)
            (sight(call.actor, guest->player).visible ? call.seen_by : call.hidden_from)
                .push_back(guest);
    }
    if (!stage_.plan.sends_on(world_.tick())) return;
    for (const Beast& beast : beasts_) {
        const Digest whole(beast.actor.get<Thing>());
        const Digest part(beast.actor.get<Thing>(), false);
        for (Guest* guest : guests_) {
            const Sight seen = sight(beast.actor, guest->player);
            guest->things.record(beast.actor, beast.placed, seen, seen.privy ? whole : part);
        }
    }
    for (const Call& call : std::exchange(calls_, {})) send(call);
    if (std::exchange(level_changed_, false)) {
        for (Guest* guest : guests_) guest->things.leave_level();
    }
    std::erase_if(beasts_, [](const Beast& beast) { return !beast.actor; });
}

void Herd::send(const Call& call) {
    for (Guest* guest : guests_) {
        const Sight seen = sight(call.actor, guest->player);
        if (!seen.visible || std::ranges::count(call.hidden_from, guest) != 0) continue;
        guest->clearance.grant(call.token);
        if (call.reliable && seen.wanted && std::ranges::count(call.seen_by, guest) != 0)
            guest->things.owe(call.actor.id(), call.token);
    }
}

}  // namespace soak
