#include "foretick/platform/keys.hpp"

#include <fmt/format.h>
#include <sodium.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <vector>

namespace ft {
namespace {

constexpr std::size_t max_key_file_size = 4096;

/// Base64 is ASCII, so any encoding of it is the same bytes with zeros between and a mark before.
std::string digits_of(std::string_view text) {
    using namespace std::string_view_literals;
    std::string digits(text);
    std::erase_if(digits, [](char c) { return " \t\r\n\0"sv.find(c) != std::string_view::npos; });
    for (const std::string_view mark : {"\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"}) {
        if (digits.starts_with(mark)) digits.erase(0, mark.size());
    }
    digits.erase(digits.find_last_not_of('=') + 1);
    return digits;
}

template <class Secret>
Result<Secret> from_base64(std::string_view text, std::string_view subject) {
    Secret secret{};
    const auto wrong = [&](std::string_view fault) {
        return failure(ErrorCode::malformed,
                       fmt::format("{} {}; it should be {} bytes in base64, and nothing else",
                                   subject, fault, secret.size()));
    };
    const std::string digits = digits_of(text);
    if (digits.empty()) return wrong("is empty");
    std::vector<std::uint8_t> bytes(digits.size());
    std::size_t size = 0;
    if (sodium_base642bin(bytes.data(), bytes.size(), digits.data(), digits.size(), nullptr, &size,
                          nullptr, sodium_base64_VARIANT_ORIGINAL_NO_PADDING) != 0)
        return wrong("is not base64, or is cut short");
    if (size != secret.size()) return wrong(fmt::format("decodes to {} bytes", size));
    std::copy_n(bytes.begin(), size, secret.begin());
    return secret;
}

Result<std::string> read_start(const std::string& path, std::size_t size) {
    std::string text(size, '\0');
    std::FILE* const file = std::fopen(path.c_str(), "rb");
    if (file != nullptr) text.resize(std::fread(text.data(), 1, size, file));
    const int error = file == nullptr || std::ferror(file) != 0 ? errno : 0;
    if (file != nullptr) (void)std::fclose(file);
    if (error == 0) return text;
    return failure(ErrorCode::system, std::generic_category().message(error));
}

}  // namespace

std::string to_base64(Bytes bytes) {
    constexpr int variant = sodium_base64_VARIANT_ORIGINAL;
    std::string text(sodium_base64_encoded_len(bytes.size(), variant), '\0');
    if (!bytes.empty())
        sodium_bin2base64(text.data(), text.size(), bytes.data(), bytes.size(), variant);
    text.pop_back();  // libsodium counts the final zero.
    return text;
}

Result<Key> read_key_file(const std::string& path) {
    const std::string subject = fmt::format("the key file {:?}", path);
    const Result<std::string> text = read_start(path, max_key_file_size + 1);
    if (!text && path.ends_with('=') && from_base64<Key>(path, subject))
        return failure(ErrorCode::bad_argument, "expected the name of a key file, but got a key");
    if (!text) {
        return failure(ErrorCode::system,
                       fmt::format("cannot read {}: {}", subject, text.error().message));
    }
    if (text->size() > max_key_file_size) {
        return failure(ErrorCode::over_limit,
                       fmt::format("{} is larger than {} bytes", subject, max_key_file_size));
    }
    Result<Key> key = from_base64<Key>(*text, subject);
    if (key && *key == Key{}) return failure(ErrorCode::malformed, subject + " is all zeros");
    return key;
}

Result<ConnectToken> parse_token(std::string_view text) {
    return from_base64<ConnectToken>(text, "the token");
}

}  // namespace ft
