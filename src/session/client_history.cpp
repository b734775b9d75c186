#include "session/client_history.hpp"

#include <algorithm>

namespace ft::detail {

ClientHistory::ClientHistory(const WorldState& world, const Receiver& receiver,
                             Predictor& predictor, const Connection* connection,
                             const ClientStats& stats)
    : HistoryKeeper(world, Downlink::of(receiver)), predictor_(predictor), last_(stats) {
    if (connection != nullptr) skip(*connection);
    predictor.commands().key_log = &keys();
    predictor.on_rollback = [this, &world](Tick from, const std::optional<Correction>& why) {
        rollbacks_.add({from, std::max(from, world.tick), why,
                        why ? why->message() : "the predicted actors or their fields changed"});
    };
}

ClientHistory::~ClientHistory() {
    predictor_.commands().key_log = nullptr;
    predictor_.on_rollback = nullptr;
}

void ClientHistory::update(const Connection* connection, const ClientStats& stats, Time now) {
    if (connection != nullptr) catch_up(*connection);
    const std::optional<Duration> time = clock_.advance(now);
    if (!time) return;
    const ClientStats before = std::exchange(last_, stats);
    Reading reading = reading_between(before.connection, stats.connection, *time);
    reading.lead = stats.lead;
    reading.corrections = rate_between(before.corrections, stats.corrections, *time);
    add(reading, now, *time);
}

History ClientHistory::copy_with_rollbacks() {
    History history = copy();
    history.rollbacks = rollbacks_.list();
    return history;
}

}  // namespace ft::detail
