#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "prediction/completeness.hpp"
#include "prediction/fades.hpp"
#include "prediction/outside_history.hpp"
#include "prediction/predicted_actor.hpp"
#include "prediction/predicted_commands.hpp"
#include "prediction/timeline.hpp"
#include "replication/presenter.hpp"
#include "world/tick.hpp"

namespace ft::detail {

struct PredictionCounts {
    std::uint64_t corrections = 0;
    std::uint64_t ticks_resimulated = 0;
};

/// Runs a client's prediction group ahead of the server, and when the server's state of a tick is
/// not what was predicted for it, restores that tick and runs the later ones again.
class Predictor {
public:
    Predictor(WorldState& world, const Presenter& presenter, Fades& fades);

    /// Checks the prediction against a new group, and follows a timeline that has gone back, with
    /// one rollback at most. False if the group is malformed.
    bool catch_up(const Timeline& timeline, GroupReceiver& group);

    /// Samples inputs and runs ticks up to the timeline's.
    void advance(const Timeline& timeline);

    /// From now on, rolls back on every group and reports what then comes out differently, and
    /// likewise the side effects that only one side had. The local player must be known.
    void start_checking();
    [[nodiscard]] std::optional<CompletenessCheck>& completeness() { return completeness_; }

    /// Draws each member this share of the way through its last tick.
    void draw(double share) const;

    /// The newest group's tick, or the one before a press that the server may yet run late.
    [[nodiscard]] Tick decided_until();

    /// The newest tick that inputs were made for.
    [[nodiscard]] Tick input_tick() const { return input_tick_; }
    [[nodiscard]] std::vector<Actor> controlled() const;
    [[nodiscard]] Actor first_controlled() const;
    [[nodiscard]] std::deque<PredictedActor>& members() { return members_; }
    [[nodiscard]] Samplers& samplers() { return samplers_; }
    [[nodiscard]] PredictedCommands& commands() { return commands_; }
    [[nodiscard]] const PredictionCounts& counts() const { return counts_; }

    /// How late the server still runs a press, in ticks.
    std::int64_t lateness_limit = 0;
    std::function<void(const Correction&)> on_correction;
    /// Hears of each rollback but those that only check, with the tick that will be restored.
    std::function<void(Tick, const std::optional<Correction>&)> on_rollback;

private:
    /// What comparing a group with the prediction found.
    struct Findings {
        std::optional<Correction> correction;
        bool reshaped = false;
    };

    // In predictor_group.cpp: who is in the group.
    void drop_departed();
    bool release_absent();
    bool compare(Tick tick, Findings& findings);
    void match_spawn(const GroupMember& news);
    PredictedActor* admit(const GroupMember& news);
    Actor spawn(const ClassLayout& layout, PredictionKey key, std::span<const Initial> initial);
    void retire_suspended(Tick tick);
    PredictedActor* find(ActorId id);
    [[nodiscard]] const GroupMember* news_of(const PredictedActor& member) const;

    // In predictor.cpp: running and rerunning ticks.
    bool reconcile(GroupReceiver& group, bool went_back);
    void roll_back(Tick tick, bool expect_no_change);
    void resimulate(Tick from);
    void report_differences(const std::vector<Value>& before);
    void sample_inputs(Tick tick);
    void run(Tick tick, Mode mode);
    void announce();
    void list_controlled(std::vector<Actor>& actors) const;
    std::optional<TickInput> input_of(ActorId actor, Tick tick);

    WorldState& world_;
    const Presenter& presenter_;
    Fades& fades_;
    std::int64_t history_ticks_;
    Samplers samplers_;
    PredictedCommands commands_;
    OutsideHistory outside_;
    TickHooks hooks_;
    PredictedCommands::InputOf input_of_ = std::bind_front(&Predictor::input_of, this);
    Tick resimulating_from_;
    Tick input_tick_ = never;
    Tick timeline_tick_ = never;
    bool sends_on_this_tick_ = false;
    std::deque<PredictedActor> members_;  // A tick may add one while another is in use.
    std::vector<Actor> arrivals_;
    std::vector<Actor> polled_;  // These two are scratch space.
    std::vector<std::optional<Spot>> spots_;
    KeyMap keys_;
    std::vector<GroupMember> news_;
    PredictionCounts counts_;
    std::optional<CompletenessCheck> completeness_;  // While checking.
};

}  // namespace ft::detail
