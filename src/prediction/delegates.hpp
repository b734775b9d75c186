#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "foretick/prediction/prediction.hpp"

namespace ft::detail {

/// What stands behind a `Prediction`.
struct PredictionState {
    /// The two moments at which delegates fire.
    enum class Stage : std::uint8_t { pending, judged, caught_up };

    PredictionKey key;
    std::optional<Verdict> verdict;
    Stage stage = Stage::pending;
    bool base_fell = false;  ///< So its rejection is certain, though it has not arrived.
    std::vector<std::function<void(Verdict)>> on_judged;
    std::vector<std::function<void(Verdict)>> on_caught_up;

    [[nodiscard]] bool rejected() const { return verdict && *verdict != Verdict::accepted; }
    [[nodiscard]] bool falls() const { return rejected() || base_fell; }

    static Prediction handle(std::shared_ptr<PredictionState> state);
    static const std::shared_ptr<PredictionState>& of(const Prediction& prediction) {
        return prediction.state_;
    }
};

/// Verdicts whose delegates are yet to fire.
class Outcomes {
public:
    void add(std::shared_ptr<PredictionState> state, Verdict verdict);

    /// Rejections from the newest, then acceptances from the oldest, then catching up.
    void fire();

private:
    std::vector<std::shared_ptr<PredictionState>> decided_;
};

/// A command that never got as far as having a key.
Prediction refused(Verdict verdict);

}  // namespace ft::detail
