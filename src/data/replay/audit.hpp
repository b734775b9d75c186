#pragma once

#include <vector>

#include "data/replay/sight.hpp"

namespace ft {
class Replay;
}

namespace ft::detail::replay {

/// Hashes of a world as it was on each recorded tick, to compare playback with. It looks at every
/// actor and uses the wire's coding, so it shares no mistake with the recorder or the file.
class Audit {
public:
    void note(WorldState& world, const RecorderSight& sight, Tick tick);

    /// The error names the first difference.
    [[nodiscard]] Result<> compare(Replay& replay) const;

private:
    struct Sighting {
        ActorId id;
        std::uint32_t type = 0;
        FieldMask fields = 0;
    };
    struct Frame {
        Tick tick;
        std::vector<Sighting> actors;
        std::vector<std::uint32_t> hashes;  // Of each of their fields.
    };

    static Result<> compare(const Frame& frame, const WorldState& world);

    std::vector<Frame> frames_;
};

}  // namespace ft::detail::replay
