#pragma once

#include <memory>
#include <vector>

#include "guest.hpp"

namespace soak {

/// Plays with a server's heroes, and keeps the books on them.
class Party {
public:
    Party(const Stage& stage, Mint& mint, ft::World& world, const std::vector<Guest*>& guests,
          Dice dice);

    void welcome(Guest& guest);
    void play();
    /// What to take along to another level.
    [[nodiscard]] std::vector<ft::Actor> baggage();
    /// At the end of each tick.
    void record();
    [[nodiscard]] bool at_rest() const;

    // From the game's code.
    [[nodiscard]] Guest* seated(ft::PlayerId player) const;
    void check_input(ft::Actor hero, const Input& input) const;
    void check_poke(ft::Actor hero, const Poke& poke, const ft::Step& step);
    void hear(const ft::AbilityChange& change);

private:
    struct Hero {
        ft::Actor actor;
        std::shared_ptr<int> payments = std::make_shared<int>();
        Tally starts;
        bool cloaked = false;
        // Since the last send.
        Tally events;
        std::vector<ft::PlayerId> owners_in_cloak;
        bool is_new = true;
    };

    ft::Actor add(const char* class_name);
    void give_hero(ft::Player player);
    void interfere(Hero& hero);
    void haunt(Hero& hero);
    void rearrange(Hero& hero);
    void check_costs(Hero& hero) const;
    void send(Hero& hero) const;
    Hero& find(ft::Actor actor);

    const Stage& stage_;
    Mint& mint_;
    ft::World& world_;
    const std::vector<Guest*>& guests_;
    Dice dice_;
    std::vector<Hero> heroes_;  // With the dummy. Those that have ended stay until the next send.
    ft::Actor dummy_;
    ft::Actor ghost_;  // Only every other client may see it.
    std::uint32_t flashes_ = 0;
    std::vector<std::pair<ft::PlayerId, Token>> whispers_;  // Since the last send.
};

}  // namespace soak
