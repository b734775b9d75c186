#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "foretick/abilities/magnitude.hpp"

// All that rule files can say, as plain data. Write it in C++, load it, or both.
//
// Each `visible_to` names who is sent the thing: "everyone" (if empty), "owner", "group" (the
// actor's), "instigator", "instigator_group", "nobody", or an audience that C++ describes.

namespace ft {

/// The most of each kind: tags with their parents, attributes, effects and so on.
inline constexpr std::size_t max_rules = 60'000;
inline constexpr std::size_t max_curves = 1'000'000;
/// The most items in one list of a rule, such as its modifiers or its steps.
inline constexpr std::size_t max_rule_items = 255;
/// The most parts in a tag, and levels in a query.
inline constexpr std::size_t max_tag_depth = 16;
inline constexpr std::int32_t max_stacks = 1'000'000;
inline constexpr std::int32_t max_channel = 9;

/// Holds if each of its lists does. An empty list holds.
struct TagQuery {
    Names all{};
    Names any{};
    Names none{};
    std::vector<TagQuery> all_of{};
    std::vector<TagQuery> any_of{};
    std::vector<TagQuery> none_of{};
    bool exact = false;  ///< Holding `A.B` does not satisfy `A` in this level's own three lists.

    [[nodiscard]] bool empty() const;
};

/// Declares a tag, such as `State.Stunned`.
struct TagRule {
    TagRule() = default;
    // NOLINTBEGIN(google-explicit-constructor): most tags are only a name.
    TagRule(const char* tag) : name(tag) {}
    TagRule(Name tag, Name audience = {}) : name(std::move(tag)), visible_to(std::move(audience)) {}
    // NOLINTEND(google-explicit-constructor)

    Name name{};        ///< Its parents are implied. It may be declared more than once.
    Name visible_to{};  ///< As a tag and as a cue. Its children inherit it.
};

/// Wherever `from` is named as a tag, `to` is meant. Redirects chain.
struct Redirect {
    Name from{};
    Name to{};
};

/// How a curve runs between its points.
enum class Interpolation : std::uint8_t { linear, constant, cubic };

/// A number that depends on another, such as damage on level.
struct CurveRule {
    struct Point {
        double key = 0;
        double value = 0;
    };

    Name name{};
    std::vector<Point> points{};  ///< In the order of their keys. The ends hold outside them.
    Interpolation interpolation = Interpolation::linear;

    [[nodiscard]] double at(double key) const;
};

/// One of a `Mover`'s speeds.
enum class MoverSpeed : std::uint8_t { none, scale, walk, sprint, crouch, jump };

/// Every actor has every attribute, at no cost while it has its first value. A set is the part of
/// the name before the dot, as in `Vitals.Health`.
struct AttributeRule {
    Name name{};
    double base = 0;
    std::optional<Magnitude> min{};  ///< A number, or another attribute of the same actor.
    std::optional<Magnitude> max{};
    /// If there are any, the base is always their sum.
    std::vector<Magnitude> derived{};
    /// It holds nothing. What an effect gives it is an amount, which lasting modifiers then scale.
    bool meta = false;
    Names drains{};  ///< A meta attribute's amount comes off these, each down to its minimum or 0.
    Names fills{};   ///< Or goes to these, each up to its maximum.
    bool only_strongest = false;  ///< Of the lasting modifiers that lower it, only one counts.
    MoverSpeed drives = MoverSpeed::none;  ///< Of the avatar.
    Name visible_to{};
};

/// How a modifier acts. docs/effects.md has the formula.
enum class Op : std::uint8_t { add, multiply, divide, compound, add_final, override };

/// A change to one attribute: to its base if the effect is instant or periodic, and otherwise to
/// its current value while the effect lasts.
struct Modifier {
    Name attribute{};
    Op op = Op::add;
    Magnitude value{};
    std::int32_t channel = 0;
    TagQuery when{};             ///< It counts only while the target's tags satisfy this.
    TagQuery when_instigator{};  ///< And only if the instigator's did, on application.
};

/// How an effect that is applied again joins the one that is there.
struct Stacking {
    enum class Timer : std::uint8_t { refresh, keep, extend };
    enum class Expiry : std::uint8_t { clear, drop_one, restart };

