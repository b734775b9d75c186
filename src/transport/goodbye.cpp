#include "transport/goodbye.hpp"

#include <array>
#include <bit>
#include <optional>
#include <string>
#include <string_view>

namespace ft::transport {
namespace {

struct Character {
    char32_t code;
    std::size_t size;
};

std::optional<Character> first_character(std::string_view text) {
    constexpr std::array<char32_t, 5> lowest_of_size{0, 0, 0x80, 0x800, 0x10000};
    const auto lead = static_cast<std::uint8_t>(text.front());
    const auto size = static_cast<std::size_t>(std::countl_one(lead));
    if (size == 0) return Character{lead, 1};
    if (size == 1 || size >= lowest_of_size.size() || size > text.size()) return std::nullopt;

    char32_t code = lead & (0x7fU >> size);
    for (const char next : text.substr(1, size - 1)) {
        const auto byte = static_cast<std::uint8_t>(next);
        if (std::countl_one(byte) != 1) return std::nullopt;
        code = (code << 6U) | (byte & 0x3fU);
    }
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    if (code < lowest_of_size[size] || surrogate || code > 0x10ffff) return std::nullopt;
    return Character{code, size};
}

// Besides C0 and C1, these are the line separators and the marks that reverse a line's direction.
bool is_control(char32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const auto character = first_character(text);
        const std::size_t size = character ? character->size : 1;
        if (character && !is_control(character->code)) {
            if (result.size() + size > max_detail_size) break;
            result += text.substr(0, size);
        }
        text.remove_prefix(size);
    }
    return result;
}

}  // namespace

Disconnect cleaned(const Disconnect& why) { return {why.reason, printable(why.detail)}; }

std::vector<std::uint8_t> write_goodbye(const Disconnect& why) {
    const std::string body = static_cast<char>(why.reason) + printable(why.detail);
    return {body.begin(), body.end()};
}

Disconnect read_goodbye(Bytes body, DisconnectReason unstated) {
    if (body.empty()) return {unstated, "no reason was given"};
    const auto reason = static_cast<DisconnectReason>(body.front());
    if (reason > DisconnectReason::protocol_error) {
        return {DisconnectReason::protocol_error, "its goodbye gave an unknown reason"};
    }
    return cleaned({reason, std::string(body.begin() + 1, body.end())});
}

}  // namespace ft::transport
