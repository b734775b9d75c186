#include "targets.hpp"

#include <array>

namespace ft::fuzz {

std::span<const Target> targets() {
    static const std::array all{handshake_target(), server_target(), client_target(),
                                replay_target(),    rules_target(),  unreal_target()};
    return all;
}

}  // namespace ft::fuzz
