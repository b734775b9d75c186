#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "foretick/abilities/detail/state.hpp"
#include "foretick/abilities/rules.hpp"
#include "foretick/prediction/prediction.hpp"

namespace ft {

/// Who is sent an actor's active effects. Attributes, tags, cues and montages go to all, and the
/// client that predicts the actor always gets all that it needs.
enum class ReplicationMode : std::uint8_t { full, mixed, minimal };

/// The component that gives an actor an ability system. Use it through `ft::abilities`.
struct Abilities : detail::abilities::State {
    ReplicationMode mode = ReplicationMode::mixed;  ///< Everybody, the owner, or nobody.
};

/// The component of an actor that is the body for another's `Abilities`: see `set_avatar`.
struct Avatar : detail::abilities::Stage {
    ActorId system{};
};

/// The most that one actor has at once. One more is refused, and reported.
inline constexpr std::size_t max_active_effects = 256;
inline constexpr std::size_t max_granted_abilities = 256;
inline constexpr std::size_t max_running_abilities = 32;
inline constexpr std::size_t max_lasting_cues = 256;
inline constexpr std::size_t max_held_tags = 1024;

/// Why an ability does not start, or a request about one is rejected.
namespace refusal {
inline constexpr Verdict not_granted{220};
inline constexpr Verdict running{221};
inline constexpr Verdict cooldown{222};
inline constexpr Verdict cost{223};
inline constexpr Verdict missing_tags{224};
inline constexpr Verdict blocked{225};  ///< By a tag, or by a running ability.
inline constexpr Verdict security{226};
inline constexpr Verdict bad_target{227};
inline constexpr Verdict not_running{228};
}  // namespace refusal

/// A verdict in a few words, such as "on cooldown".
[[nodiscard]] std::string to_string(Verdict verdict);

/// One application of an effect. `instigator` to `source` become its `EffectContext`.
struct ApplyOptions {
    double level = 1;
    Actor instigator{};
    Actor cause{};
    std::optional<Hit> hit{};
    UserData data{};
    Source source = Source::none;
    std::vector<Amount> values{};       ///< For `from_caller` and for executions.
    std::vector<Modifier> modifiers{};  ///< On top of the rule's: an item's rolled stats.
    std::int32_t stacks = 1;
};

/// Whether an effect was applied, with its handle if it lasts.
struct Applied {
    enum class Outcome : std::uint8_t {
        applied,
        left_to_server,  ///< This client does not predict it.
        unmet,           ///< The tags do not allow it.
        immune,
        unlucky,
        overflowed,
        failed,  ///< A mistake or a limit, which was reported.
    };

    Outcome outcome = Outcome::failed;
    EffectHandle handle = EffectHandle::none;

    explicit operator bool() const { return outcome == Outcome::applied; }
};

/// How an actor is given an ability.
struct GrantOptions {
    double level = 1;
    std::string_view input{};  ///< In place of the rule's. Some rule must name it.
    Source source = Source::none;
    std::vector<Amount> values{};       ///< For its cost, cooldown and waits, and its effects.
    std::vector<Modifier> modifiers{};  ///< They act for as long as it is granted.
};

/// Which active effects are meant. An empty part matches all.
struct EffectQuery {
    std::string_view name{};
    TagQuery tags{};  ///< Over the tags that an effect has or grants.
    Actor instigator{};
    Source source = Source::none;
};

/// A lasting effect as it is now. It is a copy.
struct ActiveEffect {
    EffectHandle handle = EffectHandle::none;
    std::string_view name{};
    double level = 1;
    std::int32_t stacks = 1;
    bool on = true;
    std::optional<Duration> time_left{};  ///< Nothing if it is infinite.
    std::optional<Duration> duration{};
    EffectContext context{};
};

/// One grant as it is now. It is a copy.
struct GrantedAbility {
    GrantHandle handle = GrantHandle::none;
    std::string_view name{};
    double level = 1;
    Source source = Source::none;
};

/// For a cooldown bar. `charges` is how many are ready.
struct Cooldown {
    Duration left{};         ///< Until it can be used.
    Duration next_charge{};  ///< Until one more charge is back, or zero if all are.
    Duration length{};
    std::int32_t charges = 1;
};

/// The montage that is playing, and how far it has come.
struct Montage {
    std::string_view name{};
    std::string_view section{};
    double position = 0;  ///< In seconds.
    double rate = 1;
};

/// An actor's ability system. It is a handle, as cheap as an `Actor`.
///
/// Changes count on the server at any time, and on a client within predicted code: a command,
/// `on_input`, `on_tick` or an ability. Elsewhere they do nothing. A name that no rule has is
/// reported to `World::on_problem`. Names that come back last as long as the world.
class AbilitySystem {
public:
    /// False if the actor has neither `Abilities` nor a system that it is the avatar of. It then
    /// does nothing, and gives empty answers.
    explicit operator bool() const { return static_cast<bool>(actor_); }
    /// The one with the component.
    [[nodiscard]] Actor actor() const { return actor_; }
    /// The one that moves, aims and shows cues: the same, unless `set_avatar` has named another.
    [[nodiscard]] Actor avatar() const;
    /// For the server. `avatar` needs the component `Avatar`. It cancels the running abilities,
    /// but for passives.
    void set_avatar(Actor avatar) const;

