#include <glm/geometric.hpp>

#include "abilities/grants.hpp"
#include "abilities/requests.hpp"
#include "abilities/tags.hpp"
#include "foretick/prediction/rewind.hpp"

namespace ft::detail::abilities {
namespace {

/// What the owner of an avatar could have aimed at.
class Sight {
public:
    Sight(const Operation& operation, const Targeting& rule, std::optional<double> range)
        : operation_(operation),
          rule_(rule),
          range_(range),
          avatar_(avatar_of(operation.actor, operation.state)) {}

    [[nodiscard]] bool allows(const glm::dvec3& place) {
        if (!range_) return true;
        // Viewers get rounded places, so the server allows for that and the client does not.
        const double slack = operation_.authority ? metres(rule_.hit_tolerance) : 0;
        const std::optional<glm::dvec3> from = place_of(avatar_);
        return avatar_ && (!from || glm::distance(*from, place) <= *range_ + slack);
    }

    [[nodiscard]] bool allows(ActorId id) {
        const Actor actor = operation_.world.find(id);
        if (!is_fit(actor)) return false;
        const std::optional<glm::dvec3> place = range_ ? place_of(actor) : std::nullopt;
        return !place || allows(*place);
    }

    [[nodiscard]] bool allows(const Hit& hit) {
        if (!allows(hit.point)) return false;
        if (!hit.actor) return true;
        const Actor actor = operation_.world.find(hit.actor);
        if (!is_fit(actor)) return false;
        if (rewind().hitboxes(actor).empty()) return allows(hit.actor);
        return rewind()
            .trace({.from = hit.point,
                    .radius = metres(rule_.hit_tolerance),
                    .filter = [&](const TraceHit& touched) { return touched.actor == actor; },
                    .hits_shooter = true})
            .has_value();
    }

private:
    [[nodiscard]] double metres(double length) const {
        return length * operation_.world.options().units_per_metre;
    }

    [[nodiscard]] bool is_fit(const Actor& actor) const {
        static const State no_tags;
        const Actor system = ft::abilities(actor).actor();
        return actor &&
               satisfies(operation_.book, system ? system.get<Abilities>() : no_tags, rule_.needs);
    }

    /// The command's actor gives the view, and may be other than the avatar.
    const Rewind& rewind() {
        if (!rewind_) rewind_.emplace(operation_.step(), operation_.actor);
        return *rewind_;
    }

    std::optional<glm::dvec3> place_of(const Actor& actor) {
        const std::optional<Pose> pose = rewind().pose(actor);
        return pose ? pose->position : actor.location();
    }

    const Operation& operation_;
    const Targeting& rule_;
    std::optional<double> range_;
    Actor avatar_;
    std::optional<Rewind> rewind_;
};

}  // namespace

bool is_valid_target(const Runner& runner, Id ability, const TargetData& target) {
    Operation& operation = runner.operation;
    const Targeting& rule = operation.book.abilities[ability].targeting;
    const GrantState* grant = operation.state.grants.find(best_grant(operation.state, ability));
    const std::size_t count = target.actors.size() + target.hits.size() + target.places.size();
    if (grant == nullptr || count > static_cast<std::size_t>(rule.max_targets)) return false;
    const Price price(operation, runner.own, ability, *grant, operation.clock);
    Sight sight(operation, rule,
                rule.range ? std::optional(price.value_of(*rule.range)) : std::nullopt);
    const auto allowed = [&](const auto& part) { return sight.allows(part); };
    if (!std::ranges::all_of(target.actors, allowed) ||
        !std::ranges::all_of(target.hits, allowed) || !std::ranges::all_of(target.places, allowed))
        return false;
    const AbilityCode* code = operation.runtime.code_of(ability);
    const Calculating calculating(operation.runtime);
    return code == nullptr || !code->check_target ||
           code->check_target(ft::abilities(operation.actor), target);
}

}  // namespace ft::detail::abilities
