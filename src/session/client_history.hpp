#pragma once

#include "foretick/session/client.hpp"
#include "prediction/predictor.hpp"
#include "session/history_keeper.hpp"

namespace ft::detail {

/// A client's history. The predictor tells it of keys and rollbacks for as long as it exists.
class ClientHistory : public HistoryKeeper {
public:
    /// `connection` is null until there is one.
    ClientHistory(const WorldState& world, const Receiver& receiver, Predictor& predictor,
                  const Connection* connection, const ClientStats& stats);
    ~ClientHistory();

    /// At the end of each update.
    void update(const Connection* connection, const ClientStats& stats, Time now);
    [[nodiscard]] History copy_with_rollbacks();

private:
    Predictor& predictor_;
    ReadingClock clock_;
    ClientStats last_;
    Newest<Rollback> rollbacks_{max_history_entries};
};

}  // namespace ft::detail
