#include "prediction/delegates.hpp"

#include <ranges>
#include <utility>

namespace ft {

using detail::PredictionState;
using Stage = PredictionState::Stage;

namespace {

void subscribe(PredictionState* state, Stage stage, std::function<void(Verdict)> delegate) {
    if (state == nullptr) return;
    if (state->stage >= stage) return delegate(*state->verdict);
    (stage == Stage::judged ? state->on_judged : state->on_caught_up)
        .push_back(std::move(delegate));
}

void reach(PredictionState& state, Stage stage) {
    state.stage = stage;
    for (const auto& delegate :
         std::exchange(stage == Stage::judged ? state.on_judged : state.on_caught_up, {})) {
        delegate(*state.verdict);
    }
}

/// Runs `delegate` only after the one kind of verdict.
std::function<void(Verdict)> only_if(bool accepted, std::function<void()> delegate) {
    return [accepted, delegate = std::move(delegate)](Verdict verdict) {
        if ((verdict == Verdict::accepted) == accepted) delegate();
    };
}

}  // namespace

Prediction Prediction::decided(Verdict verdict, PredictionKey key) {
    return PredictionState::handle(std::make_shared<PredictionState>(
        PredictionState{.key = key, .verdict = verdict, .stage = Stage::caught_up}));
}

PredictionKey Prediction::key() const { return state_ ? state_->key : PredictionKey{}; }

std::optional<Verdict> Prediction::verdict() const {
    return state_ ? state_->verdict : std::nullopt;
}

const Prediction& Prediction::on_accepted(std::function<void()> delegate) const {
    subscribe(state_.get(), Stage::judged, only_if(true, std::move(delegate)));
    return *this;
}

const Prediction& Prediction::on_rejected(std::function<void(Verdict)> delegate) const {
    subscribe(state_.get(), Stage::judged, [delegate = std::move(delegate)](Verdict verdict) {
        if (verdict != Verdict::accepted) delegate(verdict);
    });
    return *this;
}

const Prediction& Prediction::on_caught_up(std::function<void()> delegate) const {
    subscribe(state_.get(), Stage::caught_up,
              [delegate = std::move(delegate)](Verdict /*verdict*/) { delegate(); });
    return *this;
}

const Prediction& Prediction::on_rejected_or_caught_up(std::function<void()> delegate) const {
    subscribe(state_.get(), Stage::judged, only_if(false, delegate));
    subscribe(state_.get(), Stage::caught_up, only_if(true, std::move(delegate)));
    return *this;
}

namespace detail {

Prediction PredictionState::handle(std::shared_ptr<PredictionState> state) {
    Prediction prediction;
    prediction.state_ = std::move(state);
    return prediction;
}

void Outcomes::add(std::shared_ptr<PredictionState> state, Verdict verdict) {
    state->verdict = verdict;
    decided_.push_back(std::move(state));
}

void Outcomes::fire() {
    if (decided_.empty()) return;
    const auto decided = std::exchange(decided_, {});
    for (const auto& state : std::views::reverse(decided)) {
        if (state->rejected()) reach(*state, Stage::judged);
    }
    for (const auto& state : decided) {
        if (!state->rejected()) reach(*state, Stage::judged);
    }
    for (const auto& state : decided) reach(*state, Stage::caught_up);
}

Prediction refused(Verdict verdict) { return Prediction::decided(verdict); }

}  // namespace detail
}  // namespace ft
