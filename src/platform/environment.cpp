#include "foretick/platform/environment.hpp"

#include <sodium.h>

#include <algorithm>
#include <chrono>

namespace ft {
namespace {

void fill_with_entropy(std::span<std::uint8_t> bytes) {
    if (!bytes.empty()) randombytes_buf(bytes.data(), bytes.size());
}

std::uint64_t unix_seconds() {
    const auto since_1970 = std::chrono::system_clock::now().time_since_epoch();
    const std::int64_t seconds = std::chrono::floor<std::chrono::seconds>(since_1970).count();
    return static_cast<std::uint64_t>(std::max<std::int64_t>(seconds, 0));
}

}  // namespace

Environment system_environment() {
    detail::require(sodium_init() >= 0, "libsodium could not start");
    return {.entropy = fill_with_entropy, .unix_seconds = unix_seconds};
}

}  // namespace ft
