#pragma once

#include <optional>
#include <vector>

#include "foretick/prediction/correction.hpp"
#include "prediction/inputs.hpp"
#include "replication/group.hpp"

namespace ft::detail {

/// A member of a client's prediction group, with what was predicted for it on each recent tick.
class PredictedActor {
public:
    explicit PredictedActor(ActorRecord& actor);

    /// Null once the actor has ended for good. It may be suspended.
    [[nodiscard]] ActorRecord* record() const;

    /// Around each tick that runs.
    void before_tick(Tick tick);
    void after_tick(Tick tick);

    /// How the prediction for `tick` differs from the server's `news`, which is null if the server
    /// does not have the actor. Restricted items that only the client has set `surplus` instead:
    /// they must go, but the server may well have them too. Values are put in words only to
    /// `explain`.
    [[nodiscard]] std::optional<Correction> check(const GroupMember* news, Tick tick, bool explain,
                                                  bool& surplus) const;

    /// Whether the group now carries other fields, or control has changed.
    [[nodiscard]] bool is_reshaped(const GroupMember& news) const;

    /// Puts the actor back to `tick`, as the server had it. Presses after `last_press` are owed.
    void restore(const GroupMember& news, Tick tick, Tick last_press);

    /// Takes a spawn back that the server has not made by `tick`. A resimulation may make it again.
    void unspawn(Tick tick);

    /// Starts a predicted spawn's life, or starts it again.
    void spawn(const Value& state);

    /// Replaces one reference with another, in the state and its history.
    void rename(ActorId from, ActorId to);

    /// Runs `on_begin` or `on_end` if the game last heard otherwise.
    void announce();

    /// Null if it was not there, or that tick is no longer kept.
    [[nodiscard]] const Value* state_at(Tick tick) const;

    [[nodiscard]] bool controlled_now() const {
        const ActorRecord* actor = record();
        return controlled_ && actor != nullptr && actor->alive() &&
               actor->role == Role::autonomous_proxy;
    }
    [[nodiscard]] FieldMask fields() const { return fields_; }
    [[nodiscard]] Tick alive_until() const { return alive_until_; }
    [[nodiscard]] InputTrack* inputs() { return inputs_ ? &*inputs_ : nullptr; }

private:
    struct Frame {
        Tick tick = never;
        bool alive = false;
        Value state;
    };

    [[nodiscard]] std::size_t place_of(Tick tick) const {
        return static_cast<std::size_t>(tick.number) % history_.size();
    }
    [[nodiscard]] FieldMask unpredicted() const;
    void set_controlled(bool controlled);

    Actor actor_;
    bool controlled_ = false;
    bool announced_ = true;  // Whether the game takes it to be there.
    FieldMask fields_;       // Those that the group carries.
    FieldMask reset_ = 0;

    Tick alive_until_ = never;
    std::optional<InputTrack> inputs_;
    std::vector<Frame> history_;
    Value kept_;   // The fields that arrive by other ways, while a tick runs.
    Value begun_;  // A predicted spawn as `on_begin` left it.
};

}  // namespace ft::detail