    Party by = Party::target;  ///< One stack for the target, or one for each instigator.
    std::int32_t limit = max_stacks;
    Timer duration = Timer::refresh;
    bool restart_period = true;
    Expiry expiry = Expiry::clear;
    Names overflow{};                ///< Effects to apply when one more comes at the limit.
    bool deny_overflow = false;      ///< That one then refreshes nothing.
    bool clear_on_overflow = false;  ///< It ends the whole stack.
};

/// Names an `AbilitySetup::execution`.
struct ExecutionRule {
    Name code{};
    bool predicted = true;
};

/// Something that changes an actor, at once or for a time.
struct EffectRule {
    Name name{};
    std::optional<Magnitude> duration{};  ///< Without one it is instant. It may be `forever`.
    std::optional<Magnitude> period{};
    bool execute_on_apply = true;
    std::vector<Modifier> modifiers{};
    std::vector<ExecutionRule> executions{};  ///< After the modifiers, if instant or periodic.
    std::vector<Amount> values{};  ///< Worked out on application, unless the caller gives them.
    std::optional<Stacking> stacking{};

    Names tags{};       ///< What it is, for `removes`, `immune_to` and queries.
    Names grants{};     ///< Tags that the target holds while it is switched on.
    Names abilities{};  ///< Granted likewise, at the effect's level.
    Names cues{};

    TagQuery needs{};                ///< Of the target, to be applied.
    TagQuery needs_of_instigator{};  ///< Likewise.
    TagQuery active_while{};         ///< Otherwise it stays, but is switched off.
    TagQuery removed_when{};         ///< Never, if empty.
    Names immune_to{};  ///< While it is on, effects that have or grant one of these are refused.
    Names removes{};    ///< Ends the active effects that have or grant one of these.
    std::optional<Magnitude> chance{};  ///< From 0 to 1.

    Names on_apply{};   ///< Effects that follow, with the same context.
    Names on_expire{};  ///< When its time is up.
    Names on_remove{};  ///< When it is ended before that.

    bool predicted = true;
    Name visible_to{};  ///< With its tags and cues. Attributes still show what it does to them.
};

/// Where an ability runs.
enum class AbilityPolicy : std::uint8_t {
    local_predicted,
    local_only,
    server_only,
    server_initiated
};

/// What a client may ask for.
enum class AbilitySecurity : std::uint8_t {
    client_or_server,
    server_only_execution,    ///< It may end the ability, but not start it.
    server_only_termination,  ///< It may start the ability, but not end it.
    server_only,
};

/// What becomes of an activation while the ability is running.
enum class Instancing : std::uint8_t { one, retrigger, many };

/// What starts an ability without a request.
struct Trigger {
    enum class On : std::uint8_t {
        event,        ///< An event with this tag or a child of it.
        tag_added,    ///< The actor comes to hold it.
        tag_present,  ///< The same, and losing it cancels the ability.
    };

    Name tag{};
    On on = On::event;
};

/// What target data from a client must satisfy, in the world as that client saw it.
struct Targeting {
    std::optional<Magnitude> range{};  ///< From the avatar, in the game's units.
    std::int32_t max_targets = 8;      ///< Actors, hits and places together.
    double hit_tolerance = 0.25;       ///< How far from its actor's hitboxes a hit is, in metres.
    TagQuery needs{};                  ///< Of each actor.
};

/// One step of an ability that is not code.
struct StepRule {
    enum class Kind : std::uint8_t {
        commit,
        apply,     ///< The effect `name`, `to` somebody. If `lasting`, it ends with the ability.
        remove,    ///< The effect `name`, from `to`. With an `amount`, that many stacks.
        cue,       ///< `name` at `to`, with `amount`. If `lasting`, on the actor until the end.
        montage,   ///< `name` from `section`, at the rate `amount`. A `length` declares it.
        activate,  ///< The ability `name`, with this one's target.
        event,     ///< The tag `name`, `to` somebody, with `amount`.
        spawn,     ///< An actor of the class `name`.
        dash,      ///< Forward at `amount` metres a second, for `length`. At 0 it is a root.
        repeat,    ///< The steps since the last `repeat` run `amount` times in all, or `forever`.
        wait,      ///< For `amount` seconds. Each wait below goes on after `length`, if given.
        wait_press,
        wait_release,
        wait_confirm,
        wait_target,
        wait_montage,
        wait_marker,  ///< `name`.
        wait_event,   ///< `name`.
        wait_tag,     ///< Until the actor holds `name`.
        wait_no_tag,
        wait_above,   ///< Until the attribute `name` is at least `amount`.
        wait_below,   ///< Or at most.
        wait_effect,  ///< Until the effect `name` is applied.
        wait_server,
        wait_client,
    };

