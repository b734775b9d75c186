#include "prediction/drawing.hpp"

#include <algorithm>

namespace ft::detail {
namespace {

/// A frame may be drawn this many ticks past the last update, or as many before it.
constexpr double most_ticks_ahead = 1;

Spot drawn_spot(const ActorRecord& actor) {
    return spot_of(*actor.layout, shown_block(actor, true));
}

}  // namespace

Drawing::Drawing(Presenter& presenter, const Predictor& predictor, const Timeline& timeline,
                 Fades& fades, Duration most_extrapolation)
    : presenter_(presenter),
      predictor_(predictor),
      timeline_(timeline),
      fades_(fades),
      most_extrapolation_(timeline.ticks(most_extrapolation)) {
    presenter.on_jump = [this](ActorRecord& actor, const Spot& before) {
        fades_.add(handle(actor), before, spot_of(*actor.layout, actor.block));
    };
}

void Drawing::before_showing(Tick newest) {
    const bool was_starved =
        std::exchange(last_drawn_, timeline_.drawn()) > static_cast<double>(newest_.number);
    if (was_starved && newest > newest_) {
        for (const Motion& motion : presenter_.last_motions()) {
            const ActorRecord* actor = living(motion.actor);
            if (actor == nullptr || motion.tick != newest_) continue;
            Spot spot = spot_of(*actor->layout, actor->block);
            spot.position +=
                motion.per_tick * std::min(timeline_.drawn() - static_cast<double>(newest_.number),
                                           most_extrapolation_);
            extrapolated_.emplace_back(motion.actor, spot);
        }
    }
    newest_ = newest;
}

void Drawing::after_showing() {
    if (extrapolated_.empty()) return;
    draw_others(timeline_.drawn());
    for (const auto& [actor, spot] : extrapolated_) {
        if (actor) fades_.add(actor, spot, drawn_spot(*living(actor)));
    }
    extrapolated_.clear();
}

double Drawing::draw(Duration ahead) {
    const double ticks = std::clamp(timeline_.ticks(ahead), -most_ticks_ahead, most_ticks_ahead);
    draw_others(timeline_.drawn() + ticks);
    predictor_.draw(timeline_.predicted_fraction() + ticks);
    fades_.draw(timeline_.duration(ticks));
    return timeline_.drawn() + ticks;
}

void Drawing::draw_others(double tick) {
    presenter_.blend(tick);
    const auto carry_on = [&](const Motion& motion, double most) {
        ActorRecord* actor = living(motion.actor);
        if (actor == nullptr || actor->role != Role::simulated_proxy) return;
        shift_drawn(*actor, motion.per_tick *
                                std::min(tick - static_cast<double>(motion.tick.number), most));
    };
    for (const Motion& motion : presenter_.simulated_motions())
        carry_on(motion, 1 + most_ticks_ahead);
    if (tick <= static_cast<double>(newest_.number)) return;
    // A newer packet without a sample of the actor would have meant that it has stopped.
    for (const Motion& motion : presenter_.last_motions()) {
        if (motion.tick == newest_) carry_on(motion, most_extrapolation_);
    }
}

}  // namespace ft::detail
