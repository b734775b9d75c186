#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "foretick/world/condition.hpp"

namespace ft::detail {

struct ActorRecord;
struct PlayerRecord;

/// What a `Condition` holds beyond its kind.
struct ConditionParts {
    Condition left;
    Condition right;
    std::string switch_name;
    std::function<bool(Actor)> actor_test;
    std::function<bool(Actor, Player)> viewer_test;

    static Condition make(ConditionKind kind, ConditionParts parts);
    static ConditionKind kind(const Condition& condition) { return condition.kind_; }
    static unsigned roles(const Condition& condition) { return condition.roles_; }
    static const ConditionParts& of(const Condition& condition) { return *condition.parts_; }
};

bool is_never(const Condition& condition);

/// Whether it asks who the viewer is, so that what it guards is likely a secret.
bool guards_secret(const Condition& condition);

/// One bit for each thing that conditions ask about an actor and a viewer. Viewers with the same
/// facts are one kind of audience.
using Facts = std::uint64_t;

inline constexpr Facts initial_fact = 1;
inline constexpr std::size_t max_switches = 32;

/// Up to 64 conditions, evaluated together and once for each kind of audience.
class ConditionSet {
public:
    /// Gives the condition the next bit of `evaluate`'s result. `switches` collects the game's
    /// switch names. Returns the mistake, if there is one.
    std::string add(const Condition& condition, std::vector<std::string>& switches);

    [[nodiscard]] Facts actor_facts(ActorRecord& actor) const;
    [[nodiscard]] Facts viewer_facts(ActorRecord& actor, PlayerRecord& viewer) const;
    [[nodiscard]] std::uint64_t evaluate(Facts facts) const;

    /// The first condition, for one viewer, from scratch.
    [[nodiscard]] bool holds(ActorRecord& actor, PlayerRecord& viewer) const;

    [[nodiscard]] bool always_true() const { return always_true_; }
    [[nodiscard]] bool tests_actor() const { return !actor_tests_.empty(); }
    [[nodiscard]] bool tests_viewer() const { return !viewer_tests_.empty(); }

private:
    struct Test {
        Condition condition;
        Facts fact;
        std::uint32_t switch_bit;
    };

    std::string collect(const Condition& condition, std::vector<std::string>& switches);
    [[nodiscard]] Facts fact_of(const Condition& test) const;
    [[nodiscard]] bool satisfies(const Condition& condition, Facts facts) const;

    std::vector<Condition> conditions_;
    std::vector<Test> actor_tests_;
    std::vector<Test> viewer_tests_;
    bool always_true_ = true;
    mutable std::unordered_map<Facts, std::uint64_t> results_;
};

}  // namespace ft::detail
