#pragma once

#include <string>
#include <vector>

#include "world/state.hpp"

namespace ft::detail {

/// Finds described fields that changed without an `edit`, which no client would ever be sent.
class EditCheck {
public:
    /// Just before the world forgets what was edited.
    void compare(const WorldState& world);
    /// Just after, since the game's handler may edit.
    void report(WorldState& world);

private:
    struct Copy {
        std::uint32_t life = 0;
        Value block;
    };

    std::vector<Copy> copies_;  // At the index of the actor's record.
    std::vector<std::string> problems_;
};

}  // namespace ft::detail
