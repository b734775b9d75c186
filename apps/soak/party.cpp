#include "party.hpp"

#include <algorithm>
#include <utility>

#include "author.hpp"

namespace soak {
namespace {

constexpr ft::Group mediums{7};
constexpr std::uint32_t pokes_on_board = 64;

}  // namespace

Party::Party(const Stage& stage, Mint& mint, ft::World& world, const std::vector<Guest*>& guests,
             Dice dice)
    : stage_(stage), mint_(mint), world_(world), guests_(guests), dice_(dice) {
    world.set_context(*this);
    dummy_ = add("Dummy");
    ghost_ = world.spawn("Ghost");
    ghost_.set_group(mediums);
}

ft::Actor Party::add(const char* class_name) {
    const auto mode = static_cast<ft::ReplicationMode>(dice_.below(3));
    const ft::Actor actor = world_.spawn(class_name, ft::Abilities{.mode = mode});
    heroes_.push_back({actor});
    return actor;
}

Party::Hero& Party::find(ft::Actor actor) {
    return *std::ranges::find(heroes_, actor, &Hero::actor);
}

Guest* Party::seated(ft::PlayerId player) const {
    const auto found = std::ranges::find_if(
        guests_, [&](const Guest* each) { return each->player.id() == player; });
    return found != guests_.end() ? *found : nullptr;
}

void Party::welcome(Guest& guest) {
    if (static_cast<unsigned>(guest.player.id()) % 2 == 0) {
        guest.player.join(mediums);
    } else {
        guest.heroes.ghost = ghost_.id();
    }
    for (const Hero& hero : heroes_)
        guest.heroes.dossiers[hero.actor.id()] = {.payments = hero.payments,
                                                  .optional = hero.events};
    give_hero(guest.player);
}

void Party::give_hero(ft::Player player) {
    if (std::ranges::any_of(player.controlled(), [](ft::Actor it) { return it.has<Gear>(); }))
        return;
    const ft::Actor hero = add("Hero");
    hero.edit<ft::Mover>().shape.space = ft::MoveSpace::top_down;
    for (std::uint32_t n = 0; n < kinds; ++n) ft::abilities(hero).grant(numbered("Ability", n));
    for (const char* ability : {"Echo", "Pay"}) ft::abilities(hero).grant(ability);
    player.control(hero);
    stage_.log.note("player {} gets hero {}", static_cast<unsigned>(player.id()), name(hero.id()));
}

std::vector<ft::Actor> Party::baggage() {
    std::vector<ft::Actor> carried{dummy_, ghost_};
    for (const Hero& hero : heroes_) {
        if (hero.actor && dice_.chance(0.7)) carried.push_back(hero.actor);
    }
    return carried;
}

void Party::play() {
    const ft::Duration tick = stage_.plan.tick_length();
    for (Guest* guest : guests_) {
        const ft::Actor card = guest->player.state();
        if (dice_.once_in(300ms, tick)) (void)card.call(guest->letters.write());
        if (stage_.plan.heartbeat) card.edit<Card>().beat = world_.tick();
        if (dice_.once_in(500ms, tick)) give_hero(guest->player);
    }
    std::map<std::uint32_t, int>& board = world_.game_state().edit<Board>().pokes;
    std::erase_if(board, [&](const auto& it) { return it.first + pokes_on_board < stage_.pokes; });
    for (Hero& hero : heroes_) {
        if (!hero.actor || (stage_.plan.calm() && hero.actor != dummy_)) continue;
        if (dice_.once_in(1s, tick)) interfere(hero);
        if (dice_.once_in(3s, tick)) haunt(hero);
        if (hero.actor != dummy_ && dice_.once_in(2s, tick)) rearrange(hero);
    }
}

void Party::interfere(Hero& hero) {
    const ft::AbilitySystem system = ft::abilities(hero.actor);
    const std::uint32_t n = dice_.below(kinds);
    const std::uint32_t choice = dice_.below(6);
    constexpr std::array deeds{"stun", "effect", "news", "cancel", "flash", "whisper"};
    stage_.log.note("hero {}: {} {}", name(hero.actor.id()), deeds.at(choice), n);
    switch (choice) {
        case 0: system.apply("Stun"); break;
        case 1: system.apply(numbered("Effect", n), {.instigator = dummy_}); break;
        case 2: system.send_event(numbered("News.", n)); break;
        case 3: system.cancel(numbered("Ability", n)); break;
        case 4:
            system.cue("Flash", {.magnitude = static_cast<double>(++flashes_)});
            ++hero.events[numbered("Flash ", flashes_)];
            break;
        default: {
            const std::vector<std::uint8_t> words = mint_.fill(sizeof(Token));
            system.cue("Whisper", {.data = {ft::UserData::broken + 1, words}});
            stage_.log.note("it is secret {}", mint_.count());
            // Also to a connection of that player that is yet to come.
            whispers_.emplace_back(hero.actor.owner(), token_in(words.data(), words.size()));
        }
    }
}

void Party::haunt(Hero& hero) {
    const ft::AbilitySystem system = ft::abilities(hero.actor);
    const std::uint32_t choice = dice_.below(3);
    stage_.log.note("hero {} is haunted, in way {}", name(hero.actor.id()), choice);
    if (choice == 0) system.apply("Curse", {.instigator = ghost_});
    if (choice == 1) system.apply("Curse", {.instigator = dummy_, .cause = ghost_});
    if (choice == 2)
        system.send_event(numbered("News.", dice_.below(kinds)), {.instigator = ghost_.id()});
}

void Party::rearrange(Hero& hero) {
    const ft::Actor actor = hero.actor;
    const std::uint32_t choice = dice_.below(20);
    if (choice < 2 && !guests_.empty()) {
        const ft::Player heir = dice_.any(guests_)->player;
        stage_.log.note("hero {} goes to player {}", name(actor.id()),
                        static_cast<unsigned>(heir.id()));
        if (heir.id() != actor.owner()) stage_.log.reach(Path::handover);
        heir.control(actor);
    } else if (choice == 2) {
        stage_.log.note("hero {} is destroyed", name(actor.id()));
        actor.destroy();
    } else if (choice == 3 || hero.cloaked) {
        actor.set_switch("cloak", hero.cloaked = !hero.cloaked);
        stage_.log.note("hero {} is cloaked: {}", name(actor.id()), hero.cloaked);
    } else {
        actor.edit<Gear>().locked = dice_.chance(0.4);
    }
}

void Party::check_input(ft::Actor hero, const Input& input) const {
    if (Guest* guest = seated(hero.owner())) guest->orders.ran(input, world_.tick());
}

void Party::check_poke(ft::Actor hero, const Poke& poke, const ft::Step& step) {
    seated(hero.owner())->orders.ran(poke, hero, step);
    if (!hero.get<Gear>().locked) ++find(hero).events[numbered("Bang ", poke.number)];
}

void Party::hear(const ft::AbilityChange& change) {
    stage_.log.note("server: {} of {} {}, run {}", change.ability, name(change.actor.id()),
                    change.ending ? "ends" : "starts", static_cast<unsigned>(change.run));
    if (change.ending) return;
    Hero& hero = find(change.actor);
    ++hero.starts[std::string(change.ability)];
    if (change.ability.starts_with("Ability"))
        ++hero.events[fmt::format("burst Cast.{}", change.ability.back())];
}

void Party::check_costs(Hero& hero) const {
    const auto check = [&](const std::string& ability, const std::string& purse) {
        const double spent = funds - ft::abilities(hero.actor).attribute(purse);
        if (spent != hero.starts[ability])
            stage_.log.fail(Check::costs, "hero {} has paid {} for {} starts of {}",
                            name(hero.actor.id()), spent, hero.starts[ability], ability);
    };
    for (std::uint32_t n = 0; n < kinds; ++n) check(numbered("Ability", n), numbered("Purse", n));
    check("Pay", "Coins");
}

void Party::record() {
    for (Hero& hero : heroes_) {
        if (hero.cloaked) hero.owners_in_cloak.push_back(hero.actor.owner());
    }
    if (!stage_.plan.sends_on(world_.tick())) return;
    for (Hero& hero : heroes_) {
        if (hero.actor) check_costs(hero);
        send(hero);
    }
    std::erase_if(heroes_, [](const Hero& hero) { return !hero.actor; });
    for (const auto& [player, token] : std::exchange(whispers_, {})) {
        if (Guest* guest = seated(player)) guest->clearance.grant(token);
    }
}

void Party::send(Hero& hero) const {
    for (Guest* guest : guests_) {
        HeroWitness::Dossier& dossier = guest->heroes.dossiers[hero.actor.id()];
        if (!dossier.payments) dossier = {.payments = hero.payments, .since_birth = hero.is_new};
        for (const auto& [event, times] : hero.events) dossier.sent[event] += times;
        for (const ft::PlayerId owner : hero.owners_in_cloak)
            dossier.never_hidden &= owner == guest->player.id();
    }
    hero.events.clear();
    hero.owners_in_cloak.clear();
    hero.is_new = false;
}

bool Party::at_rest() const {
    return std::ranges::all_of(heroes_, [](const Hero& hero) {
        const ft::AbilitySystem system = ft::abilities(hero.actor);
        return hero.actor && hero.actor.get<ft::Abilities>().runs.empty() &&
               system.effects().empty() && !system.montage();
    });
}

}  // namespace soak
