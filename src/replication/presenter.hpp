#pragma once

#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "replication/messages.hpp"
#include "replication/receiver.hpp"
#include "world/poses.hpp"

namespace ft::detail {

/// How a proxy's location was changing on a tick.
struct Motion {
    Actor actor;
    Tick tick;
    glm::dvec3 per_tick;
};

/// The parts that the layer above plays.
struct PresenterHooks {
    /// Hears of each event that arrives with a key. Returns whether it has been played already.
    std::function<bool(const Subject&, PredictionKey)> played;
    std::function<void(ActorRecord&, const MessageLayout&, const void* event, PredictionKey)> play;
    /// Hears of each state that is shown.
    std::function<void(ActorRecord&, Tick, std::span<const Receipt>)> shown;
};

/// Brings a client's proxies to the tick that is being drawn: their spawns, fields, calls and
/// endings, in that order within each tick.
class Presenter {
public:
    Presenter(WorldState& world, Receiver& receiver) : world_(world), receiver_(receiver) {}

    /// Takes a call, an event or a large field. False if it is malformed, or too many are waiting.
    bool add_message(MessageKind kind, Channel channel, BitReader& in);

    /// False if the server sent something impossible. What would take too long is left for the next
    /// call, as if it had arrived later.
    bool show(Tick drawn);

    /// Blends each interpolated actor's drawn copy towards its next sample.
    void blend(double drawn);

    /// Whether the server is sending this actor, or has not yet been shown to have stopped.
    [[nodiscard]] bool has_replica(ActorId id) const;
    /// Whether it has shown this actor's predicted fields from after that tick.
    [[nodiscard]] bool has_shown_past(const ActorRecord& actor, Tick tick) const;

    /// Of the proxies that the last tick shown moved, and of those that carry on by themselves.
    [[nodiscard]] const std::vector<Motion>& last_motions() const { return last_motions_; }
    [[nodiscard]] const std::vector<Motion>& simulated_motions() const {
        return simulated_motions_;
    }

    /// Hears of a sample that has moved an actor which was not following the samples before it.
    std::function<void(ActorRecord&, const Spot& before)> on_jump;
    PresenterHooks hooks;

private:
    struct Call {
        MessageKind kind = MessageKind::call;
        Subject subject;
        std::uint64_t follows = 0;  // How many reliable ones must run before an unreliable call.
        bool reset = false;
        bool played = false;  // An event that only keeps its place in the count.
        PredictionKey key;
        PackedUpdate update;  // A call's arguments are its bytes.

        [[nodiscard]] std::size_t memory() const { return sizeof *this + update.bytes.size(); }
    };

    /// A proxy that carries on by itself, and has been given the state of a tick that it had
    /// passed.
    struct Late {
        Actor actor;
        Tick tick;
        std::optional<Spot> before;
    };

    /// Work is counted in samples, or in what takes about as long.
    static constexpr std::size_t max_work = std::size_t{1} << 20;

    [[nodiscard]] bool has_time() const { return work_ < max_work; }
    void run_simulated_ticks(Tick until);
    void show_concealments();
    void show_tick(Tick tick);
    void apply(Sample& sample);
    ActorRecord* attach(Replica& replica, const Sample& sample);
    void keep_unseen(Replica& replica, const Sample& sample);
    void take_in(const Sample& sample);
    void take_in(const PackedUpdate& update, const FieldLayout& field, Replica& replica);
    void write_fields(Replica& replica, ActorRecord& actor, FieldMask fields, FieldMask reset,
                      const Lane* lanes);
    void note_motion(ActorRecord& actor, const Sample& sample, const Spot& before, Tick since);
    void add_late(const Late& late);
    void catch_up();
    void settle();
    void finish(Replica& replica);
    [[nodiscard]] bool has_later_stay(const Replica& replica) const;
    [[nodiscard]] bool is_possible(const Call& call, Channel channel) const;
    void run_calls();
    void play_own_events();
    void play(const Call& event, ActorRecord& actor);
    /// The replica is null if its stay is over.
    bool is_ready(const Subject& subject, Replica*& replica);
    void run(const Call& call, Replica* replica);
    void apply_field(const Call& call, Replica& replica);

    WorldState& world_;
    Receiver& receiver_;
    Tick drawn_ = never;
    Tick simulated_until_ = never;
    std::vector<Actor> arrivals_;
    std::vector<Motion> last_motions_;
    std::vector<Motion> simulated_motions_;
    std::vector<Late> late_;
    std::deque<Call> reliable_;
    std::deque<Call> unreliable_;
    std::vector<std::shared_ptr<Replica>> torn_off_;  // They count while their actors live.
    std::size_t work_ = 0;
    std::size_t waiting_bytes_ = 0;
    std::uint64_t reliable_calls_run_ = 0;
    bool malformed_ = false;
};

}  // namespace ft::detail