    Kind kind = Kind::wait;
    Name name{};  ///< Its `where` is the step's, also if it has no text.
    std::optional<Magnitude> amount{};
    std::optional<Magnitude> length{};
    bool to_target = false;
    bool lasting = false;
    Name section{};
};

/// Something that an actor can do, with what it costs and what stops it.
struct AbilityRule {
    Name name{};
    AbilityPolicy policy = AbilityPolicy::local_predicted;
    /// For a passive or one with triggers, the default means `server_only` unless it has an
    /// `input`.
    AbilitySecurity security = AbilitySecurity::client_or_server;
    bool predicted = true;  ///< If not, the owner sees it run but never runs a step.
    Instancing instancing = Instancing::one;

    std::vector<Amount> cost{};  ///< Attributes.
    std::optional<Magnitude> cooldown{};
    std::int32_t charges = 1;                ///< Each comes back after one cooldown.
    std::vector<Amount> shared_cooldowns{};  ///< Abilities that name the same one wait for it.

    Names tags{};  ///< What it is, for `cancels`, `blocks` and activation by tag.
    TagQuery needs{};
    Names blocked_by{};    ///< It cannot start while the actor holds one of these.
    Names cancelled_by{};  ///< Nor go on.
    Names cancels{};       ///< Abilities with one of these tags, when it starts.
    Names blocks{};        ///< Likewise, while it runs.
    Names owns{};          ///< Tags that the actor holds while it runs.

    Name input{};  ///< A name for `press` and `release`, beside the ability's own.
    std::vector<Trigger> triggers{};
    bool passive = false;  ///< Starts when granted, or as soon after as its tags allow.

    Targeting targeting{};
    double patience = 10;  ///< The seconds that it waits for a client's target or step, up to 600.

    Name code{};  ///< An ability in C++, in place of steps. By default, one of the same name.
    std::vector<StepRule> steps{};
};

/// An animation, as far as the game's rules need to know it. Times are in seconds.
struct MontageRule {
    struct Section {
        Name name{};
        double start = 0;   ///< It lasts until the next one's start.
        Name next{};        ///< Where to go on, if not with the following section.
        bool last = false;  ///< The montage ends with it.
    };
    struct Marker {
        Name name{};
        double at = 0;
    };

    Name name{};
    double length = 0;
    std::vector<Section> sections{};
    std::vector<Marker> markers{};
};

/// A set of rules. `add` joins another to it.
struct Rules {
    std::vector<TagRule> tags{};
    std::vector<Redirect> redirects{};
    std::vector<CurveRule> curves{};
    std::vector<AttributeRule> attributes{};
    std::vector<EffectRule> effects{};
    std::vector<AbilityRule> abilities{};
    std::vector<MontageRule> montages{};

    void add(Rules more);
};

/// Every mistake, in the order of files and lines: unknown names with the nearest known one,
/// names used twice, numbers out of range and cycles. Names of code are checked when a game starts.
[[nodiscard]] std::vector<Diagnostic> check(const Rules& rules);

/// Sorted, with implied parents, each spelt as it was first.
[[nodiscard]] std::vector<std::string> all_tags(const Rules& rules);

}  // namespace ft
