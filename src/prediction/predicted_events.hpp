#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "prediction/predicted_commands.hpp"
#include "replication/presenter.hpp"

namespace ft::detail {

/// The most events that a client may have played ahead of the server's word on them.
inline constexpr std::size_t max_predicted_events = 1024;

/// A client's events: plays each once, and matches those that it predicted with the server's.
///
/// The server's copy of such an event comes reliably, with its key, and each prediction group says
/// how many of those there have been. So once a group has passed an event's tick and that many have
/// arrived, the server is known not to have emitted it.
class PredictedEvents {
public:
    PredictedEvents(WorldState& world, Presenter& presenter, PredictedCommands& commands);
    PredictedEvents(const PredictedEvents&) = delete;
    PredictedEvents& operator=(const PredictedEvents&) = delete;

    /// Empties the world's outbox, and plays what has not been played before.
    void play();

    /// Cancels what the server has decided against. The prediction must rest on this group.
    void judge(const GroupReceiver& group, Tick decided);

    /// Cancels whatever is undecided.
    void abandon();

private:
    /// An event that a simulation may emit again, or that the server has yet to decide.
    struct Known {
        PredictionKey key;
        const MessageLayout* layout = nullptr;
        ActorId actor;
        Tick tick;                                 // Of its latest emission.
        std::shared_ptr<PredictionState> outcome;  // Null once the server's has arrived.
        std::shared_ptr<PredictionState> command;  // That it follows from, if that was undecided.
        std::optional<Word> due;  // How many of the server's it must be among, if it is real.

        [[nodiscard]] bool is(PredictionKey other, const MessageLayout& type, ActorId id) const;
    };

    void predict(const OutgoingCall& event);
    /// Returns whether the server's event has been played here already.
    bool confirm(const Subject& subject, PredictionKey key);
    [[nodiscard]] std::optional<Verdict> objection(Known& event, Tick passed, Word sent) const;

    WorldState& world_;
    PredictedCommands& commands_;
    std::vector<Known> known_;
    Word arrived_ = 0;
};

}  // namespace ft::detail
