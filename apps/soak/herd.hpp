#pragma once

#include <vector>

#include "guest.hpp"

namespace soak {

/// Plays with a server's things, and tells each witness what its client is entitled to.
class Herd {
public:
    Herd(const Stage& stage, Mint& mint, ft::World& world, const std::vector<Guest*>& guests,
         Dice dice);

    void play();
    /// Ends all but some of the things, and all other actors but `carried`.
    void change_level(std::vector<ft::Actor> carried);
    void wake();
    /// At the end of each tick.
    void record();

private:
    struct Beast {
        ft::Actor actor;
        const Schema::Class* type;
        bool placed;
        glm::vec2 velocity{0};
        bool was_attached = false;
    };

    struct Call {
        ft::Actor actor;
        Token token;
        bool reliable;
        bool judged = false;  // At the end of its own tick, which gave the two lists.
        std::vector<const Guest*> seen_by;
        std::vector<const Guest*> hidden_from;
    };

    void add(ft::Actor actor, bool placed);
    void meddle(Beast& beast);
    void rearrange(Beast& beast, ft::Player player);
    void call(Beast& beast);
    void destroy(const Beast& beast);
    void send(const Call& call);
    [[nodiscard]] Sight sight(ft::Actor actor, ft::Player player) const;

    const Stage& stage_;
    Mint& mint_;
    ft::World& world_;
    const std::vector<Guest*>& guests_;
    Dice dice_;
    Favourite favourite_;
    bool level_changed_ = false;  // Since the last send.
    std::vector<Beast> beasts_;   // Oldest first. Those that have ended stay until the next send.
    std::vector<Call> calls_;     // Since the last send.
};

}  // namespace soak