    // Tags. Holding `A.B` counts as holding `A`.

    [[nodiscard]] bool has_tag(std::string_view tag) const { return tag_count(tag) > 0; }
    [[nodiscard]] bool has_exact_tag(std::string_view tag) const;
    [[nodiscard]] std::int32_t tag_count(std::string_view tag) const;
    [[nodiscard]] bool matches(const TagQuery& query) const;
    [[nodiscard]] std::vector<std::string_view> tags() const;
    /// Loose tags, which belong to no effect or ability. Only those can be removed.
    void add_tag(std::string_view tag, std::int32_t count = 1) const;
    void remove_tag(std::string_view tag, std::int32_t count = 1) const;

    // Attributes.

    [[nodiscard]] double attribute(std::string_view name) const;
    [[nodiscard]] double base(std::string_view name) const;
    /// The names in a set, or all.
    [[nodiscard]] std::vector<std::string_view> attributes(std::string_view set = {}) const;
    void set_base(std::string_view name, double value) const;
    /// Sets the base of each attribute that has a curve named `group.attribute`, read at `level`.
    void set_defaults(std::string_view group, double level) const;
    [[nodiscard]] double curve(std::string_view name, double key) const;

    // Effects.

    /// On an actor that this client does not predict, it changes only what views show.
    Applied apply(std::string_view effect, const ApplyOptions& options = {}) const;
    /// The whole effect, or some of its stacks. False if it is not active.
    bool remove(EffectHandle effect, std::int32_t stacks = max_stacks) const;
    /// Returns how many matched.
    std::size_t remove(const EffectQuery& query, std::int32_t stacks = max_stacks) const;
    /// Oldest first.
    [[nodiscard]] std::vector<ActiveEffect> effects(const EffectQuery& query = {}) const;
    [[nodiscard]] std::optional<ActiveEffect> effect(EffectHandle handle) const;
    /// Over all its instances.
    [[nodiscard]] std::int32_t stacks(std::string_view effect) const;
    /// At zero it expires at once.
    void set_time_left(EffectHandle effect, Duration left) const;

    // Granted abilities. One that is granted twice runs at the higher level.

    GrantHandle grant(std::string_view ability, const GrantOptions& options = {}) const;
    /// Cancels it, if it is running.
    void revoke(GrantHandle grant) const;
    void set_level(GrantHandle grant, double level) const;
    [[nodiscard]] std::vector<GrantedAbility> granted() const;
    /// Ends the effects and the grants that came from it.
    void remove_source(Source source) const;

    /// Of an ability, with the shared cooldowns that it waits for, or of one shared cooldown.
    [[nodiscard]] Cooldown cooldown(std::string_view name) const;
    /// The time until its next charge, or zero to bring them all back.
    void set_cooldown(std::string_view name, Duration left) const;

    // Requests. Between ticks, the owning client sends each as a command and predicts it on the
    // next tick. On the server and in predicted code they run at once.

    /// `Verdict::accepted`, or why not. It changes nothing.
    [[nodiscard]] Verdict can_activate(std::string_view ability) const;
    Prediction activate(std::string_view ability, const TargetData& target = {}) const;
    /// Every granted ability that has the tag. It is accepted if one starts.
    Prediction activate_by_tag(std::string_view tag, const TargetData& target = {}) const;
    /// `input` is an ability's name or its input. A press that no running ability waits for
    /// activates.
    Prediction press(std::string_view input, const TargetData& target = {}) const;
    Prediction release(std::string_view input) const;
    /// For the abilities that wait for the player to confirm, or to back out.
    Prediction confirm() const;
    Prediction decline() const;
    /// For an ability that is waiting for target data or, if the client may start it, will be.
    Prediction send_target(std::string_view ability, const TargetData& target) const;
    Prediction end(std::string_view ability) const;
    Prediction cancel(std::string_view ability) const;
    [[nodiscard]] bool active(std::string_view ability) const;

    /// Resumes the abilities that wait for it, and starts those that it triggers. It is a change
    /// and no request: a client cannot send one to the server.
    void send_event(std::string_view tag, const Payload& payload = {}) const;

    // Cues and montages.

    void cue(std::string_view tag, const CueData& data = {}) const;
    /// One that lasts until it is removed.
    void add_cue(std::string_view tag, const CueData& data = {}) const;
    void remove_cue(std::string_view tag) const;
    [[nodiscard]] bool has_cue(std::string_view tag) const;
    [[nodiscard]] std::optional<Montage> montage() const;

private:
    friend AbilitySystem abilities(Actor actor);

    Actor actor_;
};

/// The system of an actor, or of the one whose avatar it is. For an actor with `Abilities` from a
/// `View`, it answers with what that view shows.
[[nodiscard]] AbilitySystem abilities(Actor actor);

}  // namespace ft
