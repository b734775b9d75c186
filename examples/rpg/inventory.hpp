// Things to find, use and pass on. Taking and using are predicted; giving waits for the server.

#pragma once

#include <cstdint>
#include <map>

#include <foretick/foretick.hpp>
#include <glm/geometric.hpp>

constexpr float reach = 2;

enum class Item : std::uint8_t { sword, potion };

struct Place {
    glm::vec2 position{0};
};

struct Loot {
    Item item = Item::potion;
};

struct Bag {
    std::map<Item, int> counts;

    bool remove(Item item) {
        const auto stack = counts.find(item);
        if (stack == counts.end()) return false;
        if (--stack->second == 0) counts.erase(stack);
        return true;
    }
};

struct Take {
    ft::ActorId loot;
};

struct Use {
    Item item = Item::potion;
};

struct Give {
    ft::ActorId to;
    Item item = Item::potion;
};

// A client may name any actor, or none.
template <class Component>
bool within_reach(ft::Actor actor, ft::Actor other) {
    return other && other.has<Component>() &&
           glm::distance(actor.get<Place>().position, other.get<Place>().position) <= reach;
}

inline ft::Verdict take(ft::Actor hero, const Take& wish, ft::Step& step) {
    const ft::Actor loot = step.world().find(wish.loot);
    if (!within_reach<Loot>(hero, loot)) return ft::Verdict::rejected;
    hero.edit<Bag>().counts[loot.get<Loot>().item] += 1;
    loot.destroy();  // Only the server's goes, so of two heroes who grab it, one is rolled back.
    return ft::Verdict::accepted;
}

// Each item is an effect: a sword is wielded for good, and a potion acts once.
inline ft::Verdict use(ft::Actor hero, const Use& wish, ft::Step& /*step*/) {
    if (!hero.edit<Bag>().remove(wish.item)) return ft::Verdict::rejected;
    ft::abilities(hero).apply(wish.item == Item::sword ? "Sword" : "Potion");
    return ft::Verdict::accepted;
}

inline void give(ft::Actor hero, const Give& gift, ft::Player /*sender*/) {
    const ft::Actor other = hero.world().find(gift.to);
    if (within_reach<Bag>(hero, other) && hero.edit<Bag>().remove(gift.item))
        other.edit<Bag>().counts[gift.item] += 1;
}

inline void describe_inventory(ft::Game& game) {
    const ft::Range items = ft::up_to(Item::potion);
    game.component<Place>("Place").location("position", &Place::position,
                                            ft::Fixed{.min = -100, .max = 100, .step = 0.01});
    game.component<Loot>("Loot").field("item", &Loot::item, items);
    game.component<Bag>("Bag").field("counts", &Bag::counts, ft::Keyed{16, ft::Range{1, 99}},
                                     ft::when::owner);
    game.command<Take>("Take").field("loot", &Take::loot);
    game.command<Use>("Use").field("item", &Use::item, items);
    game.rpc<Give>("Give").field("to", &Give::to).field("item", &Give::item, items);
    game.actor<Place, Loot>("Loot");
}
