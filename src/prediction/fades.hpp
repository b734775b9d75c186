#pragma once

#include <vector>

#include "world/poses.hpp"

namespace ft::detail {

/// Hides jumps in where actors are drawn: each becomes an offset that dies away.
class Fades {
public:
    /// An offset falls to a twentieth in `length`. Zero hides nothing.
    explicit Fades(Duration length) : length_(length) {}

    /// The actor would have been at `before`, and is at `after` instead.
    void add(Actor actor, const Spot& before, const Spot& after);
    void decay(Duration elapsed);

    /// Shifts the drawn copies of this frame, `ahead` of the last decay.
    void draw(Duration ahead) const;

private:
    struct Fade {
        Actor actor;
        Spot offset;
    };

    [[nodiscard]] double left_after(Duration elapsed) const;

    Duration length_;
    std::vector<Fade> fades_;
};

}  // namespace ft::detail
