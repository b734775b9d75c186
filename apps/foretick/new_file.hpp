#pragma once

#include <filesystem>
#include <string_view>

#include "foretick/core/error.hpp"

namespace command {

/// A file that a command is to write.
struct NewFile {
    std::filesystem::path path;
    bool overwrite = false;

    /// Whether one was asked for.
    explicit operator bool() const { return !path.empty(); }

    /// Finds out early what `write` would refuse, so that no long run is wasted.
    [[nodiscard]] ft::Result<> check(const std::filesystem::path& input) const;
    /// A failure leaves what was at `path` as it was.
    [[nodiscard]] ft::Result<> write(std::string_view text) const;
};

}  // namespace command
