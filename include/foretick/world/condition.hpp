#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "foretick/world/player.hpp"

namespace ft {

namespace detail {

struct ConditionParts;

enum class ConditionKind : std::uint8_t {
    always,
    never,
    initial,
    owner,
    recorder,
    in_group,
    remote_role,
    switched,
    actor_test,
    viewer_test,
    both,
    either,
    negation,
};

}  // namespace detail

/// Says whether a viewer gets a field, a component, an actor or a call. Make one from the names in
/// `ft::when`, joined with `&&`, `||` and `!`. Only the server evaluates it.
class Condition {
public:
    constexpr Condition() = default;
    constexpr explicit Condition(detail::ConditionKind kind, unsigned roles = 0)
        : kind_(kind), roles_(static_cast<std::uint8_t>(roles)) {}

    friend Condition operator&&(const Condition& a, const Condition& b);
    friend Condition operator||(const Condition& a, const Condition& b);
    friend Condition operator!(const Condition& a);

private:
    friend struct detail::ConditionParts;

    detail::ConditionKind kind_ = detail::ConditionKind::always;
    std::uint8_t roles_ = 0;  // One bit for each remote role that satisfies it.
    std::shared_ptr<const detail::ConditionParts> parts_;
};

namespace detail {

/// Turns a comparison with a role into a condition.
struct RoleTerm {
    bool remote{};

    Condition operator==(Role role) const { return among(bit(role)); }
    Condition operator!=(Role role) const { return among(~bit(role)); }
    Condition operator<(Role role) const { return among(bit(role) - 1); }
    Condition operator<=(Role role) const { return among(2 * bit(role) - 1); }
    Condition operator>(Role role) const { return among(~(2 * bit(role) - 1)); }
    Condition operator>=(Role role) const { return among(~(bit(role) - 1)); }

    static constexpr unsigned bit(Role role) { return 1U << static_cast<unsigned>(role); }
    [[nodiscard]] Condition among(unsigned roles) const;
};

}  // namespace detail

namespace when {

inline const Condition always{};
/// A field that is never sent is no part of what client and server must agree on.
inline const Condition never{detail::ConditionKind::never};
/// The viewer is getting the actor for the first time, or again after losing it.
inline const Condition initial{detail::ConditionKind::initial};
/// The viewer owns the actor, directly or through a chain of owners.
inline const Condition owner{detail::ConditionKind::owner};
/// See `Player::set_recorder`.
inline const Condition recorder{detail::ConditionKind::recorder};
/// The viewer has joined the actor's group.
inline const Condition in_group{detail::ConditionKind::in_group};

/// The sender's role and the viewer's, to compare: `when::remote_role < Role::simulated_proxy`.
inline constexpr detail::RoleTerm role{.remote = false};
inline constexpr detail::RoleTerm remote_role{.remote = true};
inline const Condition autonomous{detail::ConditionKind::remote_role,
                                  detail::RoleTerm::bit(Role::autonomous_proxy)};
inline const Condition simulated{detail::ConditionKind::remote_role,
                                 detail::RoleTerm::bit(Role::simulated_proxy)};

/// The actor's switch of this name is on: see `Actor::set_switch`. A game may have 32 names.
Condition switched(std::string name);

/// A test of the actor's own values. It runs once for all viewers, on ticks when the actor changed.
Condition actor(std::function<bool(Actor)> test);

/// A test that may look at anything but must change nothing. It runs on every tick, for each viewer
/// that has the actor or is near enough to get it.
Condition viewer(std::function<bool(Actor, Player)> test);

/// A member of one of the actor's components has this value.
template <class Component, class Member>
Condition is(Member Component::* member, std::type_identity_t<Member> value) {
    return actor([=](Actor self) {
        return self.has<Component>() && self.get<Component>().*member == value;
    });
}

}  // namespace when
}  // namespace ft
