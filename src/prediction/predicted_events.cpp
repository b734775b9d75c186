#include "prediction/predicted_events.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "prediction/events.hpp"

namespace ft::detail {
namespace {

/// With those that arrived before they were predicted.
constexpr std::size_t max_known_events = 2 * max_predicted_events;

}  // namespace

PredictedEvents::PredictedEvents(WorldState& world, Presenter& presenter,
                                 PredictedCommands& commands)
    : world_(world), commands_(commands) {
    presenter.hooks.played = [this](const Subject& subject, PredictionKey key) {
        return confirm(subject, key);
    };
    presenter.hooks.play = [](ActorRecord& actor, const MessageLayout& layout, const void* event,
                              PredictionKey key) {
        play_event(actor, layout, event, confirmed(key));
    };
}

bool PredictedEvents::Known::is(PredictionKey other, const MessageLayout& type, ActorId id) const {
    // A predicted spawn has an id of its own until it is matched with the server's.
    const bool stands_in =
        source_of(actor) == IdSource::client || source_of(id) == IdSource::client;
    return key == other && layout == &type && (actor == id || stands_in);
}

void PredictedEvents::play() {
    // NOLINTNEXTLINE(modernize-loop-convert): a handler may add to the outbox.
    for (std::size_t i = 0; i < world_.outbox.size(); ++i) {
        const OutgoingCall event = std::move(world_.outbox[i]);
        event.predictor == PlayerId::none ? play_event(event, confirmed(event.key))
                                          : predict(event);
    }
    world_.outbox.clear();
}

void PredictedEvents::predict(const OutgoingCall& event) {
    const auto earlier = std::ranges::find_if(known_, [&](const Known& known) {
        return known.is(event.key, *event.rpc, event.actor.id());
    });
    if (earlier != known_.end()) {
        earlier->tick = earlier->outcome ? event.tick : std::max(earlier->tick, event.tick);
        earlier->due.reset();
        return;
    }
    if (known_.size() >= max_predicted_events) {
        return world_.report(ErrorCode::over_limit,
                             fmt::format("{} waits for the server: at most {} events are predicted",
                                         event.rpc->name(), max_predicted_events));
    }
    auto outcome = std::make_shared<PredictionState>(PredictionState{event.key});
    known_.push_back({event.key, event.rpc, event.actor.id(), event.tick, outcome,
                      commands_.undecided_root(event.key)});
    play_event(event, PredictionState::handle(std::move(outcome)));
}

bool PredictedEvents::confirm(const Subject& subject, PredictionKey key) {
    ++arrived_;
    const MessageLayout& layout = world_.catalog->events[subject.index];
    const auto predicted = std::ranges::find_if(known_, [&](const Known& known) {
        return known.outcome && known.is(key, layout, subject.id);
    });
    if (predicted == known_.end()) {
        if (known_.size() < max_known_events)
            known_.push_back({key, &layout, subject.id, subject.tick});
        return false;
    }
    predicted->tick = std::max(predicted->tick, subject.tick);
    commands_.outcomes().add(std::exchange(predicted->outcome, nullptr), Verdict::accepted);
    return true;
}

void PredictedEvents::judge(const GroupReceiver& group, Tick decided) {
    // Groups stop when they have no members, and so does all that could be emitted.
    const Tick passed = group.has_members() ? decided : max_tick;
    for (Known& event : known_) {
        if (!event.outcome) continue;
        if (const std::optional<Verdict> verdict = objection(event, passed, group.events_sent())) {
            commands_.outcomes().add(std::exchange(event.outcome, nullptr), *verdict);
            event.tick = never;
        }
    }
    std::erase_if(known_,
                  [&](const Known& event) { return !event.outcome && event.tick <= passed; });
}

std::optional<Verdict> PredictedEvents::objection(Known& event, Tick passed, Word sent) const {
    if (event.command && event.command->verdict != Verdict::accepted) return event.command->verdict;
    if (event.tick > passed) return std::nullopt;
    if (!event.due) event.due = sent;
    const bool all_arrived = static_cast<std::int32_t>(arrived_ - *event.due) >= 0;
    return all_arrived ? std::optional(Verdict::mispredicted) : std::nullopt;
}

void PredictedEvents::abandon() {
    for (Known& event : std::exchange(known_, {})) {
        if (event.outcome)
            commands_.outcomes().add(std::move(event.outcome), Verdict::disconnected);
    }
}

}  // namespace ft::detail
