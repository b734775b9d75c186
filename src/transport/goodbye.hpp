#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "foretick/core/bytes.hpp"
#include "foretick/transport/status.hpp"

namespace ft::transport {

inline constexpr std::size_t max_detail_size = 256;

/// The body of a goodbye frame: the reason in one byte, then the text.
[[nodiscard]] std::vector<std::uint8_t> write_goodbye(const Disconnect& why);

/// Any bytes are safe. The text that comes out is one line of valid UTF-8 within the limit. An
/// empty body, which is netcode's own disconnect, gives `unstated`.
[[nodiscard]] Disconnect read_goodbye(Bytes body, DisconnectReason unstated);

/// `why`, as the peer will read it.
[[nodiscard]] Disconnect cleaned(const Disconnect& why);

}  // namespace ft::transport
