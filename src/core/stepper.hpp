#pragma once

#include <cmath>
#include <cstdint>

#include "core/lanes.hpp"

namespace ft::detail {

/// Rounds a fixed-point number, a part of a rotation or an angle to its lane, in few instructions.
class Stepper {
public:
    static bool handles(const Quantiser& number) {
        return number.kind == Quantiser::Kind::fixed || number.kind == Quantiser::Kind::angle;
    }

    explicit Stepper(const Quantiser& number) : per_step_(number.per_step) {
        if (number.kind == Quantiser::Kind::angle) {
            mask_ = static_cast<Lane>(number.top);
        } else {
            low_ = static_cast<double>(number.low);
            below_ = -1;
            above_ = static_cast<double>(number.top) + 1;
        }
    }

    /// False, and `lane` left alone, if the value is out of range.
    bool operator()(double value, Lane& lane) const {
        const double steps = value * per_step_ - low_;
        const double code = steps + std::copysign(0.5, steps);
        if (!(code > below_ && code < above_)) return false;
        lane = static_cast<Lane>(static_cast<std::int64_t>(code)) & mask_;
        return true;
    }

private:
    double per_step_;
    double low_ = 0;
    double below_ = -0x1p62;
    double above_ = 0x1p62;
    Lane mask_ = ~Lane{0};
};

}  // namespace ft::detail
