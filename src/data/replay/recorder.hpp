#pragma once

#include <optional>
#include <vector>

#include "data/replay/audit.hpp"
#include "data/replay/tape.hpp"
#include "data/replay/values.hpp"
#include "world/witness.hpp"

namespace ft::detail::replay {

/// Follows a world, and puts on a tape what has changed for its sight. It looks only at actors that
/// were edited, or that it must watch.
class Recorder final : public Witness {
public:
    /// Takes the stand, which must be open and vacant.
    Recorder(WorldState& world, WitnessStand& stand, std::unique_ptr<Tape> tape, bool audited);
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    ~Recorder() override { dismiss(); }

    void note_sent(const OutgoingCall& call) override;
    void note_run(ActorRecord& actor, const MessageLayout& message, const void* value) override;
    void note_correction(const Correction& correction) override;
    void note_edits() override;
    void end_tick(Tick tick) override;
    void dismiss() override;

    /// Leaves the stand and tells the world why, if the tape has failed.
    void report_failure();

    [[nodiscard]] bool running() const { return stand_ != nullptr; }
    [[nodiscard]] Player viewer() const { return handle(sight_.viewer()); }
    [[nodiscard]] const Tape& tape() const { return *tape_; }
    [[nodiscard]] const std::optional<Audit>& audit() const { return audit_; }

private:
    /// What the tape has of the actor in one of the world's records.
    struct Track {
        std::uint32_t life = 0;
        std::optional<Slot> slot;
        FieldMask shown = 0;
        FieldMask restricted = 0;  ///< Lists whose items must be asked about on every tick.
        bool let_go = false;
    };

    Track& track_of(const ActorRecord& actor);
    void review(ActorRecord& actor, bool drawn = false);
    void capture(ActorRecord& actor, FieldMask fields, bool drawn);
    void review_due();
    void leave(Track& track, EndReason reason);
    void add_call(const Track& track, const MessageLayout& message, const void* value);
    [[nodiscard]] Opening opening(Tick tick) const;

    WorldState& world_;  // Only while it has the stand.
    WitnessStand* stand_;
    std::unique_ptr<Tape> tape_;
    RecorderSight sight_;
    std::optional<Audit> audit_;
    Encoder encoder_;
    std::vector<Track> tracks_;
    BitSet due_;
    std::vector<Actor> let_go_;  // In this frame, so that their calls can still be added.
};

}  // namespace ft::detail::replay
