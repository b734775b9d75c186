#include "new_game.hpp"

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "new_file.hpp"
#include "output.hpp"

namespace command {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_game_name = 64;

std::vector<std::pair<std::string_view, std::string_view>> starter_files() {
    return {
#include "embedded_files.inc"
    };
}

/// It goes into CMake, C++ and Markdown as it is.
bool is_game_name(std::string_view name) {
    constexpr std::string_view allowed =
        "-.abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    return !name.empty() && name.size() <= max_game_name && !name.starts_with('-') &&
           !name.starts_with('.') && name.find_first_not_of(allowed) == std::string_view::npos;
}

std::string renamed(std::string_view text, std::string_view name) {
    constexpr std::string_view placeholder = "starter";
    std::string result;
    for (std::size_t at = 0; (at = text.find(placeholder)) != std::string_view::npos;) {
        result.append(text.substr(0, at)).append(name);
        text.remove_prefix(at + placeholder.size());
    }
    return result.append(text);
}

/// A failure leaves none of the files.
ft::Result<> write_game(const fs::path& folder, std::string_view name) {
    std::vector<fs::path> written;
    for (const auto& [file, text] : starter_files()) {
        if (ft::Result<> done = NewFile{folder / file}.write(renamed(text, name)); !done) {
            std::error_code ignored;
            for (const fs::path& each : written) fs::remove(each, ignored);
            return done;
        }
        written.push_back(folder / file);
    }
    return {};
}

}  // namespace

int new_game(const fs::path& folder) {
    const auto cannot = [&](std::string_view why) {
        return refuse({ft::ErrorCode::bad_argument,
                       fmt::format("cannot make the game '{}': {}", folder.string(), why)});
    };
    const std::string name =
        (folder.has_filename() ? folder : folder.parent_path()).filename().string();
    if (!is_game_name(name))
        return cannot("a name is 1 to 64 ASCII letters, digits, '_', and further on '-' and '.'");

    std::error_code error;
    if (fs::exists(folder, error) &&
        !(fs::is_directory(folder, error) && fs::is_empty(folder, error)))
        return cannot("it exists already, and is not an empty folder");
    const bool is_new = fs::create_directory(folder, error);
    if (error) return cannot(error.message());
    if (const ft::Result<> written = write_game(folder, name); !written) {
        if (is_new) fs::remove(folder, error);
        return refuse(written.error());
    }
    fmt::print(
        "Made {0}. To build and test it, from that folder:\n\n"
        "    cmake -S . -B build && cmake --build build && ctest --test-dir build\n",
        printable(folder.string()));
    return 0;
}

}  // namespace command
