#pragma once

#include <string>
#include <string_view>

#include "foretick/core/bytes.hpp"
#include "foretick/core/error.hpp"
#include "foretick/transport/security.hpp"

// Keys and connect tokens as text: standard base64. The readers ignore white space, a byte-order
// mark, missing padding and UTF-16. No error quotes what was read.

namespace ft {

/// A key or a token as one line, without a line end.
[[nodiscard]] std::string to_base64(Bytes bytes);

/// The key in a file of at most 4,096 bytes, such as `foretick keygen` writes.
[[nodiscard]] Result<Key> read_key_file(const std::string& path);

/// The token in a text, such as `foretick token` prints.
[[nodiscard]] Result<ConnectToken> parse_token(std::string_view text);

}  // namespace ft
