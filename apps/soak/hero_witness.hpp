#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "foretick/abilities/hooks.hpp"
#include "keys.hpp"
#include "stage.hpp"

namespace soak {

/// How often each cue or event has happened, by a name such as "burst Cast.2".
using Tally = std::map<std::string, int>;

/// Holds what one client is shown of abilities to what the server did.
class HeroWitness {
public:
    /// What this client should have of one hero, and has had.
    struct Dossier {
        /// Requests to pay that no client knows to be rejected.
        std::shared_ptr<int> payments;
        int paid = 0;  ///< This client's, and accepted.
        Tally sent;    ///< Only what the server can count: see `is_counted`.
        Tally confirmed;
        Tally optional;  ///< Those of `sent` that happened just before the client was seated.
        bool never_hidden = true;
        bool since_birth = false;
    };

    HeroWitness(const Stage& stage, Keys& keys, int client)
        : log_(stage.log), keys_(keys), client_(client) {}

    /// Asks for something at random.
    void request(ft::Actor hero, ft::Actor target, Dice& dice);

    void hear(const ft::Cue& cue);
    void hear(ft::Actor hero, const std::string& event, const ft::Prediction& outcome);
    void hear(const ft::AbilityChange& change);
    /// After each update.
    void check(const ft::Client& client);

    [[nodiscard]] std::optional<Failure> unsettled() const;
    /// Two clients that have seen all of a hero's life must have played the same.
    [[nodiscard]] std::optional<Failure> disagreement(const HeroWitness& other) const;

    std::map<ft::ActorId, Dossier> dossiers;
    ft::ActorId ghost;  ///< If it is concealed from this client.

private:
    void pay(ft::Actor hero);
    void confirm(ft::ActorId hero, const std::string& event, ft::Verdict verdict);
    void check_origin(ft::ActorId origin, const char* of);

    Log& log_;
    Keys& keys_;
    int client_;
    std::set<std::pair<ft::ActorId, std::uint32_t>> cues_on_;
    std::set<std::pair<ft::ActorId, ft::RunHandle>> running_;
};

}  // namespace soak
