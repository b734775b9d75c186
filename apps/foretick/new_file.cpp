#include "new_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>

namespace command {
namespace {

namespace fs = std::filesystem;

tl::unexpected<ft::Error> cannot_write(const fs::path& path, std::string_view why) {
    return ft::failure(ft::ErrorCode::system,
                       fmt::format("cannot write {}: {}", path.string(), why));
}

constexpr std::string_view is_taken = "it exists already; give --overwrite to replace it";

std::error_code fill(const fs::path& path, const char* mode, std::string_view text) {
    std::FILE* file = std::fopen(path.string().c_str(), mode);
    if (file == nullptr) return {errno, std::generic_category()};
    const bool is_written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
    const bool is_closed = std::fclose(file) == 0;
    return is_written && is_closed ? std::error_code{}
                                   : std::error_code{errno, std::generic_category()};
}

/// Leaves no part of a file behind.
std::error_code create(const fs::path& path, std::string_view text) {
    std::error_code ignored;
    // MinGW's C library ignores the "x".
    if (fs::exists(path, ignored)) return std::make_error_code(std::errc::file_exists);
    const std::error_code error = fill(path, "wbx", text);
    if (error && error != std::errc::file_exists) fs::remove(path, ignored);
    return error;
}

std::error_code replace(const fs::path& path, std::string_view text) {
    std::error_code error;
    if (!fs::is_regular_file(path, error)) return fill(path, "wb", text);
    const fs::path target = fs::canonical(path, error);
    fs::path draft = target;
    draft += fmt::format(".{:x}", std::random_device{}());
    if (!error) error = create(draft, text);
    if (!error) fs::rename(draft, target, error);
    return error;
}

}  // namespace

ft::Result<> NewFile::check(const fs::path& input) const {
    std::error_code ignored;
    if (fs::equivalent(path, input, ignored)) return cannot_write(path, "it is the file to read");
    if (fs::is_directory(path, ignored)) return cannot_write(path, "it is a folder");
    if (!overwrite && fs::exists(path, ignored)) return cannot_write(path, is_taken);
    if (path.has_parent_path() && !fs::is_directory(path.parent_path(), ignored))
        return cannot_write(path, "there is no such folder");
    return {};
}

ft::Result<> NewFile::write(std::string_view text) const {
    std::error_code error = create(path, text);
    if (error == std::errc::file_exists) {
        if (!overwrite) return cannot_write(path, is_taken);
        error = replace(path, text);
    }
    if (error) return cannot_write(path, error.message());
    return {};
}

}  // namespace command
