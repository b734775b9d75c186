#pragma once

#include "core/coding.hpp"
#include "world/catalog.hpp"

// What a game's contexts send to each client that joins.

namespace ft::detail {

/// Prepares the server's contexts, and gives what they send.
Result<Buffer> prepare_contexts(const Catalog& catalog);

/// False if the bytes are impossible. `parts` gets those of each context.
bool read_join_data(const Catalog& catalog, Bytes bytes, std::vector<Buffer>& parts);

}  // namespace ft::detail
