#pragma once

#include <vector>

#include "prediction/predictor.hpp"

namespace ft::detail {

/// Fills in where a client draws its actors for one frame: its own between their last two ticks,
/// others between two samples or, when packets stop, carried on for a while; and all with their
/// jumps faded out.
class Drawing {
public:
    Drawing(Presenter& presenter, const Predictor& predictor, const Timeline& timeline,
            Fades& fades, Duration most_extrapolation);

    /// Around showing new samples, so that what was extrapolated slides to where it really is.
    void before_showing(Tick newest);
    void after_showing();

    /// For a frame this long after the last update. Returns the tick at which others are drawn.
    double draw(Duration ahead = {});

private:
    void draw_others(double tick);

    Presenter& presenter_;
    const Predictor& predictor_;
    const Timeline& timeline_;
    Fades& fades_;
    double most_extrapolation_;
    Tick newest_ = never;
    double last_drawn_ = 0;
    std::vector<std::pair<Actor, Spot>> extrapolated_;
};

}  // namespace ft::detail
