#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "foretick/transport/security.hpp"
#include "new_file.hpp"

namespace command {

struct TokenFlags {
    std::string key_file;
    std::string server;
    std::string user_data;
    std::optional<std::uint64_t> client_id;
    std::optional<std::uint64_t> protocol_id;
    ft::TokenOptions options;
};

// `foretick keygen` and `foretick token`. Each returns the exit status.

int keygen(const NewFile& file);
int token(const TokenFlags& flags);

}  // namespace command
